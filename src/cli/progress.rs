//! A bar on standard error for a long step, if that is a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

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
