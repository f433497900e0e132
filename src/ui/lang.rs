//! The console's two languages. Each text is written in both where it is used,
//! so that the compiler refuses one that lacks a translation or an argument.

use crate::config::Language;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lang {
    En,
    Zh,
}

/// A fixed text, in English and in Chinese.
pub(super) type Text = [&'static str; 2];

impl Lang {
    pub(super) fn chosen(setting: Language) -> Self {
        match setting {
            Language::En => Self::En,
            Language::Zh => Self::Zh,
            Language::Auto => Self::of_locale(&sys_locale::get_locale().unwrap_or_default()),
        }
    }

    fn of_locale(locale: &str) -> Self {
        if locale.to_ascii_lowercase().starts_with("zh") {
            Self::Zh
        } else {
            Self::En
        }
    }

    pub(super) const fn pick(self, text: Text) -> &'static str {
        text[self as usize]
    }
}

/// `format!` in the language in use: `tr!(lang, "{n} stops", "{n} 站")`.
macro_rules! tr {
    ($lang:expr, $en:literal, $zh:literal $(, $argument:expr)* $(,)?) => {
        match $lang {
            $crate::ui::lang::Lang::En => format!($en $(, $argument)*),
            $crate::ui::lang::Lang::Zh => format!($zh $(, $argument)*),
        }
    };
}

pub(super) use tr;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_chinese_locale_gives_chinese() {
        for locale in ["zh-CN", "zh-Hans-CN", "ZH"] {
            assert_eq!(Lang::of_locale(locale), Lang::Zh);
        }
        for locale in ["en-US", "C", "", "ja-JP"] {
            assert_eq!(Lang::of_locale(locale), Lang::En);
        }
    }
}
