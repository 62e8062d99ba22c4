//! How files and text from outside come in: read within limits, kept inside their
//! folder, and made harmless before they are printed. Programs are kept out of reach of stories.

mod aliases;
mod brackets;
mod files;
mod program;
mod suggest;
mod text;
mod yaml;

pub use files::{
    FileError, FileProblem, file_inside, folder_of, open_file, read_bytes, read_text, with_text,
};
pub use program::{CommandLine, Program};
pub use suggest::{closest, did_you_mean};
pub use text::{printable, printable_line};
pub use yaml::{YamlError, parse_yaml};
