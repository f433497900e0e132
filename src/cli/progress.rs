//! A bar on standard error for a long step, if that is a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// For a step whose length is not known. It goes when it is dropped.
pub(super) fn spinner(message: &str) -> ProgressBar {
    let spinner = ProgressBar::new_spinner().with_message(message.to_owned());
    spinner.enable_steady_tick(Duration::from_millis(100));
    spinner.with_finish(ProgressFinish::AndClear)
}

/// Tell it how much is done, and of how much. The bar goes when it is dropped.
pub(super) fn bar(message: &str) -> impl Fn(u64, u64) + use<> {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%");
    let bar = (ProgressBar::new(1).with_message(message.to_owned()))
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_finish(ProgressFinish::AndClear);
    move |done, all| {
        bar.set_length(all);
        bar.set_position(done);
    }
}
