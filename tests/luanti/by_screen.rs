//! Setting the game up to be read from its screen.

use serde_json::Value;

use crate::desk::wait_until;
use crate::game::{BY_SCREEN, Game};

fn verdicts(game: &Game) -> String {
    let (_, report) = game.gridpilot("doctor --wait 6").finish();
    let checks = report["checks"].as_array().unwrap().iter();
    let failed = checks.filter(|it| it["verdict"] == "failed");
    failed.map(Value::to_string).collect()
}

#[test]
#[ignore = "needs Luanti and Xvfb; run .ci/luanti"]
fn doctor_names_a_round_minimap_and_passes_a_square_one_of_any_size() {
    let mut game = Game::unstarted(1, "minimap_shape_round = true\nhud_scaling = 0.75");
    game.profile = BY_SCREEN;
    game.install_mod();
    game.start();
    wait_until("the mod's word", || {
        verdicts(&game).contains("minimap_shape_round = false")
    });
    // The game's own key for the minimap's shape.
    game.xdotool("keydown shift key --delay 200 v keyup shift");
    wait_until("a square minimap", || verdicts(&game).is_empty());
    game.profile = "luanti";
    assert!(verdicts(&game).contains("set up for --game luanti-screen"));
}
