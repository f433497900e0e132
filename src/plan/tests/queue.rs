//! The path queue.

use std::cell::Cell;
use std::sync::mpsc;

use super::*;
use crate::grid::{Meta, Terrain};

fn field() -> Planner {
    let grid = Grid::filled(200, 400, Terrain::Free, Meta::default());
    Planner::new(Map::new(grid, Vec::new()), &Config::default())
}

fn to(col: i32) -> Request {
    Request::new(at(0, 0), at(col, 150))
}

#[test]
fn each_mover_gets_the_answer_to_its_latest_request_and_no_other() {
    let (planner, mut client) = (field(), PathQueue::new(3).unwrap().client());
    for round in 0..20 {
        (0..8).for_each(|mover| client.submit(mover, &planner, to(round * 10 + mover)));
    }
    client.cancel(&7);
    let mut answers: Vec<_> = std::iter::from_fn(|| client.wait()).collect();
    answers.sort_by_key(|answer| answer.mover);
    let results: Vec<_> = answers.into_iter().map(|answer| answer.result).collect();
    assert_eq!(
        results,
        (190..197)
            .map(|col| planner.plan(&to(col)))
            .collect::<Vec<_>>()
    );
}

#[test]
fn an_answer_that_was_ready_is_dropped_for_a_newer_request() {
    let (wake, woken) = mpsc::channel();
    let client = PathQueue::new(1).unwrap().client();
    let (planner, mut client) = (field(), client.waking(move || wake.send(()).unwrap_or(())));
    for col in [1, 2] {
        client.submit((), &planner, to(col));
        woken.recv().unwrap();
    }
    assert_eq!(client.poll().unwrap().result, planner.plan(&to(2)));
    assert!(client.poll().is_none());
}

#[test]
fn a_search_stops_at_the_first_slice_that_is_not_wanted() {
    let (planner, slices) = (field(), Cell::new(0));
    let wanted = || slices.replace(slices.get() + 1) < 2;
    assert_eq!(planner.plan_while(&to(399), &wanted), None);
    assert_eq!(slices.get(), 3);
    // The node storage that it left is fit for the next search.
    assert_eq!(planner.plan(&to(300)), field().plan(&to(300)));
}

#[test]
fn the_inline_source_answers_the_latest_request_once() {
    let mut source = InlineRoutes::new(field());
    source.request(to(1));
    source.request(to(2));
    assert_eq!(source.poll(), Some(field().plan(&to(2))));
    assert_eq!(source.poll(), None);
}
