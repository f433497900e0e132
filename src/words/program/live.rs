//! What stands between gridpilot and the real game: its window, its feed and its controls.

use crate::files::limits::{FEED_MESSAGE_BYTES, FEED_MESSAGES_PER_S};
use crate::files::quoted;
use crate::game::live::input::InputError;
use crate::game::live::{CaptureFault, DesktopError, FeedFault, Trouble};
use crate::game::pose::relay::{ClientFault, RelayError};

says! { Trouble:
    NoWindow(process) =>
        "The window of {process} is not open. Start the game, or set live.process.",
        "{process} 的窗口未打开。请启动游戏，或设置 live.process。";
    NoX11Window(process) =>
        "The window of {process} is not open, or is on Wayland, where it cannot be driven. Start the game \
         with SDL_VIDEODRIVER=x11, or a Flatpak with `flatpak run --nosocket=wayland --socket=x11`.",
        "{process} 的窗口未打开，或者位于无法操作的 Wayland 上。请带上 SDL_VIDEODRIVER=x11 启动游戏；\
         Flatpak 请用 `flatpak run --nosocket=wayland --socket=x11`。";
    Minimised => "The game is minimised. Bring it to the front.", "游戏已最小化。请把它切到前台。";
    NotInFront => "The game is not in front. Click on its window.", "游戏不在前台。请点一下它的窗口。";
    Covered => "Another window covers the game. Bring the game to the front.", "游戏被其他窗口遮挡。请把游戏切到前台。";
    NotAdmin =>
        "The game takes input only from an administrator. Start the terminal with \"Run as administrator\".",
        "游戏只接受管理员程序的输入。请用“以管理员身份运行”启动终端。";
    Capture(cause) =>
        "The game's window cannot be captured ({cause}). Move all of it onto one monitor.",
        "无法截取游戏窗口（{cause}）。请把整个窗口移到同一台显示器上。";
    Black =>
        "The game's picture is black. If it is not loading, run it in a window or borderless, not in exclusive full screen.",
        "游戏画面全黑。如果不是正在加载，请改用窗口或无边框模式，不要独占全屏。";
    Frozen =>
        "The game's picture is frozen. If the game is running, set live.capture = \"monitor\" \
         and run it in a window or borderless.",
        "游戏画面静止不动。如果游戏在正常运行，请设置 live.capture = \"monitor\"，并改用窗口或无边框模式。";
    Hdr =>
        "HDR is on, which washes out the game's picture. Turn it off in Windows' display settings, or with Win+Alt+B.",
        "HDR 已开启，截到的游戏画面会过曝。请在 Windows 的显示设置中关闭它，或按 Win+Alt+B。";
    NoFrames =>
        "No picture has come from the game for a while. Check that it is responding.",
        "有一阵子没有收到游戏画面了。请确认游戏没有卡住。";
    NoMinimap => "No minimap shows. Close any menu, map or dialogue.", "看不到小地图。请关闭菜单、地图或对话。";
    Unanchored =>
        "Waiting for a position from the feed. Stand still for a moment.", "正在等待位置数据源给出位置。请站着别动一会儿。";
    Searching =>
        "Looking for the minimap in the map pictures. If this lasts, run `gridpilot doctor`.",
        "正在地图图片中寻找小地图。如果一直找不到，请运行 `gridpilot doctor`。";
    NoPositionSource =>
        "There is no position yet. Run `gridpilot setup` for the map pictures, or open the official map \
         page with the relay userscript.",
        "还没有位置。请运行 `gridpilot setup` 导入地图图片，或打开装有转发脚本的官方地图页面。";
    MenuOpen => "A menu is open in the game. Close it.", "游戏中有菜单开着。请关闭它。";
    Paused => "The game is paused. Close its menu.", "游戏已暂停。请关闭它的菜单。";
    PausedBehind =>
        "The pose is stale: the game is paused, or in another world. Go back to it and play on.",
        "位置没有更新：游戏暂停了，或在另一个世界中。请回到游戏继续。";
    StalePose(file) =>
        "The pose file is stale: {file} is not being written. Check that the game is responding, and \
         that --world is the world being played.",
        "位置文件已过时：{file} 没有在更新。请确认游戏没有卡住，且 --world 是正在玩的世界。";
    NoMod(world) =>
        "The world has no gridpilot mod. Run `gridpilot setup --luanti \"{world}\"`, and open the world again.",
        "这个世界没有 gridpilot 模组。请运行 `gridpilot setup --luanti \"{world}\"`，然后重新打开世界。";
    WorldNotOpen(world) =>
        "The mod is not running in {world}. Open that world, or leave it and open it again.",
        "模组没有在 {world} 中运行。请打开该世界，或退出后重新打开。";
    Multiplayer =>
        "The mod serves single player only. Open the world with Host Server turned off.",
        "模组仅用于单人游戏。请关闭“建立服务器”后再打开世界。";
    ModShowsNoMinimap(world) =>
        "The mod shows no minimap. Run `gridpilot setup --luanti \"{world}\" --game luanti-screen`, and open the world again.",
        "模组没有显示小地图。请运行 `gridpilot setup --luanti \"{world}\" --game luanti-screen`，然后重新打开世界。";
    ModIsForScreen(world) =>
        "The mod is set up for --game luanti-screen. Use that, or run `gridpilot setup --luanti \"{world}\"` and open the world again.",
        "模组是为 --game luanti-screen 安装的。请改用它，或运行 `gridpilot setup --luanti \"{world}\"` 后重新打开世界。";
    MinimapOff =>
        "The game's minimap is off. In its settings, set enable_minimap = true, and open the world again.",
        "游戏的小地图已关闭。请在游戏设置中设 enable_minimap = true，然后重新打开世界。";
    MinimapRound =>
        "The game's minimap is round, and so turns with the camera. In its settings, set minimap_shape_round = false, and open the world again.",
        "游戏的小地图是圆形的，会随镜头转动。请在游戏设置中设 minimap_shape_round = false，然后重新打开世界。";
    Dead => "The character is dead. Respawn.", "角色已死亡。请重生。";
    BadReport(problem) => "{problem}.", "{problem}。";
    FeedSilent(port) =>
        "No pose is coming to port {port}. Start the program that sends the game's feed.",
        "端口 {port} 没有收到位置。请启动发送游戏位置的程序。";
    FeedRefused(why) => "The feed was turned away: {why}.", "位置数据源被拒绝：{why}。";
    NoHeading =>
        "The feed gives no heading. Send \"heading\" beside x, y and z.",
        "位置数据源没有给出朝向。请在 x、y、z 之外一并发送 \"heading\"。";
}

says! { CaptureFault:
    Unsupported => "this build has no capture", "此版本不含截图功能";
    OnNoMonitor => "it is on no monitor", "它不在任何显示器上";
    NoGraphicsCapture => "this Windows has no graphics capture", "此版本的 Windows 不支持图形捕获";
    NoPicture => "it sends no picture", "它没有送来画面";
    PictureTooSmall => "its picture is smaller than it is", "画面比窗口小";
    NoGraphicsCard => "there is no graphics card", "没有显卡";
    GraphicsCardFull => "the graphics card has no room", "显存不足";
    BigEndian => "the display is big-endian", "显示器使用大端字节序";
    NotEightBits => "its colours are not of 8 bits", "颜色不是 8 位的";
}

says! { DesktopError:
    System(error) => "cannot reach the desktop: {error}", "无法连接桌面：{error}";
    NoDisplay(cause) =>
        "cannot reach the desktop: {cause}; on Linux, DISPLAY must name an X11 display",
        "无法连接桌面：{cause}；在 Linux 上，DISPLAY 必须指向一个 X11 显示";
    Unsupported => "cannot reach the desktop: only Windows and X11 are supported", "无法连接桌面：只支持 Windows 和 X11";
}

says! { InputError:
    Connect(error) => "cannot reach the keyboard and mouse: {error}", "无法访问键盘和鼠标：{error}";
    Refused(error) =>
        "the system refused input ({error}); run `gridpilot doctor`", "系统拒绝了输入（{error}）；请运行 `gridpilot doctor`";
    NoGuard(error) => "cannot start the input guard: {error}", "无法启动输入守护：{error}";
    NoKeeper(error) =>
        "cannot start the process that releases the keys if this one is killed: {error}",
        "无法启动在本进程被强制结束后松开按键的进程：{error}";
    HotkeyTaken(key) =>
        "\"{}\" is a hotkey and is also bound to something else in [input]; choose another key",
        "\"{}\" 是热键，又在 [input] 中绑定了别的功能；请换一个键", key.to_string();
    Halted => "input has been shut off, because gridpilot is closing", "gridpilot 正在关闭，输入已停止";
    KeyMayBeDown(cause) => "A key may still be down: {cause}", "可能还有按键没松开：{cause}";
    Stalled => "The tick has stalled, so every key was released.", "程序卡顿，已松开所有按键。";
}

says! { FeedFault:
    Off =>
        "this game's pose comes from its feed alone, so feed.enabled must be on",
        "这个游戏的位置只来自位置数据源，因此必须开启 feed.enabled";
    NoWorld => "say which world is being played with --world: its folder", "请用 --world 指明正在玩的世界：它的文件夹";
    WhichWorld(names) =>
        "say which world is being played with --world: its folder, or one of: {names}",
        "请用 --world 指明正在玩的世界：它的文件夹，或以下之一：{names}";
}

says! { RelayError:
    PortTaken(port) =>
        "port {port} is taken, so the position feed cannot come in. Close the other gridpilot or map \
         tool that has it, or go by map pictures alone with --set feed.enabled=false",
        "端口 {port} 已被占用，收不到位置数据。请关闭占用它的另一个 gridpilot 或地图工具，\
         或用 --set feed.enabled=false 只靠地图图片定位";
    Listen(port, error) =>
        "cannot listen for the position feed on port {port}: {error}. Set feed.port, and the userscript's port, to another",
        "无法在端口 {port} 上接收位置数据：{error}。请把 feed.port 和用户脚本的端口改成别的";
    TurnedAway(why) => "The position feed turned a client away: {why}.", "位置数据源拒绝了一个客户端：{why}。";
}

says! { ClientFault:
    TooManyMessages => "it sent over {FEED_MESSAGES_PER_S} messages a second", "它每秒发送超过 {FEED_MESSAGES_PER_S} 条消息";
    MessageTooLarge => "it sent a message of over {FEED_MESSAGE_BYTES} bytes", "它发送的消息超过 {FEED_MESSAGE_BYTES} 字节";
    ForeignOrigin(origin) => "its origin, {}, is not in feed.origins", "它的来源 {} 不在 feed.origins 中", quoted(&origin);
}
