//! Carrying out a typed line.

use std::path::{Path, PathBuf};

use super::chores::{ChoreOutput, ChoreResult};
use super::pointer::HeldTool;
use super::{Console, atlas};
use crate::config::Conditions;
use crate::geo::Spot;
use crate::grid::choose::{GRID_SUFFIX, TERRAIN_SUFFIX, names_terrain};
use crate::runtime::{Edit, PilotCommand, Refusal};
use crate::say::Problem;
use crate::store::export::{from_above, with_floors_closed};
use crate::store::places::item_of;
use crate::store::record::Recording;
use crate::ui::keys::{Action, Scope};
use crate::ui::replay::Viewer;
use crate::ui::theme;
use crate::ui::typed::{self, ConditionsOrder, LibraryOrder, Order, Switch, Target};
use crate::ui::view::View;
use crate::words;

impl Console {
    /// Lines are carried out in order, but nothing waits that stops the character.
    pub(super) fn take_line(&mut self, line: String) {
        let is_urgent = matches!(
            typed::parse(&line, self.view.lang),
            Ok(Order::Stop | Order::Act(Action::Quit) | Order::Send(PilotCommand::Pause))
        );
        if self.chores.is_busy() && !is_urgent {
            self.chores.waiting.push_back(line);
        } else {
            let done = self.carry_out(&line);
            self.complain(done);
        }
    }

    /// Shows what a chore came to, and goes on with the lines behind it. Says whether one ended.
    pub(super) fn finish_chore(&mut self) -> bool {
        let Some(result) = self.chores.take_result() else {
            return false;
        };
        self.notice = None;
        match result {
            Ok(ChoreOutput::Words(words)) => self.say(words, theme::GOOD),
            Ok(ChoreOutput::Replay(viewer)) => self.replay = Some(viewer),
            Err(problem) => self.complain(Err(problem)),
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
    ) -> Result<(), Problem> {
        self.say(self.view.lang.pick(words::orders::WORKING), theme::FAINT);
        self.chores.begin(chore)
    }

    /// The event that answers `command` takes the notice away.
    fn send_slow(&mut self, command: PilotCommand) {
        self.say(self.view.lang.pick(words::orders::WORKING), theme::FAINT);
        self.handle.send(command);
    }

    /// The error is for the operator.
    fn carry_out(&mut self, line: &str) -> Result<(), Problem> {
        // Another console, or the command line, may have added some.
        self.reload_places();
        let order = match typed::parse(line, self.view.lang) {
            Ok(order) if !typed::is_run_together(line) => order,
            // A place may be called "3rd gate" or "round tower".
            _ if self.library.find(line, None).is_some() => {
                Order::Go(Target::Place(line.to_owned()))
            }
            other => other?,
        };
        let is_trouble = matches!(
            order,
            Order::Send(PilotCommand::Inject(_) | PilotCommand::Calm)
        );
        if is_trouble && !self.snapshot.live {
            tracing::info!("{}", words::orders::simulator(self.view.lang, line));
        }
        self.obey(order)
    }

    pub(super) fn obey(&mut self, order: Order) -> Result<(), Problem> {
        match order {
            Order::Go(target) => {
                self.handle.send(PilotCommand::Go(self.locate(&target)?));
                self.frame_next_route = true;
                self.close_summary();
            }
            Order::Look(target) => {
                let spot = self.locate(&target)?;
                let map = &mut self.view.map;
                map.viewfinder.look_at(spot.at);
                map.chosen_y = self.snapshot.map.grid.floors().and(spot.y.or(map.chosen_y));
            }
            Order::Gather(wish) => self.gather(wish),
            Order::Run { words, restart } => self.run_rounds(&words, restart),
            Order::Stop => self.stop(),
            Order::Send(command @ PilotCommand::OrderRound(_)) => self.send_slow(command),
            Order::Send(command) => self.handle.send(command),
            Order::Act(action) => self.act(action),
            Order::Switch(switch, on) => self.switch(switch, on),
            Order::Language(lang) => {
                self.view.lang = lang;
                self.reload_places();
            }
            Order::Library(order) => self.change_library(order)?,
            Order::UseTool(tool) => self.in_hand = Some(HeldTool::new(tool)),
            Order::List(listing) => self.open_list(listing)?,
            Order::OpenMap(name) => self.open_map(&name)?,
            Order::Replay(path) => self.open_replay(path)?,
            Order::LockTeleport(name, locked) => self.lock_teleports(&name, locked)?,
            Order::RemoveKeepOut(number) => self.remove_keep_out(number)?,
            Order::Export(path) => self.export(&path)?,
            Order::Conditions(weather) => self.change_conditions(weather)?,
        }
        Ok(())
    }

    fn locate(&self, target: &Target) -> Result<Spot, Problem> {
        let name = match target {
            Target::Point(point) => return Ok(*point),
            Target::Place(name) => name,
        };
        let place = self.library.find(name, self.snapshot.spot());
        place
            .map(|spot| self.snapshot.goal_at(spot))
            .ok_or_else(|| {
                let places = self
                    .view
                    .map
                    .landmarks
                    .iter()
                    .flat_map(|mark| [item_of(&mark.name), &mark.name]);
                let known = places.chain(typed::command_names());
                match typed::nearest_name(name, known) {
                    Some(meant) => words::orders::did_you_mean(name, meant),
                    None => words::orders::not_understood(name),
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
            Switch::ShowPicture => {
                self.view.backdrops.is_on = on.unwrap_or(!self.view.backdrops.is_on)
            }
            Switch::ShowLearned => {
                self.view.map.hide_learned = !on.unwrap_or(self.view.map.hide_learned)
            }
        }
    }

    fn change_library(&mut self, order: LibraryOrder) -> Result<(), Problem> {
        let (library, here, lang) = (self.library.clone(), self.snapshot.spot(), self.view.lang);
        self.begin_chore(move || library.run(order, here, lang).map(ChoreOutput::Words))
    }

    fn open_map(&mut self, name: &str) -> Result<(), Problem> {
        if self.snapshot.live {
            return Err(words::orders::MAP_FOLLOWS_CHARACTER.into());
        }
        let map =
            atlas::find(&self.config, name).ok_or_else(|| words::orders::no_such_map(name))?;
        self.send_slow(PilotCommand::OpenMap(map.path));
        Ok(())
    }

    fn open_replay(&mut self, path: Option<PathBuf>) -> Result<(), Problem> {
        let path = path
            .or_else(|| self.recordings().next())
            .ok_or(words::lists::NO_RECORDINGS)?;
        let mut view = View::new(&self.config, Scope::Replay)?;
        (view.lang, view.theme) = (self.view.lang, self.view.theme);
        view.backdrops.is_on = self.view.backdrops.is_on;
        self.begin_chore(move || {
            let recording = Recording::load(&path)?;
            let viewer = Viewer::new(view, &recording, None)?;
            Ok(ChoreOutput::Replay(viewer.into()))
        })
    }

    /// A final `*` stands for any ending, as for places.
    fn lock_teleports(&mut self, pattern: &str, locked: bool) -> Result<(), Problem> {
        let (lang, points) = (self.view.lang, self.snapshot.teleports.iter());
        let points = points.filter(|it| it.answers_to(pattern));
        let points = Vec::from_iter(points.map(|it| it.place.clone()));
        let words = match (points.len(), locked) {
            (0, _) => return Err(words::orders::no_such_teleport(pattern)),
            (count, true) => words::orders::teleports_locked(lang, count),
            (count, false) => words::orders::teleports_unlocked(lang, count),
        };
        for point in points {
            (self.handle).send(PilotCommand::Edit(Edit::LockTeleport { point, locked }));
        }
        self.say(words, theme::GOOD);
        Ok(())
    }

    fn remove_keep_out(&mut self, number: Option<usize>) -> Result<(), Problem> {
        let count = self.snapshot.keep_outs.len();
        let number = number.unwrap_or(count);
        if !(1..=count).contains(&number) {
            return Err(words::orders::NO_SUCH_KEEP_OUT.into());
        }
        self.handle.send(PilotCommand::Edit(Edit::RemoveKeepOut(
            self.snapshot.keep_outs[number - 1],
        )));
        Ok(())
    }

    /// Never over a file that exists, which might be the user's own grid.
    fn export(&mut self, path: &Path) -> Result<(), Problem> {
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
            return Err(words::orders::file_exists(&name));
        }
        let snapshot = self.snapshot.clone();
        self.begin_chore(move || {
            let grid = with_floors_closed(&snapshot.learned_grid, &snapshot.map.amendments);
            let grid = match names_terrain(&name) {
                true => grid,
                false => grid.and_then(|grid| from_above(&grid)),
            };
            let mut grid = grid?;
            grid.set_growing(false);
            grid.save(&path)?;
            Ok(ChoreOutput::Words(words::orders::exported(lang, &name)))
        })
    }

    fn change_conditions(&mut self, weather: ConditionsOrder) -> Result<(), Problem> {
        if self.snapshot.live {
            return Err(Refusal::SimulatorOnly.into());
        }
        match &weather {
            ConditionsOrder::Show => {}
            ConditionsOrder::Usual => self.config.simulator = Conditions::default(),
            ConditionsOrder::Random => {
                self.config.simulator = self.config.simulator.drawn(fastrand::u64(..))
            }
            ConditionsOrder::Set(setting) => self.config.set(&format!("simulator.{setting}"))?,
        }
        if weather == ConditionsOrder::Show {
            let listed = toml::to_string(&self.config.simulator)?;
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
