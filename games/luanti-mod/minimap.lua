-- Shows the game's own minimap, where the profile luanti-screen looks for it.

local SIDE_PX, MARGIN_PX, SIDE_NODES = 256, 8, 128

minetest.register_on_joinplayer(function(player)
	-- With one mode, neither the minimap's key nor a game that takes the minimap away can change it.
	player:set_minimap_modes({ { type = "surface", size = SIDE_NODES } }, 0)
	player:hud_add({
		-- Since 5.9 the first is a warning, and before that the second means nothing.
		[minetest.features.hud_def_type_field and "type" or "hud_elem_type"] = "minimap",
		position = { x = 1, y = 0 },
		alignment = { x = -1, y = 1 },
		offset = { x = -MARGIN_PX, y = MARGIN_PX },
		size = { x = SIDE_PX, y = SIDE_PX },
	})
end)

---The setting that keeps it from being read, if one does. In single player they are the client's too.
---@return "minimap_off"|"minimap_round"?
return function()
	if not minetest.settings:get_bool("enable_minimap", true) then
		return "minimap_off"
	end
	return minetest.settings:get_bool("minimap_shape_round", true) and "minimap_round" or nil
end
