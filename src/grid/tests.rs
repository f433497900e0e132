use std::io::{Cursor, Write};

use serde_json::{Value, json};
use zip::write::SimpleFileOptions;

use super::*;
use crate::geo::Point3;

fn sample() -> Grid {
    let mut meta = Meta {
        map_name: "地图".into(),
        zoom: "4".into(),
        origin: Point3::new(-10.25, 3.0, 0.1),
        cell_size: 0.5,
        ..Meta::default()
    };
    meta.other.insert("source".into(), json!({"by": ["🗺", 1]}));
    Grid::new(2, 3, vec![0, 1, 2, 2, 1, 1], meta).unwrap()
}

fn npy(descr: &str, fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if fortran { "True" } else { "False" };
    let header = format!("{{'descr': '{descr}', 'fortran_order': {order}, 'shape': {shape}, }}\n");
    let length = (header.len() as u16).to_le_bytes();
    [b"\x93NUMPY\x01\x00", &length[..], header.as_bytes(), data].concat()
}

fn npz(cells: &[u8], meta: &[u8]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::DEFAULT.compression_method(zip::CompressionMethod::Stored);
    for (name, bytes) in [("cells.npy", cells), ("meta.npy", meta)] {
        archive.start_file(name, stored).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn meta_npy(meta: &Value) -> Vec<u8> {
    let text = meta.to_string();
    npy(&format!("|S{}", text.len()), false, "()", text.as_bytes())
}

fn with_cells(cells: &[u8]) -> Vec<u8> {
    npz(cells, &meta_npy(&sample().meta().to_json()))
}

fn with_field(name: &str, value: Value) -> Vec<u8> {
    let mut meta = sample().meta().to_json();
    meta[name] = value;
    npz(
        &npy("|u1", false, "(2, 3)", &sample().bytes()),
        &meta_npy(&meta),
    )
}

#[track_caller]
fn assert_refused(bytes: &[u8], cause: &str) {
    let error = Grid::from_bytes(bytes).unwrap_err().to_string();
    assert!(error.contains(cause), "no {cause:?} in {error:?}");
}

#[test]
fn npz_json_and_png_lose_nothing() {
    let grid = sample();
    assert_eq!(Grid::from_bytes(&grid.to_npz()).unwrap(), grid);
    assert_eq!(Grid::from_bytes(&json::write(&grid)).unwrap(), grid);

    let png = picture::to_png(&grid).unwrap();
    let image = image::load_from_memory(&png).unwrap().into_rgba8();
    assert_eq!(image[(0, 0)].0, [0, 0, 0, 255], "the last row is on top");
    let mut meta = picture::embedded_meta(&png).unwrap();
    assert_eq!(picture::take_size(&mut meta), Some(picture::size_of(&grid)));
    assert_eq!(picture::from_drawing(&image, meta).unwrap(), grid);
}

#[test]
fn wide_big_endian_and_fortran_cells_load() {
    let by_column = [0_i32, 2, 1, 1, 2, 1].map(i32::to_be_bytes).concat();
    let by_row = [0_u64, 1, 2, 2, 1, 1].map(u64::to_le_bytes).concat();
    for cells in [
        npy(">i4", true, "(2, 3)", &by_column),
        npy("<u8", false, "(2, 3)", &by_row),
    ] {
        assert_eq!(Grid::from_bytes(&with_cells(&cells)).unwrap(), sample());
    }
}

#[test]
fn bad_cells_are_refused_by_cause() {
    let nested = format!("{}1{}", "(".repeat(200), ",)".repeat(200));
    let padded = format!("(1, 1){}", " ".repeat(5000));
    for (descr, shape, data, cause) in [
        ("|u1", "(1, 2)", &[1_u8, 3][..], "row 0, column 1"),
        ("|i1", "(1, 1)", &[255], "not 0 (unknown)"),
        ("<u2", "(1, 1)", &[1, 1], "not 0 (unknown)"),
        ("<f4", "(1, 1)", &[0; 4], "astype"),
        ("|O", "(1, 1)", &[0], "pickled"),
        ("|u1", "(2,)", &[1, 1], "2-D"),
        ("|u1", "(0, 5)", &[], "no cells"),
        ("|u1", "(2, 2)", &[1], "ends too soon"),
        ("|u1", "(1, 1)", &[1, 1], "longer than"),
        ("|u1", "(10000, 10000)", &[1], "too short to hold"),
        ("|u1", "(100000, 100000)", &[1], "past the limit"),
        ("|u1", "(9999999999, 9999999999)", &[1], "past every limit"),
        ("|u1", "(-1, 1)", &[1], "negative"),
        ("|u1", &nested, &[1], "plain array"),
        ("|u1", &padded, &[1], "header is past the limit"),
    ] {
        assert_refused(&with_cells(&npy(descr, false, shape, data)), cause);
    }
}

#[test]
fn bad_meta_is_refused_by_field() {
    for (name, value, cause) in [
        ("magic", json!("other"), "not a navigation grid"),
        ("schema_version", json!(3), "get a newer gridpilot"),
        ("schema_version", json!(1), "export the grid again"),
        ("origin", json!([1, 2]), "three numbers"),
        ("origin", json!([1e300, 0, 0]), "keep the grid within"),
        ("cell_size", json!(0), "from 0.001"),
        ("cell_size", json!("wide"), "must be a number"),
    ] {
        assert_refused(&with_field(name, value), cause);
    }
    let cells = npy("|u1", false, "(1, 1)", &[1]);
    assert_refused(
        &npz(&cells, &npy("<U999999999", false, "()", &[])),
        "past the limit",
    );
}

#[test]
fn loose_meta_is_tidied() {
    let meta = |name, value| {
        Grid::from_bytes(&with_field(name, value))
            .unwrap()
            .meta()
            .clone()
    };
    assert_eq!(meta("zoom", json!(4.0)).zoom, "4");
    assert_eq!(meta("cell_size", Value::Null).cell_size, 1.0);
    assert_eq!(meta("map_name", json!("\u{1b}[2J")).map_name, "�[2J");
}

#[test]
fn what_is_not_a_grid_is_named() {
    assert_refused(
        b"version https://git-lfs.github.com/spec/v1\noid sha256:1\n",
        "Git LFS",
    );
    assert_refused(b"<!DOCTYPE html>", "web page");
    assert_refused(b"", "empty");
    assert_refused(&npy("|u1", false, "(1, 1)", &[1]), "one NumPy array");
    assert_refused(&picture::to_png(&sample()).unwrap(), "grid import");
    assert_refused(
        br#"{"meta": {}, "cells": [[1], [1, 1]]}"#,
        "row 1 has 2 cells",
    );
}

#[test]
fn a_damaged_archive_is_refused_or_unharmed() {
    for good in [sample().to_npz(), with_field("zoom", json!("4"))] {
        for at in 0..good.len() {
            assert!(
                Grid::from_bytes(&good[..at])
                    .ok()
                    .is_none_or(|grid| grid == sample())
            );
            let mut flipped = good.clone();
            flipped[at] ^= 1 << (at % 8);
            assert!(
                Grid::from_bytes(&flipped)
                    .ok()
                    .is_none_or(|grid| grid == sample()),
                "{at}"
            );
        }
    }
}

#[test]
fn a_map_is_read_row_by_row() {
    let grid = Grid::sketch(&["...#", "####"]);
    for text in [
        "type octile\nheight 2\nwidth 4\nmap\n.GS@\nTW?O\n",
        "\u{feff}My map\r\nWIDTH 4\r\nHeight 2\r\nMAP\r\n...   \r\n\r\n    \r\n\r\n",
    ] {
        assert_eq!(Grid::from_bytes(text.as_bytes()).unwrap(), grid, "{text}");
    }
    assert_eq!(Grid::from_bytes(&moving_ai::write(&grid)).unwrap(), grid);
    for (rest, cause) in [
        ("height 2\nwidth 2\nmap\n..\n", "1 of the 2 rows"),
        ("height 1\nwidth 2\nmap\n...\n", "line 5: the row has 3"),
        (
            "height 1\nwidth 2\nmap\n..\n..\n",
            "line 6: there are more rows",
        ),
        ("height -1\nwidth 2\nmap\n", "line 2"),
        ("height 99999\nwidth 99999\nmap\n", "past the limit"),
    ] {
        assert_refused(format!("type octile\n{rest}").as_bytes(), cause);
    }
}

#[test]
fn the_hash_follows_the_ground_and_not_its_labels() {
    let hash_after = |change: fn(&mut Grid)| {
        let mut grid = sample();
        change(&mut grid);
        grid.content_hash()
    };
    let hash = sample().content_hash();
    assert_eq!(hash_after(|grid| grid.meta.map_name.clear()), hash);
    assert_ne!(hash_after(|grid| grid.meta.origin.x += 1.0), hash);
    assert_ne!(
        hash_after(|grid| grid.set(Cell::new(0, 0), Terrain::Free)),
        hash
    );
}
