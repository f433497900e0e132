//! What is wrong with a grid or a terrain.

use serde_json::Value;

use super::Text;
use crate::files::limits::{GRID_CELLS, GRID_META_BYTES, GRID_SIDE, NPY_HEADER_BYTES};
use crate::files::{printable, quoted};
use crate::geo::MAX_COORDINATE_M;
use crate::grid::fault::*;
use crate::say::{Lang, Say};

display_in_english!(GridError);

impl Say for GridError {
    fn say(&self, lang: Lang) -> String {
        self.0.say(lang)
    }
}

const AGAIN: Text = Text("download or save it again", "请重新下载或保存");
const SAVEZ: &str = "numpy.savez(file, cells=..., meta=...)";

says! { CellFault:
    NoCells { rows, cols } => "the grid has no cells: it is {rows} by {cols}", "网格没有格子：大小为 {rows}×{cols}";
    TooMany { rows, cols } =>
        "a grid of {rows} by {cols} cells is past the limit of {GRID_CELLS} cells, {GRID_SIDE} a side; crop it or use larger cells",
        "{rows}×{cols} 格的网格超过了上限（共 {GRID_CELLS} 格，每边 {GRID_SIDE} 格）；请裁剪或使用更大的格子";
    WrongCount { rows, cols, given } =>
        "a grid of {rows} by {cols} needs {} cells, not {given}", "{rows}×{cols} 的网格需要 {} 格，而不是 {given} 格", *rows * *cols;
    BadSize(size) =>
        "cell_size is {}, but it must be from 0.001 to 1000 metres",
        "cell_size 是 {}，但必须在 0.001 到 1000 米之间", format!("{:?}", *size);
    OutOfRange =>
        "origin and cell_size must keep the grid within {MAX_COORDINATE_M} m of 0",
        "origin 和 cell_size 必须使网格位于距原点 {MAX_COORDINATE_M} 米以内";
    BadValue { row, col } =>
        "the cell at row {row}, column {col} is not 0 (unknown), 1 (free) or 2 (blocked)",
        "第 {row} 行第 {col} 列的格子不是 0（未知）、1（可通行）或 2（障碍）";
    UnsoundFloor(index) =>
        "floor {index} lies outside the terrain, or has no height or no room above it",
        "第 {index} 块地面在地形之外，或没有高度，或上方没有空间";
    UnsoundLink(index) =>
        "link {index} has an end that is no point, an unknown kind, or a cost that is not from 0 to {}",
        "第 {index} 条连接的端点不是有效的点，或类型未知，或代价不在 0 到 {} 之间", crate::grid::terrain::MOST_LINK_COST;
    TooManyLinks => "it has over {} links", "连接超过了 {} 条", crate::files::limits::TERRAIN_LINKS;
    FloorOutOfOrder(index) =>
        "floor {index} is out of order, or reaches into the next; sort them by cell and height",
        "第 {index} 块地面顺序不对，或与下一块重叠；请按格子和高度排序";
    BadSurface { index, code } =>
        "the surface of floor {index} is {code}, but it must be from 0 to 4",
        "第 {index} 块地面的表面类型是 {code}，但必须在 0 到 4 之间";
    NoMemory { bytes } =>
        "there is not the {} MiB of free memory that it takes; close other programs, crop it or use larger cells",
        "可用内存不足 {} MiB；请关闭其他程序、裁剪地图，或使用更大的格子", *bytes >> 20;
}

says! { FormatFault:
    OneArray => "it is one NumPy array; a grid is {SAVEZ}", "这只是一个 NumPy 数组；网格应由 {SAVEZ} 保存";
    Picture =>
        "it is a picture; make a grid of it with `gridpilot grid import`", "这是图片；请用 `gridpilot grid import` 把它转成网格";
    OtherPicture(kind) =>
        "it is a {} picture; save it as PNG, and make a grid of that with `gridpilot grid import`",
        "这是 {} 图片；请另存为 PNG，再用 `gridpilot grid import` 转成网格", format!("{:?}", *kind).to_uppercase();
    UnknownBytes => "it is not a .grid.npz, a .map or a JSON grid; {}", "这不是 .grid.npz、.map 或 JSON 网格；{}", AGAIN;
    UnknownText =>
        r#"it is not a .grid.npz, a JSON grid, or a .map with "height", "width" and "map" lines"#,
        r#"这不是 .grid.npz、JSON 网格，也不是含 "height"、"width" 和 "map" 行的 .map"#;
    Empty => "it is empty; {}", "文件是空的；{}", AGAIN;
    LfsPointer =>
        "it is a Git LFS pointer, not the grid itself, as happens when a repository is downloaded as a zip; \
         run `git lfs pull` in a clone, or download this file alone",
        "这是 Git LFS 指针而不是网格本身，以 zip 下载仓库时就会这样；请在克隆中运行 `git lfs pull`，或单独下载这个文件";
    WebPage => "it is a web page, not a grid; download the raw file", "这是网页，不是网格；请下载原始文件";
    DamagedArchive(error) => "it is cut short or damaged ({error}); {}", "文件不完整或已损坏（{error}）；{}", AGAIN;
    NotJson(cause) =>
        r#"it is not a JSON grid with "meta" and "cells": {cause}"#, r#"这不是含有 "meta" 和 "cells" 的 JSON 网格：{cause}"#;
    UnevenRow { row, length, cols } =>
        "row {row} has {length} cells, but row 0 has {cols}", "第 {row} 行有 {length} 格，但第 0 行有 {cols} 格";
    ExtraRows { rows } => "there are more rows than the height of {rows} in the header", "行数多于文件头中的高度 {rows}";
    WrongWidth { drawn, cols } =>
        "the row has {drawn} cells, but the header's width is {cols}", "这一行有 {drawn} 格，但文件头中的宽度是 {cols}";
    MissingRows { found, rows } =>
        "it is cut short: it has {found} of the {rows} rows in its header", "文件不完整：只有 {found} 行，而文件头写的是 {rows} 行";
    MapBeforeSides => r#""height N" and "width N" must come before "map""#, r#""height N" 和 "width N" 必须在 "map" 之前"#;
    BadSide(word) => "{word} must be a whole number of cells, within the limit", "{word} 必须是不超过上限的整数格数";
}

says! { FileKind:
    Grid => "grid", "网格";
    Terrain => "terrain", "地形";
}

impl Say for MetaValue {
    fn say(&self, lang: Lang) -> String {
        match &self.0 {
            Value::Null => tr!(lang, "missing", "（缺失）"),
            Value::String(text) => quoted(text),
            other => printable(&format!("{:.60}", other.to_string())),
        }
    }
}

says! { MetaFault:
    TooLarge => "meta is past the limit of {GRID_META_BYTES} bytes", "meta 超过了 {GRID_META_BYTES} 字节的上限";
    NotOneString { count, item } =>
        "meta is {count} of {item}, but it must be one string of JSON", "meta 是 {count} 个 {item}，但必须是一个 JSON 字符串";
    NotUnicode => "meta is not valid Unicode text; save it as UTF-8", "meta 不是有效的 Unicode 文本；请保存为 UTF-8";
    NotAnObject(cause) => "meta is not a JSON object: {cause}", "meta 不是 JSON 对象：{cause}";
    WrongMagic { found, ours, kind } =>
        r#"meta.magic is {found}, not "{ours}": this is not a navigation {kind}"#,
        r#"meta.magic 是 {found}，而不是 "{ours}"：这不是导航{kind}"#;
    OldVersion { found, readable, kind } =>
        "meta.schema_version is {found}, but only {readable} can be read; export the {kind} again with a current tool",
        "meta.schema_version 是 {found}，但只能读取 {readable}；请用新版工具重新导出{kind}";
    NotText { name, found } => "meta.{name} is {found}, but it must be text", "meta.{name} 是 {found}，但必须是文本";
    BadOrigin(found) =>
        "meta.origin is {found}, but it must be three numbers, [x, y, z]", "meta.origin 是 {found}，但必须是三个数 [x, y, z]";
    BadCellSize(found) => "meta.cell_size is {found}, but it must be a number", "meta.cell_size 是 {found}，但必须是数字";
    BadShape => "meta.rows and meta.cols must be whole numbers", "meta.rows 和 meta.cols 必须是整数";
    BadMadeFrom =>
        r#"meta.made_from must be "columns", "level" or "navmesh""#, r#"meta.made_from 必须是 "columns"、"level" 或 "navmesh""#;
}

says! { ArrayFault:
    Missing(name) => "it has no member named {name}; a grid is {SAVEZ}", "其中没有名为 {name} 的成员；网格应由 {SAVEZ} 保存";
    CannotOpen { name, error } =>
        "{name} cannot be opened ({error}); save it with numpy.savez_compressed",
        "无法打开 {name}（{error}）；请用 numpy.savez_compressed 保存";
    Pickled(name) =>
        "{name} holds pickled Python objects, which are never loaded; save cells as uint8, and meta as json.dumps(meta)",
        "{name} 含有 pickle 的 Python 对象，这类内容一律不加载；请把 cells 存为 uint8，把 meta 存为 json.dumps(meta)";
    NotTwoSided(shape) => "cells has the shape [{shape}], but it must be 2-D", "cells 的形状是 [{shape}]，但必须是二维的";
    NotIntegers(item) =>
        "cells has the type {item}, not an integer; save cells.astype('uint8')",
        "cells 的类型是 {item}，不是整数；请保存 cells.astype('uint8')";
    CellsCutShort { rows, cols } =>
        "cells claims {rows} by {cols} values, but the file is too short to hold them",
        "cells 声称有 {rows}×{cols} 个值，但文件太短，容纳不下";
    WrongVector { name, most, item } =>
        "{name} must be a vector of at most {most} values, of the type '{item}'",
        "{name} 必须是至多 {most} 个值的向量，类型为 '{item}'";
    CutShort(name) => "the file is too short to hold {name}", "文件太短，容纳不下 {name}";
    TooLong(name) => "{name} is longer than its header says; save the grid again", "{name} 比它的文件头所写的更长；请重新保存网格";
    NotShapeOfMeta => "cells must have meta.rows rows and meta.cols columns", "cells 必须有 meta.rows 行、meta.cols 列";
    UnevenFloors => "its arrays of floors must be of one length", "各个地面数组的长度必须相同";
    UnevenLinks => "each link must have six numbers in link_ends, and one in link_kinds and in link_costs",
        "每条连接在 link_ends 中须有六个数，在 link_kinds 和 link_costs 中各有一个数";
    Unreadable { name, cause } =>
        "{name} cannot be read: {cause}; download or save the grid again", "无法读取 {name}：{cause}；请重新下载或保存网格";
    EndsTooSoon => "it ends too soon", "内容不完整";
    NotNumPy => "it is not a NumPy array", "这不是 NumPy 数组";
    HeaderTooLong => "its header is past the limit of {NPY_HEADER_BYTES} bytes", "文件头超过了 {NPY_HEADER_BYTES} 字节的上限";
    NotPlain => "its header does not describe a plain array", "文件头描述的不是普通数组";
    BadShape => "its shape is negative or past every limit", "形状为负数或超过上限";
}
