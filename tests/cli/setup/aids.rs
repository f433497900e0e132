//! The text model and the icons.

use super::{complaints, picture, setup, with_both};
use crate::support::{Sandbox, shared};

const MODEL: &str = "maa/resource/model/ocr/rec.onnx";
const KEYS: &str = "maa/resource/model/ocr/keys.txt";
const ICON: &str = "maa/resource/image/SceneManager/LoadingIcon.png";

/// What is said of `name`, after its verdict.
fn said(sandbox: &Sandbox, name: &str) -> String {
    let report = setup(sandbox, "--maaend maa").json();
    let findings = report["findings"].as_array().unwrap();
    let finding = findings.iter().find(|it| it["name"] == name).unwrap();
    format!("{} {}", finding["verdict"], finding["message"]).replace('"', "")
}

#[test]
fn what_is_no_model_or_no_icon_is_named_and_stops_nothing_else() {
    let sandbox = with_both();
    sandbox.write(ICON, picture(20, 20));
    assert!(said(&sandbox, "icons").starts_with("ok 1,"));
    sandbox.write(ICON, "no picture");
    assert!(said(&sandbox, "icons").contains("LoadingIcon.png"));
    sandbox.write(MODEL, "");
    assert!(said(&sandbox, "text").contains("keys.txt"));
    sandbox.write(KEYS, "a\nb\n");
    let pointer = b"version https://git-lfs.github.com/spec/v1\n".to_vec();
    for bytes in [Vec::new(), pointer, picture(20, 20), vec![0xff; 64]] {
        sandbox.write(MODEL, bytes);
        let said = said(&sandbox, "text");
        assert!(
            said.starts_with("failed") && said.contains("rec.onnx"),
            "{said}"
        );
    }
    let report = setup(&sandbox, "--maaend maa").exits(1).json();
    assert!(complaints(&report).contains(&"text failed".into()));
    assert_eq!(report["rounds"].as_array().unwrap().len(), 2);
}

#[test]
#[ignore = "needs ../shared"]
fn the_model_is_taken_in_and_outlasts_a_spoilt_one() {
    let sandbox = with_both();
    let real =
        |name| std::fs::read(shared(&format!("data/maaend/resource/model/ocr/{name}"))).unwrap();
    let (model, keys) = (
        real("rec.onnx"),
        String::from_utf8(real("keys.txt")).unwrap(),
    );
    sandbox.write(MODEL, &model);
    let windows = format!("\u{feff}{}\r\n", keys.replace('\n', "\r\n"));
    for keys in [&windows, &keys] {
        sandbox.write(KEYS, keys);
        assert!(said(&sandbox, "text").starts_with("ok"));
    }
    let reversed = Vec::from_iter(keys.lines().rev()).join("\n");
    for wrong in [&reversed, "a\nb\n"] {
        sandbox.write(KEYS, wrong);
        assert!(said(&sandbox, "text").contains("not a pair"));
    }
    sandbox.write(KEYS, &keys);
    for length in [1000, model.len() / 2, model.len() - 100] {
        sandbox.write(MODEL, &model[..length]);
        assert!(said(&sandbox, "text").contains("cut short"));
    }
    let kept = std::fs::read(sandbox.path("data/setup/screen/model/ocr/rec.onnx"));
    assert!(kept.unwrap() == model);
}
