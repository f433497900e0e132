-- The trial's hand in the game. It takes orders from judge/order.json, answers in
-- judge/answer.json, and keeps judge/truth.json up to date. It shares nothing with gridpilot's mod.

local FOLDER = minetest.get_worldpath() .. "/judge"
-- Trips begin within this distance of the origin, and find_path may stray this far from their ends.
local SPREAD_M, STRAY_M = 400, 24
local LOWEST, HIGHEST = -16, 111
local SHORTEST_M, LONGEST_M = 30, 150
-- These trips are about what is built at their end, and so are short.
local TO_SITE, NEAREST_SITE_M = { door = true, ladder = true, swim = true }, 12
-- The game's route over a hill jumps up at least this often.
local HILL_JUMPS = 10

local sites = dofile(minetest.get_modpath("judge") .. "/sites.lua")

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
---@return {route_m: integer, climb_m: integer, crawls: boolean}? way it crawls if a gap is one node high
local function way_between(from, to)
	local path = minetest.find_path(from, to, STRAY_M, 1, 1, "A*_noprefetch")
	if not path or #path - 1 > LONGEST_M * math.sqrt(2) then
		return nil
	end
	local way = { route_m = #path - 1, climb_m = 0, crawls = false }
	for index, at in ipairs(path) do
		local head = vector.offset(at, 0, 1, 0)
		if is_wet(head) then
			return nil
		end
		way.crawls = way.crawls or node_at(head).walkable == true
		way.climb_m = way.climb_m + math.max(at.y - (path[index - 1] or at).y, 0)
	end
	return way
end

---@alias Kind "open"|"hill"|"cave"|"house"|"door"|"ladder"|"swim"

---A trip between these columns, if they are joined.
---@param kind Kind
---@param from Vector?
---@param to Vector?
---@param random Random
---@return table?
local function trip_between(kind, from, to, random)
	local way = from and to and way_between(from, to)
	local build, door = sites.builders[kind], nil
	if from and to and way and build then
		local site = build(to, random)
		local stands = vector.equals(surface(from.x, from.z) or to, from) or not site.approach
		to, door, way = site.goal, site.door, stands and way_between(from, site.approach or site.goal) or nil
	end
	if not (from and to and way) or kind == "hill" and way.climb_m < HILL_JUMPS then
		return nil
	end
	return { from = { from.x, from.y - 0.5, from.z }, to = { to.x, to.y - 0.5, to.z },
		door = door and { door.x, door.y, door.z }, route_m = way.route_m, climb_m = way.climb_m, crawls = way.crawls }
end

---Draws ends until a pair is joined.
---@param kind Kind
---@param random Random
local function draw_trip(kind, random)
	local x, z = random:next(-SPREAD_M, SPREAD_M), random:next(-SPREAD_M, SPREAD_M)
	local far = TO_SITE[kind] and random:next(NEAREST_SITE_M, SHORTEST_M) or random:next(SHORTEST_M + 1, LONGEST_M)
	local angle, room = math.rad(random:next(0, 359)), kind == "swim" and 2 * STRAY_M or STRAY_M
	local to_x, to_z = x + math.floor(far * math.sin(angle)), z + math.floor(far * math.cos(angle))
	local low = vector.new(math.min(x, to_x) - STRAY_M, LOWEST, math.min(z, to_z) - STRAY_M)
	local high = vector.new(math.max(x, to_x) + STRAY_M, HIGHEST, math.max(z, to_z) + room)
	minetest.emerge_area(low, high, function(_, _, left)
		if left > 0 then
			return
		end
		local trip = trip_between(kind, surface(x, z), surface(to_x, to_z), random)
		if not trip then
			return draw_trip(kind, random)
		end
		trip.facing = random:next(0, 359)
		write("answer.json", trip)
	end)
end

---The time since the watch began, x, z and the heading, whenever the client has told of a move.
---@type number[][]
local samples, watched_us = {}, 0

---@type table<string, fun(player: Player, order: table): table?>
local orders = {
	draw = function(_, order)
		draw_trip(order.kind, PcgRandom(order.number))
	end,
	put = function(player, order)
		player:set_pos(vector.new(order.at[1], order.at[2], order.at[3]))
		player:set_look_horizontal(math.rad(order.facing))
		player:set_look_vertical(math.rad(order.facing % 120 - 60))
		player:set_hp(20)
		minetest.set_timeofday(0.5)
		return { done = true }
	end,
	node = function(_, order)
		local node = minetest.get_node(vector.new(order.at[1], order.at[2], order.at[3]))
		return { name = node.name, turn = node.param2 }
	end,
	watch = function()
		local watched = { samples = samples }
		samples, watched_us = {}, minetest.get_us_time()
		return watched
	end,
	build = function(_, order)
		sites.fill(vector.new(0, 0, 0), order.node, order.low, order.high)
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
	local last = samples[#samples] or {}
	if last[2] ~= at.x or last[3] ~= at.z then
		local heading = 360 - math.deg(player:get_look_horizontal())
		samples[#samples + 1] = { (minetest.get_us_time() - watched_us) / 1e6, at.x, at.z, heading }
	end
	write("truth.json", {
		position = { at.x, at.z },
		y = at.y,
		speed = vector.length(player:get_velocity()),
		pressed = player:get_player_control_bits() ~= 0,
		harm = harm,
	})
end)
