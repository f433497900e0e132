//! Puts the simulator's prompts, pages, loading and deaths on the screen.

use std::time::{Duration, Instant};

use gridpilot::nav::{Cover, Prompt};

use super::kit::Kit;
use super::overlay;
use super::paint::Canvas;

/// How long the minimap stays covered after a loading screen or a death.
const BANNER: Duration = Duration::from_secs(2);
/// The simulator's own rows, in English.
const ENGLISH: [(&str, &str); 4] = [
    ("登上滑索架", "Latch to Zipline Facility"),
    ("查看详情", "Facility Details"),
    ("供电桩", "Electric Pylon"),
    ("使用", "Interact"),
];

#[derive(Default)]
pub struct Foreground {
    is_english: bool,
    /// What is on the canvas in place of the world, and the canvas's size then.
    drawn: Option<(Cover, (u32, u32))>,
    banner_until: Option<Instant>,
}

impl Foreground {
    pub fn new(is_english: bool) -> Self {
        Self {
            is_english,
            ..Self::default()
        }
    }

    /// Draws `cover`, which then stands quite still.
    pub fn hide_world(&mut self, kit: &Kit, canvas: &mut Canvas, cover: Cover) {
        if cover != Cover::Page {
            self.banner_until = Some(Instant::now() + BANNER);
        }
        let wanted = (cover, canvas.frame.dimensions());
        match cover {
            _ if self.drawn.replace(wanted) == Some(wanted) => {}
            Cover::Page => overlay::page(kit, canvas),
            Cover::Loading => overlay::loading(kit, canvas),
            _ => canvas.frame.fill(0),
        }
    }

    /// Draws on a world that has just been painted. The top row is the selected one.
    pub fn draw(&mut self, kit: &Kit, canvas: &mut Canvas, prompts: &[Prompt]) {
        self.drawn = None;
        if self.banner_until.is_some_and(|at| Instant::now() < at) {
            overlay::banner(kit, canvas);
        }
        for (index, row) in prompts.iter().enumerate() {
            let english = (ENGLISH.iter()).find(|it| self.is_english && it.0 == row.text);
            let text = english.map_or(row.text.as_str(), |it| it.1);
            if let Some(at) = row.at.filter(|_| kit.font.is_some()) {
                overlay::row(kit, canvas, text, at.map(|it| it as f32), index == 0);
            }
        }
    }
}
