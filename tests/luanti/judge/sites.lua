-- What the judge builds at a trip's end. Each is placed from the open node above the ground
-- there, and gives the open node of its goal.

---@class Site
---@field goal Vector
---@field approach Vector? the place outside it, if find_path cannot get in
---@field door Vector?

---@param origin Vector
---@param node string
---@param low integer[]
---@param high integer[]
local function fill(origin, node, low, high)
	for x = low[1], high[1] do
		for y = low[2], high[2] do
			for z = low[3], high[3] do
				minetest.set_node(vector.offset(origin, x, y, z), { name = node })
			end
		end
	end
end

---A slab for a doorstep, a doorway one node wide, and stairs along a wall to an upper storey.
---@param origin Vector
---@return Site
local function house(origin)
	fill(origin, "default:stone", { -2, -3, -2 }, { 10, -1, 10 })
	fill(origin, "air", { -2, 0, -2 }, { 10, 12, 10 })
	fill(origin, "default:brick", { 0, 0, 0 }, { 8, 7, 8 })
	fill(origin, "air", { 1, 0, 1 }, { 7, 2, 7 })
	fill(origin, "air", { 1, 4, 1 }, { 7, 6, 7 })
	fill(origin, "air", { 4, 0, 0 }, { 4, 2, 0 })
	fill(origin, "stairs:slab_brick", { 4, 0, -1 }, { 4, 0, -1 })
	fill(origin, "air", { 1, 3, 3 }, { 1, 3, 5 })
	for step = 0, 3 do
		fill(origin, "default:brick", { 1, -1, 3 + step }, { 1, step - 1, 3 + step })
		fill(origin, "stairs:stair_brick", { 1, step, 3 + step }, { 1, step, 3 + step })
	end
	return { goal = vector.offset(origin, 6, 4, 3) }
end

---Whole nodes down, and a passage round a corner to a chamber. Stone keeps sand and water out.
---@param origin Vector
---@return Site
local function cave(origin)
	fill(origin, "default:stone", { -2, -9, -2 }, { 13, -1, 11 })
	fill(origin, "air", { -2, 0, -2 }, { 3, 4, 4 })
	for step = 0, 6 do
		fill(origin, "air", { 0, -1 - step, step }, { 1, 2 - step, step })
	end
	fill(origin, "air", { 0, -7, 7 }, { 5, -5, 8 })
	fill(origin, "air", { 6, -7, 2 }, { 12, -4, 10 })
	return { goal = vector.offset(origin, 10, -7, 4) }
end

---Level ground with nothing over it, this far each way.
---@param origin Vector
---@param reach integer
local function clear(origin, reach)
	fill(origin, "default:stone", { -reach, -3, -reach }, { reach, -1, reach })
	fill(origin, "air", { -reach, 0, -reach }, { reach, 20, reach })
end

---A hut with a shut door or gate in any wall, hung either way. Its floor may be a node up.
---@param origin Vector
---@param random Random
---@return Site
local function door(origin, random)
	local side, sill, kind = random:next(0, 3), random:next(0, 2) == 0 and 1 or 0, random:next(1, 3)
	clear(origin, 7)
	fill(origin, "default:brick", { -4, 0, -4 }, { 4, 4, 4 })
	fill(origin, "air", { -3, sill, -3 }, { 3, 3, 3 })
	local out, turn = minetest.facedir_to_dir(side), (side + 2 * random:next(0, 1)) % 4
	local at = vector.offset(origin, 4 * out.x, sill, 4 * out.z)
	local name = ({ "doors:door_wood_a", "doors:door_wood_b", "doors:gate_wood_closed" })[kind]
	minetest.set_node(at, { name = name, param2 = turn })
	local above = kind == 3 and "air" or "doors:hidden"
	minetest.set_node(vector.offset(at, 0, 1, 0), { name = above, param2 = kind == 2 and (turn + 3) % 4 or turn })
	local goal = vector.offset(origin, random:next(-1, 1), sill, random:next(-1, 1))
	return { goal = goal, approach = vector.offset(origin, 6 * out.x, 0, 6 * out.z), door = at }
end

---A tower too high to jump from, with a ladder up any side.
---@param origin Vector
---@param random Random
---@return Site
local function ladder(origin, random)
	local out, height = minetest.facedir_to_dir(random:next(0, 3)), random:next(7, 14)
	clear(origin, 7)
	fill(origin, "default:brick", { -3, 0, -3 }, { 3, height - 1, 3 })
	local wall = minetest.dir_to_wallmounted(vector.multiply(out, -1))
	for y = 0, height - 1 do
		minetest.set_node(vector.offset(origin, 4 * out.x, y, 4 * out.z), { name = "default:ladder_wood", param2 = wall })
	end
	return { goal = vector.offset(origin, 0, height, 0), approach = vector.offset(origin, 6 * out.x, 0, 6 * out.z) }
end

---A roofed canal, 32 nodes long and 5 deep, with a quay at its far end.
---@param origin Vector
---@return Site
local function swim(origin)
	clear(origin, 5)
	fill(origin, "default:glass", { -4, -6, 2 }, { 4, 6, 40 })
	fill(origin, "air", { -3, 0, 2 }, { 3, 5, 39 })
	fill(origin, "default:water_source", { -3, -5, 3 }, { 3, -1, 34 })
	return { goal = vector.offset(origin, 0, 0, 38), approach = origin }
end

return { fill = fill, builders = { house = house, cave = cave, door = door, ladder = ladder, swim = swim } }
