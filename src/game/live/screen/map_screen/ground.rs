//! What lies on the map: teleport points' icons, the character's marker, and bare ground.

use super::{IconLook, Pixel, gap_px, px_at_720p};
use crate::game::live::screen::Aids;
use crate::game::live::screen::icon::Icon;
use crate::game::live::screen::lattice::Lattice;
use crate::game::live::screen::view::{Rect, Screenshot};

/// Most icons are within this of where they should be, at 720p, so it is searched first.
const NEAR_PX: f64 = 6.0;
/// Gold is 0.4 on this scale, and grey is 0.
const GOLD_SATURATION: f32 = 0.16;
/// The character's marker is about this wide, and has this much white, at 720p.
const MARKER_PX: usize = 22;
const MARKER_WHITE_PX: f32 = 30.0;
/// Bare ground is judged in squares of this side, at 720p.
const SQUARE_PX: usize = 32;
/// A marker's outline stands out from its surround by more than this share of white.
const OUTLINE: f32 = 0.13;

/// Each icon of a teleport point, and the score that it needs. In a real frame the first scores
/// from 0.72 on the points and up to 0.4 elsewhere. The others are in later releases of MaaEnd.
pub(super) fn point_icons(aids: &Aids) -> Vec<(Icon, f32)> {
    let icons = [
        (aids.icon("MapTeleport").map(Icon::strokes), 0.52),
        (aids.icon("MapTeleportAnchor").cloned(), 0.55),
        (aids.icon("MapTeleportCoreHub").cloned(), 0.82),
    ];
    let present = |(icon, score): (Option<Icon>, f32)| Some((icon?, score));
    icons.into_iter().filter_map(present).collect()
}

/// The icon of a teleport point that is just where it should be.
pub(super) fn point_icon_at(
    view: &Screenshot,
    icons: &[(Icon, f32)],
    expected: Pixel,
) -> Option<(IconLook, Pixel)> {
    point_icon(view, icons, expected, NEAR_PX * px_at_720p(view))
}

/// The icon of a teleport point that is within `reach_px` of `expected`.
pub(super) fn point_icon(
    view: &Screenshot,
    icons: &[(Icon, f32)],
    expected: Pixel,
    reach_px: f64,
) -> Option<(IconLook, Pixel)> {
    icons.iter().find_map(|(icon, least_score)| {
        let half_px = icon.grey.width.max(icon.grey.height) as f64 / 2.0 + 2.0;
        let area = Rect::square(expected, reach_px + half_px * px_at_720p(view));
        let seen = icon.find(view, area)?;
        let is_it = seen.score >= *least_score && gap_px(seen.middle, expected) <= reach_px;
        is_it.then(|| (look_of(view, icon, seen.middle), seen.middle))
    })
}

/// By the colour of the pixels that are gold in `icon`.
fn look_of(view: &Screenshot, icon: &Icon, at: Pixel) -> IconLook {
    let lattice = Lattice::around(at, px_at_720p(view), icon.gold.size());
    let [grey, weakest] = [view.grey(&lattice), view.whiteness(&lattice)]
        .map(|plane| plane.zip(&icon.gold, |value, gold| value * gold).sum());
    match grey - weakest < GOLD_SATURATION * grey {
        true => IconLook::Grey,
        false => IconLook::Gold,
    }
}

/// Whether the character's marker is at `character`, and would hide an icon at `icon`.
pub(super) fn is_covered(view: &Screenshot, icon: Pixel, character: Pixel) -> bool {
    let unit_px = px_at_720p(view);
    let white = view.whiteness(&Lattice::around(character, unit_px, [MARKER_PX; 2]));
    gap_px(icon, character) <= MARKER_PX as f64 / 2.0 * unit_px
        && white.map(|it| f32::from(it > 0.8)).sum() >= MARKER_WHITE_PX
}

/// The middles of the squares of `area` in which nothing is outlined, the calmest first.
pub(super) fn bare_places(view: &Screenshot, area: Rect) -> Vec<Pixel> {
    const STEP_PX: usize = 2;
    const SIDE: usize = SQUARE_PX / STEP_PX;
    let step = STEP_PX as f64 * px_at_720p(view);
    let [across, down] = [area.width, area.height].map(|side| (side / step) as usize / SIDE);
    if across * down == 0 {
        return Vec::new();
    }
    let lattice = Lattice::around(area.middle(), step, [across * SIDE, down * SIDE]);
    let contrast = view.grey(&lattice).high_passed(1.5).map(f32::abs);
    let square = |index: usize| {
        let [x, y] = [index % across, index / across].map(|it| it * SIDE);
        let most = contrast.crop([x as isize, y as isize], [SIDE; 2]).peak();
        let [x, y] = [x, y].map(|corner| (corner + SIDE / 2) as f64 * step);
        (most.value < OUTLINE).then_some((most.value, [lattice.left + x, lattice.top + y]))
    };
    let mut bare = Vec::from_iter((0..across * down).filter_map(square));
    bare.sort_by(|a, b| a.0.total_cmp(&b.0));
    bare.into_iter().map(|(_, at)| at).collect()
}
