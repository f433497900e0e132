//! Copies of the screen where the game is, through xcap.

use std::time::{Duration, Instant};

use image::imageops;
use xcap::{Monitor, XCapError};

use crate::game::live::Trouble;
use crate::game::live::canvas::{Canvas, Channels};
use crate::game::live::desktop::DesktopRect;
use crate::game::live::screen::Region;

/// Each way of copying is timed this often before the quicker is kept.
const TRIALS: u32 = 3;

impl From<XCapError> for Trouble {
    fn from(error: XCapError) -> Self {
        Self::Capture(error.to_string())
    }
}

#[derive(Default)]
pub(super) struct ScreenCopier {
    size: [u32; 2],
    race: Race,
}

impl ScreenCopier {
    pub fn grab(
        &mut self,
        client: DesktopRect,
        regions: &[Region],
        canvas: &mut Canvas,
    ) -> Result<Instant, Trouble> {
        let size = [client.width, client.height];
        if std::mem::replace(&mut self.size, size) != size {
            self.race = Race::default();
        }
        let whole = [Region::whole(size)];
        let in_one = regions.contains(&whole[0]) || self.race.favours_one_copy();
        let with_area = |monitor| Ok::<_, XCapError>((area_of(&monitor)?, monitor));
        let monitors: Result<Vec<_>, _> = Monitor::all()?.into_iter().map(with_area).collect();
        let monitors = monitors?;
        if monitors.iter().all(|it| overlap(it.0, client).is_none()) {
            return Err(XCapError::new("it is on no monitor").into());
        }
        let shown_at = Instant::now();
        for &region in if in_one { &whole } else { regions } {
            for (screen, monitor) in &monitors {
                copy(monitor, *screen, client, region, canvas)?;
            }
        }
        self.race.note(in_one, shown_at.elapsed());
        Ok(shown_at)
    }
}

/// Where every copy waits for the display's next refresh, one large beats several small.
#[derive(Default)]
struct Race {
    /// For copying in parts, and in one: how often it was timed, and the least that it took.
    laps: [(u32, Duration); 2],
}

impl Race {
    fn favours_one_copy(&self) -> bool {
        let [(part_laps, parts_took), (whole_laps, whole_took)] = self.laps;
        part_laps >= TRIALS && (whole_laps < TRIALS || whole_took < parts_took)
    }

    fn note(&mut self, in_one: bool, took: Duration) {
        let (laps, least) = &mut self.laps[usize::from(in_one)];
        *least = if *laps == 0 { took } else { took.min(*least) };
        *laps = laps.saturating_add(1);
    }
}

/// Copies as much of `region` as lies on `monitor`, which shows `screen`.
fn copy(
    monitor: &Monitor,
    screen: DesktopRect,
    client: DesktopRect,
    region: Region,
    canvas: &mut Canvas,
) -> Result<(), XCapError> {
    let Some(part) = overlap(screen, on_desktop(region, client)) else {
        return Ok(());
    };
    let inset = |outer: DesktopRect| [part.left.abs_diff(outer.left), part.top.abs_diff(outer.top)];
    let ([x, y], width, height) = (inset(screen), part.width, part.height);
    // On a scaled X11 display, xcap checks a region against the wrong size.
    let picture = monitor.capture_region(x, y, width, height).or_else(|_| {
        let whole = monitor.capture_image()?;
        Ok::<_, XCapError>(imageops::crop_imm(&whole, x, y, width, height).to_image())
    })?;
    let row_bytes = picture.width().max(1) as usize * 4;
    canvas.put(
        inset(client),
        picture.chunks_exact(row_bytes),
        Channels::Rgba,
    );
    Ok(())
}

fn on_desktop(region: Region, client: DesktopRect) -> DesktopRect {
    DesktopRect {
        left: client.left.saturating_add_unsigned(region.left),
        top: client.top.saturating_add_unsigned(region.top),
        width: region.width,
        height: region.height,
    }
}

/// In physical pixels, which xcap gives on Windows but scales under X11.
fn area_of(monitor: &Monitor) -> Result<DesktopRect, XCapError> {
    let scale = if cfg!(windows) {
        1.0
    } else {
        f64::from(monitor.scale_factor()?)
    };
    Ok(DesktopRect {
        left: (f64::from(monitor.x()?) * scale) as i32,
        top: (f64::from(monitor.y()?) * scale) as i32,
        width: (f64::from(monitor.width()?) * scale) as u32,
        height: (f64::from(monitor.height()?) * scale) as u32,
    })
}

fn overlap(a: DesktopRect, b: DesktopRect) -> Option<DesktopRect> {
    let (left, top) = (a.left.max(b.left), a.top.max(b.top));
    let right = a
        .left
        .saturating_add_unsigned(a.width)
        .min(b.left.saturating_add_unsigned(b.width));
    let bottom = a
        .top
        .saturating_add_unsigned(a.height)
        .min(b.top.saturating_add_unsigned(b.height));
    (left < right && top < bottom).then(|| DesktopRect {
        left,
        top,
        width: right.abs_diff(left),
        height: bottom.abs_diff(top),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn area(left: i32, top: i32, width: u32, height: u32) -> DesktopRect {
        DesktopRect {
            left,
            top,
            width,
            height,
        }
    }

    #[test]
    fn a_window_can_lie_across_a_monitor_left_of_the_main_one() {
        let window = area(-100, 20, 300, 200);
        assert_eq!(
            overlap(area(-1920, 0, 1920, 1080), window),
            Some(area(-100, 20, 100, 200))
        );
        assert_eq!(
            overlap(area(0, 0, 1920, 100), window),
            Some(area(0, 20, 200, 80))
        );
        assert_eq!(overlap(area(200, 0, 1920, 1080), window), None);
    }

    #[test]
    fn the_quicker_way_to_copy_is_kept_once_both_are_timed() {
        for (parts_ms, in_one) in [(5, false), (80, true)] {
            let mut race = Race::default();
            for _ in 0..2 * TRIALS {
                let way = race.favours_one_copy();
                race.note(way, Duration::from_millis(if way { 30 } else { parts_ms }));
            }
            race.note(in_one, Duration::from_secs(1));
            assert_eq!(race.favours_one_copy(), in_one);
        }
    }
}
