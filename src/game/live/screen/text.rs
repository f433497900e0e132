//! Reads one line of text, with PaddleOCR's recogniser as MaaEnd carries it.

use std::path::Path;
use std::sync::Arc;

use image::RgbaImage;
use rten::{Model, ModelOptions, RunOptions, ThreadPool, Value, op_registry};

use super::lattice::Lattice;
use super::lettering::lettering;
use super::plane::Plane;
use super::view::{colour, luma, sample};
use super::{Region, ScreenFault};
use crate::files::{self, FileError, limits};

/// The model takes a line at this height.
pub(super) const LINE_HEIGHT_PX: usize = 48;
/// What lies beyond this width, at that height, is not read.
const LONGEST_PX: usize = 1600;
/// This much is kept to each side of the letters.
const MARGIN_PX: usize = 12;
/// A column with less than this share of the line's contrast is blank.
const INK_SHARE: f32 = 0.35;
/// A model and a list of characters belong together if they read this rightly.
const TRIAL: &str = "上开目";

/// What a line says.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Line {
    pub text: String,
    /// The model's belief in the character that it is least sure of, up to 1.
    pub confidence: f32,
}

pub(crate) struct TextReader {
    model: Model,
    /// What each of the model's classes stands for. The first is "no character".
    classes: Vec<String>,
    /// One thread, so that the game keeps the other cores.
    pool: Arc<ThreadPool>,
}

impl TextReader {
    pub const MODEL: &str = "rec.onnx";
    pub const KEYS: &str = "keys.txt";

    /// Loads those two files from `folder`, and tries them.
    pub fn open(folder: &Path) -> Result<Self, FileError> {
        let [model_path, keys_path] = [Self::MODEL, Self::KEYS].map(|name| folder.join(name));
        let keys = files::read_text(&keys_path, limits::CONFIG_BYTES)?;
        let keys = keys.trim_end_matches(['\r', '\n']).lines();
        let bytes = files::read_bytes(&model_path, limits::MODEL_BYTES)?;
        let unfit = |cause| FileError::new(&model_path, ScreenFault::NotATextModel(cause));
        // The later ones are for other exports of the same network.
        #[rustfmt::skip]
        let operators = op_registry!(
            Add, AveragePool, BatchNormalization, Concat, Conv, Div, GlobalAveragePool, HardSigmoid,
            HardSwish, MatMul, Mul, Pow, ReduceMean, Relu, Reshape, Shape, Sigmoid, Slice, Softmax,
            Sqrt, Squeeze, Sub, Transpose, Unsqueeze,
            Cast, Clip, Erf, Expand, Gather, Identity, LayerNormalization, MaxPool
        );
        let model = ModelOptions::with_ops(operators).load(bytes);
        let reader = Self {
            model: model.map_err(|error| unfit(error.to_string()))?,
            classes: Vec::from_iter([""].into_iter().chain(keys).chain([" "]).map(String::from)),
            pool: Arc::new(ThreadPool::with_num_threads(1)),
        };
        let trial = Plane::of(&lettering(TRIAL, 34.0));
        let trial = trial.crop([-6, -6], [trial.width + 12, LINE_HEIGHT_PX]);
        match reader.decode(&trial).map_err(unfit)? {
            Some(line) if line.text == TRIAL => Ok(reader),
            _ => Err(FileError::new(folder, ScreenFault::ModelMisreads)),
        }
    }

    /// The line in `region`, which should be about one and a half times as tall as its letters.
    /// They may be light or dark. It takes tens of milliseconds, so it is not for a tick.
    pub fn read(&self, frame: &RgbaImage, region: Region) -> Option<Line> {
        let step = f64::from(region.height) / LINE_HEIGHT_PX as f64;
        let width = (f64::from(region.width) / step).round() as usize;
        let lattice = Lattice::new(
            [region.left, region.top].map(f64::from),
            step,
            [width.clamp(LINE_HEIGHT_PX / 2, LONGEST_PX), LINE_HEIGHT_PX],
        );
        self.read_plane(&sample(frame, &lattice, |pixel| luma(colour(pixel))))
    }

    /// `line` is [`LINE_HEIGHT_PX`] tall.
    pub(super) fn read_plane(&self, line: &Plane) -> Option<Line> {
        self.decode(&trimmed(line)?).ok()?
    }

    fn decode(&self, line: &Plane) -> Result<Option<Line>, String> {
        // Grey at full contrast reads alike whatever dims or tints the screen.
        let (darkest, lightest) = line.range();
        let gain = 2.0 / (lightest - darkest).max(1e-3);
        let grey = line.clone().map(|value| (value - darkest) * gain - 1.0);
        let input = Value::from_shape([1, 3, line.height, line.width], grey.values.repeat(3));
        let input = input.map_err(|error| error.to_string())?;
        let options = RunOptions::default().with_thread_pool(Some(self.pool.clone()));
        let output = self.model.run_one(input.into(), Some(options));
        let output = output.map_err(|error| error.to_string())?;
        let ([_, _, classes], beliefs) =
            (output.into_shape_vec::<f32, 3>()).map_err(|error| error.to_string())?;
        let is_its_list = classes == self.classes.len();
        Ok(is_its_list
            .then(|| spell(&beliefs, &self.classes))
            .flatten())
    }
}

/// The lowest and the highest value in each column.
pub(super) fn column_ranges(line: &Plane) -> Vec<(f32, f32)> {
    let mut ranges = vec![(f32::MAX, f32::MIN); line.width];
    for y in 0..line.height {
        for ((low, high), &value) in ranges.iter_mut().zip(line.row(y)) {
            (*low, *high) = (low.min(value), high.max(value));
        }
    }
    ranges
}

/// Without its blank ends, which cost time and make the model drop characters.
fn trimmed(line: &Plane) -> Option<Plane> {
    let spreads = Vec::from_iter(column_ranges(line).iter().map(|(low, high)| high - low));
    let least = INK_SHARE * spreads.iter().copied().fold(0.0, f32::max);
    let first = spreads
        .iter()
        .position(|&it| it > least)?
        .saturating_sub(MARGIN_PX);
    let end = (spreads.iter().rposition(|&it| it > least)? + MARGIN_PX).min(line.width);
    let width = (end - first).max(LINE_HEIGHT_PX / 2);
    Some(line.crop([first as isize, 0], [width, line.height]))
}

/// `beliefs` has a value for each class, at each step along the line. A character lasts for one
/// step or several.
fn spell(beliefs: &[f32], classes: &[String]) -> Option<Line> {
    let likeliest = |step: &[f32]| {
        let classes = step.iter().copied().enumerate();
        classes.fold((0, 0.0), |best, it| if it.1 > best.1 { it } else { best })
    };
    let steps = Vec::from_iter(beliefs.chunks(classes.len()).map(likeliest));
    let (mut text, mut confidence) = (String::new(), 1.0_f32);
    for run in steps.chunk_by(|a, b| a.0 == b.0) {
        let character = &classes[run[0].0];
        text += character;
        if !character.trim().is_empty() {
            confidence = confidence.min(run.iter().map(|step| step.1).fold(0.0, f32::max));
        }
    }
    let text = text.trim().to_owned();
    (!text.is_empty()).then_some(Line { text, confidence })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_are_one_character_unless_a_blank_parts_them() {
        let classes = ["", "a", "b", " "].map(String::from);
        let spelt = |steps: &[(usize, f32)]| {
            let step = |&(class, belief): &(usize, f32)| {
                [0, 1, 2, 3].map(|it| if it == class { belief } else { 0.01 })
            };
            spell(&Vec::from_iter(steps.iter().flat_map(step)), &classes)
        };
        let steps = [
            (3, 0.3),
            (1, 0.4),
            (1, 0.9),
            (0, 0.2),
            (1, 0.8),
            (3, 0.5),
            (2, 1.0),
        ];
        let line = spelt(&steps).unwrap();
        assert_eq!((line.text.as_str(), line.confidence), ("aa b", 0.8));
        assert_eq!(spelt(&[(0, 0.9), (3, 0.9)]), None);
    }
}
