//! Reads files up to a limit, in whatever encoding they were saved.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::{Access, FileError, FileFault, encoding};
use crate::say::{self, Problem};

/// All of the file at `path`, if it has at most `limit` bytes.
pub(crate) fn read_bytes(path: &Path, limit: usize) -> Result<Vec<u8>, FileError> {
    if path.is_dir() {
        return Err(FileError::new(path, FileFault::IsFolder));
    }
    let failed = |error| FileError::io(path, Access::Read, error);
    let too_large = || FileError::new(path, FileFault::TooLarge { limit });
    let file = File::open(path).map_err(failed)?;
    let size = file.metadata().map_err(failed)?.len();
    if size > limit as u64 {
        return Err(too_large());
    }
    // A pipe or a device has no size, so the read is bounded too.
    let mut bytes = Vec::with_capacity(size as usize);
    let mut bounded = file.take(limit as u64 + 1);
    bounded.read_to_end(&mut bytes).map_err(failed)?;
    if bytes.len() > limit {
        return Err(too_large());
    }
    Ok(bytes)
}

/// The text of the file at `path`, if it has at most `limit` bytes. See [`decode`].
pub(crate) fn read_text(path: &Path, limit: usize) -> Result<String, FileError> {
    let bytes = read_bytes(path, limit)?;
    let (encoding, mark) = encoding::of(&bytes);
    let text = decode_as(&bytes[mark..], encoding).map_err(|it| FileError::new(path, it))?;
    // One word, since a line may hold a secret.
    let mut words = text.split(|it: char| it.is_ascii() && !it.is_ascii_alphabetic());
    let is_code_page = ![UTF_8, UTF_16LE, UTF_16BE].contains(&encoding);
    if is_code_page && let Some(example) = words.find(|word| !word.is_ascii()) {
        let (encoding, example) = (encoding.name(), example.to_owned());
        say::warn(FileError::new(
            path,
            FileFault::NotUnicode { encoding, example },
        ));
    }
    Ok(text.into_owned())
}

/// What `parse` makes of that text. Its failure is said of the file.
pub(crate) fn parse_file<T>(
    path: &Path,
    limit: usize,
    parse: impl FnOnce(&str) -> Result<T, Problem>,
) -> Result<T, FileError> {
    parse(&read_text(path, limit)?).map_err(|problem| FileError::new(path, problem))
}

/// Text in whichever encoding it was saved, with no byte-order mark and `\n` line ends.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, FileFault> {
    let (encoding, mark) = encoding::of(bytes);
    decode_as(&bytes[mark..], encoding)
}

fn decode_as<'a>(bytes: &'a [u8], encoding: &'static Encoding) -> Result<Cow<'a, str>, FileFault> {
    let text = encoding
        .decode_without_bom_handling_and_without_replacement(bytes)
        .filter(|text| !text.contains('\0'))
        .ok_or(if bytes.starts_with(b"PK\x03\x04") {
            FileFault::IsArchive
        } else {
            FileFault::NotText
        })?;
    if !text.contains(['\r', '\u{feff}', '\u{1a}']) {
        return Ok(text);
    }
    // Joined files have marks in the middle, and old Windows tools end a file with Ctrl-Z.
    let mut clean = String::with_capacity(text.len());
    let mut in_line_end = false;
    for c in text.trim_end_matches('\u{1a}').chars() {
        match c {
            '\u{feff}' => {}
            '\n' if in_line_end => {}
            '\r' => clean.push('\n'),
            c => clean.push(c),
        }
        in_line_end = c == '\r';
    }
    Ok(clean.into())
}

/// The number, from 1, of the line that holds byte `offset`.
pub(crate) fn line_of(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&b| b == b'\n').count()
}

#[cfg(test)]
mod tests {
    use encoding_rs::GB18030;

    use super::*;

    #[test]
    fn every_usual_encoding_gives_the_same_text() {
        let saved = "x,名称\r\n1,源石矿\r\n";
        let utf16 = |mark: &str, order: fn(u16) -> [u8; 2]| -> Vec<u8> {
            let text = format!("{mark}{saved}");
            text.encode_utf16().flat_map(order).collect()
        };
        for bytes in [
            saved.into(),
            format!("\u{feff}{saved}").into(),
            saved.replace("\r\n", "\r").into(),
            utf16("\u{feff}", u16::to_le_bytes),
            utf16("\u{feff}", u16::to_be_bytes),
            utf16("", u16::to_le_bytes),
            GB18030.encode(saved).0.into(),
        ] {
            assert_eq!(decode(&bytes).unwrap(), "x,名称\n1,源石矿\n");
        }
        assert_eq!(decode(b"H\xf6hle,1").unwrap(), "Höhle,1");
    }

    #[test]
    fn a_workbook_is_named_as_one() {
        let read = decode(b"PK\x03\x04\x14\0\0\0");
        assert!(matches!(read, Err(FileFault::IsArchive)));
    }

    #[test]
    fn a_file_past_its_limit_is_refused() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "12345").unwrap();
        assert_eq!(read_text(file.path(), 5).unwrap(), "12345");
        let error = read_text(file.path(), 4).unwrap_err().to_string();
        assert!(error.contains("limit of 4 B"), "{error}");
    }
}
