---@meta
-- The types of the parts of Luanti's API that the mod and the trial's judge use.

---@class Vector
---@field x number
---@field y number
---@field z number

---@class Shape
---@field fixed (number[]|number[][])?

---@class NodeDefinition
---@field walkable boolean?
---@field climbable boolean?
---@field _gate string?
---@field drawtype string?
---@field paramtype2 string?
---@field liquidtype string?
---@field damage_per_second number?
---@field groups table<string, integer>?
---@field node_box Shape?
---@field collision_box Shape?

---@class Player
---@field get_pos fun(self: Player): Vector
---@field set_pos fun(self: Player, at: Vector)
---@field get_velocity fun(self: Player): Vector
---@field get_look_horizontal fun(self: Player): number
---@field set_look_horizontal fun(self: Player, radians: number)
---@field get_look_dir fun(self: Player): Vector
---@field set_look_vertical fun(self: Player, radians: number)
---@field get_properties fun(self: Player): {eye_height: number}
---@field hud_add fun(self: Player, element: table): integer
---@field set_minimap_modes fun(self: Player, modes: table[], first: integer)
---@field get_hp fun(self: Player): integer
---@field set_hp fun(self: Player, health: integer)
---@field get_player_name fun(self: Player): string
---@field get_player_control_bits fun(self: Player): integer

---@class VoxelManip
---@field read_from_map fun(self: VoxelManip, low: Vector, high: Vector): Vector, Vector
---@field get_data fun(self: VoxelManip, into: integer[])
---@field close fun(self: VoxelManip)?

---@class VoxelArea
---@field new fun(self: VoxelArea, edges: {MinEdge: Vector, MaxEdge: Vector}): VoxelArea
---@field index fun(self: VoxelArea, x: number, y: number, z: number): integer
---@field ystride integer
VoxelArea = {}

---@class Random
---@field next fun(self: Random, least: integer, most: integer): integer

---@param seed integer
---@return Random
function PcgRandom(seed) end

---@class Vectors
---@field new fun(x: number, y: number, z: number): Vector
---@field offset fun(from: Vector, x: number, y: number, z: number): Vector
---@field add fun(a: Vector, b: Vector): Vector
---@field multiply fun(a: Vector, by: number): Vector
---@field equals fun(a: Vector, b: Vector): boolean
---@field length fun(of: Vector): number
vector = {}

---@class Minetest
---@field CONTENT_IGNORE integer
---@field features table<string, boolean>
---@field settings {get_bool: fun(self: table, name: string, usual: boolean): boolean}
---@field after fun(seconds: number, once: function, ...: any)
---@field raycast fun(from: Vector, to: Vector, objects: boolean, liquids: boolean): {next: fun(self: table): {under: Vector}?}
---@field registered_nodes table<string, NodeDefinition>
---@field chat_send_player fun(name: string, text: string)
---@field dir_to_wallmounted fun(way: Vector): integer
---@field facedir_to_dir fun(turn: integer): Vector
---@field emerge_area fun(low: Vector, high: Vector, each: fun(block: Vector, action: integer, left: integer))
---@field find_path fun(from: Vector, to: Vector, stray: integer, up: integer, down: integer, way: string): Vector[]?
---@field get_connected_players fun(): Player[]
---@field get_dir_list fun(path: string, folders: boolean): string[]
---@field get_modpath fun(name: string): string
---@field get_name_from_content_id fun(id: integer): string
---@field get_node fun(at: Vector): {name: string, param2: integer}
---@field get_us_time fun(): number
---@field get_voxel_manip fun(): VoxelManip
---@field get_worldpath fun(): string
---@field is_singleplayer fun(): boolean
---@field log fun(level: string, text: string)
---@field mkdir fun(path: string): boolean
---@field parse_json fun(text: string): table
---@field register_globalstep fun(each: fun(step_s: number))
---@field register_on_dignode fun(each: fun(at: Vector))
---@field register_on_generated fun(each: fun(low: Vector, high: Vector))
---@field register_on_joinplayer fun(each: fun(player: Player))
---@field register_on_placenode fun(each: fun(at: Vector))
---@field register_on_player_hpchange fun(each: fun(player: Player, change: integer))
---@field register_on_shutdown fun(once: fun())
---@field safe_file_write fun(path: string, text: string): boolean
---@field set_node fun(at: Vector, node: {name: string, param2: integer?})
---@field set_timeofday fun(share: number)
---@field sha1 fun(text: string): string
---@field write_json fun(value: table): string
minetest = {}
