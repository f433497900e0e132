//! A generated world, the terrain that the program makes of its pack, and trips on that.

use std::fs;
use std::path::PathBuf;

use fastrand::Rng;
use gridpilot::config::Config;
use gridpilot::geo::Point3;
use gridpilot::grid::Grid;
use gridpilot::plan::{Map, Planner, Request};

use crate::pack;
use crate::usage::Usage;
use crate::world::World;

pub const TERRAIN_FILE: &str = "map02.terrain.npz";
const LONG_TRIP_M: f64 = 500.0;

pub type Trip = [Point3; 2];

pub fn request(&[from, to]: &Trip) -> Request {
    Request::new(from, to)
}

/// Each end as the program reads it.
pub fn written(trip: &Trip) -> [String; 2] {
    trip.map(|at| format!("{},{},{}", at.x, at.y, at.z))
}

/// A folder to run the program in, with the default settings.
pub fn scratch(name: &str) -> PathBuf {
    let dir = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::create_dir_all(&dir).expect("a directory");
    fs::write(dir.join("config.toml"), "").expect("the config is saved");
    dir
}

pub struct Workload {
    pub world: World,
    /// It holds the pack and the terrain.
    pub dir: PathBuf,
    pub import: Usage,
    pub map: Map,
    /// With the default settings, and prepared.
    pub planner: Planner,
    share: f64,
}

impl Workload {
    /// With `share` of the whole pack's area.
    pub fn new(share: f64) -> Self {
        let (dir, world) = (scratch(&format!("terrain-{share}")), World::new(share));
        fs::write(dir.join("base.nav.gz"), pack::write(&world)).expect("the pack is saved");
        let import = Usage::of(
            &dir,
            &format!("grid import base.nav.gz {TERRAIN_FILE} --map map02"),
        );
        let map = Map::new(
            Grid::load(dir.join(TERRAIN_FILE)).expect("a terrain"),
            Vec::new(),
        );
        let planner = Planner::new(map.clone(), &Config::default());
        planner.prepare();
        Self {
            world,
            dir,
            import,
            map,
            planner,
            share,
        }
    }

    /// Pairs of places on the ground, without end: 500 m apart or more, or in proportion on a smaller world.
    pub fn far_pairs(&self) -> impl Iterator<Item = Trip> {
        let (
            mut rng,
            World {
                vertices,
                triangles,
                is_deep_water,
            },
        ) = (Rng::with_seed(1), &self.world);
        let mut place = move || {
            let mut any = std::iter::repeat_with(|| rng.usize(..triangles.len()));
            let index = any
                .find(|&index| !is_deep_water[index])
                .expect("there is no end");
            let [a, b, c] = triangles[index].map(|corner| vertices[corner as usize]);
            Point3::new(
                (a.x + b.x + c.x) / 3.0,
                (a.y + b.y + c.y) / 3.0,
                (a.z + b.z + c.z) / 3.0,
            )
        };
        let least_m = LONG_TRIP_M * self.share.sqrt();
        let is_far = move |[from, to]: &Trip| from.ground().distance(to.ground()) >= least_m;
        std::iter::repeat_with(move || [place(), place()]).filter(is_far)
    }

    /// So many far pairs that have a route.
    pub fn long_trips(&self, count: usize) -> Vec<Trip> {
        let connects = |trip: &Trip| self.planner.plan(&request(trip)).is_ok();
        self.far_pairs().filter(connects).take(count).collect()
    }
}
