//! One trip: its navigator, its routes and its recording.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Arc, mpsc};

use crate::config::Config;
use crate::nav::{Controls, Navigator, Observation, Trip};
use crate::plan::{Map, NoRoute, PathClient, Request, Route, RouteSource};
use crate::runtime::Chart;
use crate::store::record::{RecordedNavigator, Recorder};

/// What one trip has in place of the settings.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct TripSettings {
    pub radius_m: Option<f64>,
    pub reach_m: Option<f64>,
    pub allow_unknown: bool,
}

impl TripSettings {
    pub fn over(self, config: &Config) -> Config {
        let mut config = config.clone();
        config.nav.goal_radius_m = self.radius_m.unwrap_or(config.nav.goal_radius_m);
        config.planner.end_reach_m = self.reach_m.unwrap_or(config.planner.end_reach_m);
        config.planner.allow_unknown = self.allow_unknown;
        config
    }
}

pub(super) struct RunningTrip {
    pub settings: TripSettings,
    pub navigator: RecordedNavigator,
    /// Whether the navigator has had a pose, and so knows which map it is on.
    pub has_set_out: bool,
    pub recording: Option<PathBuf>,
    pub routes: QueuedRoutes,
    recorded: mpsc::Receiver<Vec<u8>>,
}

impl RunningTrip {
    pub fn new(
        chart: &Arc<Chart>,
        config: &Config,
        settings: TripSettings,
        trip: Trip,
        searches: PathClient<()>,
    ) -> Self {
        let (sender, recorded) = mpsc::channel();
        let recorder = Recorder::new(RecordedBytes(sender), config, &trip, chart.stored.clone());
        let navigator = Navigator::new(chart.loaded.map.clone(), config, trip);
        let mut navigator = RecordedNavigator::new(navigator, Some(recorder));
        navigator.expect_map(&chart.stored);
        Self {
            settings,
            navigator,
            has_set_out: false,
            recording: None,
            routes: QueuedRoutes {
                chart: chart.clone(),
                is_charted: true,
                allow_unknown: config.planner.allow_unknown,
                request: None,
                searches,
                searching: false,
                answer: None,
            },
            recorded,
        }
    }

    pub fn replace_map(&mut self, chart: &Chart) {
        self.navigator
            .replace_map(&chart.loaded.map, || chart.stored.clone());
    }

    pub fn tick(&mut self, seen: &Observation) -> Controls {
        self.has_set_out |= seen
            .pose
            .as_ref()
            .is_some_and(|pose| pose.position().is_some());
        self.navigator.tick(seen, &mut self.routes)
    }

    /// What has been recorded since the last call.
    pub fn take_recorded(&mut self) -> Vec<u8> {
        self.recorded.try_iter().collect::<Vec<_>>().concat()
    }

    /// Ends the recording, and says whether it was whole until now.
    pub fn end_recording(&mut self) -> io::Result<()> {
        self.navigator
            .take_recorder()
            .map_or(Ok(()), Recorder::finish)
    }
}

/// Routes from the path queue, on whichever chart is in use.
pub(super) struct QueuedRoutes {
    pub chart: Arc<Chart>,
    /// Whether `chart` is of the map that the pose names.
    pub is_charted: bool,
    pub allow_unknown: bool,
    /// What the navigator last asked.
    pub request: Option<Request>,
    searches: PathClient<()>,
    searching: bool,
    answer: Option<Result<Route, NoRoute>>,
}

impl QueuedRoutes {
    /// Takes in the answer if it is there, and says whether it is still to come.
    pub fn is_searching(&mut self) -> bool {
        if let Some(answer) = self.searches.poll() {
            (self.answer, self.searching) = (Some(answer.result), false);
        }
        self.searching
    }
}

impl RouteSource for QueuedRoutes {
    fn request(&mut self, request: Request) {
        let planner = self.chart.planner(self.allow_unknown);
        self.searches.submit((), planner, request.clone());
        (self.request, self.answer, self.searching) = (Some(request), None, true);
    }

    fn poll(&mut self) -> Option<Result<Route, NoRoute>> {
        self.is_searching();
        self.answer.take()
    }

    fn switch_map(&mut self, _map_id: &str) -> Option<Map> {
        (self.is_charted && !self.chart.is_blank()).then(|| self.chart.loaded.map.clone())
    }
}

/// Holds a recording's bytes until they are sent off to be written.
struct RecordedBytes(mpsc::Sender<Vec<u8>>);

impl Write for RecordedBytes {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.send(bytes.to_vec()).map_err(io::Error::other)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
