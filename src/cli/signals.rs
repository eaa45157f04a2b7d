//! Holds back the signals that would end the process while it has temporary files.

use std::ffi::c_int;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use signal_hook::{consts, flag, low_level};

/// These must not stop the work. `nohup` may have asked to ignore the first, and the second comes
/// with a failed write, which has its own message.
#[cfg(unix)]
const PASSED_OVER: [c_int; 2] = [consts::SIGHUP, consts::SIGXFSZ];
#[cfg(not(unix))]
const PASSED_OVER: [c_int; 0] = [];

/// The signal that has asked the process to end, or else zero.
pub struct Signals(Arc<AtomicUsize>);

impl Signals {
    /// They are held for the rest of the process.
    pub fn hold() -> io::Result<Self> {
        let received = Arc::default();
        for &signal in consts::TERM_SIGNALS {
            flag::register_usize(signal, Arc::clone(&received), signal as usize)?;
        }
        for signal in PASSED_OVER {
            flag::register(signal, Arc::default())?;
        }
        Ok(Self(received))
    }

    pub fn received(&self) -> Option<c_int> {
        Some(self.0.load(Ordering::SeqCst) as c_int).filter(|&signal| signal != 0)
    }

    /// Ends the process as the signal would have, which is how a shell knows to stop its script.
    pub fn obey(&self) {
        self.received().map(low_level::emulate_default_handler);
    }
}
