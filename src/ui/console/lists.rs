//! The rows of each list, and what the keys do to them.

use std::collections::HashMap;
use std::path::PathBuf;

use crossterm::event::KeyCode::{Delete, Enter, Tab};

use super::{Console, atlas, library};
use crate::geo::{Point, Spot};
use crate::runtime::{Area, Edit, KeepOut, PilotCommand, SkippedStop};
use crate::say::Problem;
use crate::store::history::LastRun;
use crate::store::maps::is_same_map;
use crate::store::places::item_of;
use crate::store::{Round, Stop, TeleportPoint, record};
use crate::ui::map::Landmark;
use crate::ui::picker::{Entry, ListRow, Scene};
use crate::ui::typed::Listing;
use crate::ui::typed::{Order, Target};
use crate::ui::{remedies, theme};
use crate::words::commands::{self, line};
use crate::words::{self, Lang, lists, outcomes};

fn landmark(name: &str, spot: Spot) -> Landmark {
    let name = name.to_owned();
    Landmark { name, spot }
}

fn look_at(spot: impl Into<Spot>) -> Order {
    Order::Look(Target::Point(spot.into()))
}

/// How far `spot` is, or where it is while the character's own place is not known.
fn distance_or_spot(lang: Lang, from: Option<Point>, spot: Spot) -> String {
    let distance = |from: Point| words::distance(lang, from.distance(spot.at));
    from.map_or_else(|| spot.to_string(), distance)
}

impl Console {
    pub(super) fn rows(&self, listing: &Listing) -> Result<Vec<Entry>, Problem> {
        let rows: Vec<ListRow> = match listing {
            Listing::Gather => self.gatherable_rows()?,
            Listing::History => self.history_rows()?,
            Listing::Places => return Ok(self.items()),
            Listing::Item(item) => {
                let members = self.nearest_first(|place| item_of(&place.name) == item);
                return Ok(Vec::from_iter(
                    members.map(|it| self.place_entry(it, false)),
                ));
            }
            Listing::Rounds => {
                let names = self.library.store.round_names();
                // The rounds are listed even if this cannot be read.
                let runs = self
                    .library
                    .store
                    .history(self.realm())
                    .last_runs()
                    .load()
                    .unwrap_or_default();
                names
                    .iter()
                    .map(|name| self.round_row(name, runs.of(name)))
                    .collect()
            }
            Listing::Stops(name) => self.stops(name)?,
            Listing::Skipped => self.skipped(),
            Listing::Teleports => {
                let points = self.snapshot.teleports.iter();
                points.map(|point| self.teleport_row(point)).collect()
            }
            Listing::KeepOuts => {
                let numbered = (1..).zip(self.snapshot.keep_outs.iter());
                (numbered.map(|(number, kept)| self.keep_out_row(number, kept))).collect()
            }
            Listing::Maps => (atlas::maps(&self.config).into_iter())
                .map(|map| self.map_row(map))
                .collect(),
            Listing::Recordings => {
                (self.recordings().map(|path| self.recording_row(path))).collect()
            }
        };
        Ok(rows.into_iter().map(Entry::from).collect())
    }

    fn distance_or_spot(&self, spot: Spot) -> String {
        distance_or_spot(self.view.lang, self.snapshot.position, spot)
    }

    fn nearest_first(
        &self,
        is_wanted: impl FnMut(&&Landmark) -> bool,
    ) -> impl Iterator<Item = &Landmark> {
        let gap_m = |to| self.snapshot.position.map_or(0.0, |at| at.distance(to));
        let places = self.view.map.landmarks.iter().filter(is_wanted);
        let mut places = Vec::from_iter(places.map(|it| (gap_m(it.spot.at), it)));
        places.sort_by(|a, b| a.0.total_cmp(&b.0));
        places.into_iter().map(|it| it.1)
    }

    /// A row for each item, with those of its places behind it for the filter to find.
    fn items(&self) -> Vec<Entry> {
        let (lang, places) = (self.view.lang, Vec::from_iter(self.nearest_first(|_| true)));
        let mut items: HashMap<&str, Vec<Landmark>> = HashMap::new();
        for &place in &places {
            let members = items.entry(item_of(&place.name)).or_default();
            members.push(place.clone());
        }
        let mut rows = Vec::new();
        for place in places {
            let item = item_of(&place.name);
            let members = items.remove(item);
            let is_member = members.as_ref().is_none_or(|it| it.len() > 1);
            if let Some(members) = members.filter(|_| is_member) {
                let mut detail =
                    lists::several(lang, members.len(), &self.distance_or_spot(place.spot));
                detail.extend(
                    Some(self.view.called(item))
                        .filter(|it| it != item)
                        .map(|it| format!(" · {it}")),
                );
                let round = format!("{} {item}-*", line(lang, commands::ROUND_ADD, &[item]));
                let row = ListRow::new(item, detail, Scene::Places(members))
                    .does(Enter, lists::OPEN, Order::List(Listing::Item(item.into())))
                    .drafts(Tab, lists::MAKE_A_ROUND, round);
                rows.push(row.into());
            }
            rows.push(self.place_entry(place, is_member));
        }
        rows
    }

    fn place_entry(&self, place: &Landmark, is_member: bool) -> Entry {
        let (lang, from, Landmark { name, spot }) =
            (self.view.lang, self.snapshot.position, place.clone());
        Entry::deferred(&place.name, is_member, move || {
            let scene = Scene::Places(vec![landmark(&name, spot)]);
            let removal = line(lang, commands::PLACE_REMOVE, &[&name]);
            ListRow::new(&name, distance_or_spot(lang, from, spot), scene)
                .does(Enter, lists::GO, Order::Go(Target::Place(name)))
                .does(Tab, lists::LOOK, look_at(spot))
                .drafts(Delete, lists::REMOVE, removal)
        })
    }

    /// Those of `stops` that can be shown, which is none if `round` is on another map.
    fn on_this_map(&self, round: &Round, stops: &[Stop]) -> Vec<Landmark> {
        let is_here = is_same_map(&self.snapshot.map_name, &round.map);
        let stops = stops.iter().filter(|_| is_here);
        stops
            .map(|stop| landmark(&stop.name, stop.spot()))
            .collect()
    }

    fn round_row(&self, name: &str, last: Option<&LastRun>) -> ListRow {
        let lang = self.view.lang;
        let removal = line(lang, commands::ROUND_REMOVE, &[name]);
        let round = match self.library.store.round(name).load() {
            Ok(round) => round,
            Err(error) => {
                let row = ListRow {
                    style: theme::BAD,
                    note: error.say(lang),
                    ..ListRow::new(name, lang.pick(lists::UNREADABLE), Scene::Tour(Vec::new()))
                };
                return row.drafts(Delete, lists::REMOVE, removal);
            }
        };
        let title = round.title.or(lang, name);

        let items = Vec::from_iter(self.view.items_of(&round).map(|it| self.view.called(it)));
        let last = last.map(|run| words::day::last_run(lang, run));
        let parts = [
            Some(lists::stops(lang, round.stops.len())),
            Some(words::map_name(lang, &round.map).to_owned()).filter(|map| !map.is_empty()),
            Some(items.join(" ")).filter(|it| !it.is_empty()),
            last.clone(),
            round.looping.then(|| lang.pick(lists::LOOPS).to_owned()),
            round.reach_m.map(|metres| lists::reach(lang, metres)),
            (title != name).then(|| name.to_owned()),
        ];
        let detail = Vec::from_iter(parts.into_iter().flatten()).join(" · ");
        let row = ListRow {
            note: last.unwrap_or_default(),
            ..ListRow::new(
                title,
                detail,
                Scene::Tour(self.on_this_map(&round, &round.stops)),
            )
        };
        let is_here = self.snapshot.live || is_same_map(&self.snapshot.map_name, &round.map);
        // One that is drawn brings its own ground.
        let row = if is_here || atlas::find(&self.config, &round.map).is_none() {
            let (name, restart) = (name.to_owned(), false);
            row.does(
                Enter,
                lists::RUN,
                Order::Send(PilotCommand::StartRound { name, restart }),
            )
        } else {
            row.does(Enter, lists::OPEN_ITS_MAP, Order::OpenMap(round.map))
        };
        row.does(Tab, lists::STOPS, Order::List(Listing::Stops(name.into())))
            .drafts(Delete, lists::REMOVE, removal)
    }

    fn stops(&self, name: &str) -> Result<Vec<ListRow>, Problem> {
        let lang = self.view.lang;
        let round = self.library.store.round(name).load()?;
        let row = |(number, stop): (usize, &Stop)| {
            let scene = Scene::Places(self.on_this_map(&round, std::slice::from_ref(stop)));
            let setting = line(lang, commands::ROUND_SET, &[name, &number.to_string(), ""]);
            let label = format!("{number:>2} {}", stop.name);
            ListRow::new(label, library::doings(lang, stop).join(" · "), scene)
                .drafts(Enter, lists::SET, setting)
                .does(Tab, lists::LOOK, look_at(stop.spot()))
        };
        Ok((1..).zip(&round.stops).map(row).collect())
    }

    fn skipped(&self) -> Vec<ListRow> {
        let (lang, Some(report)) = (self.view.lang, self.view.ended_round()) else {
            return Vec::new();
        };
        let row = |stop: &SkippedStop| {
            let round = self.view.map.ended_round.as_ref();
            let spot = round.and_then(|round| Some(round.stops.get(stop.index)?.at));
            let missed = stop
                .missed_by_m
                .map(|metres| words::round::short_by(lang, metres));
            let detail = Vec::from_iter(missed.into_iter().chain([words::code(stop.reason)]));
            let scene = Scene::Places(Vec::from_iter(spot.map(|spot| landmark(&stop.name, spot))));
            let mut row = ListRow::new(&stop.name, detail.join(" · "), scene);
            row.note = match &stop.remedy {
                Some(remedy) => words::remedy(lang, remedy),
                None => outcomes::coded(lang, stop.reason),
            };
            if let Some(line) = remedies::command(lang, &report.name, stop) {
                row = row.drafts(Enter, lists::PUT_RIGHT, line);
            }
            (spot.into_iter()).fold(row, |row, spot| row.does(Tab, lists::LOOK, look_at(spot)))
        };
        report.skipped.iter().map(row).collect()
    }

    fn teleport_row(&self, TeleportPoint { place, locked, .. }: &TeleportPoint) -> ListRow {
        let mut detail = self.distance_or_spot(place.spot());
        let (mut style, mut verb) = (theme::PLAIN, lists::LOCK);
        if *locked {
            detail += &format!(" · {}", self.view.lang.pick(lists::LOCKED));
            (style, verb) = (theme::FAINT, lists::UNLOCK);
        }
        let (point, locked) = (place.clone(), !locked);
        let scene = Scene::Places(vec![landmark(&place.name, place.spot())]);
        ListRow {
            style,
            ..ListRow::new(&place.name, detail, scene)
        }
        .does(
            Enter,
            verb,
            Order::Send(PilotCommand::Edit(Edit::LockTeleport { point, locked })),
        )
        .does(Tab, lists::LOOK, look_at(place.spot()))
    }

    fn keep_out_row(&self, number: usize, kept: &KeepOut) -> ListRow {
        let lang = self.view.lang;
        let (label, [from, to]) = match kept.area {
            Area::Rect { from, to } => {
                let size = to - from;
                (
                    lists::rectangle(lang, number, size.x.abs(), size.z.abs()),
                    [from, to],
                )
            }
            Area::Circle { centre, radius_m } => {
                let reach = Point::new(radius_m, radius_m);
                (
                    lists::circle(lang, number, radius_m),
                    [centre - reach, centre + reach],
                )
            }
        };
        let centre = from.lerp(to, 0.5);
        let heights = kept
            .heights
            .map(|[low, high]| lists::heights(lang, low, high));
        let detail = Vec::from_iter([centre.to_string()].into_iter().chain(heights)).join(" · ");
        let removal = line(lang, commands::KEEP_OUT_REMOVE, &[&number.to_string()]);
        ListRow::new(label, detail, Scene::Ground([from, to]))
            .does(Enter, lists::LOOK, look_at(centre))
            .drafts(Delete, lists::REMOVE, removal)
    }

    fn map_row(&self, map: atlas::MapFile) -> ListRow {
        let lang = self.view.lang;
        let (name, detail) = match &map.path {
            Some(path) => (
                path.display().to_string(),
                path.file_name().unwrap_or_default().display().to_string(),
            ),
            None => (map.id.clone(), lang.pick(lists::BUILT_IN).to_owned()),
        };
        let detail = match map.id == self.snapshot.map_name {
            true => format!("{} · {detail}", lang.pick(lists::IN_USE)),
            false => detail,
        };
        ListRow::new(
            words::map_name(lang, &map.id),
            detail,
            Scene::Grid(map.path),
        )
        .does(Enter, lists::OPEN, Order::OpenMap(name))
    }

    /// Newest first.
    pub(super) fn recordings(&self) -> impl Iterator<Item = PathBuf> {
        let kept = record::kept_in(&record::folder(&self.config)).unwrap_or_default();
        kept.into_iter().rev().map(|(_, path)| path)
    }

    fn recording_row(&self, path: PathBuf) -> ListRow {
        let (lang, outcome) = (self.view.lang, record::outcome_of(&path));
        let mut detail = match outcome {
            Some(it) if words::advice(lang, it.reason).is_some() => {
                format!(
                    "{} [{}]",
                    words::result(lang, it.result),
                    words::code(it.reason)
                )
            }
            Some(it) => words::result(lang, it.result).to_owned(),
            None => lang.pick(lists::UNFINISHED).to_owned(),
        };
        if let Some(age) = crate::files::changed_at(&path).and_then(|at| at.elapsed().ok()) {
            let age = words::rough_time(lang, age.as_secs_f64());
            detail += &format!(" · {}", lists::ago(lang, &age));
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let style = if record::has_failed(outcome) {
            theme::BAD
        } else {
            theme::PLAIN
        };
        ListRow {
            style,
            ..ListRow::new(name, detail, Scene::Recording(path.clone()))
        }
        .does(Enter, lists::PLAY, Order::Replay(Some(path)))
    }
}
