//! What `grid` and `overlay` print.

use std::path::Path;

use super::Counted;
use super::MapName;
use super::{Lang, Text};
use crate::files::printable;
use crate::geo::Point;
use crate::grid::Grid;
use crate::store::Realm;

texts! {
    MAKES_TERRAIN =>
        "an .obj, .nav, .nav.gz or Luanti world makes a terrain, whose name ends in .terrain.npz",
        ".obj、.nav、.nav.gz 或 Luanti 世界生成的是地形，文件名须以 .terrain.npz 结尾";
    AXES_OF_A_LEVEL => "only an .obj takes --up and --scale; leave them out", "只有 .obj 接受 --up 和 --scale；请去掉它们";
    BAD_SCALE => "--scale must be above 0, such as 0.01 for centimetres", "--scale 必须大于 0，例如单位是厘米时为 0.01";
    PLACED_BY_SOURCE =>
        "a terrain lies where its source says; leave out --like, --origin, --brightness and --threshold",
        "地形的位置由源文件决定；请去掉 --like、--origin、--brightness 和 --threshold";
    BAD_CELL_SIZE => "--cell-size must be from 0.001 to 1000 metres", "--cell-size 必须在 0.001 到 1000 米之间";
    UNPLACED_PICTURE =>
        "Nothing says where this picture lies, so its south-west corner is at 0,0; see --origin and --like",
        "不知道这张图片的位置，因此把西南角放在 0,0；参见 --origin 和 --like";
    NO_FLOORS =>
        "a flat grid has no floors to write in a .terrain.npz; only an .obj, .nav, .nav.gz or Luanti world makes one",
        "平面网格没有楼层可写入 .terrain.npz；只有 .obj、.nav、.nav.gz 或 Luanti 世界才能生成地形";
    FLOORS_LOST =>
        "Only a .terrain.npz keeps floors, so a cell is written as free if it has ground at any height",
        "只有 .terrain.npz 能保留楼层，因此任一高度有地面的格子都写为可通行";
    UNKNOWN_LOST => "A .map has no unknown cells, so they are written as blocked", ".map 没有未知格，因此未知格写为障碍";
    ORIGIN_LOST =>
        "A .map has no origin or cell size; give --like when you import it again", ".map 不含原点和格子大小；再次导入时请加上 --like";
    UNKNOWN_ENDING => "end its name with .grid.npz, .map, .png or .json", "文件名须以 .grid.npz、.map、.png 或 .json 结尾";
    MADE_NO_FLOORS => "the importer made no floors", "导入后没有得到任何地面";
    NO_SURVEY =>
        "it has no survey; run `gridpilot setup --luanti` on it, and open it in the game",
        "这个世界还没有勘测数据；请对它运行 `gridpilot setup --luanti`，再在游戏中打开";
    CELLS_ARE_NODES => "a survey's cells are the game's nodes; leave out --cell-size", "勘测的格子就是游戏的方块；请去掉 --cell-size";
    NO_TIERS =>
        "For a position underground, import the pack where it lies in MaaEnd's folder.",
        "如需在地下定位，请直接导入 MaaEnd 文件夹中的导航包。";
    PICTURE => "picture", "张图片";
    KNOWN_PLACE => "known place", "个已知地点";
    CELL => "cell", "格";
}

sentences! {
    threshold(least: u8) =>
        "Brightness {least} and up is free; --threshold changes that", "亮度 {least} 及以上视为可通行；可用 --threshold 修改";
    found_tiers(pictures: Counted) =>
        "Found {pictures} of caves and storeys, for a position underground.", "找到洞穴和楼层的 {pictures}，可用于地下定位。";
    no_places(map: &str as MapName) =>
        "No place is known on {map}, so none could be checked against it; see `gridpilot place import`.",
        "{map} 上没有已知地点，因此无法核对；参见 `gridpilot place import`。";
    few_on_a_floor(percent: f64, places: Counted, frames_file: &str) =>
        "Only {percent:.0}% of {places} lie on a floor. Check that the pack and its {frames_file} are of the same age.",
        "{places}中只有 {percent:.0}% 位于地面上。请确认导航包与 {frames_file} 是同一版本。";
    on_a_floor(percent: f64, places: Counted) => "{percent:.0}% of {places} lie on a floor.", "{places}中有 {percent:.0}% 位于地面上。";
    grid_info(file: &Path, grid: &Grid, corners: [Point; 2], shares: [String; 3], hash: &str) =>
        "file     {file}\nmap      {}\nzoom     {}\nsize     {}\nx        {} to {}\nz        {} to {}\n\
         free     {}\nblocked  {}\nunknown  {}\nhash     {hash}",
        "文件     {file}\n地图     {}\n缩放     {}\n大小     {}\nx        {} 到 {}\nz        {} 到 {}\n\
         可通行   {}\n障碍     {}\n未知     {}\n哈希     {hash}",
        or_none(grid.1, &grid.meta().map_name), or_none(grid.1, &grid.meta().zoom), size(grid.1, &grid),
        corners[0].x, corners[1].x, corners[0].z, corners[1].z, shares[0], shares[1], shares[2];
    terrain_info(file: &Path, grid: &Grid, corners: [Point; 2], heights: [f32; 2], storeys: usize, floors: [usize; 5]) =>
        "file     {file}\nmap      {}\nsize     {}\nx        {} to {}\ny        {:.1} to {:.1}\nz        {} to {}\n\
         floors   {}, and at most {storeys} in a column\n         {} ground, {} steep, {} deep water, {} forbidden, {} unknown",
        "文件     {file}\n地图     {}\n大小     {}\nx        {} 到 {}\ny        {:.1} 到 {:.1}\nz        {} 到 {}\n\
         地面     {} 块，同一格最多 {storeys} 层\n         平地 {}，陡坡 {}，深水 {}，禁止 {}，未知 {}",
        or_none(grid.1, &grid.meta().map_name), size(grid.1, &grid),
        corners[0].x, corners[1].x, heights[0], heights[1], corners[0].z, corners[1].z,
        floors.iter().sum::<usize>(), floors[0], floors[1], floors[2], floors[3], floors[4];
    links_info(counts: [usize; 2]) => "links    {}\nlifts    {}", "连接     {} 条\n升降索   {} 条", counts[0], counts[1];
    size(grid: &Grid) =>
        "{} rows by {} columns, cells of {} m", "{} 行 × {} 列，每格 {} 米", grid.rows(), grid.cols(), grid.cell_size();
    doubt_of(map: &str as MapName, doubt: Text) => "{map}: {doubt}", "{map}：{doubt}";
    changed(cells: Counted) => "Changed {cells}", "改动了 {cells}";
    tally(map: &str as MapName, world: Realm, cells: [usize; 5]) =>
        "Cells of {map} {}: {} walked, {} blocked by obstacles, {} met once, {} painted, {} fallen at",
        "{map} 在{}的格子：走过 {}，确认为障碍 {}，碰到过一次 {}，涂改 {}，坠落 {}",
        if *world == Realm::Game { Text("in the game", "游戏中") } else { Text("on the simulator", "模拟器中") },
        cells[0], cells[1], cells[2], cells[3], cells[4];
}

fn or_none(lang: Lang, name: &str) -> String {
    match name {
        "" => tr!(lang, "(none)", "（无）"),
        _ => printable(name),
    }
}

failures! {
    resized(width: u32, height: u32, cols: u64, rows: u64) =>
        "it is {width} by {height} pixels, but its grid is {cols} by {rows} cells, so it was cropped or resized; \
         export it again, or give its south-west corner with --origin, and --cell-size if it was resized",
        "图片为 {width}×{height} 像素，而它的网格为 {cols}×{rows} 格，说明被裁剪或缩放过；\
         请重新导出，或用 --origin 给出西南角，缩放过的再加上 --cell-size";
    cannot_draw(error: png::EncodingError) => "cannot draw the grid: {}", "无法绘制网格：{}", error.to_string();
    unplaced_zone(zone: &str, frames_file: &str) =>
        "nothing says where {zone} lies in the world; put MaaEnd's data/MapNavigator/{frames_file} beside the pack",
        "不知道 {zone} 在世界中的位置；请把 MaaEnd 的 data/MapNavigator/{frames_file} 放在导航包旁边";
    nothing_to_undo(map: &str as MapName) => "there is nothing to undo on {map}", "{map} 上没有可撤销的改动";
    nothing_learned(map: &str as MapName) =>
        "nothing has been learned on {map}; see --map and --simulator", "在 {map} 上还没有学到任何内容；参见 --map 和 --simulator";
}
