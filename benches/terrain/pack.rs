//! Writes a world as MaaEnd's pack of revision 5, with all that the real one has to be read and hashed.

use std::io::Write;
use std::ops::Range;

use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};

use crate::world::World;

const ZONE: &str = "map02base";
/// The picture of spring 2026, which gridpilot can place without MaaEnd's frames.
const PICTURE_PX: [f32; 2] = [1344.0, 1824.0];
const ORIGIN_PX: [f64; 2] = [1248.0, 288.0];
const PIXELS_PER_METRE: f64 = 0.75;
const RECORDS_IN_A_CHUNK: usize = 1 << 16;
const HEADER_BYTES: usize = 80;
const GEOMETRY_HEADER_BYTES: usize = 72;
const DEEP_WATER_AREA: u8 = 12;
const NO_NEIGHBOUR: u32 = u32::MAX;

/// Little-endian numbers, one after another.
macro_rules! bytes {
    ($($number:expr),* $(,)?) => { [$(&$number.to_le_bytes()[..]),*].concat() };
}

struct Records<'a> {
    vertices: Vec<[f32; 3]>,
    triangles: &'a [[u32; 3]],
    neighbours: Vec<[u32; 3]>,
    components: Vec<u32>,
    links: Vec<[u32; 2]>,
}

/// The bytes of a `.nav.gz`.
pub fn write(world: &World) -> Vec<u8> {
    let (records, table) = (Records::new(world), zone_table(world));
    let (geometry, surfaces) = (records.geometry(&table), surfaces(world));
    let [vertices, triangles, links] = records.counts().map(|count| count as u32);
    let mut file = [
        b"BNAV",
        &bytes![5_u16, 0_u16, 1_u32, vertices, triangles, links][..],
    ]
    .concat();
    file.extend([0; 32]);
    file.extend(bytes![
        records.hash(&table),
        HEADER_BYTES as u64,
        2_u32,
        0_u32
    ]);
    let mut offset = HEADER_BYTES + 2 * 24;
    for section in [&geometry, &surfaces] {
        file.extend(&section[..4]);
        file.extend(bytes![0_u32, offset as u64, section.len() as u64]);
        offset += section.len();
    }
    let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
    for part in [file, geometry, surfaces] {
        packed.write_all(&part).expect("memory");
    }
    packed.finish().expect("memory")
}

fn zone_table(world: &World) -> Vec<u8> {
    let (triangles, [width, height]) = (world.triangles.len() as u32, PICTURE_PX);
    let mut table = bytes![1_u16, 0_u16, ZONE.len() as u32, 0_u32, triangles, 0_u32];
    table.extend(bytes![width, height, 1_f32, 0_f32, 1_f32, 0_f32, -1e30_f32]);
    table.extend(ZONE.bytes());
    table
}

fn surfaces(world: &World) -> Vec<u8> {
    let mut section = [
        b"BSRF",
        &bytes![1_u16, 8_u16, world.triangles.len() as u32, 0_u32][..],
    ]
    .concat();
    for &is_deep_water in &world.is_deep_water {
        let area = if is_deep_water { DEEP_WATER_AREA } else { 0 };
        section.extend([area, 0, 0, 0]);
        section.extend((1_u32 << area).to_le_bytes());
    }
    section
}

impl<'a> Records<'a> {
    fn new(world: &'a World) -> Self {
        let vertices = world.vertices.iter().map(|at| {
            let [u, v] = ORIGIN_PX;
            [
                u + at.x * PIXELS_PER_METRE,
                v - at.z * PIXELS_PER_METRE,
                at.y,
            ]
            .map(|it| it as f32)
        });
        let neighbours = neighbours(&world.triangles);
        let links = (0..)
            .zip(&neighbours)
            .flat_map(|(source, all)| all.map(|it| [source, it]));
        Self {
            vertices: vertices.collect(),
            triangles: &world.triangles,
            components: components(&neighbours),
            links: links.filter(|link| link[1] != NO_NEIGHBOUR).collect(),
            neighbours,
        }
    }

    fn counts(&self) -> [usize; 3] {
        [self.vertices.len(), self.triangles.len(), self.links.len()]
    }

    fn hash(&self, table: &[u8]) -> u64 {
        let triangles = self
            .triangles
            .iter()
            .enumerate()
            .flat_map(|(index, corners)| {
                let [a, b, c] = corners.map(|corner| self.vertices[corner as usize]);
                let [u, v] = [0, 1].map(|axis| ((a[axis] + b[axis] + c[axis]) / 3.0).to_bits());
                [
                    *corners,
                    self.neighbours[index],
                    [self.components[index], u, v],
                ]
                .into_iter()
                .flatten()
            });
        let vertices = self.vertices.as_flattened().iter().map(|it| it.to_bits());
        let words = vertices
            .chain(triangles)
            .chain(self.links.as_flattened().iter().copied());
        let all = table
            .iter()
            .copied()
            .chain(words.flat_map(u32::to_le_bytes));
        all.fold(0xCBF2_9CE4_8422_2325, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3)
        })
    }

    fn geometry(&self, table: &[u8]) -> Vec<u8> {
        let mut body = table.to_vec();
        let mut head = [b"BGEO", &bytes![1_u32][..]].concat();
        let sizes = [self.counts(), [RECORDS_IN_A_CHUNK; 3]].concat();
        head.extend(sizes.iter().flat_map(|&size| (size as u32).to_le_bytes()));
        head.extend(bytes![table.len() as u32, 0_u32]);
        let writers = [
            Self::vertex_streams,
            Self::triangle_streams,
            Self::link_streams,
        ];
        for (count, streams) in self.counts().into_iter().zip(writers) {
            let mut directory = Vec::new();
            for first in (0..count).step_by(RECORDS_IN_A_CHUNK) {
                let streams = streams(self, first..count.min(first + RECORDS_IN_A_CHUNK));
                let chunk = Vec::from_iter(streams.iter().flat_map(|stream| deflated(stream)));
                let offset = (GEOMETRY_HEADER_BYTES + body.len()) as u64;
                directory.extend(bytes![offset, chunk.len() as u32, 0_u32]);
                body.extend(chunk);
            }
            head.extend(bytes![(GEOMETRY_HEADER_BYTES + body.len()) as u64]);
            body.extend(directory);
        }
        [head, bytes![GEOMETRY_HEADER_BYTES as u64], body].concat()
    }

    fn vertex_streams(&self, range: Range<usize>) -> Vec<Vec<u8>> {
        let vertices = &self.vertices[range];
        let plane = |byte: usize| {
            vertices
                .iter()
                .map(move |it| it[byte / 4].to_le_bytes()[byte % 4])
        };
        vec![(0..12).flat_map(plane).collect()]
    }

    fn triangle_streams(&self, range: Range<usize>) -> Vec<Vec<u8>> {
        let mut streams = vec![Vec::new(); 7];
        streams[3].resize((3 * range.len()).div_ceil(8), 0);
        let (mut last_first, mut last_component) = (0, 0);
        for (place, index) in range.clone().enumerate() {
            let [first, second, third] = self.triangles[index];
            push_step(&mut streams[0], last_first, first);
            push_step(&mut streams[1], first, second);
            push_step(&mut streams[2], first, third);
            last_first = first;
            for (bit, neighbour) in (3 * place..).zip(self.neighbours[index]) {
                if neighbour != NO_NEIGHBOUR {
                    streams[3][bit / 8] |= 0x80 >> (bit % 8);
                    push_step(&mut streams[4], index as u32, neighbour);
                }
            }
        }
        for run in self.components[range].chunk_by(|a, b| a == b) {
            push_step(&mut streams[5], last_component, run[0]);
            push_unsigned(&mut streams[6], run.len() as u64);
            last_component = run[0];
        }
        streams
    }

    fn link_streams(&self, range: Range<usize>) -> Vec<Vec<u8>> {
        let (mut streams, mut last_source) = (vec![Vec::new(); 2], 0);
        for &[source, target] in &self.links[range] {
            push_unsigned(&mut streams[0], (source - last_source).into());
            push_step(&mut streams[1], source, target);
            last_source = source;
        }
        streams
    }
}

/// The triangle across each side of each triangle.
fn neighbours(triangles: &[[u32; 3]]) -> Vec<[u32; 3]> {
    let side = |place: usize| {
        let [from, to] = [place % 3, (place + 1) % 3].map(|corner| triangles[place / 3][corner]);
        ((from.min(to), from.max(to)), place as u32)
    };
    let mut sides = Vec::from_iter((0..3 * triangles.len()).map(side));
    sides.sort_unstable();
    let mut neighbours = vec![[NO_NEIGHBOUR; 3]; triangles.len()];
    for pair in sides.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
        for (own, other) in [(pair[0].1, pair[1].1), (pair[1].1, pair[0].1)] {
            neighbours.as_flattened_mut()[own as usize] = other / 3;
        }
    }
    neighbours
}

/// For each triangle, the first that it is joined to.
fn components(neighbours: &[[u32; 3]]) -> Vec<u32> {
    let mut components = vec![u32::MAX; neighbours.len()];
    for first in 0..neighbours.len() as u32 {
        let mut open = vec![first];
        while let Some(next) = open.pop() {
            if next != NO_NEIGHBOUR && components[next as usize] == u32::MAX {
                components[next as usize] = first;
                open.extend(neighbours[next as usize]);
            }
        }
    }
    components
}

fn deflated(stream: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(stream).expect("memory");
    let (packed, mut length) = (encoder.finish().expect("memory"), Vec::new());
    push_unsigned(&mut length, packed.len() as u64);
    [length, packed].concat()
}

/// LEB128.
fn push_unsigned(stream: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        stream.push(number as u8 | 0x80);
        number >>= 7;
    }
    stream.push(number as u8);
}

/// Zigzag.
fn push_step(stream: &mut Vec<u8>, from: u32, to: u32) {
    let step = i64::from(to) - i64::from(from);
    push_unsigned(stream, ((step << 1) ^ (step >> 63)) as u64);
}
