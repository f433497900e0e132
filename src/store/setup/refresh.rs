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

/// Drops from `taken` what is no longer `listed`. Gives those of them that are still `stored`
/// untouched, and what is newly listed. To `restore` is to count what the user removed as new.
fn compare(
    taken: &mut Vec<Place>,
    mut listed: Vec<Place>,
    stored: &[Place],
    restore: bool,
) -> [Vec<Place>; 2] {
    let mut names: HashSet<_> = stored.iter().map(Place::key).collect();
    taken.retain(|place| !restore || names.contains(&place.key()));
    let known: HashSet<_> = taken.iter().chain(stored).map(identity).collect();
    let still: HashSet<_> = listed.iter().map(identity).collect();
    let whole = |place: &Place| (place.key(), identity(place));
    let untouched: HashSet<_> = stored.iter().map(whole).collect();
    let mut gone = Vec::from_iter(taken.extract_if(.., |it| !still.contains(&identity(it))));
    gone.retain(|place| untouched.contains(&whole(place)));
    for place in &gone {
        names.remove(&place.key());
    }
    listed.retain(|place| !known.contains(&identity(place)));
    // Those whose number is in use come last, and importing gives each a free one.
    listed.sort_by_cached_key(|place| names.contains(&place.key()));
    for place in listed.iter_mut().filter(|it| names.contains(&it.key())) {
        place.name = item_of(&place.name).to_owned();
    }
    [gone, listed]
}

/// `taken` is what earlier runs stored, and becomes what all have.
pub(crate) fn refresh_places(
    places: &mut Places,
    taken: &mut Vec<Place>,
    listed: Vec<Place>,
    restore: bool,
) -> Changes {
    let stored = Vec::from_iter(places.on("").cloned());
    let [gone, new] = compare(taken, listed, &stored, restore);
    places.forget(&gone);
    let imported = places.import(new);
    taken.extend(imported.places);
    Changes {
        added: imported.added,
        removed: gone.len(),
    }
}

/// The same for teleport points. One that has moved a little stays locked.
pub(crate) fn refresh_teleports(
    teleports: &mut Teleports,
    taken: &mut Vec<Place>,
    listed: Vec<Place>,
    restore: bool,
) -> Result<Changes, String> {
    let stored = Vec::from_iter(teleports.on("").into_iter().map(|it| it.place));
    let [gone, new] = compare(taken, listed, &stored, restore);
    let mut locked = Vec::new();
    for place in &gone {
        locked.extend(teleports.with_lock(place.clone()).locked.then_some(place));
        teleports.remove(&place.map, &place.name)?;
    }
    let imported = teleports.import(new);
    for place in &imported.places {
        let is_near = |old: &&Place| old.map == place.map && old.at.distance(place.at) <= MOVED_M;
        if locked.iter().any(is_near) {
            teleports.lock(place, true);
        }
    }
    taken.extend(imported.places);
    Ok(Changes {
        added: imported.added,
        removed: gone.len(),
    })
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

    /// As a summary gives them: numbered in order.
    fn listed(xs: impl IntoIterator<Item = i32>) -> Vec<Place> {
        let place = |(number, x): (u32, i32)| {
            Place::new(&format!("ore-{number}"), "map01", Point::new(x.into(), 0.0))
        };
        (1..).zip(xs).map(place).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(16), ..ProptestConfig::default() })]

        #[test]
        fn a_refresh_follows_the_list_and_keeps_what_the_user_did(
            first in btree_set(0..12, 3..9),
            later in proptest::collection::vec(btree_set(0..12, 0..9), 1..4),
        ) {
            let (mut places, mut taken) = (Places::default(), Vec::new());
            let own = Place::new("ore-3", "map01", Point::new(100.0, 0.0));
            places.set(own.clone()).unwrap();
            refresh_places(&mut places, &mut taken, listed(first.clone()), false);
            let moved = Place::new("ore-1", "map01", Point::new(200.0, 0.0));
            places.set(moved.clone()).unwrap();
            places.remove("map01", "ore-2").unwrap();
            let mut unwanted = BTreeSet::from_iter(first.into_iter().take(2));
            for xs in later {
                let before = places.clone();
                refresh_places(&mut places, &mut taken, listed(xs.clone()), false);
                unwanted.retain(|x| xs.contains(x));
                let mut stored = Vec::from_iter(places.on("").map(|it| it.at.x as i32));
                stored.sort_unstable();
                let expected = xs.difference(&unwanted).copied().chain([100, 200]);
                prop_assert_eq!(stored, Vec::from_iter(expected));
                for place in places.on("") {
                    prop_assert_eq!(item_of(&place.name), "ore");
                    let old = before.on("").find(|old| old.at == place.at);
                    prop_assert!(old.is_none_or(|old| old.name == place.name));
                }
                let again = refresh_places(&mut places, &mut taken, listed(xs), false);
                prop_assert_eq!(again, Changes::default());
            }
        }
    }

    #[test]
    fn what_was_removed_comes_back_only_when_asked_for() {
        let (mut places, mut taken) = (Places::default(), Vec::new());
        refresh_places(&mut places, &mut taken, listed([1, 2]), false);
        places.remove("map01", "ore-1").unwrap();
        let added = [false, true]
            .map(|restore| refresh_places(&mut places, &mut taken, listed([1, 2]), restore).added);
        assert_eq!(added, [0, 1]);
    }

    #[test]
    fn a_lock_follows_a_teleport_point_that_is_renumbered_or_corrected() {
        let (mut stored, mut taken) = (Teleports::default(), Vec::new());
        refresh_teleports(&mut stored, &mut taken, listed([100, 200, 300]), false).unwrap();
        stored.set_locked("map01", "ore-*", true).unwrap();
        refresh_teleports(&mut stored, &mut taken, listed([0, 100, 205]), false).unwrap();
        let locks = stored.on("").into_iter();
        let locks = BTreeSet::from_iter(locks.map(|it| (it.place.at.x as i32, it.locked)));
        assert_eq!(locks, [(0, false), (100, true), (205, true)].into());
    }
}
