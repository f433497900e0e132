//! Draws what there is to gather at a trip's goal, and what stands beside it.

use crate::game::sim::random::{Random, Stream};
use crate::game::sim::{Fault, World, place_by};
use crate::game::trial::Trial;
use crate::nav::Gathering;

/// Each item, with what its row is most easily mistaken for.
const ITEMS: [(&str, [&str; 3]); 4] = [
    ("荞花", ["映火荞花", "荞花种子", "仓库"]),
    ("中红柱状菌", ["重红柱状菌", "轻红柱状菌", "对话"]),
    ("Jincao", ["Fluffed Jincao", "Jincao Seed", "Depot"]),
    ("中黯石", ["荞花", "对话", "仓库"]),
];
const ORE_SHARE: f64 = 0.1;
const MISSING_SHARE: f64 = 0.15;
/// So often there are two of the item.
const TWIN_SHARE: f64 = 0.1;
/// Other things stand within this of the mark.
const BESIDE_M: f64 = 3.5;

pub(super) fn draw(trial: &mut Trial) {
    let mut random = Random::new(trial.seed, Stream::Mischief);
    let world = World::new(trial.ground.grid.clone(), &trial.config);
    let (mark, is_ore) = (trial.trip.goal, random.chance(ORE_SHARE));
    let (item, others) = ITEMS[if is_ore { 3 } else { random.index(3) }];
    let gathering = Gathering::of(item, &trial.config);
    let conditions = &mut trial.config.simulator;
    conditions.missing_share = conditions.missing_share.max(MISSING_SHARE);
    let mut faults = Vec::new();
    if !is_ore && random.chance(TWIN_SHARE) {
        faults.extend([(); 2].map(|()| Fault::Item {
            name: item.into(),
            at: Some(place_by(
                mark,
                conditions.item_offset_m,
                &world,
                &mut random,
            )),
            ore: false,
        }));
    }
    for name in others {
        faults.extend(random.chance(0.4).then(|| Fault::OtherThing {
            name: Some(name.into()),
            at: Some(place_by(mark, BESIDE_M, &world, &mut random)),
        }));
    }
    trial.faults = faults.into_iter().map(Into::into).collect();
    trial.trip.gather = Some(gathering);
}
