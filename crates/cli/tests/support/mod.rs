//! Tests that need something which a machine may lack.

use libtest_mimic::{Arguments, Trial};

/// Where `available` is false the test is ignored, unless MULTIPLANE_REQUIRE_ALL is set, as it is in CI.
pub fn trial(name: impl Into<String>, available: bool, test: impl FnOnce() + Send + 'static) -> Trial {
    let ignored = !available && std::env::var_os("MULTIPLANE_REQUIRE_ALL").is_none();
    let run = move || {
        assert!(available, "this machine lacks what the test needs");
        test();
        Ok(())
    };
    Trial::test(name, run).with_ignored_flag(ignored)
}

/// One at a time, since drivers and windows do not share well.
pub fn run(trials: Vec<Trial>) -> ! {
    libtest_mimic::run(&Arguments { test_threads: Some(1), ..Arguments::from_args() }, trials).exit()
}

macro_rules! named {
    ($($test:ident),* $(,)?) => { &[$((stringify!($test), $test)),*] };
}
pub(crate) use named;
