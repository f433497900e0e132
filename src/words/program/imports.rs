//! Why a level or a pack cannot be imported, or a map's grid cannot be chosen.

use super::Text;
use crate::files::limits::{MESH_FILE_BYTES, MESH_RECORDS, TERRAIN_FLOORS, TERRAIN_PIECES};
use crate::files::quoted;
use crate::grid::fault::*;
use crate::grid::terrain::MOST_STOREYS;
use crate::say::{Lang, Say};

const CROP: Text = Text("crop it or raise --cell-size", "请裁剪或调大 --cell-size");

says! { MeshFault:
    NoFaces => "it has no faces; export the level's geometry", "其中没有面；请导出关卡的几何体";
    NoGround =>
        "none of it can be stood on; check body.slope_deg, and give --up z if z is up",
        "没有任何地方可以站立；请检查 body.slope_deg，若 z 轴朝上请加 --up z";
    TooManyFloors => "it has more than {TERRAIN_FLOORS} floors; {}", "地面超过 {TERRAIN_FLOORS} 块；{}", CROP;
    TooManyPieces => "its faces cover more than {TERRAIN_PIECES} cells in all; {}", "各个面总共覆盖超过 {TERRAIN_PIECES} 格；{}", CROP;
    TooManyRecords => "it has more than {MESH_RECORDS} vertices or triangles", "顶点或三角形超过 {MESH_RECORDS} 个";
    TooManyStoreys =>
        "it has more than {MOST_STOREYS} surfaces in one column; give a smaller --cell-size",
        "同一列中的表面超过 {MOST_STOREYS} 个；请用更小的 --cell-size";
    TooManyCorners { most } =>
        "its faces have too many corners, up to {most}; export it as triangles", "它的面顶点太多，最多的有 {most} 个；请导出为三角形";
    BadCellSize => "the cell size must be from 0.001 to 1000 metres", "格子大小必须在 0.001 到 1000 米之间";
    MissingVertex { number, count } =>
        "a face has vertex {number}, and there are only {count}", "有一个面用到顶点 {number}，但总共只有 {count} 个顶点";
    BadVertex(number) => "vertex {number} is not a point that a map can have", "顶点 {number} 不是地图上可能的点";
    LooksZUp =>
        "it seems to lie on its side; give --up z if z is up, or --up y if it is right as it is",
        "它像是侧躺着的；若 z 轴朝上请加 --up z，若本来如此请加 --up y";
    LooksInCentimetres { width_m } =>
        "it is {width_m:.0} m across; give --scale 0.01 if it is in centimetres, or --scale 1 if it is in metres",
        "它有 {width_m:.0} 米宽；若单位是厘米请加 --scale 0.01，若是米请加 --scale 1";
    AndUnitDoubt { problem, doubt } => "{problem}; {doubt}", "{problem}；{doubt}";
    BadStatement(cause) => "{cause}; export the level again as a Wavefront .obj", "{cause}；请把关卡重新导出为 Wavefront .obj";
    ShortVertex => "a vertex needs three numbers", "顶点需要三个数";
    NotANumber(word) => "{} is not a number", "{} 不是数字", quoted(&word);
    NotAnIndex(word) => "{} names no vertex", "{} 不对应任何顶点", quoted(&word);
}

const COPY_AGAIN: Text = Text("copy it or build it again", "请重新复制或重新生成");

says! { DetourFault:
    NotASet =>
        "it is neither a Detour mesh set, as RecastDemo saves one, nor MaaEnd's pack; a tile cache or a lone tile is not read",
        "它既不是 RecastDemo 保存的 Detour 网格集，也不是 MaaEnd 的导航包；不能读取分块缓存或单个分块";
    OtherVersion { found, readable } =>
        "it is a Detour mesh set with version {found} where only {readable} can be read; save it with today's RecastDemo",
        "这个 Detour 网格集的版本是 {found}，但只能读取版本 {readable}；请用现行的 RecastDemo 保存";
    CutShort => "the Detour mesh set is cut short; {}", "Detour 网格集不完整；{}", COPY_AGAIN;
    MissingTile { number, tiles } =>
        "the Detour mesh set is cut short or damaged, with no tile {number} of {tiles}; {}",
        "Detour 网格集不完整或已损坏，缺少 {tiles} 个分块中的第 {number} 个；{}", COPY_AGAIN;
    DamagedTile { number, cause } =>
        "tile {number} of the Detour mesh set is damaged ({cause}); {}", "Detour 网格集的第 {number} 个分块已损坏（{cause}）；{}", COPY_AGAIN;
    NothingWalkable =>
        "the Detour mesh set has no polygon that is walked on; build it with flags on its ground",
        "Detour 网格集中没有可行走的多边形；生成时请给地面设置标志";
}

says! { TileDamage:
    WrongSize => "its parts do not add up to its size", "各部分之和与其大小不符";
    BadIndex => "it names a vertex or a polygon that is not there", "用到不存在的顶点或多边形";
    BadVertex => "a vertex is not a point that a map can have", "有顶点不是地图上可能的点";
}

says! { PackFault:
    Damaged(cause) =>
        "it is cut short or damaged ({cause}); update or reinstall MaaEnd", "文件不完整或已损坏（{cause}）；请更新或重装 MaaEnd";
    InflatesTooFar => "it inflates to more than {} MiB", "解压后超过 {} MiB", MESH_FILE_BYTES >> 20;
    LfsPointer =>
        "it is a Git LFS pointer, not the pack itself; take the file from an installed MaaEnd",
        "这是 Git LFS 指针而不是导航包本身；请从已安装的 MaaEnd 中取该文件";
    NotAPack =>
        "it is not MaaEnd's pack, which is resource/model/map/navmesh/base.nav.gz in its folder",
        "这不是 MaaEnd 的导航包；导航包是其文件夹中的 resource/model/map/navmesh/base.nav.gz";
    NotFields => "it is not MaaEnd's file of links and rope lifts; install MaaEnd afresh", "这不是 MaaEnd 的连接与升降索文件；请重新安装 MaaEnd";
    FieldsOfOtherVersion =>
        "its links and rope lifts are of a version that cannot be read; update MaaEnd and gridpilot",
        "其中的连接与升降索是无法读取的版本；请更新 MaaEnd 和 gridpilot";
    FieldsOfOtherPack =>
        "its links and rope lifts are for another pack; install MaaEnd afresh", "其中的连接与升降索属于另一个导航包；请重新安装 MaaEnd";
    OldRevision { found, readable } =>
        "it is a pack of revision {found}, and only {readable} can be read; update MaaEnd",
        "这是第 {found} 版的导航包，但只能读取第 {readable} 版；请更新 MaaEnd";
    NoMapGiven { ids } => "say with --map which of the pack's maps to take: {ids}", "请用 --map 指明要导航包中的哪张地图：{ids}";
    NoSuchMap { map_id, ids } =>
        "the pack has no map {}; --map chooses from {ids}", "导航包中没有地图 {}；--map 可选：{ids}", quoted(&map_id);
}

says! { PackDamage:
    PastTheEnd => "a part lies past its end", "有一部分超出了文件末尾";
    EndlessNumber => "a number has no end", "有一个数没有结尾";
    BadStream => "a stream cannot be inflated", "有一段数据无法解压";
    NoGeometry => "it has no geometry", "没有几何数据";
    WrongHash => "it does not match its hash", "与其哈希值不符";
    WrongSurfaces => "its surfaces are not those of its triangles", "表面数据与三角形不对应";
    EmptyChunks => "its chunks are empty", "数据块是空的";
    MissingVertices => "vertices are missing", "缺少顶点";
    MissingCorner => "a triangle has a vertex that is not there", "有三角形用到不存在的顶点";
    UnplacedZone => "a zone lies nowhere", "有区域没有位置";
    MissingTriangles => "a zone has triangles that are not there", "有区域用到不存在的三角形";
}

impl Say for MapAndZoom {
    fn say(&self, lang: Lang) -> String {
        let [map, zoom] = self.0.each_ref().map(|wanted| match wanted.as_str() {
            "" => tr!(lang, "(any)", "（任意）"),
            _ => quoted(wanted),
        });
        tr!(lang, "map {map} at zoom {zoom}", "地图 {map}、缩放 {zoom}")
    }
}

const NAME_ONE: Text = Text(
    "use --map or --grid, or set grid.map_id and grid.zoom",
    "请使用 --map 或 --grid，或设置 grid.map_id 和 grid.zoom",
);

says! { ChoiceFault:
    NoGrid(map) =>
        "there is no grid or terrain of map {}; name one with --grid, or install MaaEnd's latest release for its \
         navigation pack, or ok-end-field's for its grids, and run `gridpilot setup`",
        "没有地图 {} 的网格或地形；请用 --grid 指定，或安装最新版 MaaEnd（带导航包）或 ok-end-field（带网格），再运行 `gridpilot setup`",
        if map.is_empty() { "*".into() } else { quoted(&map) };
    OnlyOthers { map, names } => "here are only {names}, so {}", "这里只有 {names}，因此{}", Self::NoGrid(map.to_string());
    NoneAmong { wanted, names } => "there is no grid for {wanted} among {names}; {}", "{names} 中没有{wanted} 的网格；{}", NAME_ONE;
    Several { wanted, names } => "several grids match {wanted}: {names}; {}", "有多个网格符合{wanted}：{names}；{}", NAME_ONE;
}
