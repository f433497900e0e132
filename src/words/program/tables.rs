//! What is wrong with a table or a point, and why a file is left as it is.

use crate::files::limits::{TABLE_CELLS, TABLE_ROWS};
use crate::files::point::PointError;
use crate::files::table::{LeftOut, TableFault};
use crate::files::{NotWritten, quoted};
use crate::geo::MAX_COORDINATE_M;
use crate::say::{Lang, Say};

says! { NotWritten:
    Locked =>
        "another gridpilot keeps it locked; close that one and try again",
        "另一个 gridpilot 锁住了它；请关闭那个再试";
    IsAnInput =>
        "this is the same file as an input, which it would overwrite; give the output another name",
        "它与输入是同一个文件，会被覆盖；请给输出换个名字";
    Occupied =>
        "it exists, and is not what this command writes; give the output another name, or delete the file",
        "文件已存在，且不是此命令的输出；请给输出换个名字，或删除该文件";
}

says! { PointError:
    NotANumber(word) =>
        "{} is not a number; write a point as X,Z, such as 12.5,-40",
        "{} 不是数字；坐标请写成 X,Z，例如 12.5,-40", quoted(&word);
    OutOfRange(word) =>
        "{} is out of range; a coordinate is within {MAX_COORDINATE_M} m of 0",
        "{} 超出范围；坐标须在距原点 {MAX_COORDINATE_M} 米以内", quoted(&word);
    WrongCount(count) =>
        "a point is two numbers, X,Z (or three, X,Y,Z), but this has {count}",
        "坐标是两个数 X,Z（或三个数 X,Y,Z），但这里有 {count} 个";
    BadLabels =>
        "label x and z once each, as in x=12 z=34; y is the height",
        "x 和 z 各标一次，例如 x=12 z=34；y 是高度";
    AmbiguousComma =>
        "a comma here could be a decimal mark; write 12.5, 34 or 12,5; 34",
        "这里的逗号可能是小数点；请写成 12.5, 34 或 12,5; 34";
}

says! { TableFault:
    TooLarge =>
        "it is past the limit of {TABLE_ROWS} rows and {TABLE_CELLS} cells; split it",
        "超过了 {TABLE_ROWS} 行、{TABLE_CELLS} 个单元格的上限；请拆分文件";
    OpenQuote =>
        "a quote is not closed, so it takes in the rows below; close it, or write it twice inside quotes",
        "引号没有闭合，把下面的行也包了进去；请闭合它，或在引号内连写两个";
    AmbiguousNumber { column, cell } =>
        "{column} is {}, which could be thousands or a decimal; drop the thousands mark, or add a fourth decimal",
        "{column} 是 {}，既可能是千位分隔也可能是小数；请去掉千位分隔符，或补上第四位小数", quoted(&cell);
    NotACoordinate { column, cell } =>
        "{column} is {}, but it must be a number within 10,000 km of 0",
        "{column} 是 {}，但必须是距原点 10,000 公里以内的数", quoted(&cell);
    NoQueries =>
        "it is empty; a query is a row of from_x,from_z,to_x,to_z",
        "文件是空的；每个查询是一行 from_x,from_z,to_x,to_z";
    QueryWidth { found, wanted } =>
        "it has {found} values, not {wanted}; a query is from_x,from_z,to_x,to_z or from_x,from_y,from_z,to_x,to_y,to_z, \
         with semicolons between them if the numbers have decimal commas",
        "有 {found} 个值，应为 {wanted} 个；查询是 from_x,from_z,to_x,to_z 或 from_x,from_y,from_z,to_x,to_y,to_z，\
         如果用逗号作小数点，请用分号分隔";
    ScenarioWidth { found, wanted } =>
        "it has {found} values, but a .scen row has {wanted}",
        "有 {found} 个值，但 .scen 每行应有 {wanted} 个";
}

says! { LeftOut:
    Heading(row) =>
        "{row} has no numbers, so it is taken for a heading and left out",
        "{row} 没有数字，已当作标题略过";
    AboveHeader(row) => "{row} is above the header, so it is left out", "{row} 在表头之上，已略过";
    Comment(row) =>
        "{row} begins with #, so it and any like it are left out as comments",
        "{row} 以 # 开头，它和同类的行都当作注释略过";
    Total(row) =>
        "{row} holds the sums of the rows above it, so it is left out",
        "{row} 是上面各行的合计，已略过";
    Column { number, heading } =>
        "column {number}, {}, is not used", "第 {number} 列 {} 未被使用", quoted(&heading);
}

impl Say for crate::files::table::TableRow {
    fn say(&self, lang: Lang) -> String {
        let cells = quoted(&self.cells.join(", "));
        tr!(lang, "line {}, {cells},", "第 {} 行 {cells}", self.line)
    }
}
