//! A day from the console: starting it, choosing its items, and looking back on it.

use crossterm::event::KeyCode::{Enter, Tab};
use jiff::tz::TimeZone;

use super::Console;
use crate::runtime::{DayOrder, Gatherable, PilotCommand, Wish, gatherables};
use crate::say::Problem;
use crate::store::Realm;
use crate::store::history::{self, DayTotals, FailingSpot, Totals, Visit};
use crate::store::maps::is_same_map;
use crate::store::places::item_of;
use crate::ui::map::Landmark;
use crate::ui::picker::{ListRow, Scene};
use crate::ui::theme;
use crate::ui::typed::{self, Order, Target};
use crate::words::{self, lists};

/// How far back the list of the history goes.
const HISTORY_DAYS: u32 = 30;

impl Console {
    pub(super) fn realm(&self) -> Realm {
        match self.snapshot.live {
            true => Realm::Game,
            false => Realm::Simulator,
        }
    }

    pub(super) fn gather(&mut self, wish: Wish) {
        let items = typed::names_in(&wish.items, |name| self.view.items.find(name).is_some());
        self.start_day(DayOrder::Gather(Wish { items, ..wish }));
    }

    pub(super) fn run_rounds(&mut self, words: &[String], restart: bool) {
        let (store, whole) = (&self.library.store, words.join(" "));
        let stored = store.round_titles();
        let is_known = |typed: &str| {
            let mut rounds = stored.iter();
            rounds.any(|(name, title)| name.eq_ignore_ascii_case(typed) || title.is(typed))
        };
        let names = match store.round(&whole).path.exists() {
            true => vec![whole],
            false => typed::names_in(words, is_known),
        };
        match &names[..] {
            [name] if !name.ends_with('*') => {
                let name = name.clone();
                self.handle.send(PilotCommand::StartRound { name, restart });
            }
            _ => self.start_day(DayOrder::Rounds { names, restart }),
        }
    }

    fn start_day(&mut self, order: DayOrder) {
        self.handle.send(PilotCommand::StartDay(order));
        self.say(self.view.lang.pick(words::day::PLANNING), theme::FAINT);
    }

    /// Those with the most that is ready come first.
    pub(super) fn gatherable_rows(&self) -> Result<Vec<ListRow>, Problem> {
        let mut items = gatherables(&self.config, self.realm())?;
        items.sort_by_key(|it| std::cmp::Reverse(it.ready));
        Ok(items.iter().map(|it| self.gatherable_row(it)).collect())
    }

    fn gatherable_row(&self, it: &Gatherable) -> ListRow {
        let (lang, name) = (self.view.lang, self.view.called(&it.item));
        let ticked = self.view.picker.as_ref().map(|picker| &picker.list.ticked);
        let ticked = ticked.cloned().unwrap_or_default();
        let mark = if ticked.contains(&it.item) {
            '✓'
        } else {
            ' '
        };
        let mut parts = vec![lists::ready(lang, it.ready, it.spots)];
        parts.extend(
            it.maps
                .iter()
                .map(|id| words::map_name(lang, id).to_owned()),
        );
        parts.extend((name != it.item).then(|| it.item.clone()));
        let places = self.view.map.landmarks.iter();
        let places = places.filter(|place| item_of(&place.name) == it.item);
        let scene = Scene::Places(places.cloned().collect());
        let names = Vec::from_iter(ticked.iter().map(|item| self.view.called(item)));
        let wish = Wish {
            items: if ticked.is_empty() {
                vec![it.item.clone()]
            } else {
                ticked
            },
            ..Wish::default()
        };
        let row = ListRow {
            style: if it.ready == 0 {
                theme::FAINT
            } else {
                theme::PLAIN
            },
            note: lists::ticked(lang, &names),
            ..ListRow::new(format!("{mark} {name}"), parts.join(" · "), scene)
        };
        row.does(Enter, lists::GATHER_THEM, Order::Gather(wish))
            .ticks(Tab, &it.item)
    }

    /// The last day, the spots that keep failing, and then the days before.
    pub(super) fn history_rows(&self) -> Result<Vec<ListRow>, Problem> {
        let (history, zone) = (self.library.store.history(self.realm()), TimeZone::system());
        let visits = history.since(history::start_of_last(HISTORY_DAYS))?;
        let Totals { days, failing } = Totals::of(&visits, &zone);
        let of_days = visits
            .chunk_by(|a, b| zone.to_datetime(a.time).date() == zone.to_datetime(b.time).date());
        let days = Vec::from_iter(days.iter().zip(of_days));
        let mut days = days
            .into_iter()
            .rev()
            .map(|(day, visits)| self.day_rows(day, visits));
        let mut rows = days.next().unwrap_or_default();
        rows.extend(failing.iter().map(|spot| self.failing_row(spot)));
        rows.extend(days.flatten());
        Ok(rows)
    }

    fn day_rows(&self, day: &DayTotals, visits: &[Visit]) -> Vec<ListRow> {
        let lang = self.view.lang;
        let scene = |item: Option<&String>| {
            let visits = visits
                .iter()
                .filter(|it| item.is_none() || it.item.as_ref() == item);
            let visits = visits.filter(|it| is_same_map(&self.snapshot.map_name, &it.map));
            Scene::Places(Vec::from_iter(visits.map(|visit| {
                Landmark {
                    name: self
                        .view
                        .called(visit.item.as_ref().unwrap_or(&visit.round)),
                    spot: visit.spot(),
                }
            })))
        };
        let all = ListRow {
            style: theme::STRONG,
            ..ListRow::new(
                day.day.to_string(),
                lists::tally(lang, &day.all),
                scene(None),
            )
        };
        let items = day.items.iter().map(|(item, tally)| {
            let label = format!("{} {}", day.day.strftime("%m-%d"), self.view.called(item));
            let again = words::commands::line(
                lang,
                words::commands::GATHER,
                &[self.view.called(item).as_str()],
            );
            ListRow::new(label, lists::tally(lang, tally), scene(Some(item))).drafts(
                Enter,
                lists::GATHER_THEM,
                again,
            )
        });
        [all].into_iter().chain(items).collect()
    }

    fn failing_row(&self, spot: &FailingSpot) -> ListRow {
        let lang = self.view.lang;
        let name = spot
            .item
            .as_ref()
            .map_or(spot.at.to_string(), |it| self.view.called(it));
        let here = Some(spot.at.into()).filter(|_| is_same_map(&self.snapshot.map_name, &spot.map));
        let label = format!("✗ {name}");
        let scene = Scene::Places(Vec::from_iter(here.map(|spot| Landmark { name, spot })));
        let detail = lists::keeps_failing(lang, spot.times, words::map_name(lang, &spot.map));
        let row = ListRow {
            style: theme::WARN,
            note: words::day::failing(lang, spot).trim().to_owned(),
            ..ListRow::new(label, detail, scene)
        };
        here.into_iter().fold(row, |row, spot| {
            row.does(Tab, lists::LOOK, Order::Look(Target::Point(spot)))
        })
    }
}
