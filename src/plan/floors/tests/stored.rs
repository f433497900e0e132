//! The tables in a terrain's file.

use std::io::{Cursor, Read, Write};

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::gates::wide_terrain;
use super::*;
use crate::plan::floors::tables::BareTerrain;
use crate::plan::save_prepared;

fn prepared(grid: &Grid) -> Vec<u8> {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("a.terrain.npz");
    save_prepared(grid, &path, &Config::default()).unwrap();
    std::fs::read(path).unwrap()
}

/// `file` with each member as `edit` leaves it, and true checksums.
fn edited(file: &[u8], mut edit: impl FnMut(&str, &mut Vec<u8>)) -> Vec<u8> {
    let mut archive = ZipArchive::new(Cursor::new(file)).unwrap();
    let mut out = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..archive.len() {
        let (mut member, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
        member.read_to_end(&mut bytes).unwrap();
        let name = String::from_utf8_lossy(member.name_raw());
        edit(&name, &mut bytes);
        let options = SimpleFileOptions::DEFAULT.compression_method(zip::CompressionMethod::Stored);
        out.start_file(name, options).unwrap();
        out.write_all(&bytes).unwrap();
    }
    out.finish().unwrap().into_inner()
}

fn has_tables(grid: &Grid, config: &Config) -> bool {
    BareTerrain::new(grid, config)
        .unwrap()
        .tables
        .get()
        .is_some()
}

fn routes(grid: &Grid, config: &Config) -> Vec<Option<Route>> {
    let planner = Planner::new(Map::new(grid.clone(), Vec::new()), config);
    let (mut random, span_m) = (Rng::with_seed(1), grid.cols() as f64 * grid.cell_size());
    let mut place = || Point::new(random.f64() * span_m, random.f64() * span_m);
    Vec::from_iter((0..12).map(|_| planner.plan(&Request::new(place(), place())).ok()))
}

#[test]
fn a_terrain_opens_with_its_tables_and_plans_as_it_does_without() {
    let mut grid = wide_terrain(&mut Rng::with_seed(1), 300, MadeFrom::Level);
    grid.set(Cell::new(5, 5), Terrain::Blocked);
    let (loaded, mut config) = (
        Grid::from_bytes(&prepared(&grid)).unwrap(),
        Config::default(),
    );
    assert!(loaded == grid && loaded.content_hash() == grid.content_hash());
    assert!(has_tables(&loaded, &config) && !has_tables(&grid, &config));
    assert_eq!(routes(&loaded, &config), routes(&grid, &config));
    assert!(
        routes(&loaded, &config)
            .iter()
            .flatten()
            .any(|it| !it.optimal)
    );

    config.planner.risk_cost = 9.0;
    assert!(has_tables(&loaded, &config), "no cell is unknown");
    config.body.jump_m = 0.0;
    assert!(!has_tables(&loaded, &config));
    assert_eq!(routes(&loaded, &config), routes(&grid, &config));
}

#[test]
fn floors_that_another_program_has_changed_count_and_their_old_index_does_not() {
    let file = edited(&prepared(&yard(1.0)), |name, bytes| {
        if name == "floor_surfaces.npy" {
            *bytes.last_mut().unwrap() = Surface::Forbidden as u8;
        }
    });
    let loaded = Grid::from_bytes(&file).unwrap();
    assert_eq!(
        loaded.column(Cell::new(29, 29))[1].surface,
        Surface::Forbidden
    );
    assert!(!has_tables(&loaded, &Config::default()));
}

#[test]
fn a_damaged_index_causes_no_panic() {
    let file = prepared(&wide_terrain(&mut Rng::with_seed(2), 100, MadeFrom::Level));
    for seed in 0..60 {
        let mut random = Rng::with_seed(seed);
        let damaged = edited(&file, |name, bytes| {
            for _ in 0..usize::from(name == "index_routes.npy" || name == "index_floors.npy")
                * random.usize(1..30)
            {
                let place = random.usize(128..bytes.len());
                bytes[place] = random.u8(..);
            }
        });
        let loaded = Grid::from_bytes(&damaged).unwrap();
        assert_eq!(routes(&loaded, &Config::default()).len(), 12);
    }
}

#[test]
fn the_sample_of_version_2_opens_and_any_tables_that_it_is_trusted_for_are_todays() {
    let sample = Grid::load("tests/formats/terrain-2.terrain.npz").unwrap();
    assert_eq!(
        (sample.floors().unwrap().count(), sample.links().len()),
        (3016, 2)
    );
    let config = Config::default();
    let afresh = Grid::from_bytes(&sample.to_npz()).unwrap();
    let [ours, theirs] =
        [&afresh, &sample].map(|it| BareTerrain::new(it, &config).unwrap().stored());
    assert!(
        afresh == sample && ours == theirs,
        "TABLES_VERSION must go up"
    );
}
