//! The errors of the system and of libraries. Where one has only a text, that stays English.

use std::io::{self, ErrorKind};

use super::Lang;
use crate::files::{ParserMessage, printable_lines};
use crate::say::{Problem, Say};

impl Say for io::Error {
    fn say(&self, lang: Lang) -> String {
        if let Some(ours) = self.get_ref().and_then(|it| it.downcast_ref::<Problem>()) {
            return ours.say(lang);
        }
        let kind = match (lang, self.kind()) {
            (Lang::Zh, ErrorKind::NotFound) => "没有这个文件或文件夹",
            (Lang::Zh, ErrorKind::PermissionDenied) => "没有权限",
            (Lang::Zh, ErrorKind::StorageFull) => "磁盘已满",
            (Lang::Zh, ErrorKind::ReadOnlyFilesystem) => "文件系统是只读的",
            (Lang::Zh, ErrorKind::IsADirectory) => "这是文件夹",
            (Lang::Zh, ErrorKind::NotADirectory) => "这不是文件夹",
            (Lang::Zh, ErrorKind::AlreadyExists) => "文件已存在",
            (Lang::Zh, ErrorKind::AddrInUse) => "地址已被占用",
            (Lang::Zh, ErrorKind::ConnectionRefused) => "连接被拒绝",
            (Lang::Zh, ErrorKind::UnexpectedEof) => "内容提前结束",
            _ => return printable_lines(&self.to_string()),
        };
        match self.raw_os_error() {
            Some(code) => format!("{kind}（系统错误 {code}）"),
            None => kind.into(),
        }
    }
}

impl Say for serde_json::Error {
    fn say(&self, lang: Lang) -> String {
        let (line, column) = (self.line(), self.column());
        match lang {
            Lang::Zh if self.is_eof() => format!("JSON 没有写完，到第 {line} 行就结束了"),
            Lang::Zh if self.is_syntax() => format!("第 {line} 行第 {column} 列不符合 JSON 的语法"),
            _ => ParserMessage(self.to_string()).say(lang),
        }
    }
}

/// With no Rust in it.
impl Say for ParserMessage {
    fn say(&self, lang: Lang) -> String {
        let plain = [
            ("expected f64", "expected a number"),
            ("expected u8", "expected a small whole number"),
            ("expected value at", "expected a value at"),
            ("expected u32", "expected a whole number, 0 or more"),
            ("expected u16", "expected a whole number from 0 to 65535"),
            ("expected u64", "expected a whole number, 0 or more"),
            ("expected usize", "expected a whole number, 0 or more"),
            ("expected a boolean", "expected true or false"),
            ("unknown variant", "unknown value"),
            ("floating point", "number"),
        ];
        let message = (plain.iter()).fold(printable_lines(&self.0), |text, (rust, plain)| {
            text.replace(rust, plain)
        });
        tr!(lang, "{message}", "内容有误（{message}）")
    }
}

as_it_stands!(toml::ser::Error, zip::result::ZipError);
as_it_stands!(std::num::TryFromIntError, std::string::FromUtf8Error);
