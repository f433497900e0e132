//! A soak's report as text.

use std::fmt::{self, Display, Formatter};

use super::figures::{Comparison, Figures, RowFigures, Sample, SoakReport};
use crate::game::trial::json_name;

/// Failures listed for each row. `--json` has them all.
const LISTED: usize = 12;

impl Display for SoakReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{:<22}{:>7}{:>9}{:>7}{:>7}{:>8}{:>9}{:>7}{:>7}{:>7}",
            "", "trips", "arrived", "pace", "p90", "wall", "contacts", "stops", "eta", "broken"
        )?;
        for row in &self.rows {
            figures(f, &row.row.name(), &row.all)?;
            for (map, of_map) in row.maps.iter().filter(|_| row.maps.len() > 1) {
                figures(f, &format!("  {}", tail(map)), of_map)?;
            }
        }
        writeln!(
            f,
            "\npace: median time ÷ ideal, trips over 100 m · wall: time touching one\n\
             contacts, stops: in a trip · eta: first estimates within 10% · broken: invariants\n"
        )?;
        comparison(
            f,
            "Drifting against the baseline",
            &self.drifting_against_baseline,
        )?;
        comparison(f, "Riding against walking", &self.riding_against_walking)?;
        comparison(
            f,
            "The second trip past a fence, against having it mapped",
            &self.second_trip_against_mapped,
        )?;
        self.rows.iter().try_for_each(|row| self.details(f, row))
    }
}

impl SoakReport {
    fn details(&self, f: &mut Formatter<'_>, row: &RowFigures) -> fmt::Result {
        let all = &row.all;
        let stops = all.stops.iter().filter(|(_, count)| **count > 0);
        let stops: Vec<_> = stops
            .map(|(reason, count)| format!("{count} {reason}"))
            .collect();
        let stops = if stops.is_empty() {
            "none".to_owned()
        } else {
            stops.join(", ")
        };
        writeln!(
            f,
            "\n{}: {} replans, {} recoveries, {} falls, {} deaths; stops: {stops}",
            row.row.name(),
            all.replans,
            all.recoveries,
            all.falls,
            all.deaths
        )?;
        if all.items > 0 {
            let seconds = |it: Option<f64>| it.map_or("-".to_owned(), |it| format!("{it:.1}"));
            writeln!(
                f,
                "  gathered {} of {} items ({:.2}%), and took {} other rows; at a stop {} s, \
                 or {} s with nothing there",
                all.gathered,
                all.items,
                100.0 * all.gathered as f64 / all.items as f64,
                all.wrong_rows,
                seconds(all.median_gathering_s),
                seconds(all.median_search_s),
            )?;
        }
        for (violation, count) in &all.violations {
            writeln!(f, "  BROKEN on {count}: {violation}")?;
        }
        let mut failures: Vec<_> = self
            .failures
            .iter()
            .filter(|trip| trip.row == row.row)
            .collect();
        failures.sort_by_key(|trip| trip.violations.is_empty());
        for trip in failures.iter().take(LISTED) {
            failure(f, trip)?;
        }
        if failures.len() > LISTED {
            let reasons = all
                .failures
                .iter()
                .map(|(reason, count)| format!("{count} {}", json_name(reason)));
            writeln!(
                f,
                "  and more, which --json lists; in all {}",
                reasons.collect::<Vec<_>>().join(", ")
            )?;
        }
        if let Some(trip) = self.slowest.iter().find(|trip| trip.row == row.row) {
            writeln!(
                f,
                "  slowest: {} seed {}, {:.2} times the ideal",
                trip.map,
                trip.seed,
                trip.pace()
            )?;
        }
        Ok(())
    }
}

fn failure(f: &mut Formatter<'_>, trip: &Sample) -> fmt::Result {
    let Sample {
        map,
        seed,
        time_s,
        final_error_m,
        ..
    } = trip;
    let reason = json_name(&trip.reason);
    write!(
        f,
        "  {map} seed {seed}: {reason} after {time_s:.0} s, {final_error_m:.1} m from the goal"
    )?;
    trip.violations
        .iter()
        .try_for_each(|violation| write!(f, "; {violation}"))?;
    writeln!(f)
}

fn figures(f: &mut Formatter<'_>, name: &str, figures: &Figures) -> fmt::Result {
    let per_trip = |count: u32| f64::from(count) / figures.trips as f64;
    writeln!(
        f,
        "{name:<22.22}{:>7}{:>8.2}%{:>7}{:>7}{:>7.2}%{:>9.2}{:>7.2}{:>6.0}%{:>7}",
        figures.trips,
        100.0 * figures.arrived_share,
        ratio(figures.median_pace),
        ratio(figures.p90_pace),
        100.0 * figures.wall_time_share,
        per_trip(figures.wall_contacts),
        per_trip(figures.stops.values().sum()),
        100.0 * figures.good_estimate_share,
        figures.violations.values().sum::<usize>(),
    )
}

fn comparison(f: &mut Formatter<'_>, title: &str, comparison: &Option<Comparison>) -> fmt::Result {
    let Some(Comparison {
        trips,
        quicker_share,
        median_speed_up,
    }) = *comparison
    else {
        return Ok(());
    };
    let (percent, speed_up) = (100.0 * quicker_share, ratio(median_speed_up));
    writeln!(
        f,
        "{title}: quicker on {percent:.1}% of {trips} trips, {speed_up} times as quick at the median"
    )
}

/// As much of the end of a grid's path as fits in the first column.
fn tail(path: &str) -> &str {
    let path = path.trim_end_matches(".grid.npz");
    let starts = path.match_indices(['/', '\\']).map(|(index, _)| index + 1);
    let mut tails = [0].into_iter().chain(starts).map(|start| &path[start..]);
    tails
        .find(|tail| tail.len() <= 20 || !tail.contains(['/', '\\']))
        .unwrap_or(path)
}

fn ratio(value: Option<f64>) -> String {
    value.map_or("-".to_owned(), |value| format!("{value:.3}"))
}
