//! Long routes, which go by gates, against the least cost of the graph of floors.

use super::*;

/// Rocks, ponds, long walls, terraces, and decks with a ramp.
pub(super) fn wide_terrain(random: &mut Rng, side: u32, made_from: MadeFrom) -> Grid {
    let mut kinds = vec![u8::MAX; (side * side) as usize];
    for _ in 0..side * side / 500 {
        let (corner, kind) = ([(); 2].map(|()| random.u32(..side)), random.u8(0..6));
        let (long, slant) = (random.u32(3..50), random.f64() * 2.0 - 1.0);
        let (wide, is_turned) = (random.u32(2..14), random.bool());
        for (along, across) in (0..long).flat_map(|along| (0..wide).map(move |it| (along, it))) {
            let across = corner[1] + across + (50.0 + slant * f64::from(along)) as u32;
            let mut at = [corner[0] + along, across].map(|it| it % side);
            at.rotate_left(is_turned.into());
            kinds[(at[0] * side + at[1]) as usize] = kind;
        }
    }
    terrain(side, 0.5, made_from, |row, col| {
        match kinds[(row * side + col) as usize] {
            0 | 1 => Vec::new(),
            2 => vec![(-1.0, Surface::DeepWater)],
            3 => ground(&[1.0]),
            4 => ground(&[-4.0, 0.0]),
            5 => ground(&[0.0, 3.0]),
            _ => ground(&[0.0]),
        }
    })
}

#[test]
fn a_long_route_costs_little_more_than_the_least_whatever_is_closed_or_opened() {
    let (mut excesses, mut apart) = (Vec::new(), 0);
    for seed in 0..6 {
        let mut random = Rng::with_seed(seed);
        let made_from = [MadeFrom::Columns, MadeFrom::Level, MadeFrom::Navmesh][seed as usize % 3];
        let open = Planner::new(
            Map::new(wide_terrain(&mut random, 600, made_from), Vec::new()),
            &Config::default(),
        );
        let mut runs = Vec::new();
        for _ in 0..seed / 3 * 25 {
            let (row, col, length) = (random.i32(0..590), random.i32(0..500), random.i32(5..100));
            let kind =
                [Amendment::KeptOut, Amendment::Opened][usize::from(seed == 3 && random.bool())];
            runs.extend((row..row + 8).map(|row| AmendedRun {
                row,
                cols: col..col + length,
                heights: None,
                kind,
            }));
        }
        let planner = open.updated(open.map().amended(runs.into_iter().collect()));
        let graph = Vec::from_iter(planner.adjacency());
        let is_roomy = |&id: &u32| graph[id as usize].1.len() == 8 && graph[id as usize].0.y == 0.0;
        let starts = (0..graph.len() as u32 / 8).filter(is_roomy);
        let start = random.choice(Vec::from_iter(starts)).unwrap();
        let costs = dijkstra_all(&start, |&id| graph[id as usize].1.iter().copied());
        let goals = std::iter::repeat_with(|| random.u32(..graph.len() as u32));
        let goals = Vec::from_iter(
            goals
                .filter(|&id| !graph[id as usize].1.is_empty())
                .take(60),
        );
        let places = Vec::from_iter(goals.iter().map(|&id| graph[id as usize].0));
        let from = graph[start as usize].0;
        let listed = planner.costs_to(&Request::new(from, from), &places);
        for ((goal, to), listed) in goals.iter().zip(places).zip(listed) {
            let route = planner.plan(&Request::new(from, to));
            let Some(least) = costs.get(goal).map(|it| it.1 as f64 / 65536.0) else {
                assert!(route.is_err() && listed.is_none(), "seed {seed}: to {to:?}");
                apart += 1;
                continue;
            };
            let route = route.unwrap();
            let most = if route.optimal { 1.0 } else { 1.03 };
            assert!(
                (least..=most * least).contains(&route.cost),
                "seed {seed}: {} for {least}",
                route.cost
            );
            assert!(
                (least..=1.1 * least).contains(&listed.unwrap()),
                "seed {seed}: {listed:?} for {least}"
            );
            for [a, b] in route.walked() {
                assert!(
                    !planner.map().crosses_keep_out(a, b.at),
                    "seed {seed}: {a:?} to {b:?}"
                );
            }
            excesses.extend((!route.optimal).then_some(route.cost / least));
        }
    }
    excesses.sort_by(f64::total_cmp);
    assert!(
        excesses.len() > 200 && apart > 5,
        "{}, {apart}",
        excesses.len()
    );
    assert!(excesses[excesses.len() / 2] < 1.01);
}

#[test]
fn a_growing_survey_is_searched_exactly() {
    let mut grid = wide_terrain(&mut Rng::with_seed(9), 400, MadeFrom::Columns);
    let mut free = grid
        .cells_of(Terrain::Free)
        .filter(|&it| grid.column(it) == [TerrainFloor::level(0.0, SKY, Surface::Ground)]);
    let [from, to] = [free.nth(4000).unwrap(), free.last().unwrap()].map(|it| grid.centre(it));
    let plan = |grid: &Grid| {
        Planner::new(Map::new(grid.clone(), Vec::new()), &Config::default())
            .plan(&Request::new(from, to))
            .unwrap()
    };
    let by_gates = plan(&grid);
    grid.set_growing(true);
    let exact = plan(&grid);
    assert!(exact.optimal && !by_gates.optimal && exact.cost <= by_gates.cost);
}

#[test]
fn a_long_route_rides_where_that_is_cheaper() {
    let grid = terrain(600, 0.5, MadeFrom::Navmesh, |row, col| match (row, col) {
        (..560, 300..304) => Vec::new(),
        _ => ground(&[0.0]),
    });
    let racks = [120.0, 190.0].map(|x| Rack::new(Point3::new(x + 0.25, 0.0, 60.25), 80.0));
    let planner = Planner::new(Map::new(grid, racks.into()), &Config::default());
    let mut request = Request::new(Point::new(10.0, 10.0), Point::new(290.0, 10.0));
    let ridden = planner.plan(&request).unwrap();
    request.walk_only = true;
    let walked = planner.plan(&request).unwrap();
    assert_eq!([&ridden, &walked].map(|it| it.rides().count()), [1, 0]);
    assert!(
        (300.0..305.0).contains(&ridden.length_m) && walked.length_m > 600.0,
        "{ridden:?}"
    );
}
