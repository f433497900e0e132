//! One function a parser. Each panics if what the parser lets through is unsound, and says
//! whether the input was accepted.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::config::Config;
use crate::files::{self, limits, queries};
use crate::game::pose::feed;
use crate::geo::Point;
use crate::grid::survey;
use crate::grid::terrain::detour;
use crate::grid::terrain::obj;
use crate::grid::terrain::pack::{Fields, Pack};
use crate::grid::{Grid, Meta, Terrain};
use crate::nav::{Navigator, Trip};
use crate::plan::{InlineRoutes, Map, Planner};
use crate::store::luanti::{ModReport, read_tile};
use crate::store::maaend::{Origin, RouteReader};
use crate::store::marks::Marks;
use crate::store::record::Recording;
use crate::store::record::lines::{Lines, parse_observation};
use crate::store::{Round, places};

/// MaaEnd's pack or its links, a Detour mesh set, a Wavefront level, or a terrain's own file.
pub fn terrain(bytes: &[u8]) -> bool {
    // Cells this large keep a mutant that spans the world from taking minutes.
    let meta = || Meta {
        cell_size: 500.0,
        ..Meta::default()
    };
    let quietly = &|_, _| {};
    let pack = Pack::read(bytes, quietly).and_then(|pack| {
        let zone = pack.zone("map01")?.clone();
        pack.floors(&zone, |[u, v]| Point::new(u, v) * 1000.0, meta(), quietly)
    });
    let linked = Fields::read(bytes).and_then(|fields| {
        let bare = Grid::of_floors(meta(), [1, 1], Default::default(), &[])?;
        bare.with_links(fields.all().collect())
    });
    let level = obj::read(
        &String::from_utf8_lossy(bytes),
        obj::Axes::default(),
        meta(),
        &Config::default().body,
        quietly,
    );
    let read = Grid::from_bytes;
    let results = [
        pack,
        linked,
        level,
        detour::read(bytes, meta(), quietly),
        read(bytes),
    ];
    for result in &results {
        match result {
            Ok(terrain) => assert_eq!(
                &read(&terrain.to_npz()).expect("what we write can be read"),
                terrain
            ),
            Err(error) => assert_printable(&error.to_string()),
        }
    }
    results.iter().any(Result::is_ok)
}

/// A grid file of any format, and a bare array as each member of an archive.
pub fn grid(bytes: &[u8]) -> bool {
    let mut results = vec![Grid::from_bytes(bytes)];
    // A checksum would stop nearly every changed archive before its arrays were looked at.
    if bytes.starts_with(b"\x93NUMPY") {
        let archives = ["cells.npy", "meta.npy"].map(|member| archive_with(member, bytes));
        results.extend(archives.iter().map(|archive| Grid::from_bytes(archive)));
    }
    for result in &results {
        match result {
            Ok(grid) => {
                let again = Grid::from_bytes(&grid.to_npz()).expect("what we write can be read");
                assert_eq!(again.content_hash(), grid.content_hash());
            }
            Err(error) => assert_printable(&error.to_string()),
        }
    }
    results.iter().any(Result::is_ok)
}

/// A mark-list reply, a `Ziplines.json` or a table.
pub fn marks(bytes: &[u8]) -> bool {
    let Ok(Ok(marks)) = files::decode(bytes).map(|text| Marks::read(&text, &Default::default()))
    else {
        return false;
    };
    for (id, racks) in marks.by_map {
        assert_printable(&id);
        assert!(racks.iter().all(|rack| rack.position.is_valid()));
        Planner::new(Map::new(field(), racks), &Config::default()).rack_uses();
    }
    true
}

/// One of MaaEnd's routes.
pub fn route(bytes: &[u8]) -> bool {
    let read = |text: &str| RouteReader::default().parse(text, "".as_ref(), Origin::Unknown);
    let Ok(Ok(Some(route))) = files::decode(bytes).map(|text| read(&text)) else {
        return false;
    };
    assert_printable(&route.text);
    let mut spots = route.round.stops.iter().flat_map(|stop| stop.spots());
    assert!(spots.all(|spot| spot.is_valid()));
    true
}

/// A file of the Luanti mod's: the pose, or a tile of the survey.
pub fn luanti(bytes: &[u8]) -> bool {
    let (tile, report) = (read_tile(bytes), ModReport::parse(bytes));
    let from = report.as_ref().ok().and_then(|it| it.position());
    let tiles = Vec::from_iter(&tile);
    // Only ground at the very edge of any world is refused here.
    if let Ok(grid) = survey::terrain(&tiles, from, &Config::default().body, "fuzz") {
        assert!(from.is_none_or(|from| grid.terrain_at(from.ground()).is_some()));
    }
    tile.is_ok() || report.is_ok()
}

/// One message of the position feed.
pub fn feed(bytes: &[u8]) -> bool {
    let sample = str::from_utf8(bytes).ok().and_then(feed::parse);
    sample
        .inspect(|sample| assert!(sample.position.is_valid()))
        .is_some()
}

/// The input of `gridpilot bridge`, which drives a navigator.
pub fn bridge(bytes: &[u8]) -> bool {
    let (config, map) = (Config::default(), Map::new(field(), Vec::new()));
    let mut routes = InlineRoutes::new(Planner::new(map.clone(), &config));
    let mut navigator = Navigator::new(map, &config, Trip::to(Point::new(20.5, 20.5)));
    let (mut lines, mut last_t) = (Lines::new(bytes, limits::LINE_BYTES), None);
    while let Ok(Some(line)) = lines.next_line() {
        let Ok(seen) = parse_observation(line, last_t) else {
            return false;
        };
        let controls = navigator.tick(&seen, &mut routes);
        assert!(controls.outcome.is_none() || controls.hold == Default::default());
        last_t = Some(seen.t);
    }
    last_t.is_some()
}

/// A recording, which is then replayed.
pub fn recording(bytes: &[u8]) -> bool {
    Recording::read(bytes)
        .map(|recording| recording.first_difference())
        .is_ok()
}

/// A line typed in the console.
pub fn typed(bytes: &[u8]) -> bool {
    let Ok(line) = str::from_utf8(bytes) else {
        return false;
    };
    assert!(
        files::point::parse_point(line)
            .ok()
            .is_none_or(|spot| spot.is_valid())
    );
    crate::ui::read_typed_line(line);
    true
}

/// A file that people edit: a config, a round, queries or places.
pub fn text(bytes: &[u8]) -> bool {
    let Ok(text) = files::decode(bytes) else {
        return false;
    };
    let mut points = Vec::new();
    points.extend(
        Round::parse(&text)
            .iter()
            .flat_map(|round| &round.stops)
            .map(|stop| stop.at()),
    );
    points.extend(
        queries::parse(&text)
            .iter()
            .flatten()
            .flat_map(|query| [query.from.at, query.to.at]),
    );
    for place in places::parse(&text).unwrap_or_default() {
        assert_printable(&place.name);
        points.push(place.at);
    }
    assert!(
        points
            .iter()
            .all(|point| point.x.is_finite() && point.z.is_finite())
    );
    Config::parse(&text).is_ok() || !points.is_empty()
}

fn field() -> Grid {
    Grid::filled(32, 32, Terrain::Free, Meta::default())
}

fn archive_with(member: &str, bytes: &[u8]) -> Vec<u8> {
    let build = || -> zip::result::ZipResult<Vec<u8>> {
        let mut good = zip::ZipArchive::new(Cursor::new(field().to_npz()))?;
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        let other = if member == "cells.npy" {
            "meta.npy"
        } else {
            "cells.npy"
        };
        archive.raw_copy_file(good.by_name(other)?)?;
        archive.start_file(
            member,
            SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Stored),
        )?;
        archive.write_all(bytes)?;
        Ok(archive.finish()?.into_inner())
    };
    build().expect("writing to memory cannot fail")
}

fn assert_printable(text: &str) {
    assert!(
        !text.contains(|c: char| c.is_control() && c != '\n'),
        "{text:?}"
    );
}
