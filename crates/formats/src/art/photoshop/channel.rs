//! Decompresses one channel of a Photoshop image to eight bits a pixel, a row at a time.

use std::io::Read;

use flate2::bufread::ZlibDecoder;

use super::input::Input;
use crate::{
    images::{ToneCurve, to_8_bits},
    problem::Fault,
};

const RAW: i16 = 0;
const RUN_LENGTHS: i16 = 1;
const ZIP: i16 = 2;
/// ZIP compression in which each sample is stored as its difference from the sample to its left.
const ZIP_WITH_PREDICTION: i16 = 3;

pub(super) struct Channel<'a> {
    decoder: Decoder<'a>,
    /// The size of one stored sample in bytes, which is 1 or 2.
    sample_bytes: usize,
    /// The buffer for the row that was read last.
    samples: Vec<u8>,
}

enum Decoder<'a> {
    Raw(Input<'a>),
    RunLengths { row_lengths: Input<'a>, rows: Input<'a> },
    Zip { stream: ZlibDecoder<&'a [u8]>, is_predicted: bool },
}

impl<'a> Channel<'a> {
    /// Starts to read a channel. The first two bytes of `data` give the compression method.
    pub fn open(mut data: Input<'a>, row_count: usize, sample_bytes: usize) -> Result<Self, Fault> {
        let decoder = match data.i16()? {
            RAW => Decoder::Raw(data),
            RUN_LENGTHS => {
                let row_lengths = data.take(row_count.saturating_mul(if data.is_large { 4 } else { 2 }))?;
                Decoder::RunLengths { row_lengths, rows: data }
            }
            method @ (ZIP | ZIP_WITH_PREDICTION) => {
                Decoder::Zip { stream: ZlibDecoder::new(data.bytes), is_predicted: method == ZIP_WITH_PREDICTION }
            }
            other => return Err(format!("its method of compression, {other}, is unknown").into()),
        };
        Ok(Self { decoder, sample_bytes, samples: Vec::new() })
    }

    /// Reads the next row, which is `width` pixels long, and returns one byte for each pixel.
    pub fn read_row(&mut self, width: usize, tone: Option<&ToneCurve>) -> Result<&[u8], Fault> {
        let Self { decoder, sample_bytes, samples } = self;
        let row_bytes = width * *sample_bytes;
        samples.clear();
        match decoder {
            Decoder::Raw(rows) => samples.extend(rows.take(row_bytes)?.bytes),
            Decoder::RunLengths { row_lengths, rows } => {
                let length = if rows.is_large { row_lengths.u32()? } else { row_lengths.i16()?.cast_unsigned().into() };
                unpack_runs(rows.take(length as usize)?, row_bytes, samples)?;
            }
            Decoder::Zip { stream, .. } => {
                samples.resize(row_bytes, 0);
                stream.read_exact(samples).map_err(|_| "it is damaged or cut off")?;
            }
        }

        let is_predicted = matches!(decoder, Decoder::Zip { is_predicted: true, .. });
        if *sample_bytes == 2 || is_predicted || tone.is_some() {
            let mut last = 0u16;
            for x in 0..width {
                let stored = samples[x * *sample_bytes..][..*sample_bytes].iter();
                let stored = stored.fold(0, |value, &byte| value << 8 | u16::from(byte));
                last = if is_predicted { last.wrapping_add(stored) } else { stored };
                let wide = if *sample_bytes == 1 { (last & 0xff) * 257 } else { last };
                samples[x] = tone.map_or_else(|| to_8_bits(wide), |tone| tone.level(wide));
            }
        }
        Ok(&samples[..width])
    }
}

/// Decodes one row of PackBits run-length encoding, and appends the row to `samples`.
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
