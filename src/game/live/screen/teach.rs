//! Makes a profile's `[screen]` from one screenshot of a north-up minimap.

use std::f32::consts::PI;

use image::RgbaImage;

use super::correlate::correlation;
use super::lattice::Lattice;
use super::plane::Plane;
use super::view::{HUD_SIZE, Layout, Rect, sample};
use super::{Heading, LearnError, taught_arrow};
use crate::config::screen::{ArrowShape, MinimapShape, ScreenConfig};

/// The shape's side, in cells.
const SIDE: usize = 24;
/// A pixel is of the arrow if it is this like its colour, or is beside one that is.
const OWN_LIKENESS: f32 = 0.6;
/// An arrow reaches at least this many pixels from its pivot, and this share of the minimap at most.
const LEAST_REACH_PX: f32 = 4.0;
const MOST_REACH_SHARE: f32 = 0.4;
/// The ground is read from this many times that reach, which clears an outline...
const CLEAR_FACTOR: f32 = 1.45;
/// ...out to this share of the minimap, which clears its frame.
const INSIDE_SHARE: f64 = 0.95;
/// The axis is looked for in this many steps.
const AXES: usize = 720;

/// What the player says of the minimap.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MinimapLesson {
    /// Its left, top, width and height, in pixels.
    pub place: [u32; 4],
    /// The metres that it shows from left to right.
    pub across_m: f64,
    pub shape: MinimapShape,
}

/// `usual` with that minimap, and the heading that is then read in `frame`.
pub(crate) fn teach(
    frame: &RgbaImage,
    lesson: MinimapLesson,
    usual: &ScreenConfig,
) -> Result<(ScreenConfig, Heading), LearnError> {
    let [left, top, width, height] = lesson.place.map(f64::from);
    let place = Rect {
        left,
        top,
        width,
        height,
    };
    if width.min(height) < 2.0 * SIDE as f64 || !Rect::whole(frame).holds(place) {
        return Err(LearnError::BadMinimapBox);
    }
    let [x, y] = place.middle();
    let [red, green, blue, _] = frame.get_pixel(x as u32, y as u32).0;
    let own = [red, green, blue];
    let side = width.min(height) as usize;
    let lattice = Lattice::around([x, y], 1.0, [side; 2]);
    let arrow = patch_in_middle(sample(frame, &lattice, |it| {
        taught_arrow::likeness(it, own)
    }));
    let reach_px = (points(&arrow).filter(|it| it.1 >= OWN_LIKENESS))
        .fold(0.0_f32, |most, ([right, up], _)| most.max(right.hypot(up)));
    if !(LEAST_REACH_PX..MOST_REACH_SHARE * side as f32 / 2.0).contains(&reach_px) {
        return Err(LearnError::NoArrow);
    }

    let (layout, inner_px) = (Layout::of(frame, usual), CLEAR_FACTOR * reach_px);
    let share = |pixels: f64| pixels / layout.pixels(1.0);
    let (angle, pivot @ [right, up]) = axis_of(&arrow);
    let [minimap_x, minimap_y] = layout.shares_of([x + f64::from(right), y - f64::from(up)]);
    let config = ScreenConfig {
        minimap_x,
        minimap_y,
        minimap_shape: lesson.shape,
        ring_inner: share(inner_px.into()),
        ring_outer: share(INSIDE_SHARE * side as f64 / 2.0),
        metres_across: lesson.across_m / width * HUD_SIZE[0] * layout.scale,
        arrow: upright(&arrow, angle, pivot, inner_px),
        arrow_colour: own,
        has_cues: false,
        ..usual.clone()
    };
    let heading = taught_arrow::read(frame, &layout, &config).ok_or(LearnError::NoArrow)?;
    Ok((config, heading))
}

/// Without the patches of that colour that do not touch the middle.
fn patch_in_middle(likeness: Plane) -> Plane {
    let (side, mut patch) = (
        likeness.width,
        Plane::zeros(likeness.width, likeness.height),
    );
    let mut due = vec![[side / 2; 2]];
    while let Some([x, y]) = due.pop() {
        if x < side && y < side && patch.at(x, y) == 0.0 && likeness.at(x, y) >= OWN_LIKENESS {
            patch.row_mut(y)[x] = 1.0;
            due.extend([
                [x + 1, y],
                [x, y + 1],
                [x.wrapping_sub(1), y],
                [x, y.wrapping_sub(1)],
            ]);
        }
    }
    likeness.zip(&patch.dilated(), |likeness, is_near| likeness * is_near)
}

/// Each pixel that has some of the arrow: right of the middle and above it, and how much.
fn points(arrow: &Plane) -> impl Iterator<Item = ([f32; 2], f32)> + Clone {
    let (side, half) = (arrow.width, arrow.width as f32 / 2.0 - 0.5);
    let all = (0..side * side).map(move |index| (index % side, index / side));
    all.filter(|&(x, y)| arrow.at(x, y) > 0.0)
        .map(move |(x, y)| ([x as f32 - half, half - y as f32], arrow.at(x, y)))
}

fn value_at(arrow: &Plane, [right, up]: [f32; 2]) -> f32 {
    let half = arrow.width as f32 / 2.0;
    arrow.interpolated(half + right, half - up)
}

/// The way that it points: along the line that mirrors it, toward its narrower end. Also its
/// pivot, as the point of that line that is nearest to the middle, since a box is seldom exact.
fn axis_of(arrow: &Plane) -> (f32, [f32; 2]) {
    let all = Vec::from_iter(points(arrow));
    let middle = taught_arrow::centre_of_mass(points(arrow));
    let turned = |angle: f32| {
        let (sin, cos) = angle.sin_cos();
        all.iter().map(move |&([x, y], value)| {
            let [x, y] = [x - middle[0], y - middle[1]];
            ([x * cos - y * sin, x * sin + y * cos], value)
        })
    };
    let symmetry = |&angle: &f32| {
        let (sin, cos) = angle.sin_cos();
        correlation(turned(angle).map(|([right, ahead], value)| {
            let mirrored = [ahead * sin - right * cos, ahead * cos + right * sin];
            (
                value,
                value_at(arrow, [0, 1].map(|axis| middle[axis] + mirrored[axis])),
            )
        }))
    };
    let axes = (0..AXES).map(|index| index as f32 * PI / AXES as f32);
    let scored = axes.map(|angle| (symmetry(&angle), angle));
    let axis = scored
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(0.0, |it| it.1);
    let widening: f32 = (turned(axis).map(|([right, ahead], it)| ahead * right * right * it)).sum();
    let (sin, cos) = axis.sin_cos();
    let aside = middle[0] * cos - middle[1] * sin;
    (
        axis + f32::from(widening > 0.0) * PI,
        [aside * cos, -aside * sin],
    )
}

/// Pointing up, the same on both sides, and reaching `reach_px` from its pivot.
fn upright(arrow: &Plane, angle: f32, pivot: [f32; 2], reach_px: f32) -> ArrowShape {
    const WITHIN_CELL: [f32; 3] = [0.17, 0.5, 0.83];
    let (sin, cos) = angle.sin_cos();
    let pixels = |cell: usize| {
        WITHIN_CELL.map(|it| ((cell as f32 + it) / SIDE as f32 * 2.0 - 1.0) * reach_px)
    };
    ArrowShape::from_fn(SIDE, |x, y| {
        let rights = pixels(x).into_iter().flat_map(|it| [it, -it]);
        let values = rights.flat_map(|right| {
            pixels(y).map(|back| {
                value_at(
                    arrow,
                    [
                        pivot[0] + right * cos - back * sin,
                        pivot[1] - right * sin - back * cos,
                    ],
                )
            })
        });
        values.sum::<f32>() / (2 * WITHIN_CELL.len().pow(2)) as f32
    })
}
