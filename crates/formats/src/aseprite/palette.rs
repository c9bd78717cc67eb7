use aseprite_loader::binary::{
    chunks::{old_palette::parse_old_palette_chunk, palette::parse_palette_entry},
    scalars::dword,
};

/// The 256 colours that an indexed pixel can refer to. Any further colours in the file are ignored.
pub(super) struct Palette {
    pub colors: [[u8; 4]; 256],
    /// Whether a new-format palette has been read. Files repeat that palette in an old format that lacks alpha.
    has_new_format: bool,
}

impl Default for Palette {
    fn default() -> Self {
        Self { colors: [[0; 4]; 256], has_new_format: false }
    }
}

impl Palette {
    /// Reads a new-format palette chunk. Returns `None` if the chunk is truncated.
    pub fn read(&mut self, chunk: &[u8]) -> Option<()> {
        let (_, first) = dword(chunk.get(4..)?).ok()?;
        let (_, last) = dword(chunk.get(8..)?).ok()?;
        let mut entries = chunk.get(20..)?;
        for index in first..=last.min(255) {
            let (rest, entry) = parse_palette_entry(entries).ok()?;
            self.colors[index as usize] = [entry.color.red, entry.color.green, entry.color.blue, entry.color.alpha];
            entries = rest;
        }
        self.has_new_format = true;
        Some(())
    }

    /// Reads an old-format palette chunk, in which `brightest` is the maximum value of a colour channel.
    pub fn read_old(&mut self, chunk: &[u8], brightest: u8) -> Option<()> {
        if self.has_new_format {
            return Some(());
        }
        let widen = |level: u8| (f32::from(level) * 255.0 / f32::from(brightest)).round() as u8;
        let mut index = 0;
        for packet in parse_old_palette_chunk(chunk).ok()?.1.packets {
            index += usize::from(packet.entries_to_skip);
            for (slot, color) in self.colors.iter_mut().skip(index).zip(&packet.colors) {
                *slot = [widen(color.red), widen(color.green), widen(color.blue), u8::MAX];
            }
            index += packet.colors.len();
        }
        Some(())
    }
}
