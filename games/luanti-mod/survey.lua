-- Keeps a file for each tile of ground near the player, nearest first, a little each step.

---@type fun(low: Vector, high: Vector): string?
local read_floors = dofile(minetest.get_modpath("gridpilot") .. "/floors.lua")

-- A tile is as wide as one of the game's blocks. These reaches are in blocks.
local SIDE = 16
local REACH, KEPT_REACH, REACH_UP = 6, 16, 4
-- Water flows and sand falls with no word to a mod, so the nearest tiles are read again and again.
local WATCHED_REACH, WATCH_US = 2, 3e6
-- The most time taken from one step of the game.
local BUDGET_US = 6000
local MOST_LOADING = 4

---@alias Replace fun(path: string, text: string): boolean

---@class Tile
---@field x integer
---@field z integer
---@field level integer? the block that the player was level with when it was read; nil to read it
---@field read_us number
---@field digest string? of its file
---@field loading boolean?

---@type table<string, Tile>
local tiles = {}
local loading = 0

---@type {x: integer, z: integer, far: number}[]
local offsets = {}
for x = -REACH, REACH do
	for z = -REACH, REACH do
		offsets[#offsets + 1] = { x = x, z = z, far = math.sqrt(x * x + z * z) }
	end
end
table.sort(offsets, function(a, b) return a.far < b.far end)

---@param metres number
---@return integer
local function block_of(metres)
	return math.floor((metres + 0.5) / SIDE)
end

---@param x integer
---@param z integer
---@return string
local function name_of(x, z)
	return ("%d_%d.json"):format(x, z)
end

---Has the game load or generate the ground, as it would were the player to look that way.
---@param tile Tile
---@param low Vector
---@param high Vector
local function load_ground(tile, low, high)
	tile.loading, loading = true, loading + 1
	minetest.emerge_area(low, high, function(_, _, left)
		if left == 0 then
			tile.loading, loading = false, loading - 1
		end
	end)
end

---@param tile Tile
---@param level integer
---@param folder string
---@param replace Replace
local function read(tile, level, folder, replace)
	local low = vector.new(tile.x * SIDE, (level - REACH_UP) * SIDE, tile.z * SIDE)
	local high = vector.offset(low, SIDE - 1, (2 * REACH_UP + 1) * SIDE - 1, SIDE - 1)
	local text = read_floors(low, high)
	if not text then
		return load_ground(tile, low, high)
	end
	local digest = minetest.sha1(text)
	if digest == tile.digest or replace(folder .. "/" .. name_of(tile.x, tile.z), text) then
		tile.level, tile.read_us, tile.digest = level, minetest.get_us_time(), digest
	end
end

---@param position Vector
local function note_change(position)
	local tile = tiles[name_of(block_of(position.x), block_of(position.z))]
	if tile then
		tile.level = nil
	end
end
minetest.register_on_dignode(note_change)
minetest.register_on_placenode(note_change)
-- A chunk's trees, caves and snow spill into the ground next to it.
minetest.register_on_generated(function(low, high)
	for x = low.x - SIDE, high.x + SIDE, SIDE do
		for z = low.z - SIDE, high.z + SIDE, SIDE do
			note_change(vector.new(x, 0, z))
		end
	end
end)

---@param folder string
---@param replace Replace
---@return fun(position: Vector) survey_round call it each step
return function(folder, replace)
	minetest.mkdir(folder)
	for _, name in ipairs(minetest.get_dir_list(folder, false)) do
		os.remove(folder .. "/" .. name)
	end
	return function(position)
		local x, level, z = block_of(position.x), block_of(position.y), block_of(position.z)
		local began_us = minetest.get_us_time()
		for name, tile in pairs(tiles) do
			if math.max(math.abs(tile.x - x), math.abs(tile.z - z)) > KEPT_REACH then
				tiles[name] = nil
				os.remove(folder .. "/" .. name)
			end
		end
		for _, offset in ipairs(offsets) do
			if loading >= MOST_LOADING or minetest.get_us_time() - began_us > BUDGET_US then
				return
			end
			local name = name_of(x + offset.x, z + offset.z)
			local tile = tiles[name] or { x = x + offset.x, z = z + offset.z, read_us = 0 }
			tiles[name] = tile
			local is_due = not tile.level or math.abs(tile.level - level) > 1
				or offset.far <= WATCHED_REACH and began_us - tile.read_us > WATCH_US
			if is_due and not tile.loading then
				read(tile, level, folder, replace)
			end
		end
	end
end
