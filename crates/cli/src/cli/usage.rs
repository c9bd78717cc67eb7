//! The error for bad usage.

use std::{error::Error, fmt};

/// A usage error: arguments that are valid alone but not together. The program exits with status 2.
#[derive(Debug)]
pub struct BadUsage(pub String);

impl fmt::Display for BadUsage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Error for BadUsage {}
