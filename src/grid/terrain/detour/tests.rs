use super::*;
use crate::geo::Point;
use crate::grid::terrain::LinkKind;
use crate::grid::terrain::tests::{column, half_metre, walks};

const SEED_FILE: &str = "fuzz/seeds/terrain/detour.nav";

#[derive(Clone, Default)]
struct Face {
    corners: Vec<[f32; 3]>,
    flags: u16,
    /// A detail vertex, from which triangles fan out to the sides.
    middle: Option<[f32; 3]>,
}

fn slab([west, east]: [f32; 2], [south, north]: [f32; 2], y: f32) -> Face {
    Face {
        corners: vec![
            [west, y, south],
            [west, y, north],
            [east, y, north],
            [east, y, south],
        ],
        flags: 1,
        middle: None,
    }
}

fn words(numbers: impl IntoIterator<Item = usize>) -> Vec<u8> {
    Vec::from_iter(numbers.into_iter().flat_map(|it| (it as u32).to_le_bytes()))
}

fn floats(numbers: &[f32]) -> Vec<u8> {
    Vec::from_iter(numbers.iter().flat_map(|it| it.to_le_bytes()))
}

/// Faces that share a side are neighbours, and tiles meet at x = 0. One of two corners is a
/// connection, both ways if its flags are 3.
fn tile(faces: &[Face], link_bytes: usize) -> Vec<u8> {
    let [
        mut vertices,
        mut polygons,
        mut details,
        mut middles,
        mut triangles,
        mut connections,
    ] = [(); 6].map(|()| Vec::<u8>::new());
    let sides = |face: &Face| {
        let next = face.corners.iter().cycle().skip(1);
        Vec::from_iter(face.corners.iter().copied().zip(next.copied()))
    };
    for (index, face) in faces.iter().enumerate() {
        let (count, mut record) = (face.corners.len(), [0_u16; 16]);
        for (side, (from, to)) in sides(face).into_iter().enumerate() {
            record[2 + side] = (vertices.len() / 12) as u16;
            vertices.extend(floats(&from));
            let beyond = faces.iter().position(|it| sides(it).contains(&(to, from)));
            record[8 + side] = match beyond {
                _ if from[0] == 0.0 && to[0] == 0.0 => TILE_EDGE | (4 * u16::from(from[2] < to[2])),
                beyond => beyond.map_or(0, |it| it as u16 + 1),
            };
        }
        (record[14], record[15]) = (face.flags, count as u16 | (u16::from(count == 2) << 14));
        polygons.extend(record.iter().flat_map(|it| it.to_le_bytes()));
        if count == 2 {
            connections.extend(floats(face.corners.as_flattened()));
            connections.extend(words([0, index | (usize::from(face.flags == 3) << 16), 0]));
            continue;
        }
        let fan = match face.middle {
            Some(_) => Vec::from_iter((0..count).map(|it| [it, (it + 1) % count, count, 0])),
            None => Vec::from_iter((2..count).map(|it| [0, it - 1, it, 0])),
        };
        let counts = usize::from(face.middle.is_some()) | (fan.len() << 8);
        details.extend(words([middles.len() / 12, triangles.len() / 4, counts]));
        middles.extend(floats(face.middle.as_slice().as_flattened()));
        triangles.extend(fan.as_flattened().iter().map(|&it| it as u8));
    }
    let counts = [
        faces.len(),
        vertices.len() / 12,
        2,
        details.len() / 12,
        middles.len() / 12,
    ];
    let more = [
        triangles.len() / 4,
        0,
        connections.len() / 36,
        details.len() / 12,
    ];
    let body = floats(&[1.4, 0.2, 0.6, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 2.5]);
    let header = [
        TILE_MAGIC,
        &words([7, 0, 0, 0, 0]),
        &words(counts),
        &words(more),
        &body,
    ]
    .concat();
    let links = vec![0; 2 * link_bytes];
    [
        header,
        vertices,
        polygons,
        links,
        details,
        middles,
        triangles,
        connections,
    ]
    .concat()
}

fn set_with(tiles: &[&[Face]], link_bytes: usize, (size_at, start): (usize, usize)) -> Vec<u8> {
    let mut bytes = [SET_MAGIC, &words([1, tiles.len(), 0, 0, 0, 0, 0, 0, 0])].concat();
    for faces in tiles {
        let (tile, mut entry) = (tile(faces, link_bytes), vec![0; start]);
        entry[size_at..size_at + 4].copy_from_slice(&words([tile.len()]));
        bytes.extend([entry, tile].concat());
    }
    bytes
}

fn import(bytes: &[u8]) -> Result<Grid, GridError> {
    read(bytes, half_metre(), &|_, _| {})
}

fn terrain(tiles: &[&[Face]]) -> Grid {
    import(&set_with(tiles, 12, TILE_ENTRIES[0])).unwrap()
}

/// A yard over two tiles, with a mound, a pond that has no flags, a deck, and three connections.
fn yard(link_bytes: usize, entry: (usize, usize)) -> Vec<u8> {
    let mound = Face {
        middle: Some([-2.25, 1.0, 2.25]),
        ..slab([-4.0, 0.0], [0.0, 4.0], 0.0)
    };
    let pond = Face {
        flags: 0,
        ..slab([4.0, 8.0], [0.0, 4.0], 0.0)
    };
    let connection = |flags, z| Face {
        corners: vec![[1.0, 5.0, z], [3.0, 0.0, z]],
        flags,
        middle: None,
    };
    let east = [
        slab([0.0, 4.0], [0.0, 4.0], 0.0),
        pond,
        slab([0.0, 2.0], [0.0, 4.0], 5.0),
        connection(1, 1.0),
        connection(0, 2.0),
        connection(3, 3.0),
    ];
    set_with(&[&[mound], &east], link_bytes, entry)
}

#[test]
fn a_set_has_its_storeys_detail_and_connections_with_references_of_either_size() {
    let bytes = yard(12, TILE_ENTRIES[0]);
    assert_eq!(std::fs::read(SEED_FILE).unwrap(), bytes);
    let terrain = import(&bytes).unwrap();
    let heights = |x, z| Vec::from_iter(column(&terrain, x, z).iter().map(|it| it.0));
    assert_eq!(heights(-2.2, 2.2), [1.0]);
    assert_eq!(heights(1.2, 2.2), [0.0, 5.0]);
    assert!(heights(6.0, 2.2).is_empty());
    assert_eq!(terrain.floors().unwrap().count(), 16 * 8 + 4 * 8);
    assert!(walks(&terrain, [-2.2, 1.0, 2.2], [3.0, 0.0, 1.0]));
    assert!(!walks(&terrain, [-2.2, 1.0, 2.2], [1.0, 5.0, 1.0]));
    let link = |z, is_two_way| TerrainLink {
        ends: [Point3::new(1.0, 5.0, z), Point3::new(3.0, 0.0, z)],
        is_two_way,
        kind: LinkKind::Passage { cost_factor: 1.0 },
    };
    assert_eq!(terrain.links(), [link(1.0, false), link(3.0, true)]);
    for entry in TILE_ENTRIES {
        assert_eq!(import(&yard(16, entry)).unwrap(), terrain);
    }
}

#[test]
fn a_junk_detail_vertex_leaves_no_spike() {
    let flat = slab([1.0, 9.0], [1.0, 9.0], 3.0);
    for y in [17_000.0, -400.0, f32::NAN] {
        let middle = Some([4.0, y, 5.0]);
        let spiked = terrain(&[&[Face {
            middle,
            ..flat.clone()
        }]]);
        assert_eq!(spiked, terrain(&[std::slice::from_ref(&flat)]), "{y}");
    }
}

#[test]
fn tiles_join_as_in_detour_and_faces_of_one_tile_only_if_they_are_neighbours() {
    let west = slab([-4.0, 0.0], [0.0, 4.0], 0.0);
    for (y, south, joins) in [
        (1.1, 0.0, true),
        (0.0, 3.9, true),
        (1.3, 0.0, false),
        (0.0, 4.0, false),
    ] {
        let east = slab([0.0, 4.0], [south, 8.0], y);
        let terrain = terrain(&[std::slice::from_ref(&west), &[east]]);
        assert_eq!(
            walks(&terrain, [-2.0, 0.0, 2.0], [2.0, y, 6.0]),
            joins,
            "{y} {south}"
        );
    }
    let beside = terrain(&[&[west, slab([-8.0, -4.0], [1.0, 3.0], 0.0)]]);
    assert!(!walks(&beside, [-2.0, 0.0, 2.0], [-6.0, 0.0, 2.0]));
}

/// Turns and shifts the corners of `faces` at random. It gives the same move for other points.
fn scatter(
    faces: &mut [Face],
    random: &mut fastrand::Rng,
) -> impl Fn([f32; 3]) -> [f32; 3] + use<> {
    let ahead = crate::geo::Bearing::new(360.0 * random.f64()).step();
    let shift = Point::new(random.f64(), random.f64());
    let moved = move |[x, y, z]: [f32; 3]| {
        let at = shift + ahead.to_right() * f64::from(x) + ahead * f64::from(z);
        [at.x as f32, y, at.z as f32]
    };
    for corner in faces.iter_mut().flat_map(|face| &mut face.corners) {
        *corner = moved(*corner);
    }
    moved
}

#[test]
fn a_way_is_kept_however_narrow_steep_or_low() {
    for seed in 0..200 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let (mut at, mut rungs) = ([0.0, 0.0], Vec::new());
        for index in 0..12_u8 {
            let (x, half) = (2.0 * f32::from(index), [2.0, 0.2 * random.f32() + 0.005]);
            let half = half[usize::from((1..11).contains(&index))];
            at = [
                at[0] + 6.0 * (random.f32() - 0.5),
                at[1] + 3.0 * (random.f32() - 0.5),
            ];
            rungs.push([[x, at[0], at[1] - half], [x, at[0], at[1] + half]]);
        }
        let mut faces = Vec::from_iter(rungs.windows(2).map(|pair| Face {
            corners: vec![pair[0][0], pair[0][1], pair[1][1], pair[1][0]],
            flags: 1,
            middle: None,
        }));
        let roof = faces[5].corners.iter().map(|&[x, y, z]| [x, y + 1.4, z]);
        faces.push(Face {
            corners: roof.collect(),
            ..faces[5].clone()
        });
        let moved = scatter(&mut faces, random);
        let [from, to] = [rungs[0], rungs[11]]
            .map(|[[x, y, south], [.., north]]| moved([x, y, (south + north) / 2.0]));
        assert!(walks(&terrain(&[&faces]), from, to), "seed {seed}");
    }
}

#[test]
fn the_two_sides_of_a_wall_stay_apart_however_thin_it_is() {
    for seed in 0..200 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let (gap, y) = (random.f32() - 0.3, 0.6 * random.f32());
        let mut faces = [
            slab([1.0, 5.0], [0.0, 9.0], 0.0),
            slab([5.0 + gap, 9.0], [0.0, 9.0], y),
        ];
        let moved = scatter(&mut faces, random);
        let terrain = terrain(&[&faces]);
        let start = moved([2.0, 0.0, 1.0]);
        assert!(
            walks(&terrain, start, moved([4.0, 0.0, 8.0])),
            "seed {seed}"
        );
        assert!(!walks(&terrain, start, moved([8.0, y, 4.0])), "seed {seed}");
    }
}

#[test]
fn a_bad_set_is_refused_by_name() {
    let whole = yard(12, TILE_ENTRIES[0]);
    for length in 4..whole.len() {
        let problem = import(&whole[..length]).unwrap_err().to_string();
        assert!(problem.contains("cut short"), "{length}: {problem}");
    }
    let (tile, polygon) = (48, 48 + 100 + 4 * 12);
    for (offset, number, words) in [
        (0, 0, "neither a Detour mesh set"),
        (4, 2, "version 2 where only 1"),
        (8, u32::MAX, "no tile 3 of 4294967295"),
        (tile + 4, 8, "version 8 where only 7"),
        (
            tile + 24,
            u32::MAX,
            "tile 1 of the Detour mesh set is damaged (its parts",
        ),
        (tile + 100, f32::NAN.to_bits(), "not a point"),
        (tile + 100, 9e5_f32.to_bits(), "past the limit"),
        (polygon + 4, 99, "not there"),
        (polygon + 16, 99, "not there"),
    ] {
        let mut bytes = whole.clone();
        bytes[offset..offset + 4].copy_from_slice(&number.to_le_bytes());
        let problem = import(&bytes).unwrap_err().to_string();
        assert!(problem.contains(words), "{offset}: {problem}");
    }
    let storeys =
        Vec::from_iter((0..300_u16).map(|it| slab([1.0, 2.0], [1.0, 2.0], 3.0 * f32::from(it))));
    let vast = [slab([1.0, 5000.0], [1.0, 5000.0], 0.0)];
    for (faces, words) in [
        (&storeys[..], "in one column"),
        (&vast, "floors; crop it"),
        (&[], "no polygon"),
    ] {
        let problem = import(&set_with(&[faces], 12, TILE_ENTRIES[0])).unwrap_err();
        assert!(problem.to_string().contains(words), "{problem}");
    }
}
