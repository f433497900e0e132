//! Tells which encoding a text was saved in.

use std::collections::HashSet;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, GBK, UTF_8, UTF_16BE, UTF_16LE};

/// The detector is believed outright once it has this many different bytes beyond ASCII.
/// With fewer, it takes `矿点` for Korean and `源石矿` for Greek.
const TELLING_BYTES: usize = 32;

pub(super) struct Guess {
    pub encoding: &'static Encoding,
    /// The length of the byte-order mark.
    pub mark: usize,
    /// Another likely encoding, in which the text would read otherwise.
    pub rival: Option<&'static Encoding>,
}

pub(super) fn guess(bytes: &[u8]) -> Guess {
    let (encoding, mark, rival) = match (Encoding::for_bom(bytes), bytes) {
        (Some((encoding, mark)), _) => (encoding, mark, None),
        (_, [1..=0x7f, 0, ..]) => (UTF_16LE, 0, None),
        (_, [0, 1..=0x7f, ..]) => (UTF_16BE, 0, None),
        // With a zero byte it is not text at all, and may be far too long to study.
        _ if str::from_utf8(bytes).is_ok() || bytes.contains(&0) => (UTF_8, 0, None),
        _ => return legacy(bytes),
    };
    Guess {
        encoding,
        mark,
        rival,
    }
}

fn legacy(bytes: &[u8]) -> Guess {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let [anywhere, in_china, in_the_west] = [None, Some(b"cn"), Some(b"fr")]
        .map(|domain| detector.guess(domain.map(|it| &it[..]), Utf8Detection::Deny));
    let telling: HashSet<_> = bytes.iter().filter(|byte| !byte.is_ascii()).collect();
    let (encoding, rivals) = match () {
        () if telling.len() >= TELLING_BYTES => (anywhere, [anywhere; 2]),
        () if in_china == GBK && looks_chinese(bytes) => (GBK, [anywhere; 2]),
        () => (in_the_west, [anywhere, in_china]),
    };
    let read = |encoding: &'static Encoding| encoding.decode_without_bom_handling(bytes).0;
    let differs = |&rival: &&'static Encoding| rival != encoding && read(rival) != read(encoding);
    Guess {
        encoding,
        mark: 0,
        rival: rivals.into_iter().find(differs),
    }
}

/// Accents are valid GBK too, but they come alone, or two together inside a word.
fn looks_chinese(bytes: &[u8]) -> bool {
    let (mut hanzi, mut accents, mut at) = (0, 0, 0_usize);
    for run in bytes.split(u8::is_ascii) {
        let beside = [at.checked_sub(1), Some(at + run.len())];
        let is_letter = |&index: &usize| bytes.get(index).is_some_and(u8::is_ascii_lowercase);
        match run.len() {
            2 if beside.iter().flatten().any(is_letter) => accents += 2,
            1 => accents += 1,
            length => hanzi += length,
        }
        at += run.len() + 1;
    }
    hanzi > accents
}

#[cfg(test)]
mod tests {
    use encoding_rs::{BIG5, EUC_KR, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    /// Whether a table with `name` in it is read rightly, and whether that is in doubt.
    fn reading(saved_as: &'static Encoding, name: &str) -> (bool, bool) {
        let text = format!("name,x,z\n{name},1,2\n");
        let bytes = saved_as.encode(&text).0;
        let guess = guess(&bytes);
        (
            guess.encoding.decode(&bytes).0 == text,
            guess.rival.is_some(),
        )
    }

    #[test]
    fn one_western_or_chinese_name_is_enough() {
        let western = "Estação,Conceição,Höhle,Größe,Grüß,café,Île,Añejo,10°,“home”";
        let chinese = "家,矿点,源石矿,荞花,储藏箱II,矿点（东）,C:/用户/地图,紫晶矿A区,a矿点b";
        for (encoding, names) in [(WINDOWS_1252, western), (GBK, chinese)] {
            for name in names.split(',').chain([names]) {
                assert!(reading(encoding, name).0, "{name}");
            }
        }
    }

    #[test]
    fn a_name_that_may_be_misread_is_never_taken_for_certain() {
        for (encoding, name) in [
            (GBK, "a家b"),
            (WINDOWS_1252, "Éé"),
            (WINDOWS_1250, "Łódź"),
            (WINDOWS_1251, "Дома"),
            (BIG5, "礦點"),
            (SHIFT_JIS, "鉱石"),
            (EUC_KR, "광산"),
        ] {
            assert_ne!(reading(encoding, name), (false, false), "{name}");
        }
    }

    #[test]
    fn a_longer_text_leaves_no_doubt() {
        for (encoding, text) in [
            (
                GBK,
                "先去东边的矿点采集源石，再坐滑索回到营地，顺路打开储藏箱并且收获荞花",
            ),
            (
                BIG5,
                "先去東邊的礦點採集源石，再坐滑索回到營地，順路打開儲藏箱並且收穫蕎花，然後繼續前進尋找寶物",
            ),
            (
                EUC_KR,
                "먼저 동쪽 광산에서 원석을 캐고 집라인을 타고 야영지로 돌아오는 길에 보관함을 연다",
            ),
            (WINDOWS_1251, "Старая шахта"),
        ] {
            assert_eq!(reading(encoding, text), (true, false), "{text}");
        }
    }
}
