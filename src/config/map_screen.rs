//! Where things are on the game's map screen, and what they say.

use serde::{Deserialize, Serialize};

use super::schema::section;
use super::screen::ScreenArea;

section! {
    /// Teleporting by the game's map screen. An area is its left, top, right and bottom, as shares
    /// of a 16:9 window.
    ["map_screen"] pub(crate) struct MapScreenConfig {
        /// Whether gridpilot works it. If not, the bell rings for you to teleport.
        enabled: bool = true;
        /// What is matched against the map picture.
        ground_area: ScreenArea = ScreenArea::new(0.26, 0.12, 0.64, 0.82);
        /// Where a teleport point's icon may be clicked.
        icon_area: ScreenArea = ScreenArea::new(0.04, 0.17, 0.78, 0.81);
        /// Where the map may be dragged, with nothing of the interface over it.
        drag_area: ScreenArea = ScreenArea::new(0.21, 0.17, 0.78, 0.81);
        /// The line that says "region / sub-area".
        title_area: ScreenArea = ScreenArea::new(0.02, 0.024, 0.25, 0.057);
        /// Where the mission reminder's icon is looked for.
        reminder_area: ScreenArea = ScreenArea::new(0.05, 0.04, 0.2, 0.13);
        /// Where the icon that a marker's panel hides is looked for.
        mind_area: ScreenArea = ScreenArea::new(0.75, 0.0, 1.0, 0.085);
        /// Where the filter's icon is looked for.
        filter_area: ScreenArea = ScreenArea::new(0.05, 0.87, 0.2, 0.97);
        /// Where the button that zooms out is looked for.
        zoom_out_area: ScreenArea = ScreenArea::new(0.95, 0.575, 0.984, 0.635);
        /// Where the overview's button and the regions' tabs are looked for.
        overview_area: ScreenArea = ScreenArea::new(0.75, 0.75, 1.0, 1.0);
        /// Where the list of overlapping markers opens.
        list_area: ScreenArea = ScreenArea::new(0.609, 0.486, 0.922, 0.903);
        /// The line of a marker's panel that names it.
        name_area: ScreenArea = ScreenArea::new(0.762, 0.071, 0.94, 0.112);
        /// The panel's button.
        button_area: ScreenArea = ScreenArea::new(0.815, 0.885, 0.98, 0.955);
        /// What the list and the panel call a marker that can be teleported to.
        point_names: Vec<String> as Harmless = ["协议传送点", "TP Point", "協議傳送點", "協約転送ポイント", "协议核心"].map(String::from).into();
        /// What the button says that teleports.
        button_names: Vec<String> as Harmless = ["传送", "Teleport", "傳送"].map(String::from).into();
        /// Each sub-area: its map, its region as MaaEnd's icons name it, its pixel in the overview
        /// of a 1280 by 720 window, the x and z of its middle, very roughly, and its names in the title.
        sub_areas: Vec<SubArea> as Harmless = SUB_AREAS.map(SubArea::known).into();
    }
}

type Known = (
    &'static str,
    &'static str,
    [u32; 2],
    [i32; 2],
    [&'static str; 2],
);

#[rustfmt::skip]
const SUB_AREAS: [Known; 16] = [
    ("map01", "ValleyIV", [455, 478], [-300, -300], ["枢纽区", "The Hub"]),
    ("map01", "ValleyIV", [295, 261], [-750, 50], ["谷地通道", "Valley Pass"]),
    ("map01", "ValleyIV", [750, 631], [300, -700], ["阿伯莉采石场", "Aburrey Quarry"]),
    ("map01", "ValleyIV", [837, 380], [600, -200], ["源石研究园", "Originium Science Park"]),
    ("map01", "ValleyIV", [785, 203], [500, 350], ["矿脉源区", "Origin Lodespring"]),
    ("map01", "ValleyIV", [541, 151], [-100, 450], ["供能高地", "Power Plateau"]),
    ("map02", "Wuling", [462, 491], [-950, -1450], ["景玉谷", "Jingyu Valley"]),
    ("map02", "Wuling", [546, 302], [-1100, -400], ["武陵城", "Wuling City"]),
    ("map02", "Wuling", [603, 478], [-350, -1250], ["清波寨", "Qingbo Stockade"]),
    ("map02", "Wuling", [394, 415], [-1400, -1250], ["首墩", "Marker Stone"]),
    ("map02", "Wuling", [675, 333], [-350, -400], ["试验园区", "Test Area"]),
    ("map02", "Wuling", [616, 633], [250, -1900], ["藏剑谷", "Sword Vault Dale"]),
    ("map02", "Wuling", [724, 222], [-550, 600], ["应龙关", "Yinglung Pass"]),
    ("map02", "Wuling", [851, 131], [-150, 1200], ["北部禁区", "North Wuling Exclusion Zone"]),
    ("map02", "Wuling", [857, 282], [0, 0], ["雪松林", "Snowy Forest"]),
    ("map02", "Wuling", [1072, 187], [700, 700], ["祀的画", "Si's Painting"]),
];

/// The part of a map that the map screen shows at one time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Row", into = "Row")]
pub(crate) struct SubArea {
    pub map: String,
    pub region: String,
    pub in_overview_px: [u32; 2],
    pub middle: [i32; 2],
    pub names: Vec<String>,
}

type Row = (String, String, [u32; 2], [i32; 2], Vec<String>);

impl SubArea {
    fn known((map, region, pixel, middle, names): Known) -> Self {
        let names = names.map(String::from).into();
        (map.into(), region.into(), pixel, middle, names).into()
    }
}

impl From<Row> for SubArea {
    fn from((map, region, in_overview_px, middle, names): Row) -> Self {
        Self {
            map,
            region,
            in_overview_px,
            middle,
            names,
        }
    }
}

impl From<SubArea> for Row {
    fn from(area: SubArea) -> Self {
        (
            area.map,
            area.region,
            area.in_overview_px,
            area.middle,
            area.names,
        )
    }
}

#[cfg(feature = "app")]
impl MapScreenConfig {
    /// The sub-areas of `map`, each with its place among all of them.
    pub(crate) fn sub_areas_of(&self, map: &str) -> impl Iterator<Item = (usize, &SubArea)> {
        let all = self.sub_areas.iter().enumerate();
        all.filter(move |(_, it)| it.map.eq_ignore_ascii_case(map))
    }
}
