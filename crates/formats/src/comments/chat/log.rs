//! Collects the messages of a chat, and applies the deletions and bans that come later in the file.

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

/// Whether the file's bytes could be read to the end. After an I/O error, the messages before the error are kept.
pub(super) type Ending = io::Result<()>;

/// The reason that a message was not added to the log.
pub(super) enum Skipped {
    Damaged(String),
    /// The file exceeds a limit, so loading has to stop.
    Refused(Problem),
}

impl From<serde_json::Error> for Skipped {
    fn from(error: serde_json::Error) -> Self {
        Self::Damaged(format!("it is damaged ({error})"))
    }
}

pub(super) struct Log<'a> {
    pub reading: Reading<'a>,
    /// The time of the last message that was added. A message with no time of its own gets this time.
    pub last_time: f64,
    /// The first message's Unix time in seconds, which is time zero in a chat that has only Unix times.
    pub first_timestamp: Option<f64>,
    /// The index of each message among the records, keyed by the hash of the message's id.
    places: HashMap<u64, u32>,
    /// The number of records at the time of each ban, keyed by the hash of the banned sender's id.
    banned: HashMap<u64, usize>,
    hasher: RandomState,
}

impl<'a> Log<'a> {
    pub fn new(reading: Reading<'a>) -> Self {
        let hasher = RandomState::new();
        Self { reading, last_time: 0.0, first_timestamp: None, places: HashMap::new(), banned: HashMap::new(), hasher }
    }

    /// Calls `read` on each JSON object that is at the top level or in a list. A damaged object gives a warning.
    pub fn read_each(
        &mut self,
        source: impl BufRead,
        read: fn(&[u8], &mut Self) -> Result<(), Skipped>,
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
    pub fn add(&mut self, id: &str, record: CommentRecord) -> Result<(), Skipped> {
        let index = self.count();
        let time = record.comment.time;
        // A resumed download repeats some messages. Time and text are compared too, since anonymised files reuse ids.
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

    /// Hides all the messages that a sender has sent so far.
    pub fn delete_all_by(&mut self, sender: &str) {
        // The number of bans is limited, so that a file of nothing but bans cannot fill the memory.
        const SPARE_BANS: usize = 1 << 16;
        if !sender.is_empty() && self.banned.len() <= SPARE_BANS + self.count() {
            self.banned.insert(self.hasher.hash_one(sender), self.count());
        }
    }

    /// Spreads the messages that share a whole-second time evenly over that second. Many recorders store only whole
    /// seconds, and most messages that started together would find no free lane.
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
