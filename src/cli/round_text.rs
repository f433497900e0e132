//! A round as the commands show it.

use serde_json::{Value, json};

use super::output;
use crate::say::Lang;
use crate::store::{Round, RoundFile, Stop};
use crate::words::Counted;
use crate::words::store_commands as words;

pub(super) fn summary(name: &str, round: &Round) -> String {
    let lang = Lang::spoken();
    let map = if round.map.is_empty() {
        lang.pick(words::ANY_MAP)
    } else {
        &round.map
    };
    let laps = if round.looping {
        words::LOOPING
    } else {
        words::ONCE
    };
    let name = match round.title.or(lang, name) {
        title if title == name => name.to_owned(),
        title => format!("{name} · {title}"),
    };
    words::round(
        lang,
        &name,
        Counted(round.stops.len(), words::STOP),
        map,
        laps,
    )
}

pub(super) fn described(file: &RoundFile, round: &Round) -> (Value, String) {
    let lang = Lang::spoken();
    let mut text = summary(&file.path.to_string_lossy(), round);
    text.extend(round.reach_m.map(|reach_m| words::reach(lang, reach_m)));
    for (number, stop) in (1..).zip(&round.stops) {
        let (at, height) = (stop.at(), output::height(stop.spot().y));
        text += &format!(
            "\n{number:4} {:9.1} {:9.1}  {}{height}",
            at.x, at.z, stop.name
        );
        text.extend(details(lang, stop).into_iter().flatten());
    }
    let mut value = json!(round);
    value["name"] = json!(file.name);
    value["file"] = json!(file.path.to_string_lossy());
    (value, text)
}

fn details(lang: Lang, stop: &Stop) -> [Option<String>; 6] {
    let lines = stop.via.iter().flat_map(|stretch| stretch.windows(2));
    let drawn_m: f64 = lines.map(|ends| ends[0].at.distance(ends[1].at)).sum();
    [
        stop.teleport.map(|to| words::teleport_to(lang, to)),
        (drawn_m >= 0.5).then(|| words::drawn(lang, drawn_m)),
        (stop.radius_m).map(|radius_m| words::within(lang, radius_m)),
        (stop.item.as_ref()).map(|item| words::gather(lang, item)),
        stop.key.map(|key| match stop.presses {
            1 => words::press(lang, &json!(key).to_string()),
            presses => words::press_times(lang, &json!(key).to_string(), presses),
        }),
        (stop.wait_s > 0.0).then(|| words::wait(lang, stop.wait_s)),
    ]
}
