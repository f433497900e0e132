//! Carrying out a typed line.

use std::path::Path;

use super::Console;
use super::chores::ChoreResult;
use super::library::ErrandResult;
use super::pointer::HeldTool;
use crate::config::Conditions;
use crate::geo::Spot;
use crate::grid::choose::{GRID_SUFFIX, TERRAIN_SUFFIX, names_terrain};
use crate::runtime::{Area, Edit, KeepOut, PilotCommand, Refusal};
use crate::store::export::{from_above, with_floors_closed};
use crate::ui::keys::Action;
use crate::ui::theme;
use crate::ui::typed::{self, Errand, Order, Switch, Target, Weather};
use crate::words;

impl Console {
    /// Lines are carried out in order, but nothing waits that stops the character.
    pub(super) fn take_line(&mut self, line: String) {
        let is_urgent = matches!(
            typed::parse(&line, self.view.lang),
            Ok(Order::Act(Action::Stop | Action::Quit) | Order::Send(PilotCommand::Pause))
        );
        if self.chores.is_busy() && !is_urgent {
            self.chores.waiting.push_back(line);
        } else if let Err(problem) = self.carry_out(&line) {
            self.say(problem, theme::BAD);
        }
    }

    /// Shows what a chore came to, and goes on with the lines behind it. Says whether one ended.
    pub(super) fn finish_chore(&mut self) -> bool {
        let Some(result) = self.chores.take_result() else {
            return false;
        };
        self.notice = None;
        match result {
            Ok(ErrandResult::Done(words)) => self.say(words, theme::GOOD),
            Ok(ErrandResult::List(title, body)) => self.show_page(title, body, theme::ACCENT),
            Err(problem) => self.say(problem, theme::BAD),
        }
        self.reload_places();
        for line in std::mem::take(&mut self.chores.waiting) {
            self.take_line(line);
        }
        true
    }

    fn begin_chore(
        &mut self,
        chore: impl FnOnce() -> ChoreResult + Send + 'static,
    ) -> Result<(), String> {
        self.say(self.view.lang.pick(words::orders::WORKING), theme::FAINT);
        self.chores.begin(chore)
    }

    /// The error is for the operator.
    fn carry_out(&mut self, line: &str) -> Result<(), String> {
        // Another console, or the command line, may have added some.
        self.reload_places();
        let order = typed::parse(line, self.view.lang).or_else(|mistake| {
            // A place may be called "3rd gate" or "round tower".
            self.library.find(line).ok_or(mistake)?;
            Ok::<_, String>(Order::Go(Target::Place(line.to_owned())))
        })?;
        match order {
            Order::Go(target) => {
                self.handle.send(PilotCommand::Go(self.locate(&target)?));
                self.frame_next_route = true;
            }
            Order::Look(target) => {
                let spot = self.locate(&target)?;
                let map = &mut self.view.map;
                map.viewfinder.look_at(spot.at);
                map.chosen_y = self.snapshot.map.grid.floors().and(spot.y.or(map.chosen_y));
            }
            Order::Send(command) => {
                if matches!(command, PilotCommand::Inject(_) | PilotCommand::Calm)
                    && !self.snapshot.live
                {
                    tracing::info!("{}", words::orders::simulator(self.view.lang, line));
                }
                self.handle.send(command);
            }
            Order::Act(action) => self.act(action),
            Order::Switch(switch, on) => self.switch(switch, on),
            Order::Language(lang) => {
                self.view.lang = lang;
                self.reload_places();
            }
            Order::Library(errand) => self.run_errand(errand)?,
            Order::UseTool(tool) => self.in_hand = Some(HeldTool::new(tool)),
            Order::ListKeepOuts => self.list_keep_outs(),
            Order::RemoveKeepOut(number) => self.remove_keep_out(number)?,
            Order::Export(path) => self.export(&path)?,
            Order::Conditions(weather) => self.change_conditions(weather)?,
        }
        Ok(())
    }

    fn locate(&self, target: &Target) -> Result<Spot, String> {
        let name = match target {
            Target::Point(point) => return Ok(*point),
            Target::Place(name) => name,
        };
        let place = self.library.find(name);
        place
            .map(|spot| self.snapshot.goal_at(spot))
            .ok_or_else(|| {
                let places = self
                    .view
                    .map
                    .landmarks
                    .iter()
                    .map(|mark| mark.name.as_str());
                let known = places.chain(typed::commands().map(|spec| spec.name));
                let lang = self.view.lang;
                match nearest_name(name, known) {
                    Some(meant) => words::orders::did_you_mean(lang, name, meant),
                    None => words::orders::not_understood(lang, name),
                }
            })
    }

    pub(super) fn switch(&mut self, switch: Switch, on: Option<bool>) {
        match switch {
            Switch::PlanOnly => self.handle.send(PilotCommand::PlanOnly(
                on.unwrap_or(!self.snapshot.plan_only),
            )),
            Switch::AllowUnknown => self.handle.send(PilotCommand::AllowUnknown(
                on.unwrap_or(!self.snapshot.allow_unknown),
            )),
            Switch::ShowLearned => {
                self.view.map.hide_learned = !on.unwrap_or(self.view.map.hide_learned)
            }
        }
    }

    fn run_errand(&mut self, errand: Errand) -> Result<(), String> {
        let (library, here, lang) = (self.library.clone(), self.snapshot.spot(), self.view.lang);
        self.begin_chore(move || {
            (library.run(errand, here, lang)).map_err(|error| error.to_string())
        })
    }

    fn list_keep_outs(&mut self) {
        let lang = self.view.lang;
        let row = |(number, kept): (usize, &KeepOut)| {
            let mut row = match kept.area {
                Area::Rect { from, to } => words::orders::rectangle(lang, number, from, to),
                Area::Circle { centre, radius_m } => {
                    words::orders::circle(lang, number, centre, radius_m)
                }
            };
            row.extend(
                kept.heights
                    .map(|[low, high]| words::orders::heights(lang, low, high)),
            );
            row
        };
        let mut rows: Vec<String> = (1..).zip(self.snapshot.keep_outs.iter()).map(row).collect();
        if rows.is_empty() {
            rows.push(lang.pick(words::orders::NO_KEEP_OUTS).to_owned());
        }
        self.show_page(words::orders::KEEP_OUTS, rows.join("\n"), theme::ACCENT);
    }

    fn remove_keep_out(&mut self, number: Option<usize>) -> Result<(), String> {
        let count = self.snapshot.keep_outs.len();
        let number = number.unwrap_or(count);
        if !(1..=count).contains(&number) {
            return Err(self
                .view
                .lang
                .pick(words::orders::NO_SUCH_KEEP_OUT)
                .to_owned());
        }
        self.handle.send(PilotCommand::Edit(Edit::RemoveKeepOut(
            self.snapshot.keep_outs[number - 1],
        )));
        Ok(())
    }

    /// Never over a file that exists, which might be the user's own grid.
    fn export(&mut self, path: &Path) -> Result<(), String> {
        let lang = self.view.lang;
        let mut path = path.to_owned();
        if path
            .extension()
            .is_none_or(|extension| !extension.eq_ignore_ascii_case("npz"))
        {
            let floors = self.snapshot.map.grid.floors();
            path.as_mut_os_string()
                .push(floors.map_or(GRID_SUFFIX, |_| TERRAIN_SUFFIX));
        }
        let name = path.display().to_string();
        if path.exists() {
            return Err(words::orders::file_exists(lang, &name));
        }
        let snapshot = self.snapshot.clone();
        self.begin_chore(move || {
            let grid = with_floors_closed(&snapshot.learned_grid, &snapshot.map.closures);
            let grid = match names_terrain(&name) {
                true => grid,
                false => grid.and_then(|grid| from_above(&grid)),
            };
            let mut grid = grid.map_err(|error| error.to_string())?;
            grid.set_growing(false);
            grid.save(&path).map_err(|error| error.to_string())?;
            Ok(ErrandResult::Done(words::orders::exported(lang, &name)))
        })
    }

    fn change_conditions(&mut self, weather: Weather) -> Result<(), String> {
        if self.snapshot.live {
            return Err(words::refusal(self.view.lang, Refusal::SimulatorOnly));
        }
        match &weather {
            Weather::Show => {}
            Weather::Usual => self.config.simulator = Conditions::default(),
            Weather::Random => {
                self.config.simulator = self.config.simulator.drawn(fastrand::u64(..))
            }
            Weather::Set(setting) => self
                .config
                .set(&format!("simulator.{setting}"))
                .map_err(|error| error.to_string())?,
        }
        if weather == Weather::Show {
            let listed =
                toml::to_string(&self.config.simulator).map_err(|error| error.to_string())?;
            self.show_page(words::orders::CONDITIONS, listed, theme::ACCENT);
        } else {
            self.handle.send(PilotCommand::Conditions(
                self.config.simulator.clone().into(),
            ));
            self.say(
                self.view.lang.pick(words::orders::CONDITIONS_CHANGED),
                theme::GOOD,
            );
        }
        Ok(())
    }
}

/// The one of `known` that `typed` is a slip for, if any is that near.
fn nearest_name<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        let as_long: String = typed
            .split(' ')
            .take(name.split(' ').count())
            .collect::<Vec<_>>()
            .join(" ");
        if name.starts_with(&typed) {
            1.0
        } else {
            strsim::normalized_damerau_levenshtein(&as_long, &name)
        }
    };
    let near = known
        .map(|name| (likeness(name), name))
        .filter(|&(likeness, _)| likeness >= 0.6);
    near.max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}
