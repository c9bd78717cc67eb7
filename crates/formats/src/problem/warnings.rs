//! Collects the problems that do not stop a file from loading.

use std::path::Path;

use crate::problem::{Fault, Problem, Result};

/// A function that turns a message into a problem, by adding the location in the file.
pub(crate) type Place<'a> = &'a dyn Fn(String) -> Problem;

/// A list of warnings with a maximum length. Further warnings are only counted.
pub(crate) struct Warnings {
    listed: Vec<Problem>,
    limit: usize,
    unlisted: usize,
    /// The first problem that lost some content. If damage leaves no content at all, this problem becomes the error.
    pub first_damage: Option<Problem>,
}

impl Default for Warnings {
    fn default() -> Self {
        Self::with_limit(100)
    }
}

impl Warnings {
    pub fn with_limit(limit: usize) -> Self {
        Self { listed: Vec::new(), limit, unlisted: 0, first_damage: None }
    }

    pub fn add(&mut self, problem: Problem) {
        self.add_with(|| problem);
    }

    /// Adds a warning lazily. `problem` runs only if the list has room, since finding a line number scans the file.
    pub fn add_with(&mut self, problem: impl FnOnce() -> Problem) {
        if self.listed.len() < self.limit {
            self.listed.push(problem());
        } else {
            self.unlisted += 1;
        }
    }

    /// Adds a warning about content that is left out, and remembers the first such warning in `first_damage`.
    pub fn add_damage(&mut self, problem: Problem) {
        self.first_damage.get_or_insert_with(|| problem.clone());
        self.add(problem);
    }

    /// Unwraps a part of the file. Damage gives a warning and `None`, and only an exceeded limit gives an error.
    pub fn warn_if_invalid<T>(
        &mut self,
        part: Result<T, impl Into<Fault>>,
        place: impl Fn(String) -> Problem,
    ) -> Result<Option<T>> {
        match part.map_err(Into::into) {
            Ok(part) => Ok(Some(part)),
            Err(Fault::Limit(cause)) => Err(place(cause)),
            Err(Fault::Damage(cause)) => {
                self.add_with(|| place(cause));
                Ok(None)
            }
        }
    }

    /// As [`warn_if_invalid`](Self::warn_if_invalid), for content whose loss counts as [damage](Self::first_damage).
    pub fn warn_if_damaged<T>(
        &mut self,
        part: Result<T, impl Into<Fault>>,
        place: impl Fn(String) -> Problem,
    ) -> Result<Option<T>> {
        let part = part.map_err(Into::into);
        if let Err(Fault::Damage(cause)) = &part {
            self.first_damage.get_or_insert_with(|| place(cause.clone()));
        }
        self.warn_if_invalid(part, place)
    }

    /// Returns the listed warnings, followed by a warning that counts any that did not fit in the list.
    pub fn into_list(self, file: &Path) -> Vec<Problem> {
        self.into_list_ending(|count| Problem::new(file, format!("there are {count} more warnings")))
    }

    /// As [`into_list`](Self::into_list), but `ending` builds the final warning from the number of unlisted warnings.
    pub fn into_list_ending(mut self, ending: impl FnOnce(usize) -> Problem) -> Vec<Problem> {
        self.listed.extend((self.unlisted > 0).then(|| ending(self.unlisted)));
        self.listed
    }
}

/// Gathers damage that can repeat thousands of times, as in the cells of a tile layer, into one warning.
#[derive(Debug, Default)]
pub(crate) struct RepeatedDamage {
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
