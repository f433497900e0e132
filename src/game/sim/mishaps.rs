//! What takes the world off the screen: pages, loading, and death by a camp.

use super::Sim;
use super::steps::STEP_S;
use super::zip::Footing;
use crate::geo::Spot;
use crate::nav::Cover;

/// This long in a camp kills, and the screen is then black for that long.
const DEADLY_S: f64 = 1.0;
const BLACK_S: f64 = 4.0;
/// A camp with a height reaches this far above and below it.
const CAMP_HEIGHT_M: f64 = 4.0;

#[derive(Clone, Debug)]
pub(super) struct Camp {
    pub at: Spot,
    pub radius_m: f64,
    pub respawn: Spot,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Mishaps {
    pub camps: Vec<Camp>,
    /// What hides the world as soon as the character has both feet on the ground.
    pub due: Option<Footing>,
    in_camp_s: f64,
}

impl Sim {
    /// After each step on foot.
    pub(super) fn meet_mishaps(&mut self) {
        let (at, mishaps) = (self.body.spot(), &mut self.mishaps);
        let camp = mishaps.camps.iter().find(|camp| {
            camp.at.at.distance(at.at) <= camp.radius_m
                && camp.at.is_level_with(at.y, CAMP_HEIGHT_M)
        });
        mishaps.in_camp_s = camp.map_or(0.0, |_| mishaps.in_camp_s + STEP_S);
        if let Some(respawn) = camp
            .map(|it| it.respawn)
            .filter(|_| mishaps.in_camp_s >= DEADLY_S)
        {
            self.tally.deaths += 1;
            self.teleport(respawn);
            self.zip.footing = Footing::Hidden {
                by: Cover::Black,
                left_s: BLACK_S,
            };
        } else if let Some(footing) = mishaps.due.take_if(|_| !self.body.is_airborne()) {
            self.zip.footing = footing;
        }
    }
}
