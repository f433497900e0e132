//! The racks that the user has typed in. They are kept apart, so that no fetch replaces them.

use serde::{Deserialize, Serialize};

use super::MarksFault;
use super::parse::check_size;
use crate::config::{Config, dirs};
use crate::files::file_stem_for;
use crate::geo::Spot;
use crate::grid::choose::without_storey;
use crate::plan::Rack;
use crate::say::{Problem, fail};
use crate::store::{Document, Stored};

/// A rack's base is 3 m square, so two marks this near are of one rack.
const SAME_RACK_M: f64 = 3.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Added {
    pub racks: Vec<Rack>,
}

fn is_at(rack: &Rack, spot: impl Into<Spot>) -> bool {
    spot.into().distance(rack.position.into()) < SAME_RACK_M
}

impl Added {
    pub(crate) fn file(config: &Config, map: &str) -> Stored<Self> {
        let name = format!("{}.added.json", file_stem_for(without_storey(map)));
        Stored::at(dirs::data_dir(config).join("marks").join(name))
    }

    /// Whether `rack` is new. If not, it takes the place of the one that stood there.
    pub(crate) fn add(&mut self, rack: Rack) -> bool {
        match self.racks.iter().position(|old| is_at(old, rack.position)) {
            Some(index) => self.racks[index] = rack,
            None => {
                self.racks.push(rack);
                return true;
            }
        }
        false
    }

    /// Removes the rack that stands at `spot`.
    pub(crate) fn remove(&mut self, spot: Spot) -> Result<Rack, Problem> {
        let distance = |index: &usize| spot.distance(self.racks[*index].position.into());
        let nearest = (0..self.racks.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        match nearest {
            Some(index) if is_at(&self.racks[index], spot) => Ok(self.racks.remove(index)),
            Some(index) => fail!(MarksFault::NotAddedThere {
                spot,
                nearest: self.racks[index].position
            }),
            None => fail!(MarksFault::NoneAdded),
        }
    }

    /// `listed`, and then those of these that it lacks.
    pub(crate) fn after(mut self, mut listed: Vec<Rack>) -> Vec<Rack> {
        self.racks
            .retain(|rack| !listed.iter().any(|it| is_at(it, rack.position)));
        listed.append(&mut self.racks);
        listed
    }
}

impl Document for Added {
    const VERSION: u64 = 1;

    fn validate(&mut self) -> Result<(), Problem> {
        for rack in &self.racks {
            super::check_rack(rack)?;
        }
        check_size(self.racks.iter().collect())
    }
}
