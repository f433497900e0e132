//! What the stand-in draws over its world: the list of prompts, pages and the loading screen.
//!
//! A row is measured from players' screenshots. The rest is made up. Lengths are in pixels at 1080p.

use super::kit::Kit;
use super::paint::{Canvas, Colour, PANEL, WHITE, mix};

const BAR: Colour = [16.0; 3];
const GREY: Colour = [125.0; 3];

/// One row round this pixel, which is a little way into its words.
pub fn row(kit: &Kit, canvas: &mut Canvas, text: &str, middle: [f32; 2], is_selected: bool) {
    const HALF_HEIGHT: f32 = 26.0;
    /// From the middle: where the bar's round end is centred, and where it fades out.
    const ROUND_END: f32 = -94.0;
    const FADE: [f32; 2] = [116.0, 206.0];
    let (opacity, scale) = (if is_selected { 1.0 } else { 0.4 }, canvas.scale);
    canvas.shade(middle, [FADE[1], HALF_HEIGHT + 1.0], |_, [x, y], under| {
        let inside = HALF_HEIGHT - (x - ROUND_END).min(0.0).hypot(y);
        let solid = ((FADE[1] - x) / (FADE[1] - FADE[0])).min(1.0);
        let bar = mix(under, BAR, 0.82 * solid * (0.5 + inside * scale).min(1.0));
        let outline = f32::from(is_selected) * 0.7 * solid * (1.2 - (inside - 0.5).abs());
        mix(bar, WHITE, outline)
    });
    let right = |pixels: f32| [middle[0] + pixels * scale, middle[1]];
    canvas.shade(right(-91.5), [17.0; 2], |_, [x, y], under| {
        let radius = x.hypot(y);
        let disc = mix(
            under,
            WHITE,
            opacity * (0.5 + (16.0 - radius) * scale).min(1.0),
        );
        mix(disc, BAR, 0.5 + (1.7 - (radius - 8.5).abs()) * scale)
    });
    kit.write_thinly(canvas, text, 24.0, right(-61.0), (WHITE, opacity));
}

/// A page with a button that must not be pressed, and one to close it if the kit has that.
pub fn page(kit: &Kit, canvas: &mut Canvas) {
    let ([width, height], scale) = (size(canvas), canvas.scale);
    canvas
        .frame
        .pixels_mut()
        .for_each(|it| it.0 = [30, 31, 34, 255]);
    let from_middle = |x: f32, y: f32| [width / 2.0 + x * scale, height / 2.0 + y * scale];
    canvas.shade(from_middle(0.0, 0.0), [420.0, 260.0], |_, _, _| [70.0; 3]);
    canvas.shade(from_middle(0.0, 180.0), [150.0, 30.0], |_, _, _| {
        [250.0, 235.0, 0.0]
    });
    kit.write(
        canvas,
        "每日签到 Daily Sign-in",
        48.0,
        from_middle(-250.0, -160.0),
        WHITE,
    );
    kit.write(canvas, "消耗并领取", 28.0, from_middle(-70.0, 180.0), PANEL);
    kit.stamp(
        canvas,
        "CloseButtonType1",
        [width - 72.0 * scale, 42.0 * scale],
    );
}

pub fn loading(kit: &Kit, canvas: &mut Canvas) {
    let ([width, height], scale) = (size(canvas), canvas.scale);
    canvas
        .frame
        .pixels_mut()
        .for_each(|it| it.0 = [2, 2, 2, 255]);
    canvas.shade(
        [width / 2.0, height / 2.0],
        [600.0, 300.0],
        |_, [x, y], _| {
            mix(
                [40.0, 70.0, 90.0],
                [190.0, 170.0, 120.0],
                0.5 + (x + y) / 1800.0,
            )
        },
    );
    kit.stamp(canvas, "LoadingIcon", [120.0 * scale; 2]);
}

/// The name of the place, which covers the minimap for a while after a loading screen.
pub fn banner(kit: &Kit, canvas: &mut Canvas) {
    let scale = canvas.scale;
    canvas.shade([220.0 * scale, 166.0 * scale], [200.0, 95.0], |_, _, _| {
        PANEL
    });
    kit.write(
        canvas,
        "四号谷地",
        44.0,
        [60.0 * scale, 130.0 * scale],
        WHITE,
    );
    kit.write(
        canvas,
        "VALLEY IV",
        24.0,
        [60.0 * scale, 200.0 * scale],
        GREY,
    );
}

fn size(canvas: &Canvas) -> [f32; 2] {
    [canvas.frame.width() as f32, canvas.frame.height() as f32]
}
