//! Settings that say where files are.

use super::schema::section;

section! {
    /// Which grid to use when there is no --grid. Write a Windows path in single quotes.
    ["grid"] pub(crate) struct GridConfig {
        /// One grid file. If it is empty, the grid is chosen from `dir`.
        file: String as Path = String::new();
        /// The folder of grids named like map01_4.grid.npz.
        dir: String as Path = "grids".into();
        /// The map, such as "map01", or one storey of it, such as "map01__b1".
        /// If it is empty, the game's position says which.
        map_id: String as Harmless = String::new();
        /// The zoom level, such as "4". If it is empty, any will do.
        zoom: String as Harmless = String::new();
    }
}

section! {
    /// What gridpilot keeps between runs.
    ["data"] pub(crate) struct DataConfig {
        /// The folder for places, rounds, keep-outs and fetched marks. If it is empty,
        /// GRIDPILOT_DATA_DIR is used, or else the user's data directory.
        dir: String as Secret = String::new();
    }
}

section! {
    /// Where the player's zip-line racks come from.
    ["marks"] pub(crate) struct MarksConfig {
        /// The marks to use when there is no --marks. If it is empty, those last fetched are used.
        file: String as Path = String::new();
        /// Whose marks to use, if the file has several accounts': an id that `marks show` lists.
        /// If it is empty, the last in the file is used.
        account: String as Private = String::new();
        /// Leave out racks that no power source reaches, on a map whose marks include any source.
        need_power: bool = true;
        /// The server that `marks fetch` asks. The global one is "https://zonai.skport.com".
        base_url: String as Secret = "https://zonai.skland.com".into();
        /// The roleId in the map page's requests.
        role_id: String as Private = String::new();
        /// The serverId in the map page's requests.
        server_id: String as Private = String::new();
        /// A file with the keys cred, sign_key and device_id, which only you can read.
        /// If it is empty, it is credentials.toml in the user's config directory.
        credentials_file: String as Secret = String::new();
        /// Give up on one request after this long, in seconds.
        timeout_s: f64 = 15.0, 0.1 => 600.0;
        /// Try this many more times after a network or server failure.
        retries: u32 = 2, 0 => 8;
    }
}
