//! Finding a route's origin.

use super::*;
use crate::store::places::{self, Selection};

const EARLIER: [f64; 2] = [1248.0, 288.0];
const LATER: [f64; 2] = [1536.0, 1344.0];

fn pixel_of(at: Point, [u, v]: [f64; 2]) -> [f64; 2] {
    [u + at.x * 0.75, v - at.z * 0.75]
}

fn gathering(stops: &[Point], origin: [f64; 2]) -> Value {
    let pixels = stops.iter().map(|&at| pixel_of(at, origin));
    let path = pixels.map(|[u, v]| json!([u, v, "COLLECT"]));
    walk("Wuling_Base", path.collect())
}

fn set_up_at(found: [f64; 2], items: &[Point]) -> RouteReader {
    let mut reader = RouteReader::default();
    reader.frames.place_map("map02", 0.75, found);
    (reader.places).extend(items.iter().map(|&at| Place::new("leaf", "map02", at)));
    reader
}

fn is_at(route: &Route, first: Point) -> bool {
    route.round.stops[0].at().distance(first) <= 2.0 * ON_ITEM_M
}

fn within(random: &mut fastrand::Rng, metres: f64) -> Point {
    Point::new(random.f64() - 0.5, random.f64() - 0.5) * (2.0 * metres)
}

#[test]
fn any_origin_is_found_from_the_items_and_none_is_sure_without_them() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut patch = |_| {
        let middle = within(&mut random, 900.0);
        [(); 10].map(|()| middle + within(&mut random, 9.0))
    };
    let patches = Vec::from_iter((0..150).map(&mut patch));
    let reader = set_up_at(LATER, patches[10..].as_flattened());
    for (index, patch) in patches.iter().enumerate().take(40) {
        let moved = within(&mut random, 2000.0);
        let step = [96.0, 1.0, 1e9][index % 3];
        let [u, v] = [moved.x, moved.z].map(|it| (it / step).round() * step);
        let stops = patch.map(|item| item + within(&mut random, 0.5));
        let route = read(
            &reader,
            json!({"A": gathering(&stops, [LATER[0] + u, LATER[1] + v])}),
        );
        assert_eq!(route.is_in_doubt(), index < 10, "{index}: {route:?}");
        assert!(index < 10 || is_at(&route, stops[0]), "{index}: {route:?}");
    }
}

#[test]
fn two_patches_of_one_shape_leave_it_in_doubt() {
    let stops = [0.0, 4.0, 11.0, 19.0, 30.0].map(|x| Point::new(x, x * x / 40.0));
    let twin = stops.map(|at| at + Point::new(256.0, 0.0));
    let nodes = json!({"A": gathering(&stops, [2016.0, 1344.0])});
    assert!(!read(&set_up_at(LATER, &stops), &nodes).is_in_doubt());
    assert!(read(&set_up_at(LATER, &[stops, twin].concat()), &nodes).is_in_doubt());
}

#[test]
fn a_teleport_point_or_a_cave_bears_out_an_origin_with_no_items() {
    let gate = Point::new(-300.0, 100.0);
    let [u, v] = pixel_of(gate, LATER);
    let mut landing = area([u as u32 - 8, v as u32 - 12, 20, 20]);
    landing["custom_recognition_param"]["zone_id"] = json!("Wuling_Base");
    let nodes = json!({"A": then(landing, json!("B")), "B": gathering(&[gate * 1.5], LATER)});
    let mut reader = set_up_at(LATER, &[]);
    assert!(read(&reader, &nodes).is_in_doubt());
    let scene = tempfile::NamedTempFile::new().unwrap();
    let sought = json!({"A": {"desc": "找锚点 (景玉谷-生态实验站)", "custom_recognition_param": {"zone": "Wuling", "at": [u, v]}}});
    std::fs::write(&scene, sought.to_string()).unwrap();
    let named = reader.note_anchors(&[scene.path().into()]);
    assert!(matches!(&named[..], [it] if it.area == "景玉谷" && it.place.name == "生态实验站"));
    assert!(!read(&reader, &nodes).is_in_doubt());

    let mouth = Point::new(100.0, 200.0);
    for origin in [LATER, EARLIER] {
        let [u, v] = pixel_of(mouth, origin);
        let path = json!([[u, v, "COLLECT"], {"action": "DIG", "target": [10, 20], "target_tier": "Wuling_L1_7"}]);
        let route = read(
            &with_sample_frames(),
            json!({"A": walk("Wuling_Base", path)}),
        );
        assert!(is_at(&route, mouth) && !route.is_in_doubt(), "{route:?}");
    }
}

#[test]
fn an_origin_is_never_guessed_in_silence() {
    use Origin::{Given, Unknown};
    let (old, new) = (json!(true), json!("COLLECT"));
    // The stop's v and action, the origin that setup found and that an item bears out, and
    // what is said; then the origin taken, whether there is a note, and whether it is a doubt.
    for (v, action, found, item, origin, expected) in [
        (600, &old, None, None, Unknown, None),
        (
            600,
            &old,
            None,
            None,
            Given(EARLIER),
            Some((EARLIER, false, false)),
        ),
        (
            600,
            &old,
            None,
            Some(EARLIER),
            Given(LATER),
            Some((LATER, true, true)),
        ),
        (
            600,
            &old,
            None,
            Some(EARLIER),
            Unknown,
            Some((EARLIER, false, false)),
        ),
        (
            600,
            &old,
            Some(LATER),
            Some(EARLIER),
            Unknown,
            Some((EARLIER, true, false)),
        ),
        (
            600,
            &old,
            Some(LATER),
            Some(LATER),
            Unknown,
            Some((LATER, false, false)),
        ),
        (
            600,
            &old,
            Some(LATER),
            None,
            Unknown,
            Some((EARLIER, true, true)),
        ),
        (
            600,
            &new,
            Some(LATER),
            None,
            Unknown,
            Some((LATER, true, true)),
        ),
        (2100, &old, None, None, Unknown, Some((LATER, true, true))),
        (
            2100,
            &old,
            Some(EARLIER),
            None,
            Unknown,
            Some((LATER, true, true)),
        ),
    ] {
        let at = |[u0, v0]: [f64; 2]| Point::new((600.0 - u0) / 0.75, (v0 - f64::from(v)) / 0.75);
        let mut reader = found.map_or_else(RouteReader::default, |it| set_up_at(it, &[]));
        (reader.places).extend(item.map(|it| Place::new("leaf", "map02", at(it))));
        let nodes = json!({"A": walk("Wuling_Base", json!([[600, v, action]]))});
        let got = reader
            .parse(&nodes.to_string(), "".as_ref(), origin)
            .map(Option::unwrap);
        let case = format!("{v} {action} {found:?} {item:?} {origin:?}: {got:?}");
        let Some((taken, is_noted, is_in_doubt)) = expected else {
            assert!(got.unwrap_err().to_string().contains("--origin 1248,288"));
            continue;
        };
        let route = got.unwrap();
        let told = (
            route.round.stops[0].at(),
            !route.notes.is_empty(),
            route.is_in_doubt(),
        );
        assert_eq!(told, (at(taken), is_noted, is_in_doubt), "{case}");
    }
}

/// Moves every pixel in a route's paths and boxes.
fn shift(value: &mut Value, by: [f64; 2]) {
    match value {
        Value::Array(all) if all.len() > 1 && all[0].is_number() => {
            (0..2).for_each(|at| all[at] = json!(all[at].as_f64().unwrap() + by[at]));
        }
        Value::Array(all) => all.iter_mut().for_each(|it| shift(it, by)),
        Value::Object(all) => all.values_mut().for_each(|it| shift(it, by)),
        _ => {}
    }
}

fn real_items() -> Vec<Place> {
    let summary = Path::new("../shared/data/endfield/summary.json");
    places::read(summary, &Selection::default()).unwrap()
}

#[test]
#[ignore = "needs ../shared"]
fn real_routes_are_found_wherever_their_origin_goes_and_doubted_without_their_items() {
    let mut paths = route_files(Path::new("../shared/data/maaend/routes"));
    paths.retain(|it| !it.ends_with("WulingProtocolith1.json"));
    assert_eq!(paths.len(), 6);
    for path in paths {
        let mut reader = set_up_at(LATER, &[]);
        reader.places = real_items();
        let first = reader.read(&path).unwrap().unwrap().round.stops[0].at();
        for has_its_items in [true, false] {
            (reader.places).retain(|it| has_its_items || it.at.distance(first) > 250.0);
            for by in [
                [0.0, 0.0],
                [96.0, 0.0],
                [-192.0, 960.0],
                [37.0, -53.0],
                [700.5, 11.0],
            ] {
                let mut nodes = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
                shift(&mut nodes, by);
                let route = read(&reader, nodes);
                let case = format!("{path:?} {by:?} {:?}", route.notes);
                assert_eq!(route.is_in_doubt(), !has_its_items, "{case}");
                assert!(!has_its_items || is_at(&route, first), "{case}");
            }
        }
    }
}

/// Short routes are the hard ones: they fit by chance in many places.
#[test]
#[ignore = "needs ../shared"]
fn no_route_over_real_items_is_sure_of_a_wrong_place() {
    let mut items = real_items();
    items.retain(|it| it.map == "map02");
    let (mut random, mut sure) = (fastrand::Rng::with_seed(2), [0; 12]);
    for case in 0..600 {
        let (count, is_tiled, is_listed) = (1 + case % 12, case / 12 % 2 == 0, case < 480);
        let first = &items[random.usize(..items.len())];
        let like = items
            .iter()
            .filter(|it| item_of(&it.name) == item_of(&first.name));
        let mut stops = Vec::from_iter(like.map(|it| it.at + within(&mut random, 0.7)));
        stops.sort_by(|a, b| a.distance(first.at).total_cmp(&b.distance(first.at)));
        stops.truncate(count);
        let step = if is_tiled { 96.0 } else { 1.0 };
        let origin = LATER.map(|it| it + ((random.f64() * 1000.0 + 50.0) / step).round() * step);
        let mut known = Vec::from_iter(items.iter().map(|it| it.at));
        known.retain(|&at| is_listed || stops.iter().all(|it| it.distance(at) > 50.0));
        let route = read(
            &set_up_at(LATER, &known),
            json!({"A": gathering(&stops, origin)}),
        );
        assert!(
            route.is_in_doubt() || is_at(&route, stops[0]),
            "{case}: {route:?}"
        );
        sure[count - 1] += usize::from(!route.is_in_doubt());
    }
    println!("sure, of 40 for each count of stops: {sure:?}");
    assert!(sure[7..].iter().all(|&count| count >= 36), "{sure:?}");
}
