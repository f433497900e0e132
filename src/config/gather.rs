//! What there is to gather, and how its prompts read.

use super::schema::section;

const PICKED: [&str; 30] = [
    "荞花|Buckflower",
    "映火荞花|Firebuckle",
    "柑实|Citrome",
    "黯银柑实|Umbraline",
    "锦草|Jincao",
    "蓬茸锦草|Fluffed Jincao",
    "芽针|Yazhen",
    "荆刺芽针|Thorny Yazhen",
    "砂叶|Sandleaf",
    "酮化灌木|Aketine",
    "灰芦麦|Reed Rye",
    "苦叶椒|Tartpepper",
    "琼叶参|Redjade Ginseng",
    "金石稻|Amber Rice",
    "新笋|Young Bamboo Sprout",
    "原木|Wood",
    "萤壳虫|Glowbug",
    "灼壳虫|Scorchbug",
    "轻红柱状菌|Pink Bolete",
    "中红柱状菌|Red Bolete",
    "重红柱状菌|Ruby Bolete",
    "血菌|Bloodcap",
    "星门菌|Cosmagaric",
    "塔罗斯菌|Talos Cap",
    "晶化多齿叶|Kalkodendra",
    "纯晶多齿叶|Chrysodendra",
    "至晶多齿叶|Vitrodendra",
    "受蚀玉化叶|Blighted Jadeleaf",
    "岩天使叶|False Aggela",
    "红矛叶|Crimson Spearleaf",
];
const STRUCK: [&str; 6] = [
    "轻黯石|Kalkonyx",
    "中黯石|Auronyx",
    "重黯石|Umbronyx",
    "燎石|Igneosite",
    "武陵石|Wulingstone",
    "协议纹石|Protocolith",
];
const VERBS: [&str; 7] = [
    "采集", "收集", "拾取", "collect", "gather", "harvest", "pick up",
];

section! {
    /// Gathering. An item is its names, joined by |; the first is the one that is shown.
    ["gather"] pub(crate) struct GatherConfig {
        /// The items that have a prompt.
        items: Vec<String> as Harmless = PICKED.map(String::from).into();
        /// The items that are struck.
        ores: Vec<String> as Harmless = STRUCK.map(String::from).into();
        /// Words that may stand before or after an item's name in its prompt.
        verbs: Vec<String> as Harmless = VERBS.map(String::from).into();
        /// How often ore is struck.
        strikes: u32 = 2, 1 => 100;
        /// How long its drops are then waited for, in seconds.
        drops_s: f64 = 10.0, 0.0 => 600.0;
    }
}
