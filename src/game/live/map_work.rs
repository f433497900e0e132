//! Joins a teleport's steps to the screen and the mouse.

use std::sync::Arc;
use std::time::Duration;

use super::atlas::Atlas;
use super::input::{Input, Stroke};
use super::screen::map_screen::{Focus, MapReader, MapScreen, Pixel};
use super::screen::{Aids, MapPicture, Reading};
use super::screen_pose::ScreenPose;
use super::teleporter::{Gesture, Standing, Teleporter};
use crate::config::{Config, InputConfig};
use crate::game::teleport_order::{MapFault, TeleportOrder};
use crate::nav::{Cover, Pose};
use crate::say::Problem;
use crate::store::maps::is_same_map;

/// A drag rests at its end for this long, so that the map is not flung.
const DRAG_REST: Duration = Duration::from_millis(100);

/// What the screen's thread is to look for.
#[derive(Clone)]
pub(super) struct MapQuestion {
    pub order: Arc<TeleportOrder>,
    pub focus: Focus,
    pub is_landing: bool,
}

/// The part that is on the screen's thread.
pub(super) struct MapWatcher {
    reader: MapReader,
    /// That of the last order's map, which is kept for the next.
    picture: Option<Arc<MapPicture>>,
}

impl MapWatcher {
    pub fn new(config: &Config, aids: Arc<Aids>) -> Self {
        Self {
            reader: MapReader::new(config, aids),
            picture: None,
        }
    }

    /// What the whole `frame` shows, of which `reading` has been made. It says first if no teleport can be
    /// made at all.
    pub fn look(
        &mut self,
        question: &MapQuestion,
        atlas: &mut Atlas,
        reading: &Reading,
        frame: Option<&image::RgbaImage>,
    ) -> Result<MapScreen, MapFault> {
        if !self.reader.is_equipped() {
            return Err(MapFault::NoIcons);
        }
        self.picture = atlas.picture_of(&question.order.map);
        let picture = self.picture.as_ref().ok_or(MapFault::NoPicture)?;
        let screen = match reading.cover {
            _ if reading.hud.world == Some(true) => MapScreen::World,
            Some(Cover::Loading | Cover::Black) => MapScreen::Loading,
            _ => frame.map_or(MapScreen::Unknown, |frame| {
                (self.reader).read(frame, &question.order, picture, question.focus)
            }),
        };
        Ok(match (screen, reading.cover) {
            (MapScreen::Unknown, Some(Cover::Page)) => MapScreen::Page,
            (screen, _) => screen,
        })
    }
}

/// One tick of `teleporter`.
pub(super) fn advance(
    teleporter: &mut Teleporter,
    t: f64,
    screen: &ScreenPose,
    input: &Input,
    keys: &InputConfig,
) -> Result<(), Problem> {
    let sight = screen.sight();
    let standing = |pose: &Pose| {
        let at = pose.trusted_position()?;
        Some(match is_same_map(&teleporter.order().map, &pose.map_id) {
            true => Standing::OnTheMap(at),
            false => Standing::OnAnother,
        })
    };
    let (standing, is_busy) = (sight.pose.as_ref().and_then(standing), input.is_busy());
    let gesture = teleporter.advance(t, screen.map_sight().as_ref(), standing, is_busy);
    let looks = !is_busy && gesture.is_none() && !teleporter.is_over();
    screen.ask_of_map(looks.then(|| MapQuestion {
        order: teleporter.order().clone(),
        focus: teleporter.focus(),
        is_landing: teleporter.is_landing(),
    }));
    let stroke = |from: Pixel, to: Pixel, moves_for, rests_for| {
        let [from, to] = [from, to].map(|pixel| pixel.map(|at| at as u32));
        input.stroke(
            from,
            to,
            Stroke {
                moves_for,
                rests_for,
            },
        )
    };
    match gesture {
        None => Ok(()),
        Some(Gesture::OpenMap) => input.tap(keys.open_map),
        Some(Gesture::Escape) => input.tap(keys.close_menu),
        Some(Gesture::Click(at)) => stroke(at, at, Duration::ZERO, Duration::ZERO),
        Some(Gesture::Hold { at, seconds }) => {
            stroke(at, at, Duration::ZERO, Duration::from_secs_f64(seconds))
        }
        Some(Gesture::Drag { from, to, seconds }) => {
            stroke(from, to, Duration::from_secs_f64(seconds), DRAG_REST)
        }
    }
}
