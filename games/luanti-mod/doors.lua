-- What a door is, and which one the player looks at.

local REACH_M = 4

---@class DoorSense
local doors = {}

---@param definition NodeDefinition
---@return number[]? box the first of those that it stops a body with
local function leaf_of(definition)
	local boxes = definition.collision_box and definition.collision_box.fixed
	if boxes and type(boxes[1]) == "table" then
		return boxes[1] --[[@as number[] ]]
	end
	return boxes --[[@as number[]? ]]
end

---A trapdoor is in the same group as a door, and is lower. A gate names its other state.
---@param definition NodeDefinition
---@return boolean
function doors.is_door(definition)
	local leaf, groups = leaf_of(definition), definition.groups or {}
	return leaf ~= nil and (groups.door ~= nil and leaf[5] > 1 or definition._gate ~= nil)
end

---What the place key would do to a door: "open" if it bars the way through its node, or else "shut".
---@param player Player
---@return "open"|"shut"?
function doors.looked_at(player)
	local feet = player:get_pos()
	local eye = vector.offset(feet, 0, player:get_properties().eye_height, 0)
	local reach = vector.add(eye, vector.multiply(player:get_look_dir(), REACH_M))
	local hit = minetest.raycast(eye, reach, false, false):next()
	if not hit then
		return nil
	end
	local node = minetest.get_node(hit.under)
	local definition = minetest.registered_nodes[node.name] or {}
	local leaf = leaf_of(definition)
	if not (leaf and doors.is_door(definition)) then
		return nil
	end
	local comes_along_z = math.abs(hit.under.z - feet.z) > math.abs(hit.under.x - feet.x)
	local bars = leaf[4] - leaf[1] > 0.5 and (node.param2 % 2 == 0) == comes_along_z
	return bars and "open" or "shut"
end

return doors
