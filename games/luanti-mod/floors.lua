-- Reads one tile: every surface that has open space above it, and its doors and ladders.

local SIDE = 16
-- What a floor is. These numbers are the file's.
local GROUND, FOLIAGE, HARMFUL, POOL_BED = 0, 1, 2, 3

---@type DoorSense
local doors = dofile(minetest.get_modpath("gridpilot") .. "/doors.lua")

---@class Material
---@field top number? how far up its node a solid reaches, from 0 to 1 or more
---@field stair boolean
---@field turns boolean whether it may lie on its side or upside down, with another top
---@field kind integer what a floor on it is
---@field liquid boolean
---@field still boolean whether it is a liquid that does not flow
---@field harms boolean
---@field door boolean
---@field ladder boolean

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
		local top = definition.walkable ~= false and top_of(definition) or nil
		known[id] = {
			top = top,
			stair = groups.stair ~= nil,
			turns = (top ~= 1 or groups.stair ~= nil) and (definition.paramtype2 or ""):find("facedir") ~= nil,
			kind = harms and HARMFUL or (groups.leaves or groups.tree) and FOLIAGE or GROUND,
			liquid = (definition.liquidtype or "none") ~= "none",
			still = definition.liquidtype == "source" and not harms,
			harms = harms,
			door = doors.is_door(definition),
			ladder = definition.climbable == true and not top,
		}
		return known[id]
	end,
})

local nodes = {}

---@param area VoxelArea
---@param x integer
---@param z integer
---@param bottom integer
---@param top integer
---@param found {doors: string[], ladders: string[]} each is added as JSON
---@return string? json nil if part of the column is not loaded
local function column(area, x, z, bottom, top, found)
	local index, stride = area:index(x, bottom, z), area.ystride
	local floors, height, kind, depth, way_up = {}, nil, GROUND, 0, ""
	local is_still, ladder_foot = true, nil
	---@param ceiling number
	local function close(ceiling)
		if height and ceiling - height >= 1 then
			local told = kind ~= HARMFUL and depth > 0 and is_still and POOL_BED or kind
			floors[#floors + 1] = ("[%g,%g,%g,%d%s]"):format(height, ceiling - height, depth, told, way_up)
		end
	end
	for y = bottom, top do
		local id = nodes[index + (y - bottom) * stride]
		if id == minetest.CONTENT_IGNORE then
			return nil
		end
		local material = materials[id]
		if ladder_foot and not material.ladder then
			table.insert(found.ladders, ("[%d,%d,%g,%g]"):format(x, z, ladder_foot, y - 0.5))
		end
		ladder_foot = material.ladder and (ladder_foot or y - 0.5) or nil
		if material.door then
			table.insert(found.doors, ("[%d,%d,%g]"):format(x, z, y - 0.5))
		end
		if material.top then
			close(y - 0.5)
			is_still = true
			height, kind, depth, way_up = y - 0.5 + material.top, material.kind, 0, ""
			-- From 0 to 3 it is upright, and turned that many quarters clockwise.
			local turn = material.turns and minetest.get_node(vector.new(x, y, z)).param2 % 32
			if turn and turn > 3 then
				height = math.max(height, y + 0.5)
			elseif turn and material.stair then
				way_up = "," .. turn
			end
		elseif height and (y - height < 3 or y - height - depth < 1) then
			kind = material.harms and HARMFUL or kind
			if material.liquid then
				is_still = is_still and material.still and y - height - depth < 1.5
				depth = y + 0.5 - height
			end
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
	-- From 5.13 its memory is given back at once, and need not wait for Lua's collector.
	if reader.close then
		reader:close()
	end
	local columns, found = {}, { doors = {}, ladders = {} }
	for z = low.z, low.z + SIDE - 1 do
		for x = low.x, low.x + SIDE - 1 do
			local floors = column(area, x, z, low.y, high.y, found)
			if not floors then
				return nil
			end
			columns[#columns + 1] = floors
		end
	end
	return ('{"version":3,"x":%d,"z":%d,"side":%d,"columns":[%s],"doors":[%s],"ladders":[%s]}'):format(
		low.x, low.z, SIDE,
		table.concat(columns, ","), table.concat(found.doors, ","), table.concat(found.ladders, ","))
end
