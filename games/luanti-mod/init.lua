-- Tells gridpilot where the player is and what the ground is like, through files in the
-- world's folder. It never moves the player or changes the world.

local FOLDER = minetest.get_worldpath() .. "/gridpilot"
-- A pose that has not changed is written again this often, to show that the game runs.
local HEARTBEAT_S = 0.2
-- By the screen, a position is given only this often, and this late.
local FEED_PERIOD_S, FEED_LAG_S = 1, 0.5

local MOD = minetest.get_modpath("gridpilot")

---Puts a whole file in place, as `safe_file_write` does. Later versions of that wait for the disk.
---@param path string
---@param text string
---@return boolean written
local function replace(path, text)
	local draft = path .. ".new"
	local file = io.open(draft, "wb")
	if not file then
		return false
	end
	local is_written = file:write(text)
	if not (file:close() and is_written) then
		return false
	end
	-- Windows does not rename onto a file.
	return (os.rename(draft, path) or os.remove(path) and os.rename(draft, path)) == true
end

---@param state string
---@param place string? the position's and heading's JSON fields
local function report(state, place)
	local text = ('{"version":2,"state":"%s"%s}'):format(state, place or "")
	replace(FOLDER .. "/pose.json", text)
end

minetest.mkdir(FOLDER)
if not minetest.is_singleplayer() then
	minetest.log("warning", "[gridpilot] This mod serves single player only, so it stays off.")
	report("multiplayer")
	return
end
report("closed")

---@type fun(folder: string, replace: Replace): fun(position: Vector)
local open_survey = dofile(MOD .. "/survey.lua")
local survey_round = open_survey(FOLDER .. "/survey", replace)
---@type DoorSense
local doors = dofile(MOD .. "/doors.lua")
---@type (fun(): string?)?
local unfit_setting = dofile(MOD .. "/by_screen.lua") and dofile(MOD .. "/minimap.lua") or nil

local last_place, silent_s = "", 0

---@param state string
---@param place string
---@param step_s number
local function report_at_once(state, place, step_s)
	silent_s = silent_s + step_s
	-- The client speaks less often than the server steps, and a repeat would look like a stop.
	if place ~= last_place or silent_s >= HEARTBEAT_S then
		last_place, silent_s = place, 0
		report(state, place)
	end
end

---@param state string
---@param place string
---@param step_s number
local function report_late(state, place, step_s)
	silent_s = silent_s + step_s
	if silent_s >= FEED_PERIOD_S then
		silent_s = silent_s % FEED_PERIOD_S
		minetest.after(FEED_LAG_S, report, state, place)
	end
end

local last_door = ""

---@param player Player
local function report_door(player)
	local door = doors.looked_at(player)
	local text = ('{"version":1,"door":%s}'):format(door and '"' .. door .. '"' or "null")
	if text ~= last_door and replace(FOLDER .. "/door.json", text) then
		last_door = text
	end
end

minetest.register_globalstep(function(step_s)
	local player = minetest.get_connected_players()[1]
	if not player then
		return
	end
	local at, state = player:get_pos(), player:get_hp() > 0 and "playing" or "dead"
	local place = (',"x":%.3f,"y":%.3f,"z":%.3f'):format(at.x, at.y, at.z)
	report_door(player)
	if unfit_setting then
		report_late(unfit_setting() or state, place, step_s)
	else
		local heading = (360 - math.deg(player:get_look_horizontal())) % 360
		report_at_once(state, place .. (',"heading":%.2f'):format(heading), step_s)
	end
	survey_round(at)
end)

minetest.register_on_joinplayer(function(player)
	minetest.chat_send_player(player:get_player_name(),
		"gridpilot can see your position and the ground round you (single player only).")
end)

minetest.register_on_shutdown(function()
	report("closed")
end)
