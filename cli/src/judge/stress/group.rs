//! Ends a program together with whatever it started.
//!
//! On Unix the program leads a process group of its own, which can be killed as one. That
//! also takes it out of reach of the terminal's Ctrl-C, so such signals are caught while it
//! runs, and obeyed once the group is gone.

pub use platform::Group;

#[cfg(unix)]
mod platform {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};
    use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
    use std::sync::{Arc, LazyLock};

    use rustix::process::{Pid, Signal, kill_process_group};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    use signal_hook::{flag, low_level};

    struct Signals {
        /// No program is running, so a signal can have its usual effect at once.
        idle: Arc<AtomicBool>,
        caught: Arc<AtomicUsize>,
    }

    static SIGNALS: LazyLock<Signals> = LazyLock::new(|| {
        let (idle, caught) = (Arc::new(AtomicBool::new(true)), Arc::default());
        for signal in [SIGHUP, SIGINT, SIGQUIT, SIGTERM] {
            // Only signals that cannot be caught are refused.
            let _ = flag::register_conditional_default(signal, Arc::clone(&idle));
            let _ = flag::register_usize(signal, Arc::clone(&caught), signal as usize);
        }
        Signals { idle, caught }
    });

    /// A running program. Dropping it ends the program and its children.
    pub struct Group(pub Child);

    impl Group {
        pub fn spawn(command: &mut Command) -> io::Result<Self> {
            SIGNALS.idle.store(false, SeqCst);
            let child = command.process_group(0).spawn();
            child.map(Self).inspect_err(|_| obey_signals())
        }

        /// Whether this process has been told to stop.
        pub fn is_interrupted(&self) -> bool {
            SIGNALS.caught.load(SeqCst) != 0
        }
    }

    impl Drop for Group {
        fn drop(&mut self) {
            // Each fails only where there is nothing left to end.
            let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
            let _ = self.0.kill();
            let _ = self.0.wait();
            obey_signals();
        }
    }

    fn obey_signals() {
        SIGNALS.idle.store(true, SeqCst);
        if let signal @ 1.. = SIGNALS.caught.load(SeqCst) {
            let _ = low_level::emulate_default_handler(signal as i32);
        }
    }
}

#[cfg(not(unix))]
mod platform {
    use std::io;
    use std::process::{Child, Command, Stdio};

    /// A running program. Dropping it ends the program and its children.
    pub struct Group(pub Child);

    impl Group {
        pub fn spawn(command: &mut Command) -> io::Result<Self> {
            command.spawn().map(Self)
        }

        /// The console sends Ctrl-C to the program too.
        pub fn is_interrupted(&self) -> bool {
            false
        }
    }

    impl Drop for Group {
        fn drop(&mut self) {
            if cfg!(windows) && matches!(self.0.try_wait(), Ok(None)) {
                let mut kill_tree = Command::new("taskkill");
                kill_tree.args(["/T", "/F", "/PID", &self.0.id().to_string()]);
                let _ = kill_tree
                    .stdout(Stdio::null())
                    .stderr(Stdio::null())
                    .status();
            }
            let _ = self.0.kill();
            let _ = self.0.wait();
        }
    }
}
