//! Reads a point as people type or paste it.

use crate::geo::{Point, Point3, Spot, is_coordinate};

/// Why some text is not a point.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum PointError {
    NotANumber(String),
    OutOfRange(String),
    WrongCount(usize),
    BadLabels,
    AmbiguousComma,
}

/// Reads `12 34`, `(12.5, -34)`, `x=12 z=34`, `12，34`, `12,5; 34` or `x, y, z`.
pub(crate) fn parse_point(text: &str) -> Result<Spot, PointError> {
    let mut text = to_ascii_forms(text).to_lowercase();
    text.retain(|c| !"\"'`".contains(c));
    let text = text.replace(['(', ')', '[', ']', '{', '}', '<', '>', '【', '】'], " ");
    let mut text = text.trim_matches([' ', ',', ';']).to_owned();
    if text.contains(';') {
        text = resolve_decimal_commas(&text);
    }
    let words: Vec<&str> = text
        .split([' ', ',', ';', '=', ':'])
        .filter(|word| !word.is_empty())
        .collect();
    if words.iter().any(|word| ["x", "y", "z"].contains(word)) {
        return labelled(&words);
    }
    let numbers: Vec<f64> = words
        .into_iter()
        .map(parse_coordinate)
        .collect::<Result<_, _>>()?;
    match numbers[..] {
        [x, z] => Ok(Point::new(x, z).into()),
        [_, _, _] if text.contains(' ') && tight_commas(&text).count() == 1 => {
            Err(PointError::AmbiguousComma)
        }
        [x, y, z] => Ok(Point3::new(x, y, z).into()),
        [_, _, _, _] if text.contains(' ') && tight_commas(&text).count() == 2 => {
            Err(PointError::AmbiguousComma)
        }
        _ => Err(PointError::WrongCount(numbers.len())),
    }
}

/// Reads one finite coordinate, in metres.
pub(crate) fn parse_coordinate(word: &str) -> Result<f64, PointError> {
    match word.parse::<f64>() {
        Ok(metres) if is_coordinate(metres) => Ok(metres),
        Ok(metres) if !metres.is_nan() => Err(PointError::OutOfRange(word.to_owned())),
        _ => Err(PointError::NotANumber(word.to_owned())),
    }
}

/// `text` with what a Chinese input method or a word processor types turned into plain ASCII.
pub(crate) fn to_ascii_forms(text: &str) -> String {
    let plain = |c: char| match c {
        '！'..='～' => char::from((u32::from(c) - 0xfee0) as u8),
        '−' | '–' | '—' | '‐' | '‑' => '-',
        '、' => ',',
        '。' => '.',
        '“' | '”' => '"',
        c if c.is_whitespace() => ' ',
        c => c,
    };
    let visible = |c: &char| !matches!(c, '\u{200b}'..='\u{200f}' | '\u{feff}');
    text.chars().filter(visible).map(plain).collect()
}

/// The offsets of commas that have a digit on each side.
fn tight_commas(text: &str) -> impl Iterator<Item = usize> {
    let triples = text.as_bytes().windows(3).enumerate();
    triples
        .filter(|(_, w)| w[0].is_ascii_digit() && w[1] == b',' && w[2].is_ascii_digit())
        .map(|(at, _)| at + 1)
}

fn resolve_decimal_commas(text: &str) -> String {
    let mut resolved = text.to_owned();
    for at in tight_commas(text) {
        resolved.replace_range(at..=at, ".");
    }
    resolved
}

fn labelled(words: &[&str]) -> Result<Spot, PointError> {
    let mut axes = [None; 3];
    for pair in words.chunks(2) {
        let (axis, number) = match pair {
            ["x", number] => (0, number),
            ["y", number] => (1, number),
            ["z", number] => (2, number),
            _ => return Err(PointError::BadLabels),
        };
        if axes[axis].replace(parse_coordinate(number)?).is_some() {
            return Err(PointError::BadLabels);
        }
    }
    match axes {
        [Some(x), y, Some(z)] => Ok(Spot::new(Point::new(x, z), y)),
        _ => Err(PointError::BadLabels),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_are_taken_as_people_paste_them() {
        for text in [
            "12.5,-34",
            " 12.5\t-34\n",
            "(12.5, -34)",
            "[12.5, 7, -34],",
            "12.5,7,-34",
            "12.5 7 -34",
            "x=12.5 z=-34",
            "Z: -34, Y: 7, X: 12.5",
            r#"{"x": 12.5, "y": 7, "z": -34}"#,
            "（１２。５，−34）",
            "12,5; -34",
            "+1.25e1,-34.",
        ] {
            let spot = Spot::new(Point::new(12.5, -34.0), text.contains('7').then_some(7.0));
            assert_eq!(parse_point(text), Ok(spot), "{text}");
        }
    }

    #[test]
    fn what_is_not_a_point_says_why() {
        use PointError::*;
        for (text, error) in [
            ("", WrongCount(0)),
            ("12", WrongCount(1)),
            ("1 2 3 4", WrongCount(4)),
            ("12,north", NotANumber("north".into())),
            ("NaN,1", NotANumber("nan".into())),
            ("inf,1", OutOfRange("inf".into())),
            ("1,1e300", OutOfRange("1e300".into())),
            ("x=1 y=2", BadLabels),
            ("x=1 x=2 z=3", BadLabels),
            ("12,5 34", AmbiguousComma),
            ("12,5 34,5", AmbiguousComma),
            ("1,200, 34", AmbiguousComma),
        ] {
            assert_eq!(parse_point(text), Err(error), "{text}");
        }
    }
}
