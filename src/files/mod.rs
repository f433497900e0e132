//! Reading what people hand us, and writing so that nothing is lost.

mod encoding;
mod fault;
mod folder;
pub(crate) mod json;
pub(crate) mod limits;
mod names;
mod output;
pub(crate) mod point;
pub(crate) mod queries;
mod read;
pub(crate) mod table;
mod toml_text;
mod write;

pub use fault::FileError;
pub(crate) use fault::{Access, FileFault, ParserMessage, TomlSlip, at_line};

pub(crate) use folder::entries;
pub(crate) use names::{
    Nearest, did_you_mean, file_stem_as_typed, file_stem_for, from_csv_text, name_for_stem,
    printable, printable_lines, quoted, to_csv_cell,
};
pub(crate) use output::{check_output, encode_drawing, is_drawing};
pub(crate) use read::{decode, line_of, read_bytes, read_text};
pub(crate) use toml_text::from_toml;
pub(crate) use write::{is_same_file, lock, write_atomic};
