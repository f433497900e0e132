//! Copies of the screen where the game is.

use std::time::{Duration, Instant};

use super::Screen;
use crate::game::live::CaptureFault;
use crate::game::live::canvas::Canvas;
use crate::game::live::desktop::DesktopRect;
use crate::game::live::screen::Region;
use crate::say::{Problem, ensure};

/// Each way of copying is timed this often before the quicker is kept.
const TRIALS: u32 = 3;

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
    ) -> Result<Instant, Problem> {
        let size = [client.width, client.height];
        if std::mem::replace(&mut self.size, size) != size {
            self.race = Race::default();
        }
        let whole = [Region::whole(size)];
        let in_one = regions.contains(&whole[0]) || self.race.favours_one_copy();
        let screens = Screen::all()?;
        let is_shown = screens.iter().any(|it| it.area.overlap(client).is_some());
        ensure!(is_shown, CaptureFault::OnNoMonitor);
        let shown_at = Instant::now();
        for &region in if in_one { &whole } else { regions } {
            for screen in &screens {
                if let Some(part) = screen.area.overlap(on_desktop(region, client)) {
                    let corner = within(part, client);
                    screen.copy(within(part, screen.area), [corner.left, corner.top], canvas)?;
                }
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

fn on_desktop(region: Region, client: DesktopRect) -> DesktopRect {
    DesktopRect {
        left: client.left.saturating_add_unsigned(region.left),
        top: client.top.saturating_add_unsigned(region.top),
        width: region.width,
        height: region.height,
    }
}

fn within(part: DesktopRect, outer: DesktopRect) -> Region {
    Region {
        left: part.left.abs_diff(outer.left),
        top: part.top.abs_diff(outer.top),
        width: part.width,
        height: part.height,
    }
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
            area(-1920, 0, 1920, 1080).overlap(window),
            Some(area(-100, 20, 100, 200))
        );
        assert_eq!(
            area(0, 0, 1920, 100).overlap(window),
            Some(area(0, 20, 200, 80))
        );
        assert_eq!(area(200, 0, 1920, 1080).overlap(window), None);
    }

    #[test]
    fn a_part_is_placed_on_its_monitor_and_in_its_window() {
        let (screen, window) = (area(-1920, 0, 1920, 1080), area(-100, -30, 300, 200));
        let part = screen.overlap(window).unwrap();
        let corner = |it: Region| [it.left, it.top];
        assert_eq!(corner(within(part, screen)), [1820, 0]);
        assert_eq!(corner(within(part, window)), [0, 30]);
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
