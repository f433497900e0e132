//! Paints frames that are laid out like the game's, from nothing of the game's.
//!
//! The geometry is stated here afresh, not taken from the reader, so that a
//! mistake in either shows.

use std::path::Path;

use anyhow::Context;
use gridpilot::geo::{Bearing, Point};
use gridpilot::grid::{Grid, Terrain};
use gridpilot::nav::Hud;
use gridpilot::unstable::lettering;
use image::{GrayImage, Rgba, RgbaImage};

pub type Colour = [f32; 3];

pub const WHITE: Colour = [254.0; 3];
pub const PANEL: Colour = [38.0; 3];
/// In pixels at 1080p.
const MINIMAP_CENTRE: [f32; 2] = [162.0, 166.5];
const MINIMAP_RADIUS: f32 = 87.0;
const METRES_A_PIXEL: f64 = 1706.5 / 1920.0;
/// The arrow's white: tip, right barb, notch, left barb; right of its pivot, and ahead.
const DART: [[f32; 2]; 4] = [[0.0, 9.0], [7.0, -10.0], [0.0, -7.0], [-7.0, -10.0]];

/// A map picture and its place in the world.
#[derive(Clone)]
pub struct Map {
    pub picture: RgbaImage,
    pub map_id: String,
    pub pixels_per_metre: f64,
    pub origin_px: [f64; 2],
}

impl Map {
    /// A picture of `grid` and of as much ground around it as a minimap can show.
    pub fn from_grid(grid: &Grid) -> Self {
        const SCALE: f64 = 0.75;
        const BORDER_M: f64 = 80.0;
        let meta = grid.meta();
        let metres = |cells: usize| cells as f64 * grid.cell_size() + 2.0 * BORDER_M;
        let (west, north) = (
            meta.origin.x - BORDER_M,
            meta.origin.z - BORDER_M + metres(grid.rows()),
        );
        let seed = meta
            .map_name
            .bytes()
            .fold(1, |seed, byte| hash(seed, byte.into(), 0));
        let [width, height] =
            [grid.cols(), grid.rows()].map(|cells| (metres(cells) * SCALE).ceil() as u32);
        let picture = RgbaImage::from_fn(width, height, |u, v| {
            let (east, south) = ((f64::from(u) + 0.5) / SCALE, (f64::from(v) + 0.5) / SCALE);
            let ground: Colour =
                match grid.terrain(grid.cell_at(Point::new(west + east, north - south))) {
                    Some(Terrain::Free) => [135.0, 160.0, 130.0],
                    Some(Terrain::Blocked) => [80.0, 82.0, 88.0],
                    _ => [105.0, 120.0, 110.0],
                };
            let grain = |size: f32| noise(seed, u as f32 / size, v as f32 / size);
            let shade = 1.0 + 0.16 * grain(2.3) + 0.16 * grain(5.1) + 0.12 * grain(17.0);
            opaque(ground.map(|channel| channel * shade))
        });
        Self {
            picture,
            map_id: meta.map_name.clone(),
            pixels_per_metre: SCALE,
            origin_px: [-west * SCALE, north * SCALE],
        }
    }

    /// Reads a picture and the `.json` beside it.
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let placing: serde_json::Value =
            serde_json::from_slice(&std::fs::read(path.with_extension("json"))?)?;
        let number =
            |value: &serde_json::Value| value.as_f64().context("the picture is not placed");
        Ok(Self {
            picture: image::open(path)?.into_rgba8(),
            map_id: placing["map_id"].as_str().unwrap_or_default().into(),
            pixels_per_metre: number(&placing["pixels_per_metre"])?,
            origin_px: [
                number(&placing["origin_px"][0])?,
                number(&placing["origin_px"][1])?,
            ],
        })
    }

    /// Writes the picture and the `.json` beside it.
    pub fn save(&self, path: &Path) -> anyhow::Result<()> {
        let placing = serde_json::json!({
            "map_id": self.map_id,
            "pixels_per_metre": self.pixels_per_metre,
            "origin_px": self.origin_px,
        });
        std::fs::write(path.with_extension("json"), placing.to_string())?;
        Ok(self.picture.save(path)?)
    }

    /// The colour at a place in the world; black beyond the picture.
    fn colour_at(&self, place: Point) -> Colour {
        let u = self.origin_px[0] + place.x * self.pixels_per_metre - 0.5;
        let v = self.origin_px[1] - place.z * self.pixels_per_metre - 0.5;
        let (left, top) = (u.floor(), v.floor());
        let pixel = |right: f64, down: f64| {
            let (u, v) = (left + right, top + down);
            let pixel = self.picture.get_pixel_checked(u as u32, v as u32);
            let pixel = pixel.filter(|_| u >= 0.0 && v >= 0.0);
            pixel.map_or([0.0; 3], |pixel| {
                mix([0.0; 3], colour(pixel), f32::from(pixel[3]) / 255.0)
            })
        };
        let row = |down| mix(pixel(0.0, down), pixel(1.0, down), (u - left) as f32);
        mix(row(0.0), row(1.0), (v - top) as f32)
    }
}

/// What one frame shows.
#[derive(Clone, Copy, Debug)]
pub struct Scene {
    pub position: Point,
    /// `None` paints a quest marker where the arrow would be.
    pub heading: Option<Bearing>,
    pub minimap: bool,
    pub hud: Hud,
    /// The middle of the prompt to board, if not in the list's first row.
    pub board_row: Option<[u32; 2]>,
    /// Whether the hint on a rack has its other text.
    pub aimed: bool,
}

impl Scene {
    /// On foot, with no prompt.
    pub fn at(position: Point, heading: Bearing) -> Self {
        Self {
            position,
            heading: Some(heading),
            minimap: true,
            hud: Hud::default(),
            board_row: None,
            aimed: false,
        }
    }
}

pub struct Painter {
    map: Map,
    backdrop: RgbaImage,
    canvas: Canvas,
    /// The scene whose cues are on the canvas now.
    painted: Option<Scene>,
}

impl Painter {
    pub fn new(map: Map, width: u32, height: u32) -> Self {
        let mut canvas = Canvas::new(RgbaImage::new(width, height));
        let scale = canvas.scale;
        let hills = |along: u32, seed| noise(seed, along as f32 / (60.0 * scale), 0.0);
        let across: Vec<f32> = (0..width).map(|x| hills(x, 7)).collect();
        let down: Vec<f32> = (0..height).map(|y| hills(y, 8)).collect();
        let backdrop = RgbaImage::from_fn(width, height, |x, y| {
            let light = (95.0 + 35.0 * across[x as usize] + 25.0 * down[y as usize]) as u8;
            Rgba([light, light + 12, light + 20, 255])
        });
        canvas.frame.copy_from_slice(&backdrop);
        Self {
            map,
            backdrop,
            canvas,
            painted: None,
        }
    }

    pub fn paint(&mut self, scene: &Scene) -> &RgbaImage {
        let cues = |scene: Scene| (scene.hud, scene.board_row, scene.aimed);
        if self.painted.replace(*scene).map(cues) != Some(cues(*scene)) {
            self.canvas.frame.copy_from_slice(&self.backdrop);
            self.canvas.cues(scene);
        }
        let Self {
            map,
            backdrop,
            canvas,
            ..
        } = self;
        let centre = MINIMAP_CENTRE.map(|pixels| pixels * canvas.scale);
        canvas.shade(
            centre,
            [MINIMAP_RADIUS + 2.0; 2],
            |[x, y], [right, down], _| {
                let behind = colour(backdrop.get_pixel(x, y));
                if !scene.minimap {
                    return behind;
                }
                let radius = (right * right + down * down).sqrt();
                let offset = Point::new(right.into(), (-down).into()) * METRES_A_PIXEL;
                let opacity = 0.85 * ((MINIMAP_RADIUS - radius) / 8.0).clamp(0.0, 1.0);
                let disc = mix(behind, map.colour_at(scene.position + offset), opacity);
                mix(disc, WHITE, 0.4 * (1.0 - (radius - MINIMAP_RADIUS).abs()))
            },
        );
        match scene.heading {
            _ if !scene.minimap => {}
            Some(heading) => canvas.arrow(centre, heading),
            None => canvas.marker(centre),
        }
        &canvas.frame
    }
}

pub struct Canvas {
    pub frame: RgbaImage,
    /// Frame pixels to a pixel at 1080p.
    pub scale: f32,
}

impl Canvas {
    pub fn new(frame: RgbaImage) -> Self {
        let scale = (frame.width() as f32 / 1920.0).min(frame.height() as f32 / 1080.0);
        Self { frame, scale }
    }

    /// Recolours all within `reach` 1080p pixels of `centre`. `paint` is given each
    /// pixel, its offset in 1080p pixels, and its colour.
    pub fn shade(
        &mut self,
        centre: [f32; 2],
        reach: [f32; 2],
        paint: impl Fn([u32; 2], [f32; 2], Colour) -> Colour,
    ) {
        let scale = self.scale;
        let span = |axis: usize, limit: u32| {
            let reach = reach[axis] * scale;
            (centre[axis] - reach) as u32..((centre[axis] + reach).ceil() as u32).min(limit)
        };
        for y in span(1, self.frame.height()) {
            for x in span(0, self.frame.width()) {
                let offset = [
                    (x as f32 + 0.5 - centre[0]) / scale,
                    (y as f32 + 0.5 - centre[1]) / scale,
                ];
                let pixel = self.frame.get_pixel_mut(x, y);
                *pixel = opaque(paint([x, y], offset, colour(pixel)));
            }
        }
    }

    pub fn arrow(&mut self, centre: [f32; 2], heading: Bearing) {
        let (sin, cos) = (heading.degrees() as f32).to_radians().sin_cos();
        let scale = self.scale;
        self.shade(centre, [19.0; 2], |_, [x, y], under| {
            let out = outside_dart([x * cos + y * sin, x * sin - y * cos]);
            let glow = mix(under, [235.0, 210.0, 20.0], 0.9 - out / 6.0);
            let outlined = mix(glow, [55.0; 3], 0.5 + (1.4 - out) * scale);
            mix(outlined, WHITE, 0.5 - out * scale)
        });
    }

    fn marker(&mut self, centre: [f32; 2]) {
        self.shade(centre, [14.0; 2], |_, [x, y], under| {
            mix(under, [255.0, 240.0, 110.0], 13.0 - x.hypot(y))
        });
    }

    fn cues(&mut self, scene: &Scene) {
        let hud = scene.hud;
        let (width, height, scale) = (
            self.frame.width() as f32,
            self.frame.height() as f32,
            self.scale,
        );
        let from_middle =
            |right: f32, down: f32| [width / 2.0 + right * scale, height / 2.0 + down * scale];
        if hud.world {
            self.label("ESC", 14.0, [width - 61.0 * scale, 16.0 * scale]);
        }
        if hud.board_prompt {
            let row = scene.board_row.map(|row| row.map(|pixels| pixels as f32));
            self.label("登上滑索架", 24.0, row.unwrap_or(from_middle(414.0, 172.0)));
        }
        if hud.on_rack {
            self.label(
                ["离开滑索架", "向目标移动"][usize::from(scene.aimed)],
                22.0,
                [width / 2.0 + 120.0 * scale, height - 44.0 * scale],
            );
        }
    }

    /// White words on a dark panel.
    fn label(&mut self, words: &str, em: f32, centre: [f32; 2]) {
        let ink: GrayImage = lettering(words, em * self.scale);
        let half = [ink.width() as f32 / 2.0, ink.height() as f32 / 2.0];
        let corner = [0, 1].map(|axis| (centre[axis] - half[axis]) as u32);
        let reach = half.map(|pixels| pixels / self.scale + 5.0);
        self.shade(centre, reach, |[x, y], _, under| {
            let ink = ink.get_pixel_checked(x.wrapping_sub(corner[0]), y.wrapping_sub(corner[1]));
            mix(
                mix(under, PANEL, 0.8),
                WHITE,
                ink.map_or(0.0, |ink| f32::from(ink[0]) / 255.0),
            )
        });
    }
}

/// How far a point is outside the dart; negative inside.
fn outside_dart([right, ahead]: [f32; 2]) -> f32 {
    let beyond = |from: [f32; 2], to: [f32; 2]| {
        let (run, rise) = (to[0] - from[0], to[1] - from[1]);
        ((ahead - from[1]) * run - (right - from[0]) * rise) / run.hypot(rise)
    };
    let [tip, right_barb, notch, left_barb] = DART;
    let sides = beyond(tip, right_barb).max(beyond(left_barb, tip));
    sides.max(beyond(right_barb, notch).min(beyond(notch, left_barb)))
}

pub fn colour(pixel: &Rgba<u8>) -> Colour {
    [pixel[0].into(), pixel[1].into(), pixel[2].into()]
}

pub fn opaque([red, green, blue]: Colour) -> Rgba<u8> {
    Rgba([
        (red + 0.5) as u8,
        (green + 0.5) as u8,
        (blue + 0.5) as u8,
        255,
    ])
}

pub fn mix(from: Colour, to: Colour, share: f32) -> Colour {
    let share = share.clamp(0.0, 1.0);
    let channel = |index: usize| from[index] + (to[index] - from[index]) * share;
    [channel(0), channel(1), channel(2)]
}

/// Smooth noise from -1 to 1, with features about one unit across.
pub fn noise(seed: u32, x: f32, y: f32) -> f32 {
    let corner =
        |right, down| hash(seed, x as u32 + right, y as u32 + down) as f32 / 2_f32.powi(31) - 1.0;
    let between =
        |from: f32, to: f32, share: f32| from + (to - from) * share * share * (3.0 - 2.0 * share);
    let row = |down| between(corner(0, down), corner(1, down), x.fract());
    between(row(0), row(1), y.fract())
}

fn hash(seed: u32, x: u32, y: u32) -> u32 {
    fastrand::Rng::with_seed((u64::from(x) << 40) ^ (u64::from(y) << 16) ^ u64::from(seed)).u32(..)
}
