//! What version 3 has after all that version 2 does.

use super::{Damage, SavedCamera, Stored};

impl SavedCamera {
    pub(super) fn write_version_3(&self, output: &mut Vec<u8>) {
        self.sequence.write(output);
        if let Some(group) = &self.behaviors.group {
            (group.keeps_in_view, group.handover).write(output);
            group.members.iter().for_each(|member| member.from_first.write(output));
        }
    }

    pub(super) fn read_version_3(&mut self, input: &mut &[u8]) -> Result<(), Damage> {
        self.sequence = Stored::read(input)?;
        if let Some(group) = &mut self.behaviors.group {
            (group.keeps_in_view, group.handover) = Stored::read(input)?;
            for member in &mut group.members {
                member.from_first = Stored::read(input)?;
            }
        }
        Ok(())
    }
}
