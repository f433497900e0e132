//! What is wrong with a Luanti world, or with what the mod wrote there.

use crate::files::limits::SURVEY_COLUMNS;
use crate::store::luanti::WorldFault;

texts! {
    SET_UP =>
        "run `gridpilot setup --luanti` on this world, and open it again",
        "请对这个世界运行 `gridpilot setup --luanti`，再重新打开它";
    NO_WORLD_FILE => "it has no world.mt", "其中没有 world.mt";
    NO_FOLDER => "there is no such folder", "没有这个文件夹";
}

says! { WorldFault:
    NotAWorld { exists, nearest } =>
        "{}, so it is not a Luanti world. Make one in the game, and give its folder or its name{nearest}",
        "{}，因此不是 Luanti 世界。请在游戏中新建一个，并给出它的文件夹或名称{nearest}",
        if *exists { NO_WORLD_FILE } else { NO_FOLDER };
    Unreadable(cause) => "{cause}; {}", "{cause}；{}", SET_UP;
    OutOfRange => "its position is beyond any world; {}", "位置超出了世界的范围；{}", SET_UP;
    PartialTile => "it is not a whole tile of a world; {}", "这不是一个完整的世界区块；{}", SET_UP;
    UnsoundFloors => "a column's floors are out of order, or have no headroom; {}", "有一格的各层地面顺序不对，或上方没有空间；{}", SET_UP;
    TooManyColumns => "it holds over {SURVEY_COLUMNS} columns; {}", "超过了 {SURVEY_COLUMNS} 格；{}", SET_UP;
}
