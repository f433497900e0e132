//! A stand-in for the game, to try `--live` against: a real window, backed by the simulator.
//!
//! It takes the game's default keys and raw mouse counts, paints a minimap and the
//! cues, and sends the feed as the relay userscript does. Whenever its true state
//! changes it prints it as a line of JSON. A line of `black`, `frozen`, `menu` or
//! `world` on standard input changes what the window shows, and `filter` hides or shows
//! the teleport points of its map screen.

mod foreground;
mod kit;
mod map_screen;
mod overlay;
mod paint;
mod relay;
#[cfg_attr(windows, path = "win32.rs")]
#[cfg_attr(not(windows), path = "x11.rs")]
mod window;

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use clap::{Parser, ValueEnum};
use foreground::Foreground;
use gridpilot::config::Config;
use gridpilot::geo::Point;
use gridpilot::nav::Key;
use gridpilot::unstable::{Puppet, PuppetState};
use image::{Rgba, RgbaImage};
use kit::Kit;
use map_screen::{Entry, MapScreen, Region};
use paint::{Canvas, Map, Painter, Scene};
use window::Window;

const FRAME: Duration = Duration::from_millis(25);

#[derive(Parser)]
struct Args {
    /// The world's grid; the demo map if left out
    #[arg(long)]
    grid: Option<PathBuf>,
    /// Its zip racks
    #[arg(long)]
    marks: Option<PathBuf>,
    /// Where the character starts
    #[arg(
        long,
        value_name = "X,Z",
        value_delimiter = ',',
        allow_hyphen_values = true
    )]
    from: Vec<f64>,
    /// Draw the minimap from this picture, not from one made of the grid
    #[arg(long)]
    map_image: Option<PathBuf>,
    /// Save the picture, for gridpilot to match against
    #[arg(long)]
    save_map_image: Option<PathBuf>,
    /// Write with this font, which has Chinese. With none, only the cues are written, in strokes
    #[arg(long)]
    font: Option<PathBuf>,
    /// Write a rack's and a lift's rows in English
    #[arg(long, requires = "font")]
    english: bool,
    /// MaaEnd's resource/image, for the game's own icons
    #[arg(long)]
    art: Option<PathBuf>,
    /// Its maps, the first of which is that of the flags, for a map screen. It needs --font and --art
    #[arg(long, requires_all = ["font", "art"])]
    atlas: Option<PathBuf>,
    /// Open the map screen at any zoom, anywhere in the character's sub-area
    #[arg(long)]
    random_views: bool,
    /// The longest that a banner covers the minimap after a teleport
    #[arg(long, default_value_t = 3.0)]
    banner_s: f64,
    /// The relay's port; 0 sends no feed
    #[arg(long, default_value_t = 3001)]
    port: u16,
    /// The window's width; its shape is 16:9
    #[arg(long, default_value_t = 1280)]
    width: u16,
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Change a simulator setting, as in simulator.yaw_gain=1.5
    #[arg(long)]
    set: Vec<String>,
    /// One of the simulator's faults, as in power_pole
    #[arg(long)]
    fault: Vec<String>,
}

/// What the keyboard and mouse did, whichever window had the focus.
enum Input {
    Key(Key, bool),
    /// The key that frees the cursor.
    Alt(bool),
    Mouse([i32; 2]),
    MapKey(bool),
    /// The pixel under the pointer, and whether the left button has gone down or up there.
    Pointer([i16; 2], Option<bool>),
}

/// What the key with this scan code going down or up is to the game.
fn key_input(scan_code: u32, down: bool) -> Option<Input> {
    let key = match scan_code {
        0x38 => return Some(Input::Alt(down)),
        0x32 => return Some(Input::MapKey(down)),
        0x01 => Key::CloseMenu,
        0x11 => Key::Forward,
        0x1F => Key::Back,
        0x1E => Key::Left,
        0x20 => Key::Right,
        0x2A => Key::Sprint,
        0x1D => Key::WalkToggle,
        0x39 => Key::Jump,
        0x21 => Key::Interact,
        0x12 => Key::RideOn,
        _ => return None,
    };
    Some(Input::Key(key, down))
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Showing {
    World,
    Menu,
    Black,
    Frozen,
    /// No picture, but a change of the map screen's filter.
    Filter,
}

struct Game {
    puppet: Puppet,
    /// The character on each map, but for the one that it is on.
    elsewhere: Vec<Option<Puppet>>,
    map_screen: MapScreen,
    foreground: Foreground,
    /// Kept through a loss of focus, so that only a real release clears a key.
    down: BTreeSet<Key>,
    alt: bool,
    /// Presses and mouse moves that came while another window had the focus.
    strays: u32,
}

impl Game {
    fn take(&mut self, input: Input, window: &Window) {
        let focused = window.has_focus();
        match input {
            Input::Alt(down) => self.alt = down,
            Input::MapKey(true) if focused && self.puppet.state().hud.cover.is_some() => {}
            Input::MapKey(true) if focused => self.map_screen.press_map_key(),
            Input::MapKey(false) => {}
            Input::Pointer(pixel, button) => self.map_screen.point(pixel.map(f32::from), button),
            Input::Key(key, true) if self.map_screen.is_open() && focused => {
                if self.down.insert(key) && key == Key::CloseMenu {
                    self.map_screen.press_escape();
                }
            }
            Input::Mouse(_) if (self.alt || self.map_screen.is_open()) && focused => {}
            Input::Key(Key::Click, true) if self.alt && focused => {
                self.down.insert(Key::Click);
                if let Some(pixel) = window.pointer() {
                    self.puppet.click_at(pixel);
                }
            }
            Input::Key(key, false) => {
                // A window that has lost the focus is not told where a button came up.
                if !focused {
                    self.map_screen.let_go();
                }
                self.down.remove(&key);
                self.puppet.set_key(key, false);
            }
            Input::Key(key, true) if self.down.insert(key) && focused => {
                self.puppet.set_key(key, true)
            }
            Input::Mouse(counts) if focused => self.puppet.move_mouse(counts),
            _ => self.strays += u32::from(!focused),
        }
    }

    /// Lets `seconds` go by, and says whether the character has gone to another map.
    fn advance(&mut self, seconds: f64, size: [u32; 2]) -> anyhow::Result<bool> {
        self.puppet.advance(seconds);
        self.puppet.resize_window(size[1]);
        let (state, from) = (self.puppet.state(), self.map_screen.here);
        let character = (state.position.ground(), state.heading);
        let Some((map, at)) = self.map_screen.advance(seconds, size, character) else {
            return Ok(false);
        };
        if let Some(there) = self.elsewhere[map].take() {
            self.elsewhere[from] = Some(std::mem::replace(&mut self.puppet, there));
        }
        self.puppet
            .fault(&format!("teleport:to=[{},{}]", at.x, at.z))?;
        Ok(map != from)
    }

    fn report(&self, focused: bool) -> String {
        let PuppetState {
            position,
            speed,
            walking,
            rides,
            hud,
            ..
        } = self.puppet.state();
        let total = |count: fn(PuppetState) -> u32| -> u32 {
            let puppets = self.elsewhere.iter().flatten().chain([&self.puppet]);
            puppets.map(|it| count(it.state())).sum()
        };
        let report = serde_json::json!({
            "position": position.ground(), "speed": speed, "walking": walking, "rides": rides,
            "down": self.down, "alt": self.alt, "strays": self.strays, "focused": focused,
            "map": self.map_screen.here, "map_is_open": self.map_screen.is_open(), "tally": self.map_screen.tally,
            "gathered": total(|it| it.gathered), "wrong_presses": total(|it| it.wrong_presses),
            "deaths": total(|it| it.deaths), "is_covered": hud.cover.is_some(),
        });
        report.to_string()
    }
}

struct Screen {
    map: Map,
    painter: Painter,
    kit: Kit,
    canvas: Canvas,
    /// The bytes of the frame that is in the window.
    shown: Vec<u8>,
    frames: u8,
}

impl Screen {
    fn new(map: Map, kit: Kit, [width, height]: [u32; 2]) -> Self {
        Self {
            painter: Painter::new(map.clone(), width, height),
            map,
            kit,
            canvas: Canvas::new(RgbaImage::new(width, height)),
            shown: Vec::new(),
            frames: 0,
        }
    }

    fn draw(&mut self, game: &mut Game, showing: Showing, size: [u32; 2]) {
        let state = game.puppet.state();
        if self.canvas.frame.dimensions() != size.into() {
            *self = Self::new(self.map.clone(), std::mem::take(&mut self.kit), size);
        }
        let mut scene = Scene {
            minimap: state.minimap && showing == Showing::World,
            hud: state.hud,
            board_row: state.board_row,
            aimed: state.aimed,
            ..Scene::at(state.position.ground(), state.heading)
        };
        scene.hud.world &= scene.minimap;
        // With a font, the rack's prompt is a row like any other.
        scene.hud.board_prompt &= self.kit.font.is_none();
        match showing {
            Showing::Frozen => {}
            Showing::Black => self.canvas.frame.fill(0),
            _ if let Some(cover) = state.hud.cover => {
                (game.foreground).hide_world(&self.kit, &mut self.canvas, cover);
            }
            _ if game.map_screen.draw(&mut self.canvas, &self.kit) => {}
            _ => {
                self.canvas
                    .frame
                    .copy_from_slice(self.painter.paint(&scene));
                (game.foreground).draw(&self.kit, &mut self.canvas, &game.puppet.prompts());
                game.map_screen.draw_banner(&mut self.canvas, &self.kit);
                // A running game never draws the same frame twice.
                self.frames = self.frames.wrapping_add(1);
                for y in size[1] / 2..(size[1] / 2 + 16).min(size[1]) {
                    self.canvas
                        .frame
                        .put_pixel(size[0] / 2, y, Rgba([self.frames, 90, 90, 255]));
                }
            }
        }
    }

    /// Sends only the rows that have changed, which leaves the CPU to the program under test.
    fn show_in(&mut self, window: &mut Window) -> anyhow::Result<()> {
        let redraws =
            std::mem::take(&mut window.damaged) || self.shown.len() != self.canvas.frame.len();
        self.shown.resize(self.canvas.frame.len(), 0);
        let row_bytes = self.canvas.frame.width() as usize * 4;
        let rows = self
            .canvas
            .frame
            .as_raw()
            .chunks(row_bytes)
            .zip(self.shown.chunks_mut(row_bytes));
        for (y, (row, shown)) in (0..)
            .zip(rows)
            .filter(|(_, (row, shown))| redraws || row != shown)
        {
            shown.copy_from_slice(row);
            let mut bgra = row.to_vec();
            for pixel in bgra.as_chunks_mut().0 {
                let [red, green, blue, alpha] = *pixel;
                *pixel = [blue, green, red, alpha];
            }
            window.draw_row(y, &bgra)?;
        }
        window.flush()
    }
}

fn orders() -> mpsc::Receiver<Showing> {
    let (sender, orders) = mpsc::channel();
    std::thread::spawn(move || {
        let lines = std::io::stdin().lines().map_while(Result::ok);
        lines
            .filter_map(|line| Showing::from_str(line.trim(), true).ok())
            .try_for_each(|order| sender.send(order))
    });
    orders
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    let mut config = Config::default();
    for assignment in &args.set {
        config.set(assignment)?;
    }
    let start = match args.from[..] {
        [] => None,
        [x, z] => Some(Point::new(x, z)),
        _ => anyhow::bail!("--from takes X,Z"),
    };
    let mut puppet = Puppet::new(&config, args.grid, args.marks, start, args.seed)?;
    args.fault.iter().try_for_each(|it| puppet.fault(it))?;
    let map = match &args.map_image {
        Some(path) => Map::open(path)?,
        None => Map::from_grid(puppet.grid()),
    };
    if let Some(path) = &args.save_map_image {
        map.save(path)?;
    }
    let atlas = args.atlas.map(std::fs::read).transpose()?;
    let entries: Vec<Entry> = serde_json::from_slice(atlas.as_deref().unwrap_or(b"[]"))?;
    let mut random = fastrand::Rng::with_seed(args.seed);
    let (mut regions, mut elsewhere) = (Vec::new(), Vec::new());
    for entry in entries {
        let (there, map) = match regions.is_empty() {
            true => (None, map.clone()),
            false => another_map(&entry, &config, args.seed).map(|(it, map)| (Some(it), map))?,
        };
        elsewhere.push(there);
        regions.push(Region::new(entry, map, &mut random));
    }
    let mut map_screen = MapScreen::new(regions, random);
    (map_screen.has_random_views, map_screen.banner_s) = (args.random_views, args.banner_s);
    let window = Window::open(args.width, args.width / 16 * 9)?;
    let kit = Kit::open(args.font.as_deref(), args.art.as_deref())?;
    let screen = Screen::new(map, kit, window.size());
    play(
        Game {
            puppet,
            elsewhere,
            map_screen,
            foreground: Foreground::new(args.english),
            down: BTreeSet::new(),
            alt: false,
            strays: 0,
        },
        window,
        screen,
        args.port,
    )
}

fn another_map(entry: &Entry, config: &Config, seed: u64) -> anyhow::Result<(Puppet, Map)> {
    let start = entry.areas.first().map(|area| area.middle);
    let mut puppet = Puppet::new(config, entry.grid.clone(), None, start, seed)?;
    entry.faults.iter().try_for_each(|it| puppet.fault(it))?;
    let map = match &entry.picture {
        Some(path) if path.exists() => Map::open(path)?,
        path => {
            let map = Map::from_grid(puppet.grid());
            path.iter().try_for_each(|path| map.save(path))?;
            map
        }
    };
    Ok((puppet, map))
}

/// Runs until the window or standard output is closed.
fn play(mut game: Game, mut window: Window, mut screen: Screen, port: u16) -> anyhow::Result<()> {
    let (feed, orders) = ((port != 0).then(|| relay::start(port)), orders());
    let (mut showing, mut reported, mut last) = (Showing::World, String::new(), Instant::now());
    while let Some(inputs) = window.inputs()? {
        let now = Instant::now();
        let seconds = (now - std::mem::replace(&mut last, now)).as_secs_f64();
        if game.advance(seconds, window.size())? {
            let map = game.map_screen.regions[game.map_screen.here].map.clone();
            screen = Screen::new(map, screen.kit, window.size());
        }
        for input in inputs {
            game.take(input, &window);
        }
        if let (Some(feed), Some(sample)) = (&feed, game.puppet.new_feed_sample()) {
            feed.send(sample)?;
        }
        for order in orders.try_iter() {
            match order {
                Showing::Filter => game.map_screen.toggle_filter(),
                order => showing = order,
            }
        }
        screen.draw(&mut game, showing, window.size());
        screen.show_in(&mut window)?;
        let report = game.report(window.has_focus());
        if report != reported {
            writeln!(std::io::stdout(), "{report}")?;
            reported = report;
        }
        std::thread::sleep(FRAME.saturating_sub(now.elapsed()));
    }
    Ok(())
}
