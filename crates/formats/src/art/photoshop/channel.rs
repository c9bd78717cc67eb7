//! Unpacks one channel to eight bits a pixel, a row at a time.

use std::io::Read;

use flate2::bufread::ZlibDecoder;

use super::input::Input;
use crate::{
    images::{ToneCurve, narrowed},
    problem::Fault,
};

const RAW: i16 = 0;
const RUN_LENGTHS: i16 = 1;
const ZIP: i16 = 2;
/// Each sample is stored as its difference from the one on its left.
const ZIP_WITH_PREDICTION: i16 = 3;

pub(super) struct Channel<'a> {
    packing: Packing<'a>,
    /// 1 or 2.
    sample_bytes: usize,
    /// The stored bytes of the last row.
    samples: Vec<u8>,
}

enum Packing<'a> {
    Raw(Input<'a>),
    RunLengths { row_lengths: Input<'a>, rows: Input<'a> },
    Zip { stream: ZlibDecoder<&'a [u8]>, is_predicted: bool },
}

impl<'a> Channel<'a> {
    /// `data` starts with its method of compression.
    pub fn open(mut data: Input<'a>, row_count: usize, sample_bytes: usize) -> Result<Self, Fault> {
        let packing = match data.i16()? {
            RAW => Packing::Raw(data),
            RUN_LENGTHS => {
                let row_lengths = data.take(row_count.saturating_mul(if data.is_large { 4 } else { 2 }))?;
                Packing::RunLengths { row_lengths, rows: data }
            }
            method @ (ZIP | ZIP_WITH_PREDICTION) => {
                Packing::Zip { stream: ZlibDecoder::new(data.bytes), is_predicted: method == ZIP_WITH_PREDICTION }
            }
            other => return Err(format!("its method of compression, {other}, is unknown").into()),
        };
        Ok(Self { packing, sample_bytes, samples: Vec::new() })
    }

    /// The levels of the next row, which is `width` pixels long.
    pub fn read_row(&mut self, width: usize, tone: Option<&ToneCurve>) -> Result<&[u8], Fault> {
        let Self { packing, sample_bytes, samples } = self;
        let row_bytes = width * *sample_bytes;
        samples.clear();
        match packing {
            Packing::Raw(rows) => samples.extend(rows.take(row_bytes)?.bytes),
            Packing::RunLengths { row_lengths, rows } => {
                let length = if rows.is_large { row_lengths.u32()? } else { row_lengths.i16()?.cast_unsigned().into() };
                unpack_runs(rows.take(length as usize)?, row_bytes, samples)?;
            }
            Packing::Zip { stream, .. } => {
                samples.resize(row_bytes, 0);
                stream.read_exact(samples).map_err(|_| "it is damaged or cut off")?;
            }
        }

        let is_predicted = matches!(packing, Packing::Zip { is_predicted: true, .. });
        if *sample_bytes == 2 || is_predicted || tone.is_some() {
            let mut last = 0u16;
            for x in 0..width {
                let stored = samples[x * *sample_bytes..][..*sample_bytes].iter();
                let stored = stored.fold(0, |value, &byte| value << 8 | u16::from(byte));
                last = if is_predicted { last.wrapping_add(stored) } else { stored };
                let wide = if *sample_bytes == 1 { (last & 0xff) * 257 } else { last };
                samples[x] = tone.map_or_else(|| narrowed(wide), |tone| tone.level(wide));
            }
        }
        Ok(&samples[..width])
    }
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
