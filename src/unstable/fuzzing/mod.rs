//! What the fuzz targets in `fuzz/` run. It is here so that every build checks it.

pub mod targets;

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::targets;

    /// Whether a target accepted its input.
    type FuzzTarget = fn(&[u8]) -> bool;

    const TARGETS: [(&str, FuzzTarget); 10] = [
        ("grid", targets::grid),
        ("terrain", targets::terrain),
        ("marks", targets::marks),
        ("route", targets::route),
        ("feed", targets::feed),
        ("luanti", targets::luanti),
        ("bridge", targets::bridge),
        ("recording", targets::recording),
        ("typed", targets::typed),
        ("text", targets::text),
    ];
    const AWKWARD: [&str; 10] = [
        "-",
        "0",
        "99999999999",
        "1e308",
        "nan",
        "null",
        "\"",
        "\n",
        "源",
        "\u{1b}",
    ];

    fn mutated(seed: &[u8], random: &mut fastrand::Rng) -> Vec<u8> {
        let mut bytes = seed.to_vec();
        for _ in 0..random.usize(1..4) {
            let start = random.usize(..=bytes.len());
            let end = bytes.len().min(start + random.usize(..4));
            let filling = match random.usize(..AWKWARD.len() + 5) {
                index if index < AWKWARD.len() => AWKWARD[index].into(),
                _ => vec![random.u8(..)],
            };
            bytes.splice(start..end, filling);
        }
        bytes
    }

    #[test]
    fn every_seed_is_accepted_and_no_mutation_of_one_panics() {
        let seeds = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/seeds");
        for (name, target) in TARGETS {
            for file in seeds.join(name).read_dir().unwrap() {
                let path = file.unwrap().path();
                let seed = std::fs::read(&path).unwrap();
                assert!(target(&seed), "{}", path.display());
                let mut random = fastrand::Rng::with_seed(1);
                for _ in 0..300 {
                    target(&mutated(&seed, &mut random));
                }
            }
        }
    }
}
