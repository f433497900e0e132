//! Reading what people hand us, and writing so that nothing is lost.

mod encoding;
mod fault;
pub(crate) mod json;
#[cfg_attr(
    not(feature = "app"),
    allow(dead_code, reason = "one list, as in docs/formats.md")
)]
pub(crate) mod limits;
mod read;
mod shown;
mod toml_text;
mod write;

pub(crate) use fault::{Access, FileError, FileFault, ParserMessage, TomlSlip, at_line};
pub(crate) use read::{decode, line_of, parse_file, read_bytes};
pub(crate) use shown::{Nearest, did_you_mean, printable, printable_lines, quoted};
pub(crate) use toml_text::from_toml;
pub(crate) use write::write_atomic;

#[cfg(feature = "app")]
mod append;
#[cfg(feature = "app")]
mod folder;
#[cfg(feature = "app")]
pub(crate) mod json_fields;
#[cfg(feature = "app")]
mod lock;
#[cfg(feature = "app")]
mod names;
#[cfg(feature = "app")]
mod output;
#[cfg(feature = "app")]
pub(crate) mod point;
#[cfg(feature = "app")]
pub(crate) mod queries;
#[cfg(feature = "app")]
pub(crate) mod table;

#[cfg(feature = "app")]
pub(crate) use {
    append::append_line,
    folder::{changed_at, entries},
    lock::lock,
    names::{file_stem_as_typed, file_stem_for, from_csv_text, name_for_stem, to_csv_cell},
    output::{NotWritten, check_output, encode_drawing, is_drawing, is_same_file},
    read::read_text,
};
