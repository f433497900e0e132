//! Users' names as the names of files and as the cells of a spreadsheet.

use sha2::{Digest, Sha256};

use super::printable;

/// What makes a spreadsheet run a cell as a formula, and the mark that stops it.
const FORMULA_STARTS: [char; 9] = ['=', '+', '-', '@', '＝', '＋', '－', '＠', '\''];

/// Whether a cell would not be read as plain text: by a spreadsheet, or by us as a comment.
fn needs_mark(text: &str) -> bool {
    text.trim_start().starts_with(FORMULA_STARTS) || text == "#" || text.starts_with("# ")
}

/// `text` as a CSV cell, such that no spreadsheet takes it, or a part of it, for a formula.
pub(crate) fn to_csv_cell(text: &str) -> String {
    let mark = if needs_mark(text) { "'" } else { "" };
    let cell = format!("{mark}{}", printable(text));
    // Where the decimal mark is a comma, a spreadsheet splits at semicolons.
    if cell.contains([',', ';', '|', '"']) {
        return format!("\"{}\"", cell.replace('"', "\"\""));
    }
    cell
}

/// Takes off the mark that [`to_csv_cell`] puts before a formula.
pub(crate) fn from_csv_text(cell: &str) -> &str {
    cell.strip_prefix('\'')
        .filter(|text| needs_mark(text))
        .unwrap_or(cell)
}

/// A file name, without its extension, that stands for `name` in any letter case, and for no other.
pub(crate) fn file_stem_for(name: &str) -> String {
    file_stem_as_typed(&name.to_lowercase())
}

/// A stem that is safe on any system, with the capitals of `name`. Windows ignores those, so look
/// for a file that differs only in them before making one.
pub(crate) fn file_stem_as_typed(name: &str) -> String {
    let is_device = matches!(
        name.to_lowercase()
            .trim_end_matches(|c: char| c.is_ascii_digit()),
        "con" | "prn" | "aux" | "nul" | "com" | "lpt"
    );
    let mut stem = String::new();
    for c in name.chars() {
        if c.is_alphanumeric() || "-_ ".contains(c) {
            stem.push(c);
        } else {
            stem += &format!("%{:x}%", u32::from(c));
        }
    }
    if stem.len() > 120 {
        let hash = Sha256::digest(stem.to_lowercase());
        stem.truncate(stem.floor_char_boundary(100));
        stem += &hex::encode(&hash[..8]);
    }
    if is_device || stem.is_empty() || stem.ends_with(' ') {
        stem.push('%');
    }
    stem
}

/// The name that [`file_stem_as_typed`] gave `stem` to; or else `stem` itself.
pub(crate) fn name_for_stem(stem: &str) -> String {
    let mut parts = stem.split('%');
    let mut name = parts.next().unwrap_or_default().to_owned();
    while let Some(code) = parts.next() {
        name.extend(u32::from_str_radix(code, 16).ok().and_then(char::from_u32));
        name.extend(parts.next());
    }
    if file_stem_as_typed(&name) == stem {
        name
    } else {
        stem.to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_leave_its_folder_or_be_a_device() {
        assert_eq!(file_stem_for("Map01__每日 a"), "map01__每日 a");
        assert_eq!(file_stem_for("../a"), "%2e%%2e%%2f%a");
        assert_eq!(file_stem_for("COM1"), "com1%");
        let long = |end| file_stem_for(&format!("{}{end}", "矿".repeat(99)));
        assert!(long('a').len() < 120 && long('a') != long('b'));
    }

    #[test]
    fn a_stem_gives_back_its_name_and_a_strangers_file_keeps_its_own() {
        for name in [
            "矿点（东）",
            "../a",
            "com1",
            "100%",
            "%41%",
            "a ",
            "Ore (East)",
            "NUL",
        ] {
            assert_eq!(name_for_stem(&file_stem_as_typed(name)), name);
        }
        for stem in ["Daily", "50% done", "%41%", "a.b"] {
            assert_eq!(name_for_stem(stem), stem);
        }
    }

    #[test]
    fn a_cell_stays_whole_whichever_mark_a_spreadsheet_splits_at() {
        assert_eq!(to_csv_cell("a;=6"), r#""a;=6""#);
        assert_eq!(to_csv_cell(r#"=a,"b""#), r#""'=a,""b""""#);
        assert_eq!(to_csv_cell("矿点 1"), "矿点 1");
    }
}
