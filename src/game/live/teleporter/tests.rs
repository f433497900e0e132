//! The steps against a model of the map screen, which judges every press.

use fastrand::Rng;

use super::*;
use crate::game::live::screen::map_screen::MapView;

const TICK_S: f64 = 0.05;
const MIDDLE: Pixel = [640.0, 360.0];
const OVERVIEW: Pixel = [1150.0, 670.0];
const MINUS: Pixel = [1238.0, 436.0];
const TAB: Pixel = [1100.0, 600.0];
const ROW: Pixel = [900.0, 420.0];
const BUTTON: Pixel = [1223.0, 661.0];
const ICON_PX: f64 = 12.0;
/// Half the side of a sub-area.
const HALF_M: f64 = 330.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shown {
    World,
    Ground,
    /// Of the map that has this sub-area.
    Overview(usize),
    List,
    Panel {
        is_points: bool,
    },
    Loading,
    Page,
}

#[derive(Clone, Copy, Debug)]
struct State {
    shown: Shown,
    area: usize,
    centre: Point,
    metres_per_px: f64,
    character: (usize, Point),
}

#[derive(Clone, Copy, Debug, Default)]
struct Quirks {
    is_locked: bool,
    is_filtered: bool,
    is_fogged: bool,
    /// Only a wide view can be placed.
    is_half_fogged: bool,
    is_overlapped: bool,
    is_illiterate: bool,
    is_known: bool,
    /// The overview's places lead to other sub-areas than the settings say.
    is_overview_moved: bool,
    lands_astray: bool,
    is_paused_often: bool,
    frame_s: f64,
    /// For how long the frame at a drag's end, before the glide, is shown.
    stall_s: f64,
    swallowed_share: f64,
    missed_share: f64,
}

struct Model {
    random: Rng,
    config: MapScreenConfig,
    quirks: Quirks,
    goal: (usize, Point),
    state: State,
    /// What the screen becomes, and when.
    coming: Option<(f64, Shown)>,
    /// Where the view is gliding to.
    glide: Point,
    teleports: u32,
    drags: u32,
}

impl Model {
    fn middle_of(&self, area: usize) -> Point {
        let [x, y] = self.config.sub_areas[area].middle.map(f64::from);
        Point::new(x + 90.0, y - 60.0)
    }

    fn somewhere_in(&mut self, area: usize) -> Point {
        let mut offset = || (self.random.f64() * 2.0 - 1.0) * HALF_M;
        let offset = Point::new(offset(), offset());
        self.middle_of(area) + offset
    }

    fn is_on_goals_map(&self, area: usize) -> bool {
        self.config.sub_areas[area].map == self.config.sub_areas[self.goal.0].map
    }

    fn new(seed: u64, quirks: Quirks) -> Self {
        let (mut random, config) = (Rng::with_seed(seed), MapScreenConfig::default());
        let [goal, mut area] = [(); 2].map(|()| random.usize(..config.sub_areas.len()));
        area = if random.bool() { goal } else { area };
        let (nowhere, metres_per_px) = (Point::default(), 0.2 * 4.75_f64.powf(random.f64()));
        let shown = [
            Shown::World,
            Shown::World,
            Shown::Page,
            Shown::Panel { is_points: false },
        ];
        let mut model = Self {
            state: State {
                shown: shown[random.usize(..4)],
                area,
                centre: nowhere,
                metres_per_px,
                character: (area, nowhere),
            },
            random,
            config,
            quirks,
            goal: (goal, nowhere),
            coming: None,
            glide: nowhere,
            teleports: 0,
            drags: 0,
        };
        model.goal.1 = model.somewhere_in(goal);
        model.glide = model.somewhere_in(area);
        (model.state.centre, model.state.character.1) = (model.glide, model.glide);
        model
    }

    fn order(&self) -> TeleportOrder {
        let area = &self.config.sub_areas[self.goal.0];
        let others = self.config.sub_areas_of(&area.map);
        let others = others.map(|(index, _)| (self.middle_of(index), None));
        let known = self.quirks.is_known.then(|| area.names[1].clone());
        TeleportOrder {
            map: area.map.clone(),
            to: self.goal.1.into(),
            radius_m: 25.0,
            icon: self.goal.1,
            reach_m: 14.0,
            points: others.chain([(self.goal.1, known)]).collect(),
        }
    }

    fn view(state: &State) -> MapView {
        MapView {
            centre: state.centre,
            middle: MIDDLE,
            metres_per_px: state.metres_per_px,
            score: 0.7,
        }
    }

    fn icon(&self, state: &State) -> Option<Pixel> {
        let [x, y] = Self::view(state).pixel_of(self.goal.1);
        let shows = state.area == self.goal.0 && !self.quirks.is_filtered && !self.quirks.is_fogged;
        (shows && (51.0..998.0).contains(&x) && (122.0..583.0).contains(&y)).then_some([x, y])
    }

    fn read(&self, state: &State, focus: Focus) -> MapScreen {
        let quirks = self.quirks;
        let pixels = self.config.sub_areas.iter();
        match state.shown {
            Shown::World => return MapScreen::World,
            Shown::Loading => return MapScreen::Loading,
            Shown::Page => return MapScreen::Page,
            Shown::Overview(of) if self.is_on_goals_map(of) => {
                return MapScreen::Overview(
                    pixels.map(|it| it.in_overview_px.map(f64::from)).collect(),
                );
            }
            Shown::Overview(_) => return MapScreen::OtherOverview(Some(TAB)),
            // It fades out, and the map shows through.
            Shown::List if self.coming.is_some() => {}
            Shown::List if focus.wants_row && !quirks.is_illiterate => return MapScreen::List(ROW),
            Shown::List => return MapScreen::Ground(Box::default()),
            Shown::Panel { is_points } => {
                return MapScreen::Panel {
                    is_point: (!quirks.is_illiterate).then_some(is_points),
                    button: (!(is_points && quirks.is_locked)).then_some(BUTTON),
                };
            }
            Shown::Ground => {}
        }
        let is_placed = self.is_on_goals_map(state.area)
            && (quirks.is_illiterate || focus.only_area.is_none_or(|it| it == state.area))
            && !(quirks.is_half_fogged && state.metres_per_px < 0.6);
        let look = [IconLook::Gold, IconLook::Grey][usize::from(quirks.is_locked)];
        let bare = (0..60_u32).map(|it| [290 + it % 10 * 76, 140 + it / 10 * 85].map(f64::from));
        let name = self.config.sub_areas[state.area].names[0].clone();
        MapScreen::Ground(Box::new(Ground {
            area: (!quirks.is_illiterate).then_some((state.area, name)),
            view: is_placed.then(|| Self::view(state)),
            icon: self.icon(state).filter(|_| is_placed).map(|at| (look, at)),
            points: Vec::new(),
            drag_area: [[269.0, 122.0], [998.0, 583.0]],
            bare: bare.collect(),
            unit_px: 1.0,
            overview: Some(OVERVIEW),
            zoom_out: Some(MINUS),
            is_filtered: quirks.is_filtered,
        }))
    }

    fn pass(&mut self, t: f64) {
        self.state.centre += (self.glide - self.state.centre) * 0.3;
        match self.coming.take_if(|it| t >= it.0).map(|it| it.1) {
            Some(Shown::Loading) => {
                let astray = Point::new(200.0 * f64::from(self.quirks.lands_astray), 0.0);
                (self.state.shown, self.coming) = (Shown::Loading, Some((t + 3.0, Shown::World)));
                self.state.character = (self.goal.0, self.goal.1 + astray);
            }
            Some(shown) => self.state.shown = shown,
            None => {}
        }
    }

    /// Panics at a press on anything that it should not be on.
    fn take(&mut self, gesture: Gesture, t: f64) {
        let state = self.state;
        let is_on_icon = |at| {
            self.icon(&state)
                .is_some_and(|it| gap_px(it, at) <= ICON_PX)
        };
        let door = |of: usize, at: Pixel| {
            let areas = Vec::from_iter(self.config.sub_areas_of(&self.config.sub_areas[of].map));
            let index = areas
                .iter()
                .position(|it| it.1.in_overview_px.map(f64::from) == at)?;
            Some(areas[(index + usize::from(self.quirks.is_overview_moved)) % areas.len()].0)
        };
        assert_eq!(self.coming, None, "{gesture:?} did not wait for {state:?}");
        let next = match (gesture, state.shown) {
            (Gesture::OpenMap, Shown::World) => Shown::Ground,
            (Gesture::Escape, Shown::Ground | Shown::Page) => Shown::World,
            (Gesture::Escape, Shown::List | Shown::Panel { .. }) => Shown::Ground,
            (Gesture::Click(OVERVIEW), Shown::Ground) => Shown::Overview(state.area),
            (Gesture::Click(TAB), Shown::Overview(_)) => Shown::Overview(self.goal.0),
            (Gesture::Click(at), Shown::Overview(of)) if let Some(area) = door(of, at) => {
                (self.state.area, self.glide) = (area, self.middle_of(area));
                self.state.centre = self.glide;
                Shown::Ground
            }
            (Gesture::Click(at), Shown::Ground) if is_on_icon(at) => {
                match self.quirks.is_overlapped {
                    true => Shown::List,
                    false => Shown::Panel { is_points: true },
                }
            }
            (Gesture::Click(ROW), Shown::List) => Shown::Panel { is_points: true },
            (Gesture::Click(BUTTON), Shown::Panel { is_points: true })
                if !self.quirks.is_locked =>
            {
                Shown::Loading
            }
            (Gesture::Hold { at: MINUS, seconds }, Shown::Ground) => {
                let wider = state.metres_per_px * 4.75_f64.powf(seconds / 2.0);
                return self.state.metres_per_px = wider.min(0.95);
            }
            (Gesture::Drag { from, to, .. }, Shown::Ground) if gap_px(from, to) >= 16.0 => {
                self.drags += 1;
                if self.random.f64() >= self.quirks.swallowed_share {
                    let moved = Point::new(from[0] - to[0], to[1] - from[1]);
                    let middle = self.middle_of(state.area);
                    let to = self.glide + moved * (1.06 * state.metres_per_px) - middle;
                    let [x, z] = [to.x, to.z].map(|it| it.clamp(-HALF_M, HALF_M));
                    self.glide = middle + Point::new(x, z);
                    self.state.centre += (self.glide - state.centre) * (1.0 / 1.06);
                }
                return;
            }
            _ => panic!("{gesture:?} fell on {state:?}"),
        };
        if self.random.f64() >= self.quirks.missed_share {
            self.teleports += u32::from(next == Shown::Loading);
            self.coming = Some((t + 0.1 + 0.4 * self.random.f64(), next));
        }
    }

    /// Runs a teleporter to its end, and gives its news and the time that it took.
    fn run(&mut self) -> (Vec<TeleportNews>, f64) {
        let mut teleporter = Teleporter::new(self.order(), &self.config);
        let (mut frame, mut drawn_t) = (self.state, 0.0);
        let (mut sight, mut reading, mut making) = (None, None::<MapSight>, None);
        let (mut t, mut paused_until_t) = (0.0, 0.0);
        while !teleporter.is_over() {
            t += TICK_S;
            assert!(t < 1000.0, "it never ends");
            self.pass(t);
            if t - drawn_t >= self.quirks.frame_s {
                (frame, drawn_t) = (self.state, t);
            }
            if reading
                .as_ref()
                .is_none_or(|it| t - it.t >= self.quirks.frame_s)
            {
                let screen = Ok(self.read(&frame, teleporter.focus()));
                sight = reading.replace(MapSight { t, screen });
            }
            if self.quirks.is_paused_often && self.random.f64() < 0.01 {
                (making, paused_until_t) = (None, t + 2.0 * self.random.f64());
                teleporter.break_off();
            }
            if t < paused_until_t {
                continue;
            }
            if let Some((gesture, _)) = making.take_if(|&mut (_, over_t)| t >= over_t) {
                self.take(gesture, t);
                if matches!(gesture, Gesture::Drag { .. }) {
                    (frame, drawn_t) = (self.state, t + self.quirks.stall_s);
                }
            }
            let (area, at) = frame.character;
            let standing =
                (frame.shown == Shown::World).then(|| match self.is_on_goals_map(area) {
                    true => Standing::OnTheMap(at),
                    false => Standing::OnAnother,
                });
            if let Some(gesture) = teleporter.advance(t, sight.as_ref(), standing, making.is_some())
            {
                let seconds = match gesture {
                    Gesture::Hold { seconds, .. } | Gesture::Drag { seconds, .. } => seconds,
                    _ => 0.0,
                };
                assert!(making.replace((gesture, t + 0.15 + seconds)).is_none());
            }
        }
        (teleporter.news, t)
    }

    fn has_landed(&self) -> bool {
        self.teleports == 1 && self.state.character == self.goal
    }
}

fn fault(news: &[TeleportNews]) -> Option<MapFault> {
    match news.last() {
        Some(TeleportNews::GaveUp(fault)) => Some(*fault),
        _ => None,
    }
}

/// Those that no teleport should fail by.
fn usual(seed: u64) -> Quirks {
    let mut random = Rng::with_seed(!seed);
    Quirks {
        is_half_fogged: random.f64() < 0.2,
        is_overlapped: random.f64() < 0.3,
        is_known: random.bool(),
        stall_s: 0.4 * random.f64(),
        frame_s: [0.0, 0.1, 0.2][random.usize(..3)],
        ..Quirks::default()
    }
}

#[test]
fn it_lands_from_any_view_and_learns_the_sub_area() {
    for seed in 0..400 {
        let mut model = Model::new(seed, usual(seed));
        let (news, _) = model.run();
        assert!(
            model.has_landed() && fault(&news).is_none(),
            "{seed}: {news:?}"
        );
        let learned = TeleportNews::Seen {
            area: model.config.sub_areas[model.goal.0].names[0].clone(),
            points: vec![model.goal.1],
        };
        assert!(news.contains(&learned), "{seed}: {news:?}");
    }
}

#[test]
fn it_nearly_always_lands_through_lost_presses_pauses_and_a_moved_overview() {
    let mut failures = Vec::new();
    for seed in 0..400 {
        let usual = usual(seed);
        let quirks = Quirks {
            swallowed_share: 0.15,
            missed_share: 0.05,
            is_paused_often: seed % 2 == 0,
            is_overview_moved: seed % 5 == 0 && !usual.is_known,
            is_illiterate: seed % 7 == 0 && !usual.is_overlapped,
            ..usual
        };
        let mut model = Model::new(seed, quirks);
        let (news, _) = model.run();
        assert_eq!(
            model.has_landed(),
            fault(&news).is_none(),
            "{seed}: {news:?}"
        );
        failures.extend(fault(&news).map(|fault| (seed, fault)));
    }
    assert!(failures.len() <= 4, "{failures:?}");
}

#[test]
fn whatever_is_wrong_it_ends_and_presses_on_nothing_else() {
    for seed in 0..600 {
        let mut random = Rng::with_seed(seed + 1000);
        let mut is = || random.f64() < 0.25;
        let quirks = Quirks {
            is_locked: is(),
            is_filtered: is(),
            is_fogged: is(),
            is_illiterate: is(),
            is_overview_moved: is(),
            lands_astray: is(),
            is_paused_often: is(),
            swallowed_share: f64::from(is()),
            missed_share: 0.5 * f64::from(is()),
            ..usual(seed)
        };
        let mut model = Model::new(seed, quirks);
        let (news, _) = model.run();
        let is_called_locked = news.contains(&TeleportNews::Locked);
        assert!(
            model.teleports <= 1 && (quirks.is_locked || !is_called_locked),
            "{seed}"
        );
        assert!(
            model.has_landed() || is_called_locked || fault(&news).is_some(),
            "{seed}"
        );
    }
}

#[test]
fn each_failure_is_called_by_its_cause() {
    let known = Quirks {
        is_known: true,
        ..Quirks::default()
    };
    type Spoil = fn(&mut Quirks);
    let cases: [(Spoil, _); 5] = [
        (|it| it.is_filtered = true, MapFault::Filtered),
        (|it| it.is_fogged = true, MapFault::NoIcon),
        (|it| it.lands_astray = true, MapFault::LandedElsewhere),
        (
            |it| (it.is_overlapped, it.is_illiterate) = (true, true),
            MapFault::NoPanel,
        ),
        (
            |it| (it.is_locked, it.is_illiterate) = (true, true),
            MapFault::NoButton,
        ),
    ];
    for ((spoil, cause), seed) in cases.into_iter().cycle().zip(0..50) {
        let mut model = Model::new(seed, known);
        spoil(&mut model.quirks);
        model.state.character.1 = Point::default();
        assert_eq!(fault(&model.run().0), Some(cause), "{seed}");
    }
}

#[test]
fn a_locked_point_is_told_once_the_map_is_closed_again() {
    for seed in 0..40 {
        let quirks = Quirks {
            is_locked: true,
            ..usual(seed)
        };
        let mut model = Model::new(seed, quirks);
        assert_eq!(model.run().0.last(), Some(&TeleportNews::Locked), "{seed}");
        assert_eq!((model.state.shown, model.teleports), (Shown::World, 0));
    }
}

#[test]
fn a_point_whose_sub_area_is_known_is_sought_in_no_other() {
    for seed in 0..100 {
        let quirks = Quirks {
            is_known: true,
            ..Quirks::default()
        };
        let mut model = Model::new(seed, quirks);
        let (news, seconds) = model.run();
        let is_entry =
            |it: &&TeleportNews| matches!(it, TeleportNews::Step(MapStep::SubArea { .. }));
        let entries = news.iter().filter(is_entry).count();
        assert!(
            entries <= 1 && model.drags <= 3 && seconds < 16.0,
            "{seed}: {seconds} s, {news:?}"
        );
    }
}
