//! Importing and planning on a generated pack as large as MaaEnd's.

#[path = "../common/mod.rs"]
mod common;
mod pack;
mod world;

fn main() {
    for (name, share) in [("tenth", 0.1), ("big", 1.0)] {
        let world = world::World::new(share);
        println!("{name}: {} triangles", world.triangles.len());
        let path = std::env::temp_dir().join(format!("{name}.nav.gz"));
        std::fs::write(path, pack::write(&world)).expect("the pack is saved");
    }
}
