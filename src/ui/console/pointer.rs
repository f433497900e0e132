//! The mouse on the map: going, hovering, and drawing with a tool.

use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use super::Console;
use crate::geo::{Point, Spot};
use crate::runtime::{Area, Edit, PilotCommand};
use crate::ui::keys::Action;
use crate::ui::typed::DragTool;
use crate::ui::view::View;
use crate::words;

/// However far the pointer jumps, it leaves no more dabs than this.
const MOST_DABS: f64 = 32.0;

/// A tool in hand.
pub(super) struct HeldTool {
    tool: DragTool,
    /// Where the shape began, or the brush last was, while the button is down.
    anchor: Option<Point>,
}

impl HeldTool {
    pub fn new(tool: DragTool) -> Self {
        Self { tool, anchor: None }
    }

    pub fn instructions(&self, view: &View) -> String {
        let key = view.key(Action::Stop).unwrap_or_default();
        match self.tool {
            DragTool::Rect => words::orders::drag_rectangle(view.lang, &key),
            DragTool::Circle => words::orders::drag_circle(view.lang, &key),
            DragTool::Brush { .. } => words::orders::drag_brush(view.lang, &key),
        }
    }
}

impl Console {
    pub(super) fn mouse(&mut self, event: MouseEvent) {
        use MouseEventKind::{Down, Drag, Up};
        if self.view.picker.is_some() && self.view.sheet.is_none() {
            return self.mouse_in_list(event);
        }
        let is_left = matches!(
            event.kind,
            Down(MouseButton::Left) | Drag(MouseButton::Left) | Up(MouseButton::Left)
        );
        if is_left && self.in_hand.is_some() && self.view.sheet.is_none() {
            return self.use_tool(event);
        }
        if let Some(goal) = self
            .view
            .mouse(event)
            .and_then(|click| self.meant_by(click))
        {
            self.notice = None;
            self.frame_next_route = false;
            if self.snapshot.live {
                // The click may only have been meant to bring the terminal to the front.
                self.editor.set(&goal.to_string());
            } else {
                self.handle.send(PilotCommand::Go(goal));
            }
        }
        if self.view.pointer.is_some() {
            self.view.pointer = self.meant_by(Position::new(event.column, event.row));
        }
    }

    fn meant_by(&self, position: Position) -> Option<Spot> {
        let (map, grid) = (&self.view.map, &self.snapshot.map.grid);
        let ground = map
            .open_ground_at(position, grid)
            .map(|point| map.spot(point, grid));
        let landmark = map.landmark_at(position).map(|mark| mark.spot);
        // A place on another floor is drawn faintly, and what is clicked is the floor in view.
        let place = landmark.map(|spot| match spot.y.filter(|_| map.shows(spot, grid)) {
            Some(_) => self.snapshot.goal_at(spot),
            None => map.spot(spot.at, grid),
        });
        place.or(ground).filter(|spot| spot.is_valid())
    }

    /// Once a frame, however fast the pointer moves.
    pub(super) fn ask_for_hover(&mut self) {
        let wanted = self.view.pointer.filter(|_| self.in_hand.is_none());
        if std::mem::replace(&mut self.hovered, wanted) != wanted {
            self.handle.send(PilotCommand::Hover(wanted));
        }
    }

    pub(super) fn put_tool_down(&mut self) {
        self.in_hand = None;
        self.view.map.draft = None;
        self.view.map.stroke.clear();
    }

    fn use_tool(&mut self, event: MouseEvent) {
        let Some(in_hand) = &mut self.in_hand else {
            return;
        };
        let grid = &self.snapshot.map.grid;
        let point = self
            .view
            .map
            .point_at(Position::new(event.column, event.row));
        self.view.pointer = point.map(|point| self.view.map.spot(point, grid));
        if let MouseEventKind::Up(_) = event.kind {
            in_hand.anchor = None;
            let stroke = std::mem::take(&mut self.view.map.stroke).into_iter();
            let centres = Vec::from_iter(stroke.map(|point| self.view.map.spot(point, grid)));
            if let DragTool::Brush { terrain, radius_m } = in_hand.tool
                && !centres.is_empty()
            {
                self.handle.send(PilotCommand::Edit(Edit::Brush {
                    centres,
                    radius_m,
                    terrain,
                }));
            }
            if let Some(area) = self.view.map.draft {
                let kept = self.view.map.keep_out(area, grid);
                self.handle.send(PilotCommand::Edit(Edit::AddKeepOut(kept)));
                self.put_tool_down();
            }
            return;
        }
        let Some(to) = point else { return };
        let from = *in_hand.anchor.get_or_insert(to);
        let dragged = from != to;
        match in_hand.tool {
            DragTool::Rect => self.view.map.draft = dragged.then_some(Area::Rect { from, to }),
            DragTool::Circle => {
                let radius_m = from.distance(to);
                self.view.map.draft = dragged.then_some(Area::Circle {
                    centre: from,
                    radius_m,
                });
            }
            DragTool::Brush { radius_m, .. } => {
                in_hand.anchor = Some(to);
                let dabs = (from.distance(to) / radius_m).ceil().clamp(1.0, MOST_DABS);
                let centres = (1..=dabs as u32).map(|dab| from.lerp(to, f64::from(dab) / dabs));
                self.view.map.stroke.extend(centres);
            }
        }
    }
}
