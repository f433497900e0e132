-- What the judge builds at a trip's end. Each is placed from the open node above the ground
-- there, and gives the open node of its goal.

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
---@return Vector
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
	return vector.offset(origin, 6, 4, 3)
end

---Whole nodes down, and a passage round a corner to a chamber. Stone keeps sand and water out.
---@param origin Vector
---@return Vector
local function cave(origin)
	fill(origin, "default:stone", { -2, -9, -2 }, { 13, -1, 11 })
	fill(origin, "air", { -2, 0, -2 }, { 3, 4, 4 })
	for step = 0, 6 do
		fill(origin, "air", { 0, -1 - step, step }, { 1, 2 - step, step })
	end
	fill(origin, "air", { 0, -7, 7 }, { 5, -5, 8 })
	fill(origin, "air", { 6, -7, 2 }, { 12, -4, 10 })
	return vector.offset(origin, 10, -7, 4)
end

return { fill = fill, builders = { house = house, cave = cave } }
