-- Reads the floors of one tile: every surface that has open space above it.

local SIDE = 16
-- What a floor is. These numbers are the file's.
local GROUND, FOLIAGE, HARMFUL = 0, 1, 2

---@class Material
---@field top number? how far up its node a solid reaches, from 0 to 1 or more
---@field kind integer what a floor on it is
---@field liquid boolean
---@field harms boolean

---@param definition NodeDefinition
---@return number
local function top_of(definition)
	local shape = definition.collision_box or definition.drawtype == "nodebox" and definition.node_box
	local boxes = shape and shape.fixed
	if not boxes then
		return 1
	end
	local top = 0
	for _, box in ipairs(type(boxes[1]) == "table" and boxes or { boxes }) do
		top = math.max(top, box[5] + 0.5)
	end
	return top
end

---@type table<integer, Material>
local materials = setmetatable({}, {
	__index = function(known, id)
		-- A node of a mod that has gone is solid.
		local definition = minetest.registered_nodes[minetest.get_name_from_content_id(id)] or {}
		local groups = definition.groups or {}
		local harms = (definition.damage_per_second or 0) > 0
		known[id] = {
			top = definition.walkable ~= false and top_of(definition) or nil,
			kind = harms and HARMFUL or (groups.leaves or groups.tree) and FOLIAGE or GROUND,
			liquid = (definition.liquidtype or "none") ~= "none",
			harms = harms,
		}
		return known[id]
	end,
})

local nodes = {}

---@param index integer of the column's lowest node
---@param stride integer from one node to the one above
---@param bottom integer
---@param top integer
---@return string? json nil if part of the column is not loaded
local function column(index, stride, bottom, top)
	local floors, height, kind, depth = {}, nil, GROUND, 0
	---@param ceiling number
	local function close(ceiling)
		if height and ceiling - height >= 1 then
			floors[#floors + 1] = ("[%g,%g,%g,%d]"):format(height, ceiling - height, depth, kind)
		end
	end
	for y = bottom, top do
		local id = nodes[index + (y - bottom) * stride]
		if id == minetest.CONTENT_IGNORE then
			return nil
		end
		local material = materials[id]
		if material.top then
			close(y - 0.5)
			height, kind, depth = y - 0.5 + material.top, material.kind, 0
		elseif height and y - height < 3 then
			kind = material.harms and HARMFUL or kind
			depth = material.liquid and y + 0.5 - height or depth
		end
	end
	close(top + 0.5)
	return "[" .. table.concat(floors, ",") .. "]"
end

---@param low Vector the tile's lowest corner
---@param high Vector and its highest
---@return string? json nil if part of the tile is not loaded
return function(low, high)
	local reader = minetest.get_voxel_manip()
	local first, last = reader:read_from_map(low, high)
	local area = VoxelArea:new({ MinEdge = first, MaxEdge = last })
	reader:get_data(nodes)
	local columns = {}
	for z = low.z, low.z + SIDE - 1 do
		for x = low.x, low.x + SIDE - 1 do
			local floors = column(area:index(x, low.y, z), area.ystride, low.y, high.y)
			if not floors then
				return nil
			end
			columns[#columns + 1] = floors
		end
	end
	return ('{"version":1,"x":%d,"z":%d,"side":%d,"columns":[%s]}')
		:format(low.x, low.z, SIDE, table.concat(columns, ","))
end
