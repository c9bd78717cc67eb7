//! Unpacks one channel to eight bits a pixel.

use std::io::Read;

use flate2::read::ZlibDecoder;

use super::input::Input;
use crate::fault::Fault;

const RAW: i16 = 0;
const RUN_LENGTHS: i16 = 1;
const ZIP: i16 = 2;
/// Each sample is stored as its difference from the one on its left.
const ZIP_WITH_PREDICTION: i16 = 3;

/// `data` starts with its method of compression. `sample_bytes` is 1 or 2.
pub(super) fn unpack(data: Input<'_>, size: [u32; 2], sample_bytes: usize) -> Result<Vec<u8>, Fault> {
    unpack_first(data, size, size[1] as usize, sample_bytes)
}

/// As [`unpack`], for the first `height` of `stored_rows`.
pub(super) fn unpack_first(
    mut data: Input<'_>,
    [width, height]: [u32; 2],
    stored_rows: usize,
    sample_bytes: usize,
) -> Result<Vec<u8>, Fault> {
    let (row_bytes, rows) = (width as usize * sample_bytes, height as usize);
    if row_bytes * rows == 0 {
        return Ok(Vec::new());
    }
    let method = data.i16()?;
    let mut samples = Vec::new();
    match method {
        RAW => samples.extend(data.take(row_bytes * rows)?.bytes),
        RUN_LENGTHS => {
            let length_bytes = if data.is_large { 4 } else { 2 };
            for length in data.take(stored_rows.saturating_mul(length_bytes))?.bytes.chunks(length_bytes).take(rows) {
                let length = length.iter().fold(0, |length, &byte| length << 8 | usize::from(byte));
                unpack_runs(data.take(length)?, row_bytes, &mut samples)?;
            }
        }
        ZIP | ZIP_WITH_PREDICTION => {
            let unpacked = ZlibDecoder::new(data.bytes).take((row_bytes * rows) as u64).read_to_end(&mut samples);
            unpacked.ok().filter(|&length| length == row_bytes * rows).ok_or("it is damaged or cut off")?;
        }
        other => return Err(format!("its method of compression, {other}, is unknown").into()),
    }

    let mut levels = Vec::with_capacity(samples.len() / sample_bytes);
    for row in samples.chunks(row_bytes) {
        let mut last = 0u16;
        levels.extend(row.chunks(sample_bytes).map(|sample| {
            let stored = sample.iter().fold(0, |value, &byte| value << 8 | u16::from(byte));
            last = if method == ZIP_WITH_PREDICTION { last.wrapping_add(stored) } else { stored };
            if sample_bytes == 1 { last as u8 } else { ((u32::from(last) + 128) / 257) as u8 }
        }));
    }
    Ok(levels)
}

/// Appends one row of PackBits.
fn unpack_runs(mut packed: Input<'_>, row_bytes: usize, samples: &mut Vec<u8>) -> Result<(), Fault> {
    let end = samples.len() + row_bytes;
    while samples.len() < end {
        match packed.u8()? {
            count @ ..128 => samples.extend(packed.take(usize::from(count) + 1)?.bytes),
            128 => {}
            count => samples.resize(samples.len() + 257 - usize::from(count), packed.u8()?),
        }
    }
    samples.truncate(end);
    Ok(())
}
