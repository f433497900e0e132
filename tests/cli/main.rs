//! Tests that run the real binary, one file a topic.

mod bridge;
mod config;
mod go;
mod soak;
mod support;
