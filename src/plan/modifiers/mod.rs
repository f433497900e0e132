//! What makes a route of the searches' paths, whichever kind of ground they are on.

pub(super) mod assemble;
pub(super) mod corners;
pub(super) mod hazards;
pub(super) mod least;
pub(super) mod teleport;
pub(super) mod via;
