//! Routes that are shown and not walked: plan-only, under the pointer, and on foot for comparison.

use std::sync::Arc;

use super::activity::{PreviewStage, Previewing};
use super::running_trip::TripSettings;
use super::{Activity, Pilot};
use crate::geo::Spot;
use crate::mover::{Mover, MoverEvent};
use crate::nav::{self, Reason, Summary};
use crate::plan::{Claim, NoRoute, Request, Route};
use crate::runtime::{Event, Hover, Offer, Preview, TripReport, ZipVerdict};

/// Each has one search at most, and its newest request wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum PreviewPurpose {
    Preview,
    Hover,
    Walker,
}

/// What the operator has been told, or has asked, about routes.
#[derive(Default)]
pub(super) struct Advice {
    pub zip_verdict: Option<ZipVerdict>,
    /// It stays on show after its marker has arrived.
    pub preview: Option<Preview>,
    pub hovering: Option<Spot>,
    pub hover: Option<Hover>,
    /// Held while the file worker is working out an offer.
    pub offer_wanted: Option<Claim>,
    pub offer: Option<Offer>,
}

impl Pilot {
    /// Takes in the searches that have finished.
    pub fn take_answers(&mut self) {
        while let Some(answer) = self.searches.poll() {
            match answer.mover {
                PreviewPurpose::Preview => self.show_preview(answer.result),
                PreviewPurpose::Hover => {
                    let route = answer.result.map(Arc::new);
                    self.advice.hover = Some(Hover { route });
                }
                PreviewPurpose::Walker => self.compare_with_walking(answer.result),
            }
            self.touch();
        }
    }

    pub(super) fn hover(&mut self, goal: Option<Spot>) {
        self.advice.hovering = goal;
        if let (Some(start), Some(goal)) = (self.sightings.spot(), goal) {
            self.search(
                PreviewPurpose::Hover,
                self.request(start, goal),
                self.config.planner.allow_unknown,
            );
        } else {
            self.searches.cancel(&PreviewPurpose::Hover);
            self.advice.hover = None;
        }
    }

    fn search(&mut self, asker: PreviewPurpose, request: Request, allow_unknown: bool) {
        self.searches
            .submit(asker, self.chart.planner(allow_unknown), request);
    }

    pub(super) fn start_preview(&mut self, goal: Spot, settings: TripSettings) {
        self.map_of_pose.seek_again();
        self.sightings.status = None;
        self.clock.active_s = self.clock.now_s;
        let previewing = Previewing {
            goal,
            settings,
            stage: PreviewStage::AwaitingPosition,
            elapsed_s: 0.0,
        };
        self.activity = Activity::Preview(Box::new(previewing), None);
    }

    /// Plans the preview that is on show again, as the map has changed under it.
    pub(super) fn preview_again(&mut self) {
        let (goal, settings) = match (&self.activity, &self.advice.preview) {
            (Activity::Preview(running, _), _) => (running.goal, running.settings),
            (_, Some(finished)) => (finished.goal, self.usual_settings()),
            _ => return,
        };
        self.end_preview();
        self.start_preview(goal, settings);
    }

    pub(super) fn end_preview(&mut self) {
        self.searches.cancel(&PreviewPurpose::Preview);
        self.advice.preview = None;
        if matches!(self.activity, Activity::Preview(..)) {
            self.activity = Activity::Idle;
        }
    }

    pub(super) fn advance_preview(&mut self, running_s: f64) {
        let Activity::Preview(previewing, _) = &mut self.activity else {
            return;
        };
        previewing.elapsed_s += running_s;
        let Previewing {
            goal,
            settings,
            elapsed_s,
            ..
        } = **previewing;
        let start = self
            .sightings
            .spot()
            .filter(|_| self.map_of_pose.is_known());
        match (&mut previewing.stage, start) {
            (PreviewStage::AwaitingPosition, Some(start)) => {
                let request = Request {
                    reach_m: settings.reach_m,
                    ..self.request(start, goal)
                };
                self.enter(PreviewStage::Searching(request.clone()));
                self.search(PreviewPurpose::Preview, request, settings.allow_unknown);
            }
            (PreviewStage::AwaitingPosition, None) if self.map_of_pose.is_uncharted => {
                self.activity = Activity::Idle;
                self.report_preview(goal, Reason::MapChanged, None);
            }
            (PreviewStage::AwaitingPosition, None)
                if elapsed_s > self.config.nav.pose_timeout_s =>
            {
                self.activity = Activity::Idle;
                self.report_preview(goal, Reason::PoseTimeout, None);
            }
            (PreviewStage::Moving(mover), _) => {
                let Some(preview) = &mut self.advice.preview else {
                    return self.activity = Activity::Idle;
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
                if preview.finished {
                    self.activity = Activity::Idle;
                }
            }
            _ => {}
        }
    }

    fn enter(&mut self, stage: PreviewStage) {
        if let Activity::Preview(previewing, _) = &mut self.activity {
            (previewing.stage, previewing.elapsed_s) = (stage, 0.0);
        }
    }

    fn start_marker(&mut self, route: &Route) {
        let mut mover = Mover::new(route.waypoints[0].at);
        mover.start_route(0.0, route, &self.config.movement);
        self.enter(PreviewStage::Moving(mover));
    }

    fn show_preview(&mut self, answer: Result<Route, NoRoute>) {
        let Activity::Preview(previewing, _) = &self.activity else {
            return;
        };
        let PreviewStage::Searching(request) = &previewing.stage else {
            return;
        };
        let (request, goal, allow_unknown) = (
            request.clone(),
            previewing.goal,
            previewing.settings.allow_unknown,
        );
        let route = match answer {
            Ok(route) => Arc::new(route),
            Err(failure) => {
                let reason = failure.reason();
                self.activity = Activity::Idle;
                self.events
                    .push(Event::Nav(nav::NavEvent::NoRoute { failure }));
                self.report_preview(goal, reason.into(), None);
                return self.ask_for_offer(request, reason, allow_unknown);
            }
        };
        self.events.push(Event::Nav(nav::NavEvent::Planned {
            length_m: route.length_m,
            eta_s: route.eta_s,
            waypoints: route.waypoints.len(),
            rides: route.rides().count(),
            goal_snap_m: route.goal_snap_m,
        }));
        self.report_preview(goal, Reason::PlanOnly, Some(&route));
        self.judge_route(&route, request, allow_unknown);
        self.start_marker(&route);
        self.advice.preview = Some(Preview {
            goal,
            position: route.waypoints[0].at,
            route,
            path_ahead: Vec::new(),
            finished: false,
        });
    }

    fn report_preview(&mut self, goal: Spot, reason: Reason, route: Option<&Route>) {
        self.report(TripReport {
            goal,
            outcome: reason.into(),
            position: self.sightings.position,
            y: self.sightings.spot().and_then(|spot| spot.y),
            summary: Box::new(Summary {
                planned_m: route.map_or(0.0, |route| route.length_m),
                planned_s: route.map_or(0.0, |route| route.eta_s),
                ..Summary::default()
            }),
            recording: None,
        });
    }

    pub(super) fn forget_verdict(&mut self) {
        self.searches.cancel(&PreviewPurpose::Walker);
        self.advice.zip_verdict = None;
    }

    pub(super) fn judge_trip_route(&mut self) {
        if let Some(route) = self.shown_route()
            && let Some(trip) = self.activity.trip()
            && let Some(request) = trip.routes.request.clone()
        {
            let allow_unknown = trip.routes.allow_unknown;
            self.judge_route(&route, request, allow_unknown);
        }
    }

    fn shown_route(&self) -> Option<Arc<Route>> {
        let previewed = self
            .advice
            .preview
            .as_ref()
            .map(|preview| preview.route.clone());
        previewed.or_else(|| self.sightings.status.as_ref()?.route.clone())
    }

    /// Says why `route` does not ride, or asks what walking would take.
    fn judge_route(&mut self, route: &Route, request: Request, allow_unknown: bool) {
        self.advice.zip_verdict = if self.chart.loaded.map.racks.is_empty() {
            None
        } else if !self.config.zip.enabled {
            Some(ZipVerdict::Disabled)
        } else if route.rides().count() == 0 {
            Some(ZipVerdict::WalkingIsQuicker)
        } else {
            self.search(
                PreviewPurpose::Walker,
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
            self.advice.zip_verdict = Some(ZipVerdict::OnlyWay);
            return;
        };
        let saving_s = walk.eta_s - ride.eta_s;
        self.advice.zip_verdict = Some(ZipVerdict::Saves {
            seconds: saving_s.max(0.0),
        });
        // The navigator would decline this ride, so its preview does too.
        if saving_s < self.config.ride.min_saving_s
            && let Some(preview) = &mut self.advice.preview
        {
            let walk = Arc::new(walk);
            preview.route = walk.clone();
            self.start_marker(&walk);
            self.advice.zip_verdict = Some(ZipVerdict::WalkingIsQuicker);
        }
    }
}
