-- The trial's hand in the game. It takes orders from judge/order.json, answers in
-- judge/answer.json, and keeps judge/truth.json up to date. It shares nothing with gridpilot's mod.

local FOLDER = minetest.get_worldpath() .. "/judge"
-- Trips begin within this distance of the origin, and find_path may stray this far from their ends.
local SPREAD_M, STRAY_M = 400, 24
local LOWEST, HIGHEST = -16, 111
local SHORTEST_M, LONGEST_M = 30, 150

minetest.mkdir(FOLDER)
local harm = 0

---@param name string
---@param value table
local function write(name, value)
	minetest.safe_file_write(FOLDER .. "/" .. name, minetest.write_json(value))
end

---@param at Vector
---@return NodeDefinition
local function node_at(at)
	return minetest.registered_nodes[minetest.get_node(at).name]
end

---@param at Vector
---@return boolean
local function is_wet(at)
	return node_at(at).liquidtype ~= "none"
end

---The open node above the highest ground at x, z, if that is dry and a player fits there.
---@param x integer
---@param z integer
---@return Vector?
local function surface(x, z)
	for y = HIGHEST - 2, LOWEST, -1 do
		local at = vector.new(x, y, z)
		local node = node_at(at)
		if is_wet(at) then
			return nil
		elseif node.walkable and not (node.groups.leaves or node.groups.tree or node.groups.snowy) then
			local above = vector.offset(at, 0, 1, 0)
			above = node_at(above).groups.snowy and vector.offset(above, 0, 1, 0) or above
			local fits = not node_at(above).walkable and not node_at(vector.offset(above, 0, 1, 0)).walkable
			return fits and above or nil
		end
	end
end

---The length of the game's own route, with steps of one node. It would walk on the sea bed, so
---a route that puts the head under water does not count.
---@param from Vector
---@param to Vector
---@return integer? length_m
---@return boolean? crawls whether it goes through a gap one node high, as no player can
local function route_m(from, to)
	local path, crawls = minetest.find_path(from, to, STRAY_M, 1, 1, "A*_noprefetch"), false
	for _, at in ipairs(path or {}) do
		if is_wet(vector.offset(at, 0, 1, 0)) then
			return nil
		end
		crawls = crawls or node_at(vector.offset(at, 0, 1, 0)).walkable == true
	end
	return path and #path - 1, crawls
end

---Draws ends until a pair is joined.
---@param random Random
local function draw_trip(random)
	local x, z = random:next(-SPREAD_M, SPREAD_M), random:next(-SPREAD_M, SPREAD_M)
	local far, angle = random:next(SHORTEST_M + 1, LONGEST_M), math.rad(random:next(0, 359))
	local to_x, to_z = x + math.floor(far * math.sin(angle)), z + math.floor(far * math.cos(angle))
	local low = vector.new(math.min(x, to_x) - STRAY_M, LOWEST, math.min(z, to_z) - STRAY_M)
	local high = vector.new(math.max(x, to_x) + STRAY_M, HIGHEST, math.max(z, to_z) + STRAY_M)
	minetest.emerge_area(low, high, function(_, _, left)
		if left > 0 then
			return
		end
		local from, to = surface(x, z), surface(to_x, to_z)
		if not from or not to then
			return draw_trip(random)
		end
		local length_m, crawls = route_m(from, to)
		if length_m and length_m <= LONGEST_M * math.sqrt(2) then
			write("answer.json", { from = { x, from.y - 0.5, z }, to = { to_x, to_z }, route_m = length_m,
				crawls = crawls, facing = random:next(0, 359) })
		else
			draw_trip(random)
		end
	end)
end

---@type table<string, fun(player: Player, order: table): table?>
local orders = {
	draw = function(_, order)
		draw_trip(PcgRandom(order.number))
	end,
	put = function(player, order)
		player:set_pos(vector.new(order.at[1], order.at[2], order.at[3]))
		player:set_look_horizontal(math.rad(order.facing))
		player:set_hp(20)
		minetest.set_timeofday(0.5)
		return { done = true }
	end,
	build = function(_, order)
		for x = order.low[1], order.high[1] do
			for y = order.low[2], order.high[2] do
				for z = order.low[3], order.high[3] do
					minetest.set_node(vector.new(x, y, z), { name = order.node })
				end
			end
		end
		return { done = true }
	end,
}

minetest.register_on_player_hpchange(function(_, change)
	harm = harm + math.max(-change, 0)
end)

minetest.register_globalstep(function()
	local player = minetest.get_connected_players()[1]
	if not player then
		return
	end
	local file = io.open(FOLDER .. "/order.json")
	if file then
		local order = minetest.parse_json(file:read("*a"))
		file:close()
		os.remove(FOLDER .. "/order.json")
		local answer = orders[order.order](player, order)
		if answer then
			write("answer.json", answer)
		end
	end
	local at = player:get_pos()
	write("truth.json", {
		position = { at.x, at.z },
		speed = vector.length(player:get_velocity()),
		pressed = player:get_player_control_bits() ~= 0,
		harm = harm,
	})
end)
