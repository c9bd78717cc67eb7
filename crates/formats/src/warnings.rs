//! What was wrong with a map that loads all the same.

use std::path::Path;

use crate::{Problem, fault::Fault, problem::Result};

const LISTED_LIMIT: usize = 100;

/// Turns a cause into a problem that says where in the map it is.
pub(super) type Place<'a> = &'a dyn Fn(String) -> Problem;

#[derive(Default)]
pub(crate) struct Warnings {
    listed: Vec<Problem>,
    unlisted: usize,
    /// If damage leaves the map empty, this is returned as the error.
    pub first_damage: Option<Problem>,
}

impl Warnings {
    pub fn add(&mut self, problem: Problem) {
        if self.listed.len() < LISTED_LIMIT {
            self.listed.push(problem);
        } else {
            self.unlisted += 1;
        }
    }

    /// For a part of the map that is left out.
    pub fn add_damage(&mut self, problem: Problem) {
        self.first_damage.get_or_insert_with(|| problem.clone());
        self.add(problem);
    }

    /// Damage gives a warning and `None`. Only a limit gives an error.
    pub fn warn_if_damaged<T>(
        &mut self,
        part: std::result::Result<T, impl Into<Fault>>,
        place: Place<'_>,
    ) -> Result<Option<T>> {
        match part.map_err(Into::into) {
            Ok(part) => Ok(Some(part)),
            Err(Fault::Limit(cause)) => Err(place(cause)),
            Err(Fault::Damage(cause)) => {
                self.add_damage(place(cause));
                Ok(None)
            }
        }
    }

    pub fn into_list(mut self, file: &Path) -> Vec<Problem> {
        if self.unlisted > 0 {
            self.listed.push(Problem::new(file, format!("there are {} more warnings", self.unlisted)));
        }
        self.listed
    }
}

/// Damage that can repeat thousands of times, as in the cells of a layer, gathered into one warning.
#[derive(Debug, Default)]
pub(super) struct RepeatedDamage {
    first: Option<String>,
    count: usize,
}

impl RepeatedDamage {
    pub fn add(&mut self, cause: impl FnOnce() -> String) {
        self.first.get_or_insert_with(cause);
        self.count += 1;
    }

    pub fn report(&self, warnings: &mut Warnings, place: Place<'_>) {
        let Some(first) = &self.first else { return };
        warnings.add_damage(place(match self.count {
            1 => first.clone(),
            count => format!("{first} (the first of {count})"),
        }));
    }
}
