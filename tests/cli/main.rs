//! Tests that run the real binary, one file a topic.

mod bridge;
mod config;
mod console;
mod go;
mod locate;
mod soak;
mod grid;
mod marks;
mod soak;
mod store;
mod support;
mod terminal;
