//! The background task that runs trips.

mod game;

pub(crate) use game::{Game, Interruption};
