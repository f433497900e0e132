//! Writes a recording as the trip goes, so that a crash loses one tick at most.

use std::borrow::BorrowMut;
use std::fs::File;
use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;

use serde::Serialize;

use super::fault::RecordingFault;
use super::format::{Asides, FORMAT, RecordingHeader, StoredMap, VERSION};
use crate::config::Config;
use crate::files::{self, Access, FileError, limits};
use crate::nav::{Command, Controls, Navigator, Observation, Trip};
use crate::plan::{Map, NoRoute, Request, Route, RouteSource};
use crate::say::Problem;

/// Refuses a file that holds anything but a recording, as every input of a trip does.
pub(crate) fn check_file(path: &Path) -> Result<(), FileError> {
    let start = format!(r#"{{"format":"{FORMAT}""#);
    files::check_output(path, [], |head| head.starts_with(start.as_bytes()))
}

/// Opens the file that the user has named for a recording.
pub(crate) fn create_file(path: &Path) -> Result<File, FileError> {
    check_file(path)?;
    File::create(path).map_err(|error| FileError::io(path, Access::Write, error))
}

/// A navigator and its recorder, if it has one, so that nothing reaches it unrecorded.
pub(crate) struct RecordedNavigator<R = Recorder> {
    navigator: Navigator,
    recorder: Option<R>,
}

impl<R: BorrowMut<Recorder>> RecordedNavigator<R> {
    pub fn new(navigator: Navigator, recorder: Option<R>) -> Self {
        Self {
            navigator,
            recorder,
        }
    }

    pub fn get(&self) -> &Navigator {
        &self.navigator
    }

    pub fn command(&mut self, command: Command) {
        self.navigator.command(command);
        if let Some(recorder) = self.recorder.as_mut().map(R::borrow_mut) {
            recorder.asides.commands.push(command);
        }
    }

    /// `stored` packs `map`, and is called only if there is a recording.
    pub fn replace_map(&mut self, map: &Map, stored: impl FnOnce() -> StoredMap) {
        self.navigator.replace_map(map.clone());
        if let Some(recorder) = self.recorder.as_mut().map(R::borrow_mut) {
            recorder.asides.replaced_grid = Some(stored());
        }
    }

    /// Says what the source of routes will give if it is asked for another map, so that a tick
    /// need not pack that.
    pub fn expect_map(&mut self, stored: &StoredMap) {
        if let Some(recorder) = self.recorder.as_mut().map(R::borrow_mut) {
            recorder.expected_map = Some(stored.clone());
        }
    }

    pub fn tick(&mut self, seen: &Observation, routes: &mut dyn RouteSource) -> Controls {
        match self.recorder.as_mut().map(R::borrow_mut) {
            Some(recorder) => recorder.tick(&mut self.navigator, seen, routes),
            None => self.navigator.tick(seen, routes),
        }
    }

    /// The navigator goes on without it.
    pub fn take_recorder(&mut self) -> Option<R> {
        self.recorder.take()
    }
}

/// Records a trip. A failed write ends the recording and never the trip.
pub(crate) struct Recorder {
    /// The error that ended the recording, once one has.
    out: io::Result<Box<dyn Write + Send>>,
    asides: Asides,
    expected_map: Option<StoredMap>,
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
            expected_map: None,
            ticks: 0,
        };
        let header = RecordingHeader {
            format: FORMAT.into(),
            version: VERSION,
            written_by: env!("CARGO_PKG_VERSION").into(),
            config: config.clone(),
            goal: trip.goal.at,
            trip: trip.clone(),
            grid,
        };
        recorder.write([serde_json::to_vec(&header)]);
        recorder
    }

    /// Ticks `navigator`, and records all that went in and came out.
    fn tick(
        &mut self,
        navigator: &mut Navigator,
        seen: &Observation,
        routes: &mut dyn RouteSource,
    ) -> Controls {
        #[derive(Serialize)]
        struct TickLine<'a> {
            #[serde(flatten)]
            seen: &'a Observation,
            #[serde(flatten)]
            asides: Asides,
        }
        let mut watched = Watched {
            routes,
            asides: std::mem::take(&mut self.asides),
            expected_map: self.expected_map.as_ref(),
            polls: 0,
        };
        let controls = catch_unwind(AssertUnwindSafe(|| navigator.tick(seen, &mut watched)));
        self.ticks += 1;
        if self.ticks > limits::RECORDING_TICKS && self.out.is_ok() {
            self.out = Err(io::Error::other(Problem::from(RecordingFault::Full)));
        }
        let line = TickLine {
            seen,
            asides: watched.asides,
        };
        let controls = controls.unwrap_or_else(|panic| {
            // The observation that caused it is the one most wanted.
            self.write([serde_json::to_vec(&line)]);
            resume_unwind(panic)
        });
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
    expected_map: Option<&'a StoredMap>,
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
        let packed = || StoredMap::new(map_id, None, &map);
        self.asides.grid = Some(self.expected_map.cloned().unwrap_or_else(packed));
        Some(map)
    }
}
