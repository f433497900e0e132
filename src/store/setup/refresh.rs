//! Brings what was taken in up to date, and leaves alone whatever the user has changed.

use std::collections::HashSet;

use serde::Serialize;

use crate::store::places::item_of;
use crate::store::teleports::Teleports;
use crate::store::{Place, Places};

/// A teleport point that reappears within this distance is the same one, corrected. In metres.
const MOVED_M: f64 = 20.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Changes {
    pub added: usize,
    pub removed: usize,
}

/// A list numbers its items anew whenever one is added, so a name does not say which is which.
fn identity(place: &Place) -> (String, [u64; 2]) {
    let kind = format!("{} {}", place.map, item_of(&place.name));
    (kind, [place.at.x, place.at.z].map(f64::to_bits))
}

/// One of ok-end-field's lists, to be laid on what is stored. Doing so twice is as doing it once.
pub(crate) struct Refresh<'a> {
    pub listed: &'a [Place],
    /// What earlier lists held.
    pub earlier: &'a [Place],
    /// What was stored while removals went unrecorded: the user has removed those that are missing.
    pub unrecorded: &'a [Place],
    /// Whether to bring back what the user has removed.
    pub restores: bool,
}

impl Refresh<'_> {
    /// Takes out of `places` what is no longer listed. Gives those, and what is to be added.
    fn compare(&self, places: &mut Places) -> [Vec<Place>; 2] {
        let all = |places: &[Place]| HashSet::<_>::from_iter(places.iter().map(identity));
        let stored: HashSet<_> = places.on("").map(identity).collect();
        let (listed, earlier) = (all(self.listed), all(self.earlier));
        let missing = self.unrecorded.iter();
        let missing = missing.filter(|it| !stored.contains(&identity(it)));
        places.removed.extend(missing.cloned());
        (places.removed).retain(|it| !(self.restores && listed.contains(&identity(it))));

        let is_gone =
            |it: &&Place| earlier.contains(&identity(it)) && !listed.contains(&identity(it));
        let gone = Vec::from_iter(places.on("").filter(is_gone).cloned());
        places.forget(&gone);

        let unwanted = &stored | &all(&places.removed);
        let new = self.listed.iter();
        let mut new = Vec::from_iter(new.filter(|it| !unwanted.contains(&identity(it))).cloned());
        // Those whose number is in use come last, and importing gives each a free one.
        let names: HashSet<_> = places.on("").map(Place::key).collect();
        new.sort_by_cached_key(|place| names.contains(&place.key()));
        for place in new.iter_mut().filter(|it| names.contains(&it.key())) {
            place.name = item_of(&place.name).to_owned();
        }
        [gone, new]
    }

    pub fn places(&self, places: &mut Places) -> Changes {
        let [gone, new] = self.compare(places);
        Changes {
            added: places.import(new).added,
            removed: gone.len(),
        }
    }

    /// A point that has moved a little stays locked.
    pub fn teleports(&self, teleports: &mut Teleports) -> Changes {
        let [gone, new] = self.compare(&mut teleports.points);
        let mut locked = Vec::new();
        for place in &gone {
            locked.extend(teleports.with_lock(place.clone()).locked.then_some(place));
            teleports.lock(place, false);
        }
        let imported = teleports.import(new);
        for place in &imported.places {
            let is_near =
                |old: &&Place| old.map == place.map && old.at.distance(place.at) <= MOVED_M;
            if locked.iter().any(is_near) {
                teleports.lock(place, true);
            }
        }
        Changes {
            added: imported.added,
            removed: gone.len(),
        }
    }
}

/// Adds to `all` those of `more` that it lacks.
pub(crate) fn include(all: &mut Vec<Place>, more: &[Place]) {
    let known: HashSet<_> = all.iter().map(identity).collect();
    all.extend((more.iter().filter(|it| !known.contains(&identity(it)))).cloned());
}

/// What becomes of a route's round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Fate {
    New,
    Updated,
    Unchanged,
    /// The user has edited it, and the route is as it was.
    Edited,
    /// The user has edited it, and the route has changed too.
    EditedAndBehind,
    /// The user has a round of their own by that name.
    NameInUse,
    /// The user has removed it.
    Removed,
}

impl Fate {
    /// By the fingerprints of the round as it was `written`, as it is `stored`, and as it would be now.
    pub fn of(written: Option<&str>, stored: Option<&str>, fresh: &str) -> Self {
        match (written, stored) {
            (_, Some(stored)) if stored == fresh => Self::Unchanged,
            (None, None) => Self::New,
            (None, Some(_)) => Self::NameInUse,
            (Some(_), None) => Self::Removed,
            (Some(written), Some(stored)) if written == stored => Self::Updated,
            (Some(written), Some(_)) if written == fresh => Self::Edited,
            (Some(_), Some(_)) => Self::EditedAndBehind,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::collection::btree_set;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::geo::Point;
    use crate::store::Stored;

    /// As a summary gives them: numbered in order.
    fn listed(xs: impl IntoIterator<Item = i32>) -> Vec<Place> {
        let place = |(number, x): (u32, i32)| {
            Place::new(&format!("ore-{number}"), "map01", Point::new(x.into(), 0.0))
        };
        (1..).zip(xs).map(place).collect()
    }

    /// As `setup` does it, with the list that it last saw in `earlier`.
    fn refresh<T>(
        earlier: &mut Vec<Place>,
        listed: Vec<Place>,
        restores: bool,
        lay: impl FnOnce(&Refresh) -> T,
    ) -> T {
        lay(&Refresh {
            earlier: &std::mem::replace(earlier, listed.clone()),
            listed: &listed,
            unrecorded: &[],
            restores,
        })
    }

    fn xs(places: &Places) -> Vec<i32> {
        let mut xs = Vec::from_iter(places.on("").map(|it| it.at.x as i32));
        xs.sort_unstable();
        xs
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(16), ..ProptestConfig::default() })]

        #[test]
        fn a_refresh_follows_the_list_and_keeps_what_the_user_did(
            first in btree_set(0..12, 3..9),
            later in proptest::collection::vec(btree_set(0..12, 0..9), 1..4),
            is_imported_by_hand: bool,
        ) {
            let (mut places, mut earlier) = (Places::default(), Vec::new());
            if is_imported_by_hand {
                places.import(listed(first.clone()));
            } else {
                refresh(&mut earlier, listed(first.clone()), false, |it| it.places(&mut places));
            }
            places.set(Place::new("ore-30", "map01", Point::new(100.0, 0.0))).unwrap();
            places.set(Place::new("ore-1", "map01", Point::new(200.0, 0.0))).unwrap();
            places.remove("map01", "ore-2").unwrap();
            let unwanted = BTreeSet::from_iter(first.iter().copied().take(2));
            for list in [first].into_iter().chain(later) {
                let before = places.clone();
                refresh(&mut earlier, listed(list.clone()), false, |it| it.places(&mut places));
                let expected = list.difference(&unwanted).copied().chain([100, 200]);
                prop_assert_eq!(xs(&places), Vec::from_iter(expected));
                for place in places.on("") {
                    prop_assert_eq!(item_of(&place.name), "ore");
                    let old = before.on("").find(|old| old.at == place.at);
                    prop_assert!(old.is_none_or(|old| old.name == place.name));
                }
                let again = refresh(&mut earlier, listed(list), false, |it| it.places(&mut places));
                prop_assert_eq!(again, Changes::default());
            }
        }
    }

    #[test]
    fn what_the_samples_have_removed_comes_back_only_when_asked_for() {
        let mut places: Places = Stored::at("tests/formats/places-v3.json".into())
            .load()
            .unwrap();
        let sample = Stored::at("tests/formats/teleports-v2.json".into());
        let mut teleports: Teleports = sample.load().unwrap();
        let added = [false, true].map(|restores| {
            refresh(&mut Vec::new(), listed([1, 20]), restores, |it| {
                [
                    it.places(&mut places).added,
                    it.teleports(&mut teleports).added,
                ]
            })
        });
        assert_eq!(added, [[0, 0], [1, 1]]);
    }

    #[test]
    fn what_was_removed_before_removals_were_recorded_stays_out() {
        let (mut places, list) = (Places::default(), listed([1, 2, 3]));
        places.import(listed([1]));
        for unrecorded in [&list[..2], &[]] {
            let refresh = Refresh {
                listed: &list,
                earlier: &list,
                unrecorded,
                restores: false,
            };
            refresh.places(&mut places);
            assert_eq!(xs(&places), [1, 3]);
        }
    }

    #[test]
    fn a_lock_follows_a_teleport_point_that_is_renumbered_or_corrected() {
        let (mut stored, mut earlier) = (Teleports::default(), Vec::new());
        refresh(&mut earlier, listed([100, 200, 300]), false, |it| {
            it.teleports(&mut stored)
        });
        stored.set_locked("map01", "ore-*", true).unwrap();
        refresh(&mut earlier, listed([0, 100, 205]), false, |it| {
            it.teleports(&mut stored)
        });
        let locks = stored.on("").into_iter();
        let locks = BTreeSet::from_iter(locks.map(|it| (it.place.at.x as i32, it.locked)));
        assert_eq!(locks, [(0, false), (100, true), (205, true)].into());
    }
}
