//! The names of `doctor`'s checks. Most of what they find is in the catalogue.

use super::{Lang, Text};

sentences! {
    hotkey_of_maaend(setting: &str, key: &str) =>
        "MaaEnd is running, and {key} is its hotkey too. Close it, turn its global hotkeys off, or change {setting}.",
        "MaaEnd 正在运行，{key} 也是它的热键。请关闭它或它的全局热键，或修改 {setting}。";
}

/// `name` is the check's in JSON.
pub(crate) fn check_name(lang: Lang, name: &'static str) -> &'static str {
    lang.pick(match name {
        "window" => Text(name, "窗口"),
        "privileges" => Text(name, "权限"),
        "capture" => Text(name, "截图"),
        "hdr" => Text("HDR", "HDR 显示"),
        "minimap" => Text(name, "小地图"),
        "feed" => Text(name, "位置数据源"),
        "map_picture" => Text("map picture", "地图图片"),
        "position" => Text(name, "位置"),
        "grid" => Text(name, "网格"),
        "hotkeys" => Text(name, "热键"),
        "mod" => Text(name, "模组"),
        "measurement" => Text(name, "测量"),
        _ => Text(name, name),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_check_has_a_chinese_name() {
        let source = concat!(
            include_str!("../cli/doctor.rs"),
            include_str!("../game/live/doctor/mod.rs"),
            include_str!("../game/live/doctor/checks.rs"),
            include_str!("../game/live/doctor/feed_checks.rs"),
        );
        let after = ["check(", "name:"].map(|start| source.split(start).skip(1));
        let name = |rest: &'static str| rest.trim_start().strip_prefix('"')?.split('"').next();
        let names = Vec::from_iter(after.into_iter().flatten().filter_map(name));
        assert!(names.contains(&"mod") && names.contains(&"hotkeys"));
        for name in names {
            assert!(!check_name(Lang::Zh, name).is_ascii(), "{name}");
        }
    }
}
