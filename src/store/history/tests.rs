use jiff::tz::{self, TimeZone};
use proptest::prelude::*;

use super::*;

fn visit(time: &str, x: f64, found: Reason) -> Visit {
    Visit {
        time: time.parse().unwrap(),
        round: "daily".into(),
        map: "map01".into(),
        item: Some("荞花".into()),
        x,
        y: None,
        z: 2.0,
        found: Some(found),
        skipped: None,
        time_s: 10.0,
    }
}

fn fresh() -> (tempfile::TempDir, History) {
    let folder = tempfile::tempdir().unwrap();
    let dir = folder.path().join("history");
    (folder, History { dir })
}

#[test]
fn version_1_opens() {
    let visits = read("tests/formats/history-1.jsonl".as_ref()).unwrap();
    assert_eq!(
        visits[0],
        visit("2027-01-01T08:00:00Z", 1.0, Reason::Gathered)
    );
    assert_eq!(
        (visits[1].y, visits[1].skipped),
        (Some(5.5), Some(Reason::WalledIn))
    );
    let runs: LastRuns = Stored::at("tests/formats/last-runs-v1.json".into())
        .load()
        .unwrap();
    assert_eq!(
        runs.of("Daily").map(|it| (it.finished, it.gathered)),
        Some((true, 28))
    );
}

#[test]
fn months_before_the_start_are_not_read_and_a_newer_line_is_refused() {
    let (_folder, history) = fresh();
    let visits = [
        "2027-01-31T23:00:00Z",
        "2027-02-01T01:00:00Z",
        "2027-02-03T00:00:00Z",
    ];
    let visits = visits.map(|time| visit(time, 1.0, Reason::Gathered));
    visits.iter().rev().for_each(|it| history.add(it).unwrap());
    assert_eq!(history.since(None).unwrap(), visits);
    files::append_line(&history.file_for(visits[0].time), r#"{"version": 2}"#).unwrap();
    let start = "2027-02-02T00:00:00Z".parse().ok();
    assert_eq!(history.since(start).unwrap(), visits[2..]);
    assert!(
        history
            .since(None)
            .unwrap_err()
            .to_string()
            .contains("newer")
    );
}

#[test]
fn a_file_that_notepad_has_saved_reads_the_same() {
    let (_folder, history) = fresh();
    let one = visit("2027-01-01T08:00:00Z", 1.0, Reason::Pressed);
    history.add(&one).unwrap();
    let path = history.file_for(one.time);
    let text = std::fs::read_to_string(&path).unwrap();
    std::fs::write(&path, format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
    history.add(&one).unwrap();
    assert_eq!(history.since(None).unwrap(), [one.clone(), one]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_write_that_is_cut_short_loses_only_its_own_line(lost in 2..140_u64) {
        let (_folder, history) = fresh();
        let visits = [1.0, 2.0, 3.0].map(|x| visit("2027-01-01T08:00:00Z", x, Reason::Gathered));
        visits[..2].iter().for_each(|it| history.add(it).unwrap());
        let file = std::fs::File::options().write(true).open(history.file_for(visits[0].time));
        let file = file.unwrap();
        file.set_len(file.metadata().unwrap().len() - lost).unwrap();
        history.add(&visits[2]).unwrap();
        prop_assert_eq!(history.since(None).unwrap(), [visits[0].clone(), visits[2].clone()]);
    }
}

#[test]
fn days_are_local_and_a_spot_keeps_failing_only_until_it_yields() {
    let mut visits = Vec::new();
    for day in 1..=4 {
        let time = format!("2027-01-0{day}T20:00:00Z");
        let late_found = if day == 4 {
            Reason::Gathered
        } else {
            Reason::NothingThere
        };
        visits.push(visit(&time, 1.0, Reason::NothingThere));
        visits.push(visit(&time, 2.0, late_found));
    }
    let totals = Totals::of(&visits, &TimeZone::fixed(tz::offset(8)));
    let last = &totals.days[3];
    assert_eq!(last.day.to_string(), "2027-01-05");
    let tally = last.items["荞花"];
    assert_eq!(
        (tally.gathered, tally.nothing_there, last.all.time_s),
        (1, 1, 20.0)
    );
    assert_eq!(
        Vec::from_iter(totals.failing.iter().map(|it| (it.at.x, it.times))),
        [(1.0, 4)]
    );
}

#[test]
fn a_name_stays_text_in_a_spreadsheet() {
    let mut one = visit("2027-01-01T08:00:00Z", -1.5, Reason::NothingThere);
    one.round = "=1+1,x".into();
    let csv = to_csv(&[one], &TimeZone::fixed(tz::offset(8)));
    let row = "2027-01-01 16:00:00,\"'=1+1,x\",map01,荞花,-1.5,,2,nothing_there,,10.0";
    assert_eq!(csv.lines().nth(1), Some(row));
}
