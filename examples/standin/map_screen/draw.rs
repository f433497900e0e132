//! Draws the map screen's markers and its interface.

use image::Rgba;

use super::region::{Kind, Marker};
use super::{
    BUTTON, MINUS, MapScreen, OVERVIEW, Place, Showing, View, ground, row_place, tab_place,
};
use crate::kit::Kit;
use crate::overlay;
use crate::paint::{Canvas, Colour, PANEL, WHITE, mix, opaque};

const GOLD: Colour = [246.0, 222.0, 132.0];
const GREY: Colour = [190.0; 3];
const DARK: Colour = [24.0; 3];
const OUTLINE: Colour = [52.0; 3];
/// The canvas measures in pixels at 1080p.
const GROWTH: f32 = 1.5;

struct Pen<'a> {
    canvas: &'a mut Canvas,
    kit: &'a Kit,
    view: &'a View,
}

/// How far a place is outside the shapes of a teleport point's icon: a ring that is open above and
/// below, a hollow kite with a dot, and two feet.
fn outside_point([x, y]: Place) -> f32 {
    let x = x.abs();
    let ring = ((x.hypot(y + 0.8) - 10.6).abs() - 0.9)
        .max(4.5 - x)
        .max(y - 16.0 + x);
    let kite = (x - (y + 13.3) * 0.32).max((x - (9.0 - y) * 0.63) * 0.86);
    let foot = ((x - 4.7).abs() - (y - 6.4) * 0.62).max(y - 11.7);
    let dot = x.hypot(y + 1.4) - 1.2;
    ring.min(kite.max(-kite - 1.5)).min(foot).min(dot)
}

fn name_of(marker: &Marker) -> &'static str {
    match marker.kind {
        Kind::Point | Kind::LockedPoint => "协议传送点",
        Kind::Gate => "协议空间",
        Kind::Pylon(_) => "中继器",
    }
}

impl Pen<'_> {
    /// Fills a shape, given by how far a place is outside it, and outlines it.
    fn shape(&mut self, pixel: Place, reach: f32, ink: Colour, outside: impl Fn(Place) -> f32) {
        let unit = self.view.unit();
        self.canvas
            .shade(pixel, [reach * GROWTH; 2], |_, offset, under| {
                let out = outside(offset.map(|it| it / GROWTH));
                let outlined = mix(under, OUTLINE, 0.5 + (0.8 - out) * unit);
                mix(outlined, ink, 0.5 - out * unit)
            });
    }

    fn slab(&mut self, place: Place, reach: Place, ink: Colour) {
        let reach = reach.map(|it| it * GROWTH);
        (self.canvas).shade(self.view.pixel(place), reach, |_, _, _| ink);
    }

    fn stamp(&mut self, name: &str, place: Place) {
        self.kit.stamp(self.canvas, name, self.view.pixel(place));
    }

    fn write(&mut self, text: &str, em: f32, pixel: Place, ink: Colour) {
        self.kit.write(self.canvas, text, em * GROWTH, pixel, ink);
    }

    fn label(&mut self, text: &str, em: f32, place: Place, ink: Colour) {
        self.write(text, em, self.view.pixel(place), ink);
    }

    fn marker(&mut self, kind: Kind, pixel: Place) {
        match kind {
            Kind::Point => self.shape(pixel, 15.0, GOLD, outside_point),
            Kind::LockedPoint => self.shape(pixel, 15.0, GREY, outside_point),
            Kind::Gate => self.shape(pixel, 15.0, WHITE, |[x, y]| {
                (x.abs() + y.abs() - 9.0).abs() - 2.0
            }),
            Kind::Pylon(_) => self.shape(pixel, 15.0, WHITE, |[x, y]| {
                (x.abs() - 2.0 - (y - 6.0).max(0.0)).max(y.abs() - 11.0)
            }),
        }
    }

    fn wire(&mut self, from: Place, to: Place) {
        let dots = super::gap(from, to) as u16;
        for share in (0..dots).map(|dot| f32::from(dot) / f32::from(dots)) {
            let pixel = [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share);
            (self.canvas).shade(pixel, [0.5; 2], |_, _, under| mix(under, GOLD, 0.3));
        }
    }

    fn fill(&mut self, ink: Colour) {
        let Rgba(ink) = opaque(ink);
        self.canvas.frame.as_chunks_mut().0.fill(ink);
    }

    fn list(&mut self, markers: &[Marker]) {
        for (row, marker) in markers.iter().enumerate() {
            self.slab(row_place(row), [130.0, 20.0], PANEL);
            let ([x, y], unit) = (self.view.pixel(row_place(row)), self.view.unit());
            self.marker(marker.kind, [x - 106.0 * unit, y]);
            self.write(name_of(marker), 16.0, [x - 82.0 * unit, y], WHITE);
        }
    }

    fn panel(&mut self, marker: &Marker, area: &str) {
        let [x, y] = [
            self.view.pixel([1105.0, 360.0])[0],
            self.view.size[1] as f32 / 2.0,
        ];
        (self.canvas).shade([x, y], [175.0 * GROWTH, 2000.0], |_, _, _| [28.0; 3]);
        self.label(name_of(marker), 19.0, [980.0, 66.0], WHITE);
        self.label(area, 13.0, [978.0, 89.0], [250.0, 235.0, 20.0]);
        self.slab(BUTTON, [101.0, 19.0], WHITE);
        let teleports = matches!(marker.kind, Kind::Point | Kind::Gate);
        self.label(
            if teleports { "传送" } else { "追踪" },
            16.0,
            [1170.0, 662.0],
            OUTLINE,
        );
        self.stamp("TeleportButton", [1223.0, 661.5]);
    }
}

impl MapScreen {
    /// Draws it on `canvas`, where it was last drawn if it is open, and says whether it is.
    pub fn draw(&mut self, canvas: &mut Canvas, kit: &Kit) -> bool {
        if !self.is_open() {
            self.drawn = None;
            return false;
        }
        if self.drawn.replace(self.view.clone()).as_ref() == Some(&self.view) {
            return true;
        }
        let view = &self.view;
        let mut pen = Pen { canvas, kit, view };
        let entry = &self.regions[view.region].entry;
        match &view.showing {
            Showing::Loading(_) => overlay::loading(kit, pen.canvas),
            Showing::Overview => self.draw_overview(&mut pen),
            showing => {
                self.draw_ground(&mut pen);
                self.draw_interface(&mut pen);
                match showing {
                    Showing::List(markers) => pen.list(markers),
                    Showing::Panel(marker) => pen.panel(marker, &entry.areas[view.area].name),
                    _ => {}
                }
            }
        }
        true
    }

    /// Draws over the world's minimap, for a while after a landing.
    pub fn draw_banner(&self, canvas: &mut Canvas, kit: &Kit) {
        if self.t < self.banner_until_t {
            overlay::banner(kit, canvas);
        }
    }

    fn draw_ground(&self, pen: &mut Pen) {
        let (view, region) = (&self.view, &self.regions[self.view.region]);
        ground::draw(&mut pen.canvas.frame, region, view);
        for marker in self.markers() {
            if let Kind::Pylon(to) = marker.kind {
                pen.wire(view.pixel_of(marker.at), view.pixel_of(to));
            }
        }
        for marker in self.markers().step_by(4) {
            let [x, y] = view.pixel_of(marker.at);
            if x > 0.0 && y > 40.0 * view.unit() {
                pen.write("待建设区", 16.0, [x, y - 28.0 * view.unit()], WHITE);
            }
        }
        for marker in self.markers() {
            pen.marker(marker.kind, view.pixel_of(marker.at));
        }
        if view.region == self.here {
            let (at, heading) = self.character;
            pen.canvas.arrow(view.pixel_of(at), heading);
        }
    }

    fn draw_interface(&self, pen: &mut Pen) {
        let entry = &self.regions[self.view.region].entry;
        let title = format!("// {}  /{}", entry.name, entry.areas[self.view.area].name);
        pen.label(&title, 14.0, [35.0, 29.0], WHITE);
        pen.slab([103.0, 60.0], [68.0, 11.0], PANEL);
        pen.label("事务提醒", 14.0, [43.0, 60.0], WHITE);
        pen.stamp("MapMissionReminder", [152.5, 60.5]);
        pen.slab([125.0, 138.0], [125.0, 26.0], PANEL);
        pen.label("金石稻田块", 14.0, [80.0, 151.0], WHITE);
        pen.stamp("MapMind", [1061.0, 28.5]);
        pen.stamp("CloseButtonType1", [1233.0, 29.0]);
        pen.slab(
            [104.0, 662.0],
            [70.0, 14.0],
            if self.view.is_filtered { GOLD } else { WHITE },
        );
        pen.label("标记显示管理", 14.0, [43.0, 662.0], OUTLINE);
        if !self.view.is_filtered {
            pen.stamp("MapFilterNotChoose", [153.0, 662.0]);
        }
        pen.slab(OVERVIEW, [97.0, 19.0], [232.0; 3]);
        pen.stamp("MapOverviewEnter", [OVERVIEW[0] + 0.5, OVERVIEW[1]]);
        pen.label("地区总览", 16.0, [1100.0, 666.0], OUTLINE);
        for (place, has_upright) in [([1237.0, 252.0], true), (MINUS, false)] {
            pen.shape(self.view.pixel(place), 11.0, WHITE, |[x, y]| {
                let bar = |along: f32, across: f32| (along.abs() - 6.0).max(across.abs() - 0.9);
                let sign = bar(x, y).min(if has_upright { bar(y, x) } else { f32::MAX });
                (x.hypot(y) - 9.0).max(-sign)
            });
        }
    }

    fn draw_overview(&self, pen: &mut Pen) {
        pen.fill(DARK);
        for area in &self.regions[self.view.region].entry.areas {
            let [x, y] = area.overview;
            pen.slab([x, y], [34.0, 24.0], [70.0, 84.0, 76.0]);
            pen.label(&area.name, 11.0, [x - 33.0, y], WHITE);
        }
        for (index, region) in self.regions.iter().enumerate() {
            let (state, ink) = match index == self.view.region {
                true => ("Choose", [211.0; 3]),
                false => ("NotChoose", DARK),
            };
            pen.slab(tab_place(index), [45.0, 19.0], ink);
            pen.stamp(
                &format!("MapOverview{}{state}", region.entry.tab),
                tab_place(index),
            );
        }
    }
}
