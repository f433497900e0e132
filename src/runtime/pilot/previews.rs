//! Routes that are shown and not walked: plan-only, under the pointer, and on foot for comparison.

use std::sync::Arc;

use super::Pilot;
use crate::geo::Point;
use crate::mover::{Mover, MoverEvent};
use crate::nav::{self, Reason, Summary};
use crate::plan::{NoRoute, Request, Route};
use crate::runtime::{Event, Hover, Preview, TripReport, ZipVerdict};

/// Each has one search at most, and its newest request wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Asker {
    Preview,
    Hover,
    Walker,
}

pub(super) struct Previewing {
    goal: Point,
    allow_unknown: bool,
    stage: Stage,
    /// The time spent in this stage, without pauses.
    elapsed_s: f64,
}

enum Stage {
    AwaitingPosition,
    Searching(Box<Request>),
    Moving(Mover),
}

impl Pilot {
    /// Takes in the searches that have finished.
    pub fn take_answers(&mut self) {
        while let Some(answer) = self.searches.poll() {
            match answer.mover {
                Asker::Preview => self.show_preview(answer.result),
                Asker::Hover => {
                    let route = answer.result.map(Arc::new);
                    self.view.hover = Some(Hover { route });
                }
                Asker::Walker => self.compare_with_walking(answer.result),
            }
            self.touch();
        }
    }

    pub(super) fn hover(&mut self, goal: Option<Point>) {
        self.hovering = goal;
        if let (Some(start), Some(goal)) = (self.view.position, goal) {
            self.search(
                Asker::Hover,
                self.request(start, goal),
                self.view.allow_unknown,
            );
        } else {
            self.searches.cancel(&Asker::Hover);
            self.view.hover = None;
        }
    }

    fn search(&mut self, asker: Asker, request: Request, allow_unknown: bool) {
        self.searches
            .submit(asker, self.chart.planner(allow_unknown), request);
    }

    pub(super) fn start_preview(&mut self, goal: Point, allow_unknown: bool) {
        self.view.trip = None;
        self.active_s = self.now_s;
        self.previewing = Some(Previewing {
            goal,
            allow_unknown,
            stage: Stage::AwaitingPosition,
            elapsed_s: 0.0,
        });
    }

    /// Plans the preview that is on show again, as the map has changed under it.
    pub(super) fn preview_again(&mut self) {
        let running = self
            .previewing
            .as_ref()
            .map(|preview| (preview.goal, preview.allow_unknown));
        let finished = self
            .view
            .preview
            .as_ref()
            .map(|preview| (preview.goal, self.view.allow_unknown));
        if let Some((goal, allow_unknown)) = running.or(finished) {
            self.end_preview();
            self.start_preview(goal, allow_unknown);
        }
    }

    pub(super) fn end_preview(&mut self) {
        self.searches.cancel(&Asker::Preview);
        self.view.preview = None;
        if self.previewing.take().is_some() {
            self.view.paused = None;
        }
    }

    pub(super) fn advance_preview(&mut self, running_s: f64) {
        let Some(mut previewing) = self.previewing.take() else {
            return;
        };
        previewing.elapsed_s += running_s;
        let start = self.view.position.filter(|_| self.whereabouts.is_known());
        match (&mut previewing.stage, start) {
            (Stage::AwaitingPosition, Some(start)) => {
                let request = self.request(start, previewing.goal);
                previewing.stage = Stage::Searching(Box::new(request.clone()));
                self.search(Asker::Preview, request, previewing.allow_unknown);
            }
            (Stage::AwaitingPosition, None)
                if previewing.elapsed_s > self.config.nav.pose_timeout_s =>
            {
                return self.report_preview(previewing.goal, Reason::PoseTimeout, None);
            }
            (Stage::Moving(mover), _) => {
                let is_over = self.move_marker(mover, previewing.elapsed_s);
                self.previewing = Some(previewing).filter(|_| !is_over);
                return;
            }
            _ => {}
        }
        self.previewing = Some(previewing);
    }

    /// Says whether it has come to the end.
    fn move_marker(&mut self, mover: &mut Mover, elapsed_s: f64) -> bool {
        let Some(preview) = &mut self.view.preview else {
            return true;
        };
        preview.position = mover.position(elapsed_s);
        for event in mover.advance(elapsed_s) {
            match event {
                MoverEvent::PathAhead { points, .. } => {
                    preview.path_ahead.clone_from(&points);
                    self.events.push(Event::PathAhead { points });
                }
                MoverEvent::Arrived { .. } => preview.finished = true,
            }
        }
        preview.finished
    }

    fn show_preview(&mut self, answer: Result<Route, NoRoute>) {
        let Some(Previewing {
            goal,
            allow_unknown,
            stage: Stage::Searching(request),
            ..
        }) = self.previewing.take()
        else {
            return;
        };
        let route = match answer {
            Ok(route) => Arc::new(route),
            Err(failure) => {
                let reason = failure.reason;
                self.view.paused = None;
                self.events
                    .push(Event::Nav(nav::Event::NoRoute { failure }));
                self.report_preview(goal, reason.into(), None);
                return self.ask_for_offer(*request, reason, allow_unknown);
            }
        };
        self.events.push(Event::Nav(nav::Event::Planned {
            length_m: route.length_m,
            eta_s: route.eta_s,
            waypoints: route.waypoints.len(),
            rides: route.zip_chains.len(),
            goal_snap_m: route.goal_snap_m,
        }));
        self.report_preview(goal, Reason::PlanOnly, Some(&route));
        self.judge_route(&route, *request, allow_unknown);
        let position = route.waypoints[0];
        let mut mover = Mover::new(position);
        mover.start_route(0.0, &route, &self.config.movement);
        self.view.preview = Some(Preview {
            goal,
            route,
            position,
            path_ahead: Vec::new(),
            finished: false,
        });
        self.previewing = Some(Previewing {
            goal,
            allow_unknown,
            stage: Stage::Moving(mover),
            elapsed_s: 0.0,
        });
    }

    fn report_preview(&mut self, goal: Point, reason: Reason, route: Option<&Route>) {
        self.report(TripReport {
            goal,
            outcome: reason.into(),
            position: self.view.position,
            summary: Box::new(Summary {
                planned_m: route.map_or(0.0, |route| route.length_m),
                planned_s: route.map_or(0.0, |route| route.eta_s),
                ..Summary::default()
            }),
            recording: None,
        });
    }

    pub(super) fn forget_verdict(&mut self) {
        self.searches.cancel(&Asker::Walker);
        self.view.zip_verdict = None;
    }

    pub(super) fn judge_trip_route(&mut self) {
        if let (Some(leg), Some(route)) = (&self.leg, self.shown_route())
            && let Some(request) = leg.routes.request.clone()
        {
            self.judge_route(&route, request, leg.routes.allow_unknown);
        }
    }

    fn shown_route(&self) -> Option<Arc<Route>> {
        let previewed = self
            .view
            .preview
            .as_ref()
            .map(|preview| preview.route.clone());
        previewed.or_else(|| self.view.trip.as_ref()?.route.clone())
    }

    /// Says why `route` does not ride, or asks what walking would take.
    fn judge_route(&mut self, route: &Route, request: Request, allow_unknown: bool) {
        self.view.zip_verdict = if self.view.map.racks.is_empty() {
            None
        } else if !self.config.zip.enabled {
            Some(ZipVerdict::Disabled)
        } else if route.zip_chains.is_empty() {
            Some(ZipVerdict::WalkingIsQuicker)
        } else {
            self.search(
                Asker::Walker,
                Request {
                    walk_only: true,
                    ..request
                },
                allow_unknown,
            );
            None
        };
    }

    fn compare_with_walking(&mut self, walk: Result<Route, NoRoute>) {
        let Some(ride) = self.shown_route() else {
            return;
        };
        // A walk to the far bank of the goal's island is no walk to the goal.
        let ends_as_near =
            |walk: &Route| walk.goal_snap_m <= ride.goal_snap_m + self.config.nav.goal_radius_m;
        let Some(walk) = walk.ok().filter(ends_as_near) else {
            self.view.zip_verdict = Some(ZipVerdict::OnlyWay);
            return;
        };
        let saving_s = walk.eta_s - ride.eta_s;
        self.view.zip_verdict = Some(ZipVerdict::Saves {
            seconds: saving_s.max(0.0),
        });
        // The navigator would decline this ride, so its preview does too.
        if saving_s < self.config.ride.min_saving_s
            && let Some(preview) = &mut self.view.preview
        {
            if let Some(previewing) = &mut self.previewing {
                let mut mover = Mover::new(walk.waypoints[0]);
                mover.start_route(0.0, &walk, &self.config.movement);
                (previewing.stage, previewing.elapsed_s) = (Stage::Moving(mover), 0.0);
            }
            preview.route = Arc::new(walk);
            self.view.zip_verdict = Some(ZipVerdict::WalkingIsQuicker);
        }
    }
}
