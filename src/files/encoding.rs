//! Tells which encoding a text was saved in.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// The encoding of `bytes`, and the length of their byte-order mark.
pub(super) fn of(bytes: &[u8]) -> (&'static Encoding, usize) {
    let unmarked = || match bytes {
        [1..=0x7f, 0, ..] => UTF_16LE,
        [0, 1..=0x7f, ..] => UTF_16BE,
        // With a zero byte it is not text at all, and may be far too long to study.
        _ if str::from_utf8(bytes).is_ok() || bytes.contains(&0) => UTF_8,
        _ => code_page(bytes, &sys_locale::get_locale().unwrap_or_default()),
    };
    Encoding::for_bom(bytes).unwrap_or_else(|| (unmarked(), 0))
}

/// The detector's hint is a country's domain, which is how a locale such as `zh-CN` ends.
fn code_page(bytes: &[u8], locale: &str) -> &'static Encoding {
    let country = (locale.rsplit_once('-').map(|(_, end)| end))
        .filter(|end| end.bytes().all(|it| it.is_ascii_alphabetic()))
        .map(str::to_ascii_lowercase);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(country.as_deref().map(str::as_bytes), Utf8Detection::Deny)
}

#[cfg(test)]
mod tests {
    use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    fn is_read(saved_as: &'static Encoding, name: &str, locale: &str) -> bool {
        let text = format!("name,x,z\n{name},1,2\n");
        let bytes = saved_as.encode(&text).0;
        code_page(&bytes, locale).decode(&bytes).0 == text
    }

    #[test]
    fn one_name_in_the_systems_own_language_is_enough() {
        let western = "Estação,Conceição,Höhle,Größe,Grüß,café,Île,Añejo,10°,“home”";
        let chinese = "家,矿点,源石矿,荞花,储藏箱II,矿点（东）,C:/用户/地图,紫晶矿A区,a矿点b";
        for (locale, encoding, names) in [
            ("pt-BR", WINDOWS_1252, western),
            ("en-US", WINDOWS_1252, western),
            ("zh-CN", GBK, chinese),
            ("zh-Hans-CN", GBK, chinese),
            ("zh-TW", BIG5, "礦點"),
            ("ja-JP", SHIFT_JIS, "鉱石"),
            ("ko-KR", EUC_KR, "광산"),
            ("ru-RU", WINDOWS_1251, "Дома"),
            ("cs-CZ", WINDOWS_1250, "Třeboň"),
        ] {
            for name in names.split(',').chain([names]) {
                assert!(is_read(encoding, name, locale), "{name} in {locale}");
            }
        }
    }

    #[test]
    fn a_longer_text_needs_no_hint() {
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
            for locale in ["", "C", "es-419", "x-É.", "en-US"] {
                assert!(is_read(encoding, text, locale), "{text} in {locale}");
            }
        }
    }
}
