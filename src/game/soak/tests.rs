use super::*;
use crate::game::sim::ScheduledFault;
use crate::geo::Point;
use crate::grid::Grid;
use crate::store::demo;
use crate::testing::shared;

fn soak_map(name: &str, map: Map) -> SoakMap {
    SoakMap::new(name, map, &Config::default(), &[Row::Drifting])
}

#[test]
#[ignore = "needs ../shared"]
fn two_hundred_random_trips_on_real_maps_arrive() {
    let files = [
        "endfield/grids/map01_4.grid.npz",
        "endfield/grids/map02_4.grid.npz",
        "endfield/trails/map01_4.grid.npz",
        "movingai/16room_000.map",
        "movingai/brc202d.map",
        "movingai/den520d.map",
    ];
    let load = |file| {
        Map::new(
            Grid::load(shared(&format!("data/{file}"))).unwrap(),
            Vec::new(),
        )
    };
    let maps = files
        .into_iter()
        .map(|file| (file, load(file)))
        .chain([("demo", demo::map())]);
    let samples: Vec<Sample> = (0..)
        .zip(maps)
        .flat_map(|(first, (name, map))| {
            run(
                &soak_map(name, map),
                &[Row::Drifting],
                (first..200).step_by(7),
                || (),
            )
        })
        .collect();
    let report = SoakReport::new(&samples);
    assert_eq!(samples.len(), 200);
    assert!(report.failures.is_empty(), "{report}");
}

#[test]
fn rows_share_their_trips_and_zip_trips_ride() {
    let soak_map = soak_map("demo", demo::map());
    let planner = &soak_map.planner;
    for seed in 0..5 {
        let ends = |row| {
            let (trial, length_m) = trial(&soak_map, row, seed).unwrap();
            assert!(row == Row::ZipOnFoot || (30.0..=600.0).contains(&length_m));
            (trial.start.at, trial.trip.goal.at)
        };
        assert_eq!(ends(Row::Absolute), ends(Row::Faults));
        assert_eq!(ends(Row::Zip), ends(Row::ZipOnFoot));
        let (start, goal) = ends(Row::Zip);
        let route = planner
            .plan(&crate::plan::Request::new(start, goal))
            .unwrap();
        assert!(route.rides().count() > 0);
    }
}

#[test]
fn a_fence_leaves_a_way_only_if_there_is_one() {
    let leaves_a_way = |beside: &str, faults: &[&str]| {
        let rows = [
            beside,
            beside,
            beside,
            beside,
            "....................",
            beside,
        ];
        let soak_map = soak_map("strip", Map::new(Grid::sketch(&rows), Vec::new()));
        let (start, goal) = (Point::new(0.5, 4.5), Point::new(19.5, 4.5));
        let mut trial = Trial::new(soak_map.map.clone(), start, goal, Config::default(), 0);
        trial.faults = faults
            .iter()
            .map(|text| text.parse::<ScheduledFault>().unwrap())
            .collect();
        faults::leaves_a_way(&trial, &soak_map.planner)
    };
    let (walls, unknown) = ("#".repeat(20), "?".repeat(20));
    let fence = "obstacle:from=[10,4],to=[10,6],radius_m=0.25";
    assert!(!leaves_a_way(&walls, &[fence]));
    assert!(leaves_a_way(&walls, &[&format!("{fence},low=true")]));
    assert!(leaves_a_way(&unknown, &[fence]));
    assert!(!leaves_a_way(&unknown, &[fence, "unknown_walls:share=1"]));
}

#[test]
fn a_character_that_circles_by_a_fence_is_not_said_to_have_a_fixed_heading() {
    let samples = run(
        &soak_map("demo", demo::map()),
        &[Row::Faults],
        [1069, 1585, 1600, 5546, 6353].into_iter(),
        || (),
    );
    let report = SoakReport::new(&samples);
    assert!(samples.len() == 5 && report.failures.is_empty(), "{report}");
}

#[test]
fn every_item_that_is_there_is_gathered_and_no_mishap_ends_a_trip() {
    let (soak_map, rows) = (soak_map("demo", demo::map()), [Row::Gather, Row::Mishaps]);
    let report = SoakReport::new(&run(&soak_map, &rows, 0..20, || ()));
    assert!(report.failures.is_empty(), "{report}");
    let [gather, mishaps] = [0, 1].map(|row| &report.rows[row].all);
    assert!(
        gather.gathered > 10 && gather.items < 20 && mishaps.deaths > 0,
        "{report}"
    );
}
