std = "luajit"
read_globals = { "minetest", "vector", "VoxelArea", "PcgRandom" }
exclude_files = { "games/luanti-api.lua" }
