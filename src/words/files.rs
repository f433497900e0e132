//! What is wrong with a file, a table or a point.

use std::io::{self, ErrorKind};

use super::Text;
use crate::files::limits::{KIB, MIB, TABLE_CELLS, TABLE_ROWS};
use crate::files::point::PointError;
use crate::files::table::{LeftOut, TableFault};
use crate::files::{Access, FileError, FileFault, Nearest, TomlSlip, quoted};
use crate::geo::MAX_COORDINATE_M;
use crate::say::{Caused, Lang, Say};

display_in_english!(FileError);

impl Say for FileError {
    fn say(&self, lang: Lang) -> String {
        tr!(lang, "{}: {}", "{}：{}", self.path(), self.problem)
    }
}

impl Say for Caused {
    fn say(&self, lang: Lang) -> String {
        tr!(lang, "{}: {}", "{}：{}", self.failure, self.cause)
    }
}

impl Say for Nearest {
    fn say(&self, lang: Lang) -> String {
        tr!(lang, "; did you mean {}?", "；是不是 {}？", self.0)
    }
}

says! { FileFault:
    Cannot { access, error } => "cannot {access} it: {error}{}", "无法{access}：{error}{}", way_out(&error);
    IsFolder => "this is a folder; name a file", "这是文件夹；请指定文件";
    TooLarge { limit } => "it is larger than the limit of {}", "文件超过了 {} 的上限", size(*limit);
    IsArchive =>
        "it is a zip archive or an Excel workbook, not text; save it as CSV or plain text",
        "这是压缩包或 Excel 工作簿，不是文本；请另存为 CSV 或纯文本";
    NotText =>
        "it is not text in a known encoding; save it as UTF-8",
        "这不是已知编码的文本；请另存为 UTF-8";
    Locked =>
        "another gridpilot keeps it locked; close that one and try again",
        "另一个 gridpilot 锁住了它；请关闭那个再试";
    IsAnInput =>
        "this is the same file as an input, which it would overwrite; give the output another name",
        "它与输入是同一个文件，会被覆盖；请给输出换个名字";
    Occupied =>
        "it exists, and is not what this command writes; give the output another name, or delete the file",
        "文件已存在，且不是此命令的输出；请给输出换个名字，或删除该文件";
    NewerVersion { found, readable } =>
        "it is of version {found}, and this gridpilot reads up to version {readable}; get a newer gridpilot",
        "它是第 {found} 版的格式，而此 gridpilot 最高只能读取第 {readable} 版；请更新 gridpilot";
    AtLine { line, problem } => "line {line}: {problem}", "第 {line} 行：{problem}";
    BackslashInPath { corrected } =>
        "a backslash in double quotes starts an escape; put the path in single quotes: {corrected}",
        "双引号中的反斜杠是转义符；请把路径放在单引号中：{corrected}";
    Toml { cause, text, slip } => "{cause}, in {}{slip}", "{cause}，见 {}{slip}", quoted(&text);
    NotInJson { cause, word } => "{cause}, as JSON has no {word}", "{cause}，因为 JSON 中没有 {word}";
    NotUnicode { encoding, example } =>
        "it is not Unicode, so it is read as {encoding}, which gives {}; if that looks wrong, save it as UTF-8",
        "不是 Unicode 编码，因此按 {encoding} 读取，得到 {}；如果看起来不对，请另存为 UTF-8",
        quoted(&example);
}

says! { Access:
    Read => "read", "读取";
    Write => "write", "写入";
    WriteIn => "write in", "写入";
    Remove => "remove", "删除";
}

fn way_out(error: &io::Error) -> Option<Text> {
    Some(match error.kind() {
        ErrorKind::NotFound => Text("; check the path", "；请检查路径"),
        ErrorKind::StorageFull => Text("; free some space and try again", "；请腾出磁盘空间后重试"),
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => Text(
            "; check its permissions and its folder's, and that no other program has it open",
            "；请检查它和所在文件夹的权限，并确认没有被其他程序打开",
        ),
        _ => return None,
    })
}

fn size(bytes: usize) -> String {
    match bytes {
        MIB.. => format!("{} MiB", bytes / MIB),
        KIB.. => format!("{} KiB", bytes / KIB),
        _ => format!("{bytes} B"),
    }
}

says! { TomlSlip:
    WidePunctuation =>
        "; retype its quotes, spaces and punctuation in plain ASCII",
        "；请用英文半角重新输入其中的引号、空格和标点";
    DecimalComma => "; write a number with a decimal point and no comma", "；数字请用小数点，不要用逗号";
    Backslash => "; put a Windows path in single quotes", "；Windows 路径请放在单引号中";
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
