//! Tests that run the real binary, one file a topic.

mod api;
mod bridge;
mod chinese;
mod config;
mod console;
mod games;
mod go;
mod grid;
mod heights;
mod live;
mod locate;
mod marks;
mod openapi;
mod outputs;
mod plan;
mod recast;
mod report;
mod round_import;
mod round_run;
mod setup;
mod soak;
mod store;
mod support;
mod teleports;
mod terminal;
mod terrain;
