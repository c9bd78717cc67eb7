//! The messages of a chat so far, and what later ones do to them.

use std::{
    collections::HashMap,
    hash::{BuildHasher, RandomState},
    io::{self, BufRead},
};

use multiplane_core::Comment;

use crate::{
    Problem,
    comments::{CommentFile, CommentRecord, Reading},
    json::ObjectStream,
    problem::Result,
};

/// How the reading of the bytes ended. An error there costs only what comes after it.
pub(super) type Ending = io::Result<()>;

/// Why a message was not added.
pub(super) enum Skipped {
    Damaged(String),
    /// The file has gone past a limit.
    Refused(Problem),
}

impl From<serde_json::Error> for Skipped {
    fn from(error: serde_json::Error) -> Self {
        Self::Damaged(format!("it is damaged ({error})"))
    }
}

pub(super) struct Log<'a> {
    pub reading: Reading<'a>,
    /// The time of the last message that had one.
    pub last_time: f64,
    /// The Unix time of the first message, for a chat that has no other times.
    pub first_timestamp: Option<f64>,
    /// The index of each message among the records, by the hash of its id.
    places: HashMap<u64, u32>,
    /// For each sender whose messages were deleted, how many records there were then.
    banned: HashMap<u64, usize>,
    hasher: RandomState,
}

impl<'a> Log<'a> {
    pub fn new(reading: Reading<'a>) -> Self {
        let hasher = RandomState::new();
        Self { reading, last_time: 0.0, first_timestamp: None, places: HashMap::new(), banned: HashMap::new(), hasher }
    }

    /// Reads a format whose messages are objects at the top level, or in one list.
    pub fn read_each(
        &mut self,
        source: impl BufRead,
        read: fn(&[u8], &mut Self) -> std::result::Result<(), Skipped>,
    ) -> Result<Ending> {
        let mut objects = ObjectStream::new(source, |_, _| true);
        loop {
            match objects.next_object() {
                Ok(Some(object)) => read(object.json, self).or_else(|skipped| self.skip(object.line, skipped))?,
                ended => return Ok(ended.map(drop)),
            }
        }
    }

    pub fn skip(&mut self, line: usize, skipped: Skipped) -> Result<()> {
        let cause = match skipped {
            Skipped::Damaged(cause) => cause,
            Skipped::Refused(problem) => return Err(problem),
        };
        self.reading.lines_before = line;
        self.reading.leave_out("", 0, cause);
        Ok(())
    }

    /// Adds a message. `id` is empty if the format gives messages no ids.
    pub fn add(&mut self, id: &str, record: CommentRecord) -> std::result::Result<(), Skipped> {
        let index = self.count();
        let time = record.comment.time;
        // A download that was resumed repeats some messages. The id alone does not tell, since a file may be anonymised.
        let is_same = |earlier: &Comment| earlier.time == time && earlier.text == record.comment.text;
        if self.find(id).is_some_and(|earlier| is_same(&earlier.comment)) {
            return Ok(());
        }
        self.reading.push(record).map_err(Skipped::Refused)?;
        self.last_time = time;
        if !id.is_empty() {
            self.places.insert(self.hasher.hash_one(id), index as u32);
        }
        Ok(())
    }

    pub fn delete(&mut self, id: &str) {
        if let Some(record) = self.find(id) {
            record.hidden = true;
            self.places.remove(&self.hasher.hash_one(id));
        }
    }

    fn find(&mut self, id: &str) -> Option<&mut CommentRecord> {
        let &index = self.places.get(&self.hasher.hash_one(id))?;
        self.reading.file.records.get_mut(index as usize)
    }

    /// Deletes what a sender has said so far.
    pub fn delete_all_by(&mut self, sender: &str) {
        // A file of nothing but bans must not fill the memory.
        const SPARE_BANS: usize = 1 << 16;
        if !sender.is_empty() && self.banned.len() <= SPARE_BANS + self.count() {
            self.banned.insert(self.hasher.hash_one(sender), self.count());
        }
    }

    /// Many recorders know only whole seconds. Those messages would all set out together, and most would find no lane.
    pub fn spread_bursts(&mut self) {
        let in_lanes = self.reading.file.records.iter_mut().filter(|record| !record.is_notice());
        let mut whole: Vec<_> = in_lanes.map(|record| &mut record.comment.time).collect();
        whole.retain(|time| time.fract() == 0.0);
        whole.sort_by(|a, b| a.total_cmp(b));
        for burst in whole.chunk_by_mut(|a, b| a == b) {
            let count = burst.len() as f64;
            burst.iter_mut().zip(0..).for_each(|(time, index)| **time += f64::from(index) / count);
        }
    }

    pub fn finish(mut self) -> CommentFile {
        self.spread_bursts();
        let records = &mut self.reading.file.records;
        for (index, record) in records.iter_mut().enumerate().take_while(|_| !self.banned.is_empty()) {
            let banned = self.banned.get(&self.hasher.hash_one(record.sender.as_str()));
            record.hidden |= banned.is_some_and(|&count| index < count);
        }
        records.shrink_to_fit();
        self.reading.finish()
    }

    fn count(&self) -> usize {
        self.reading.file.records.len()
    }
}
