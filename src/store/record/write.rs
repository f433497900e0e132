//! Writes a recording as the trip goes, so that a crash loses one tick at most.

use std::io::{self, Write};

use serde::Serialize;

use super::format::{Asides, FORMAT, Header, StoredMap, VERSION};
use crate::config::Config;
use crate::files::limits;
use crate::nav::{Command, Controls, Navigator, Observation, Trip};
use crate::plan::{Map, NoRoute, Request, Route, RouteSource};

/// Records a trip. A failed write ends the recording and never the trip.
pub(crate) struct Recorder {
    /// The error that ended the recording, once one has.
    out: io::Result<Box<dyn Write + Send>>,
    asides: Asides,
    ticks: usize,
}

impl Recorder {
    pub fn new(
        out: impl Write + Send + 'static,
        config: &Config,
        trip: &Trip,
        grid: StoredMap,
    ) -> Self {
        let mut recorder = Self {
            out: Ok(Box::new(out)),
            asides: Asides::default(),
            ticks: 0,
        };
        let header = Header {
            format: FORMAT.into(),
            version: VERSION,
            written_by: env!("CARGO_PKG_VERSION").into(),
            config: config.clone(),
            goal: trip.goal,
            trip: trip.clone(),
            grid,
        };
        recorder.write([serde_json::to_vec(&header)]);
        recorder
    }

    /// Notes a command that the navigator has been given.
    pub fn command(&mut self, command: Command) {
        self.asides.commands.push(command);
    }

    /// Notes a map that the navigator has been given in place of its own.
    pub fn replace_map(&mut self, grid: StoredMap) {
        self.asides.replaced_grid = Some(grid);
    }

    /// Ticks `navigator`, and records all that went in and came out.
    pub fn tick(
        &mut self,
        navigator: &mut Navigator,
        seen: &Observation,
        routes: &mut dyn RouteSource,
    ) -> Controls {
        #[derive(Serialize)]
        struct Line<'a> {
            #[serde(flatten)]
            seen: &'a Observation,
            #[serde(flatten)]
            asides: Asides,
        }
        let mut watched = Watched {
            routes,
            asides: std::mem::take(&mut self.asides),
            polls: 0,
        };
        let controls = navigator.tick(seen, &mut watched);
        self.ticks += 1;
        if self.ticks > limits::RECORDING_TICKS && self.out.is_ok() {
            let problem = format!(
                "a recording holds at most {} ticks",
                limits::RECORDING_TICKS
            );
            self.out = Err(io::Error::other(problem));
        }
        let line = Line {
            seen,
            asides: watched.asides,
        };
        self.write([serde_json::to_vec(&line), serde_json::to_vec(&controls)]);
        controls
    }

    /// Says whether all of it was written.
    pub fn finish(self) -> io::Result<()> {
        self.out.map(drop)
    }

    fn write<const N: usize>(&mut self, lines: [serde_json::Result<Vec<u8>>; N]) {
        let Ok(out) = &mut self.out else { return };
        let write = || {
            let mut bytes = Vec::new();
            for line in lines {
                bytes.append(&mut line?);
                bytes.push(b'\n');
            }
            out.write_all(&bytes)?;
            out.flush()
        };
        if let Err(error) = write() {
            self.out = Err(error);
        }
    }
}

/// A source of routes, with notes taken of what it gives.
struct Watched<'a> {
    routes: &'a mut dyn RouteSource,
    asides: Asides,
    polls: u32,
}

impl RouteSource for Watched<'_> {
    fn request(&mut self, request: Request) {
        self.routes.request(request);
    }

    fn poll(&mut self) -> Option<Result<Route, NoRoute>> {
        self.polls += 1;
        self.routes
            .poll()
            .inspect(|_| self.asides.answered.push(self.polls - 1))
    }

    fn switch_map(&mut self, map_id: &str) -> Option<Map> {
        let map = self.routes.switch_map(map_id)?;
        self.asides.grid = Some(StoredMap::new(map_id, None, &map));
        Some(map)
    }
}
