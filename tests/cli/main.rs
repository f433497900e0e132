//! Tests that run the real binary, one file a topic.

mod config;
mod support;
