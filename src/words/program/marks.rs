//! The player's zip-line racks: what is wrong with marks, and what `marks` prints.

use std::path::Path;

use super::Counted;
use super::MapName;
use super::Text;
use crate::files::limits::{LINKS, TEXT_FILE_BYTES};
use crate::files::quoted;
use crate::geo::Point3;
use crate::say::Problem;
use crate::store::marks::{CredentialFault, FetchFault, MarksFault, Skipped};

says! { MarksFault:
    NotAReply => "it is not a saved mark-list reply or a Ziplines.json", "这不是保存的标记列表响应或 Ziplines.json";
    NotATable =>
        "it is not a saved mark-list reply, a Ziplines.json, or a table with the columns x, y and z",
        "这不是保存的标记列表响应、Ziplines.json，也不是含 x、y、z 列的表格";
    NoData => "it has no \"data\" and no \"maps\"", "其中既没有 \"data\" 也没有 \"maps\"";
    NoSuchAccount =>
        "it has no marks of marks.account; clear that setting, and `gridpilot marks show` lists the accounts",
        "其中没有 marks.account 的标记；请清空该设置，再用 `gridpilot marks show` 查看各账号";
    TooManyLinks =>
        "its racks are so close together that they pass the limit of {LINKS} links", "滑索架过于密集，连接数超过了 {LINKS} 的上限";
    RowTooWide { count, width } =>
        "it has {count} values, not {width}; put quotes round any value that has a comma in it",
        "有 {count} 个值，应为 {width} 个；含逗号的值请加上引号";
    UnknownKind(kind) =>
        "the kind is {}, but it must be short, long, or the game's name for a rack or a power source",
        "种类是 {}，但必须是 short、long，或游戏中滑索架或电源的名称", quoted(&kind);
    NotAddedThere { spot, nearest } =>
        "no rack that you added is at ({spot}); the nearest is at ({nearest})", "({spot}) 没有你添加的滑索架；最近的在 ({nearest})";
    NoneAdded =>
        "you have added no rack on this map; one from the game's marks goes when they are got again",
        "你没有在这张地图上添加过滑索架；来自游戏标记的滑索架，在重新获取标记后才会消失";
    SeveralAccounts =>
        "the marks are of several accounts, and only the last one's are used; set marks.account to one that \
         `gridpilot marks show` lists",
        "标记来自多个账号，只使用了最后一个账号的；请把 marks.account 设为 `gridpilot marks show` 列出的其中之一";
    ListMissing => "the marks have no saveMarks, so no zip line is used", "标记中没有 saveMarks，因此不使用滑索";
    NoneOnMap { count, map as MapName } =>
        "none of the {count} racks in the marks is on {map}; `gridpilot marks show` lists them",
        "标记中的 {count} 个滑索架都不在 {map} 上；可用 `gridpilot marks show` 查看";
}

says! { CredentialFault:
    Missing { key, variable } =>
        "there is no {key}; put {key} = \"...\" in this file, or set {variable}; docs/zip-lines.md says where it is found",
        "缺少 {key}；请在此文件中写上 {key} = \"...\"，或设置 {variable}；docs/zip-lines.md 说明了在哪里找到它";
    OddCharacter { key, variable } =>
        "{key}, here or in {variable}, has a space or an odd character; copy it again",
        "此处或 {variable} 中的 {key} 含有空格或异常字符；请重新复制";
    ReadableByOthers => "other users can read it; run `chmod 600` on it", "其他用户也能读取它；请对它运行 `chmod 600`";
    NotAnAssignment => "write it as key = \"value\"", "请写成 键 = \"值\"";
}

says! { FetchFault:
    NotAUrl(cause) => "marks.base_url is not a URL: {cause}", "marks.base_url 不是网址：{cause}";
    NotHttps =>
        "marks.base_url must start with https://, or the credentials would be sent in the clear",
        "marks.base_url 必须以 https:// 开头，否则凭据会以明文发送";
    NoTls(cause) => "cannot set up HTTPS: {cause}", "无法建立 HTTPS：{cause}";
    BadHeader(name) => "{name} cannot be sent; copy it again", "无法发送 {name}；请重新复制";
    TimedOut { host, timeout } =>
        "{host} did not answer within {} (marks.timeout_s)", "{host} 在 {} 内没有响应（marks.timeout_s）", format!("{:?}", *timeout);
    Unreachable { host, cause } => "cannot reach {host}: {cause}", "无法连接 {host}：{cause}";
    BrokeOff { host, cause } => "the reply from {host} broke off: {cause}", "来自 {host} 的响应中断了：{cause}";
    Busy(status) => "the server answered {}", "服务器返回 {}", (*status).to_string();
    Refused(status) =>
        "the server answered {}; check marks.base_url and the credentials",
        "服务器返回 {}；请检查 marks.base_url 和凭据", (*status).to_string();
    BadDeviceId =>
        "the server did not accept the device id (code 10001); copy dId from your browser again",
        "服务器不接受设备 ID（代码 10001）；请从浏览器重新复制 dId";
    SignInExpired =>
        "the sign-in has expired (code 10002); sign in on the map page, and copy cred and the signing key again",
        "登录已过期（代码 10002）；请在地图网页上登录，并重新复制 cred 和签名密钥";
    BadTime =>
        "the server did not accept the request's time (code 10003); set this computer's clock",
        "服务器不接受请求的时间（代码 10003）；请校准本机时钟";
    OtherCode(code) =>
        "the server answered with error code {code}; check the credentials, the role and server ids, \
         and whether the account needs --global",
        "服务器返回错误代码 {code}；请检查凭据、角色和服务器 ID，以及该账号是否需要 --global";
    TooLarge => "the reply is past the limit of {TEXT_FILE_BYTES} bytes", "响应超过了 {TEXT_FILE_BYTES} 字节的上限";
    Unusable(cause) => "the reply cannot be used: {cause}", "响应无法使用：{cause}";
    NoSavedMarks =>
        "the reply has no saved marks; check marks.role_id and marks.server_id",
        "响应中没有已保存的标记；请检查 marks.role_id 和 marks.server_id";
    TryingAgain(cause) => "{cause}; trying again", "{cause}；正在重试";
    ClockDiffers { ahead_s } =>
        "the server's clock differs by {ahead_s} s; asking again by its time", "服务器的时钟相差 {ahead_s} 秒；正按它的时间重新请求";
}

texts! {
    RACK => "rack", "个滑索架";
    NO_IDS =>
        "give --role-id and --server-id, or set marks.role_id and marks.server_id; they are in the map page's request for mark/list",
        "请给出 --role-id 和 --server-id，或设置 marks.role_id 和 marks.server_id；它们在地图网页的 mark/list 请求中";
    NO_HEIGHT => "a rack needs its height, to be aimed at; give it as X,Y,Z", "滑索架需要高度才能瞄准；请写成 X,Y,Z";
    NOTHING_TO_ADD =>
        "it has no rack to add; `gridpilot marks show` says what it holds",
        "其中没有可添加的滑索架；可用 `gridpilot marks show` 查看它的内容";
    NO_POWER =>
        "No power source in the marks reaches the unpowered; if they do work, set marks.need_power = false",
        "标记中没有电源能覆盖这些未通电的滑索架；如果它们其实能用，请设置 marks.need_power = false";
    NO_LIST =>
        "The file has no saveMarks; save the reply while signed in, with a role chosen",
        "文件中没有 saveMarks；请在登录并选好角色后再保存响应";
    GIVE_A_GRID => "Give --grid to see which racks can be boarded and left", "加上 --grid 可查看哪些滑索架能上能下";
    OFF_THE_GRID => "it is outside the grid", "它在网格之外";
    ON_UNKNOWN => "it is on an unknown cell (see planner.allow_unknown)", "它在未知格上（参见 planner.allow_unknown）";
    ON_BLOCKED => "it is on a blocked cell", "它在障碍格上";
    NO_LINKS => "; no links", "；没有连接";
    BOARD_AND_LEAVE => "; board and leave", "；可上可下";
}

sentences! {
    fetched(map: &str as MapName, racks: usize, unpowered: usize, file: &Path) =>
        "{map}: {} and {unpowered} unpowered, in {file}", "{map}：{}，另有 {unpowered} 个未通电，保存在 {file}", Counted(*racks, RACK);
    added(at: Point3, map: &str as MapName) => "Added a rack at ({at}) on {map}", "已在 {map} 的 ({at}) 添加滑索架";
    replaced(at: Point3, map: &str as MapName) => "Replaced the rack at ({at}) on {map}", "已替换 {map} 上 ({at}) 的滑索架";
    removed(at: Point3, map: &str as MapName) => "Removed the rack at ({at}) on {map}", "已删除 {map} 上 ({at}) 的滑索架";
    imported(map: &str as MapName, added: usize, known: usize, unpowered: usize) =>
        "{map}: added {}; {known} already known, and {unpowered} unpowered",
        "{map}：新增 {}；{known} 个已有，{unpowered} 个未通电", Counted(*added, RACK);
    bans_lifted(count: usize, map: &str as MapName) => "Lifted {} on {map}", "已解除 {map} 上的 {}", Counted(*count, Text("ban", "项禁用"));
    bans(count: usize, map: &str as MapName) => "{} on {map}", "{map} 上有 {}", Counted(*count, Text("banned link", "条被禁用的滑索"));
    lapsed(count: usize) => "; {count} lapsed when the marks changed", "；{count} 条因标记变动而失效";
    link(ends: [Point3; 2]) => "\n  ({}) to ({})", "\n  ({}) 到 ({})", ends[0], ends[1];
    rack(map: &str as MapName, at: Point3, reach_m: f64) => "{map} ({at}), reach {reach_m} m", "{map} ({at})，最远可连 {reach_m} 米";
    level(id: &str) => ", level {id}", "，区域 {id}";
    links_to(racks: Vec<usize>) => "; links to [{racks}]", "；连接到 [{racks}]";
    board_only(why: &Problem) => "; board only: {why}", "；只能上：{why}";
    ride_through(why: &Problem) => "; ride through only: {why}", "；只能途经：{why}";
    unpowered(map: &str as MapName, at: Point3) => "   -  {map} ({at}); unpowered, so left out", "   -  {map} ({at})；未通电，不予使用";
    totals(racks: usize, links: usize) => "{}, {}", "{}，{}", Counted(*racks, RACK), Counted(*links, Text("link", "条滑索"));
    left_out(unpowered: usize, elsewhere: usize, skipped: Skipped) =>
        "Left out: {unpowered} unpowered, {elsewhere} on other maps, {} of other kinds, {} repeated, {} with bad coordinates, {} malformed",
        "未采用：未通电 {unpowered}，在其他地图 {elsewhere}，其他种类 {}，重复 {}，坐标有误 {}，格式有误 {}",
        skipped.other_kinds, skipped.duplicates, skipped.bad_coordinates, skipped.malformed;
    whose(account: &str, others: usize, all: Vec<&String>) =>
        "These are account {account}'s, without {} of others; marks.account chooses from {all}",
        "这些属于账号 {account}，不含其他账号的 {}；marks.account 可选：{all}", Counted(*others, Text("mark", "个标记"));
}

failures! {
    cannot_fetch(map: &str as MapName) =>
        "cannot fetch the marks of {map} (any fetched before are kept)", "无法获取 {map} 的标记（之前获取的仍然保留）";
    no_cell_near(ground: Text) => "{ground}, with no passable cell near it", "{ground}，附近也没有可通行的格子";
}
