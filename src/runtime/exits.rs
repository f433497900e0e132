//! The ways out that nobody asks the runtime for: signals, a closed console and panics.

use std::io;
use std::sync::{LazyLock, Once, OnceLock, mpsc};
use std::time::Duration;

use tokio::sync::watch;

/// How long the program has to end by itself after a signal. Windows allows 5 s.
const GRACE: Duration = Duration::from_secs(4);
/// The shell's code for a program that was interrupted.
const INTERRUPTED: i32 = 130;

static QUIT: LazyLock<watch::Sender<bool>> = LazyLock::new(|| watch::Sender::new(false));

/// The terminal may be stalled, and must not hold up the end.
const LAST_ACT_LASTS: Duration = Duration::from_millis(500);
static LAST_ACT: OnceLock<fn()> = OnceLock::new();

/// Has `act` run if the program is ended by force, when nothing is dropped.
pub(crate) fn before_forced_exit(act: fn()) {
    LAST_ACT.get_or_init(|| act);
}

fn force_exit() -> ! {
    let (acting, done) = mpsc::channel::<()>();
    let _ = std::thread::Builder::new().spawn(move || {
        LAST_ACT.get().inspect(|act| act());
        drop(acting);
    });
    let _ = done.recv_timeout(LAST_ACT_LASTS);
    std::process::exit(INTERRUPTED)
}

/// From now on a signal or a panic releases every key first. Any panic hook set earlier runs after that.
///
/// The answer turns true when the program should end. It is ended if it does not.
pub(crate) fn guard_exits() -> watch::Receiver<bool> {
    static GUARDED: Once = Once::new();
    GUARDED.call_once(|| {
        // In a test binary, one test's panic must not end the others.
        if cfg!(test) {
            return;
        }
        let earlier = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            crate::game::live::input::halt();
            QUIT.send_replace(true);
            earlier(panic);
        }));
        if let Err(error) = watch_signals() {
            crate::say::warn(super::RuntimeFault::SignalsUncaught(error));
        }
    });
    QUIT.subscribe()
}

/// Signals get a thread of their own, so that a stalled tick cannot hold them up.
fn watch_signals() -> io::Result<()> {
    let executor = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let mut signals = {
        let _entered = executor.enter();
        Signals::new()?
    };
    let watch = async move {
        signals.next().await;
        crate::game::live::input::halt();
        QUIT.send_replace(true);
        tokio::time::sleep(GRACE).await;
        force_exit()
    };
    std::thread::Builder::new()
        .name("signals".into())
        .spawn(move || executor.block_on(watch))?;
    Ok(())
}

#[cfg(unix)]
struct Signals([tokio::signal::unix::Signal; 4]);

#[cfg(unix)]
impl Signals {
    fn new() -> io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self([
            signal(SignalKind::interrupt())?,
            signal(SignalKind::terminate())?,
            signal(SignalKind::hangup())?,
            signal(SignalKind::quit())?,
        ]))
    }

    async fn next(&mut self) {
        let waits = self.0.iter_mut().map(|signal| Box::pin(signal.recv()));
        futures_util::future::select_all(waits).await;
    }
}

#[cfg(windows)]
use tokio::signal::windows;

#[cfg(windows)]
struct Signals(
    windows::CtrlC,
    windows::CtrlBreak,
    windows::CtrlClose,
    windows::CtrlLogoff,
    windows::CtrlShutdown,
);

#[cfg(windows)]
impl Signals {
    fn new() -> io::Result<Self> {
        Ok(Self(
            windows::ctrl_c()?,
            windows::ctrl_break()?,
            windows::ctrl_close()?,
            windows::ctrl_logoff()?,
            windows::ctrl_shutdown()?,
        ))
    }

    async fn next(&mut self) {
        tokio::select! {
            _ = self.0.recv() => {}
            _ = self.1.recv() => {}
            _ = self.2.recv() => {}
            _ = self.3.recv() => {}
            _ = self.4.recv() => {}
        }
    }
}
