//! What a day has gathered, by item.

use std::collections::BTreeMap;

use ratatui::text::Line;

use crate::runtime::DayReport;
use crate::ui::view::View;
use crate::ui::{text, theme};
use crate::words;

/// Each item's count, several to a row.
pub(super) fn counts(view: &View, counts: &BTreeMap<String, usize>, width: usize) -> Vec<String> {
    let each = (counts.iter()).map(|(item, count)| format!("{} ×{count}", view.called(item)));
    text::pack(each, width)
}

/// Of `day`, with a 0 for each of `wanted` that has not been come to yet.
pub(super) fn lines<'a>(
    view: &View,
    day: &DayReport,
    wanted: impl Iterator<Item = &'a String>,
    width: usize,
) -> Vec<Line<'static>> {
    let mut all = BTreeMap::from_iter(wanted.map(|item| (item.clone(), 0)));
    for (item, count) in day.gathered.iter().chain(&day.pressed) {
        *all.entry(item.clone()).or_default() += count;
    }
    let misses = words::round::misses(
        view.lang,
        day.pressed.values().sum(),
        day.nothing_there,
        day.skipped,
    );
    let got = counts(view, &all, width).into_iter();
    let got = got.map(|row| Line::styled(row, theme::GOOD.patch(theme::STRONG)));
    let misses = text::pack(misses, width).into_iter();
    got.chain(misses.map(|row| Line::styled(row, theme::FAINT)))
        .collect()
}
