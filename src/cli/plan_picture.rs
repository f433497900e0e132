//! The picture of `plan --png`: the whole map, north up, with its racks, its links and one route.

use image::{ImageFormat, ImageResult, Pixel, Rgb, RgbImage};

use crate::geo::Point;
use crate::grid::terrain::Surface;
use crate::grid::{Cell, Grid, Terrain};
use crate::plan::{LeapKind, Leg, Planner, Request, Route};

/// A small map is enlarged towards the first of these, and a large one shrunk to the second.
const SIDE_PX: (f64, f64) = (1200.0, 4096.0);

const FREE: Rgb<u8> = Rgb([244, 241, 232]);
const UNKNOWN: Rgb<u8> = Rgb([165, 168, 174]);
const BLOCKED: Rgb<u8> = Rgb([44, 47, 54]);
/// A terrain's ground goes from this, at its lowest, to `FREE`.
const LOW: Rgb<u8> = Rgb([150, 170, 135]);
const WATER: Rgb<u8> = Rgb([150, 200, 230]);
const JUMP: Rgb<u8> = Rgb([255, 220, 0]);
const DROP: Rgb<u8> = Rgb([230, 0, 200]);
const LINK: Rgb<u8> = Rgb([0, 190, 190]);
const LINE: Rgb<u8> = Rgb([205, 180, 220]);
const RACK: Rgb<u8> = Rgb([140, 70, 170]);
const WALK: Rgb<u8> = Rgb([0, 114, 200]);
const RIDE: Rgb<u8> = Rgb([240, 150, 0]);
const START: Rgb<u8> = Rgb([0, 160, 100]);
const GOAL: Rgb<u8> = Rgb([215, 40, 40]);

/// The picture as a PNG file. With no route, it still shows the two ends.
pub(super) fn draw(
    planner: &Planner,
    request: &Request,
    route: Option<&Route>,
) -> ImageResult<Vec<u8>> {
    let map = planner.map();
    let mut canvas = RouteDrawing::of(&map.grid);
    for link in map.grid.links() {
        canvas.line(link.ends[0].ground(), link.ends[1].ground(), 0, LINK);
        link.ways()
            .for_each(|way| canvas.disc(way.ends[0].ground(), 2, LINK));
    }
    let rack_at = |index: usize| map.racks[index].position.ground();
    for (index, rack) in planner.rack_uses().iter().enumerate() {
        for &other in rack.links.iter().filter(|&&other| other > index) {
            canvas.line(rack_at(index), rack_at(other), 0, LINE);
        }
    }
    (0..map.racks.len()).for_each(|index| canvas.disc(rack_at(index), 3, RACK));
    if let Some(route) = route {
        canvas.route(route);
    }
    canvas.disc(request.start.at, 6, START);
    canvas.disc(request.goal.at, 6, GOAL);
    crate::files::encode_drawing(&canvas.image, ImageFormat::Png)
}

/// Of a terrain's ground.
fn height_range(grid: &Grid) -> Option<[f64; 2]> {
    let ground = grid.floors()?.all().filter(|floor| floor.is_ground());
    let spans = ground.map(|floor| [floor.height_m(); 2]);
    spans.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

/// A terrain is seen from above.
fn colour_of(grid: &Grid, cell: Cell, heights: Option<[f64; 2]>) -> Rgb<u8> {
    let is_water = || {
        (grid.column(cell).last())
            .is_some_and(|top| matches!(top.surface, Surface::DeepWater | Surface::Pool))
    };
    match (
        grid.terrain(cell),
        heights.zip(grid.ground_height(grid.centre(cell), None)),
    ) {
        (Some(Terrain::Free), Some(([low, high], y))) if low < high => {
            let share = (y - low) / (high - low);
            LOW.map2(&FREE, |from, to| {
                from + (f64::from(to - from) * share) as u8
            })
        }
        (Some(Terrain::Free), _) => FREE,
        (Some(Terrain::Unknown), _) => UNKNOWN,
        _ if is_water() => WATER,
        _ => BLOCKED,
    }
}

struct RouteDrawing {
    image: RgbImage,
    south_west: Point,
    pixels_a_metre: f64,
}

impl RouteDrawing {
    fn of(grid: &Grid) -> Self {
        let longer = grid.rows().max(grid.cols()) as f64;
        let pixels_a_cell = (SIDE_PX.0 / longer)
            .floor()
            .max(1.0)
            .min(SIDE_PX.1 / longer);
        let pixels = |cells: usize| (cells as f64 * pixels_a_cell).ceil() as u32;
        let index = |pixel: u32| (f64::from(pixel) / pixels_a_cell) as i32;
        let height = pixels(grid.rows());
        let heights = height_range(grid);
        let colour = |u, v| colour_of(grid, Cell::new(index(height - 1 - v), index(u)), heights);
        Self {
            image: RgbImage::from_fn(pixels(grid.cols()), height, colour),
            south_west: grid.meta().origin.ground(),
            pixels_a_metre: pixels_a_cell / grid.cell_size(),
        }
    }

    fn route(&mut self, route: &Route) {
        for step in route.steps() {
            let [from, to] = step.ends.map(|it| it.at);
            match step.leg {
                Leg::Ride { racks } => {
                    for hop in racks.windows(2) {
                        self.line(hop[0].ground(), hop[1].ground(), 2, RIDE);
                    }
                }
                Leg::Link(_) => self.line(from, to, 2, LINK),
                Leg::Teleport(_) => self.disc(to, 6, RIDE),
                Leg::Walk(_) | Leg::Leap { .. } => self.line(from, to, 1, WALK),
            }
            self.disc(to, 3, WALK);
        }
        for step in route.steps() {
            let colour = match step.leap {
                Some(LeapKind::Jump) => JUMP,
                Some(LeapKind::Drop) => DROP,
                None if matches!(step.leg, Leg::Link(_)) => LINK,
                None => continue,
            };
            self.disc(step.ends[0].at, 6, BLOCKED);
            self.disc(step.ends[0].at, 5, colour);
        }
    }

    fn line(&mut self, from: Point, to: Point, radius_px: i64, colour: Rgb<u8>) {
        // A line to a rack far off the map is drawn dotted rather than slowly.
        let steps = (from.distance(to) * self.pixels_a_metre)
            .ceil()
            .clamp(1.0, 2.0 * SIDE_PX.1);
        for step in 0..=steps as u32 {
            self.disc(from.lerp(to, f64::from(step) / steps), radius_px, colour);
        }
    }

    fn disc(&mut self, centre: Point, radius_px: i64, colour: Rgb<u8>) {
        let at = (centre - self.south_west) * self.pixels_a_metre;
        let (u, v) = (
            at.x.floor(),
            f64::from(self.image.height()) - 1.0 - at.z.floor(),
        );
        let (u, v) = (i64::from(u as i32), i64::from(v as i32));
        for down in -radius_px..=radius_px {
            let half_width = (radius_px * (radius_px + 1) - down * down).isqrt();
            for u in u - half_width..=u + half_width {
                if let (Ok(u), Ok(v)) = (u32::try_from(u), u32::try_from(v + down))
                    && let Some(pixel) = self.image.get_pixel_mut_checked(u, v)
                {
                    *pixel = colour;
                }
            }
        }
    }
}
