//! What was wrong with a sheet that loads all the same.

use std::path::Path;

use crate::{Problem, fault::Fault, problem::Result};

const LISTED_LIMIT: usize = 100;

#[derive(Default)]
pub(super) struct Warnings {
    listed: Vec<Problem>,
    count: usize,
    /// Why the first blank frame is blank. If they all are, this is the error.
    pub first_lost_frame: Option<Problem>,
}

impl Warnings {
    /// Finding a line or a similar name takes a pass over the file, so it is done only for a warning that is listed.
    pub fn add(&mut self, problem: impl FnOnce() -> Problem) {
        self.count += 1;
        if self.count <= LISTED_LIMIT {
            self.listed.push(problem());
        }
    }

    /// Damage gives a warning and `None`. Only a limit gives an error.
    pub fn unless_damaged<T>(
        &mut self,
        part: std::result::Result<T, Fault>,
        place: impl Fn(&Fault) -> Problem,
    ) -> Result<Option<T>> {
        match &part {
            Ok(_) => {}
            Err(fault @ Fault::Damage(_)) => self.add(|| place(fault)),
            Err(fault @ Fault::Limit(_)) => return Err(place(fault)),
        }
        Ok(part.ok())
    }

    /// The same, for a part without which a frame is blank.
    pub fn unless_frame_is_lost<T>(
        &mut self,
        part: std::result::Result<T, Fault>,
        place: impl Fn(&Fault) -> Problem,
    ) -> Result<Option<T>> {
        if let Err(fault) = &part {
            self.first_lost_frame.get_or_insert_with(|| place(fault));
        }
        self.unless_damaged(part, place)
    }

    pub fn into_list(mut self, file: &Path) -> Vec<Problem> {
        if self.count > LISTED_LIMIT {
            self.listed.push(Problem::new(file, format!("there are {} more warnings", self.count - LISTED_LIMIT)));
        }
        self.listed
    }
}
