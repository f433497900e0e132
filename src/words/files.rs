//! What is wrong with a file of any kind.

use std::io::{self, ErrorKind};

use super::Text;
use crate::files::limits::{KIB, MIB};
use crate::files::{Access, FileError, FileFault, Nearest, TomlSlip, quoted};
use crate::say::{Lang, Say};

display_in_english!(FileError);

impl Say for FileError {
    fn say(&self, lang: Lang) -> String {
        tr!(lang, "{}: {}", "{}：{}", self.path(), self.problem)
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
    #[cfg(feature = "app")]
    WriteIn => "write in", "写入";
    #[cfg(feature = "app")]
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
