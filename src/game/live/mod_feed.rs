//! What gridpilot's mod in a Luanti world says now.

use std::time::{Instant, SystemTime};

use super::{FeedFault, Trouble};
use crate::config::{Config, PoseSource};
use crate::files;
use crate::game::pose::feed::FeedSample;
use crate::geo::Point3;
use crate::nav::{DoorRow, Prompt};
use crate::say::Problem;
use crate::store::luanti::{ModReport, WorldFolder};

pub(super) struct ModFeed {
    pub world: WorldFolder,
    map_id: String,
    source: PoseSource,
    written_at: Option<SystemTime>,
    report: Result<ModReport, Problem>,
    /// `None` if it was there before gridpilot started, and so may be from any time.
    pub came_at: Option<Instant>,
    door: (Option<SystemTime>, Option<DoorRow>),
}

impl ModFeed {
    pub fn open(config: &Config) -> Result<Self, Problem> {
        let world = WorldFolder::named_in(config)?.ok_or_else(|| {
            match Vec::from_iter(WorldFolder::users_own().iter().map(WorldFolder::name)) {
                names if names.is_empty() => FeedFault::NoWorld,
                names => FeedFault::WhichWorld(names),
            }
        })?;
        Ok(Self {
            map_id: world.map_id(),
            source: config.game.pose,
            written_at: world.reported_at(),
            report: world.report().map_err(Problem::from),
            came_at: None,
            door: (None, None),
            world,
        })
    }

    pub fn latest(&mut self) -> Result<FeedSample, Trouble> {
        let written_at = self.world.reported_at();
        let is_new = written_at.is_some() && written_at != self.written_at;
        if is_new {
            let (came_at, report) = (Instant::now(), self.world.report());
            // On Windows the file is gone for a moment while it is replaced. The next look has it.
            if self.world.reported_at() == written_at {
                (self.written_at, self.came_at) = (written_at, Some(came_at));
                self.report = report.map_err(Problem::from);
            }
        }
        let folder = || self.world.path().to_owned();
        match &self.report {
            _ if self.came_at.is_none() && !self.world.has_mod() => Err(Trouble::NoMod(folder())),
            Err(problem) => Err(Trouble::BadReport(problem.clone())),
            Ok(ModReport::Closed) => Err(Trouble::WorldNotOpen(folder())),
            Ok(ModReport::Multiplayer) => Err(Trouble::Multiplayer),
            Ok(ModReport::Dead) => Err(Trouble::Dead),
            Ok(ModReport::Playing {
                heading: Some(_), ..
            }) if self.source == PoseSource::Screen => Err(Trouble::ModShowsNoMinimap(folder())),
            Ok(
                ModReport::Playing { heading: None, .. }
                | ModReport::MinimapOff
                | ModReport::MinimapRound,
            ) if self.source == PoseSource::Feed => Err(Trouble::ModIsForScreen(folder())),
            Ok(ModReport::MinimapOff) => Err(Trouble::MinimapOff),
            Ok(ModReport::MinimapRound) => Err(Trouble::MinimapRound),
            &Ok(ModReport::Playing { x, y, z, heading }) => Ok(FeedSample {
                map_id: self.map_id.clone(),
                position: Point3::new(x, y, z),
                heading,
            }),
        }
    }

    /// The row of the door that is looked at. Of any other prompt the mod cannot tell.
    pub fn prompts(&mut self) -> Option<Vec<Prompt>> {
        let written_at = files::changed_at(&self.world.door_file());
        if written_at != self.door.0 {
            self.door = (written_at, self.world.door_looked_at());
        }
        Some(vec![Prompt::new(self.door.1?.words(), None)])
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;
    use std::{fs, thread};

    use super::*;

    #[test]
    fn a_pose_file_that_is_removed_and_replaced_gives_only_whole_poses() {
        let dir = tempfile::tempdir().unwrap();
        crate::files::write_atomic(&dir.path().join("world.mt"), "").unwrap();
        let mut config = Config::default().with_built_in("luanti").unwrap();
        config.feed.world = dir.path().display().to_string();
        let world = WorldFolder::find(&config.feed.world).unwrap();
        world.install_mod(PoseSource::Feed).unwrap();
        let (file, draft) = (world.pose_file(), dir.path().join("draft"));
        fs::create_dir(file.parent().unwrap()).unwrap();
        let write = move |step: u32| {
            let place = format!(r#""x":{step},"y":0,"z":{step},"heading":0"#);
            let text = format!(r#"{{"version":1,"state":"playing",{place}}}"#);
            fs::write(&draft, text).unwrap();
            let written = SystemTime::UNIX_EPOCH + Duration::from_secs(step.into());
            let opened = fs::File::options().write(true).open(&draft);
            opened.unwrap().set_modified(written).unwrap();
            let _ = fs::remove_file(&file);
            fs::rename(&draft, &file).unwrap();
        };
        write(0);
        let mut feed = ModFeed::open(&config).unwrap();
        let mut position = || feed.latest().unwrap().position;
        let writer = thread::spawn(move || (1..=2000).for_each(write));
        while !writer.is_finished() {
            let at = position();
            assert_eq!(at.x, at.z);
        }
        assert_eq!(position().x, 2000.0);
    }
}
