//! What is stored about one floor of a terrain says nothing of another.

use super::*;
use crate::config::Config;
use crate::nav::{NavEvent, Observation, Pose};
use crate::plan::{Amendment, Map};
use crate::store::learn::Learner;
use crate::store::maps::MapSource;
use crate::testing::{DECK, ROAD, bridge};

const MIDDLE: Cell = Cell::new(20, 20);

/// Why the deck and the road are closed at `cell`.
fn closed(amendments: crate::plan::Amendments, cell: Cell) -> [Option<Amendment>; 2] {
    [4.0, 0.0].map(|y| amendments.at(cell, Some(y)))
}

#[test]
fn places_keep_their_heights_through_a_file_and_gain_them_from_an_import() {
    let mut places: Places = sample("places-v2.json");
    assert_eq!(places.find("bridge", "deck").unwrap().spot(), DECK);
    let all = Vec::from_iter(places.on("").cloned());
    assert_eq!(
        read_places(&places::to_csv(&all), &Selection::default()),
        Ok(all)
    );

    let home = Spot::new(at(0.0, 1.0), Some(9.0));
    let imported = places.import(vec![
        Place::new("home", "", home),
        Place::new("deck", "bridge", ROAD),
    ]);
    assert_eq!((imported.added, &*imported.places[1].name), (1, "deck-2"));
    assert_eq!(places.find("", "home").unwrap().spot(), home);
}

#[test]
fn a_round_becomes_version_2_only_with_a_height() {
    let text = fs::read_to_string(sample_path("round-v2.toml")).unwrap();
    assert_eq!(Round::parse(&text).unwrap().stops[0].spot(), DECK);
    assert!(Round::parse(&text.replace("y = 4.0", "y = nan")).is_err());

    let (_dir, store) = temporary();
    let file = store.round("daily");
    file.create(Round::default(), false).unwrap();
    for (spot, version) in [(DECK.at.into(), "\nversion = 1"), (DECK, "\nversion = 2")] {
        let add = |round: &mut Round| round.add_places(&[Place::new("a", "", spot)]).map(drop);
        file.update(add).unwrap();
        assert!(fs::read_to_string(&file.path).unwrap().contains(version));
        assert_eq!(file.load().unwrap().stops.last().unwrap().spot(), spot);
    }
}

#[test]
fn a_keep_out_with_heights_closes_one_floor_of_a_terrain_and_whole_cells_of_a_flat_grid() {
    let (mut keep_outs, terrain) = (sample::<KeepOuts>("keep-outs-v2.json"), bridge());
    assert_eq!(
        closed(keep_outs.amendments(&terrain), MIDDLE),
        [Some(Amendment::KeptOut), None]
    );
    let whole = keep_outs
        .amendments(&terrain)
        .only(|it| it.heights.is_none());
    assert_eq!(whole.count(Terrain::Blocked), 1);
    let flat = export::from_above(&terrain).unwrap();
    assert_eq!(keep_outs.amendments(&flat).count(Terrain::Blocked), 9);
    keep_outs.areas[0].heights = Some([5.0, 3.0]);
    assert!(keep_outs.validate().is_err());
}

#[test]
fn an_overlay_of_floors_opens_blocks_whole_cells_of_a_flat_grid_and_is_exported() {
    let (mut overlay, terrain) = (sample::<Overlay>("overlay-v2-floors.json"), bridge());
    assert_eq!(
        closed(overlay.amendments(&terrain), MIDDLE),
        [Some(Amendment::Obstacle), None]
    );
    assert_eq!(overlay.falls(), [Spot::new(at(24.5, 20.5), Some(4.0))]);
    let flat = export::from_above(&terrain).unwrap();
    assert_eq!(
        overlay.amendments(&flat).at(MIDDLE, None),
        Some(Amendment::Obstacle)
    );

    let closures = overlay.amendments(&terrain);
    let saved = export::with_floors_closed(&learned(&overlay, &terrain), &closures).unwrap();
    assert_eq!(saved.ground_height(DECK.at, DECK.y), ROAD.y);
    assert_eq!(saved.terrain(Cell::new(30, 3)), Some(Terrain::Blocked));

    overlay.undo();
    assert_eq!(overlay.falls(), []);
    overlay.walk(&flat, [DECK.at]);
    assert_eq!(overlay.amendments(&flat).at(MIDDLE, None), None);
}

#[test]
fn a_brush_paints_one_floor_and_does_not_spill_off_a_bridge() {
    let (mut overlay, terrain) = (Overlay::default(), bridge());
    overlay
        .brush(&terrain, DECK, 2.5, Some(Terrain::Blocked))
        .unwrap();
    assert_eq!(
        closed(overlay.amendments(&terrain), MIDDLE),
        [Some(Amendment::Closed), None]
    );
    assert_eq!(
        closed(overlay.amendments(&terrain), Cell::new(22, 20)),
        [None; 2]
    );
    assert_eq!(overlay.brush(&terrain, ROAD, 2.5, None), Ok(0));
    overlay.brush(&terrain, DECK.at, 2.5, None).unwrap();
    assert!(overlay.is_empty());
}

#[test]
fn what_was_met_on_one_floor_is_cleared_only_by_walking_on_that_floor() {
    let (dir, store) = temporary();
    let mut config = Config::default();
    config.data.dir = dir.path().display().to_string();
    let source = MapSource::new(&config, None, None);
    let load = || source.load_given(Map::new(bridge(), Vec::new())).unwrap();
    let mut learner = Learner::new(&config);
    let save = |learner: &mut Learner| {
        let (findings, stored) = (learner.take(), store.overlay("bridge", Realm::Game));
        let teach = |overlay: &mut Overlay| findings.map(|it| it.teach(overlay, &bridge()));
        stored.change(teach).unwrap();
        let map = load().map;
        (closed(map.amendments.clone(), MIDDLE), map.hazards.len())
    };
    let met = |y: f64| NavEvent::ObstacleMet {
        at: DECK.at,
        cells: vec![MIDDLE],
        heights: vec![y],
    };
    learner.note(&bridge(), &[met(4.0), met(0.0)]);
    assert_eq!(save(&mut learner), ([None; 2], 0));
    let fell = NavEvent::Fell {
        at: at(21.5, 20.5),
        y: DECK.y,
    };
    learner.note(&bridge(), &[met(4.2), fell]);
    let on_deck = ([Some(Amendment::Obstacle), None], 1);
    assert_eq!(save(&mut learner), on_deck);

    for (floor_y, left) in [(None, on_deck), (ROAD.y, on_deck), (DECK.y, ([None; 2], 0))] {
        let map = load();
        for step in 0..20 {
            let pose = Pose::new(at(18.0 + 0.3 * f64::from(step), 20.5), 90.0.into());
            let seen = Observation::new(0.05 * f64::from(step), Some(pose));
            learner.watch(&map, &seen, None, floor_y);
        }
        assert_eq!(save(&mut learner), left, "{floor_y:?}");
    }
}
