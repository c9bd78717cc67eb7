//! Reads a `.cube` file: a table of three dimensions, three curves of one dimension, or the curves and then the table.

use multiplane_core::ColorTable;

use crate::problem::{Fault, FileFault, quoted};

const CURVE_LIMIT: u32 = 65_536;
/// The levels of a table that is made from curves.
const CURVE_SIDE: u32 = 65;

/// One of the two parts of a file.
#[derive(Clone, Copy)]
struct Part {
    /// The levels of each channel, or 0 if the file lacks this part.
    size: usize,
    /// The inputs that the first and the last level stand for.
    domain: [[f32; 3]; 2],
}

struct Cube {
    curves: Part,
    table: Part,
    rows: Vec<[f32; 3]>,
}

pub(super) fn read(text: &str) -> Result<ColorTable, FileFault> {
    let absent = Part { size: 0, domain: [[0.0; 3], [1.0; 3]] };
    let mut cube = Cube { curves: absent, table: absent, rows: Vec::new() };
    let mut last_line = None;
    for (line, number) in text.lines().flat_map(|line| line.split('\r')).zip(1..) {
        let mut words = line.split('#').next().unwrap_or_default().split_whitespace().peekable();
        if words.peek().is_some() {
            last_line = Some(number);
            cube.add_line(words).map_err(|cause| FileFault { line: last_line, fault: Fault::Damage(cause) })?;
        }
    }
    let cause = match (cube.row_count(), cube.rows.len()) {
        (0, _) => "this is neither an image nor a .cube file, which has a line such as LUT_3D_SIZE 33".into(),
        (wanted, found) if found < wanted => format!("the table is cut off after {found} of its {wanted} colours"),
        _ => return Ok(cube.into_table()),
    };
    Err(FileFault { line: last_line, fault: Fault::Damage(cause) })
}

impl Cube {
    fn row_count(&self) -> usize {
        self.curves.size + self.table.size.pow(3)
    }

    fn add_line<'a>(&mut self, words: impl Iterator<Item = &'a str> + Clone) -> Result<(), String> {
        let keyword = words.clone().next().unwrap_or_default();
        let values = words.clone().skip(1);
        let range = || numbers(values.clone()).map(|[min, max]| [[min; 3], [max; 3]]);
        match keyword {
            "TITLE" | "LUT_IN_VIDEO_RANGE" | "LUT_OUT_VIDEO_RANGE" => {}
            "LUT_1D_SIZE" | "LUT_3D_SIZE" if !self.rows.is_empty() => {
                return Err(format!("{keyword} must come before the colours"));
            }
            "LUT_1D_SIZE" => self.curves.size = size(keyword, values, CURVE_LIMIT)?,
            "LUT_3D_SIZE" => self.table.size = size(keyword, values, ColorTable::SIDE_LIMIT)?,
            "LUT_1D_INPUT_RANGE" => self.curves.domain = range()?,
            "LUT_3D_INPUT_RANGE" => self.table.domain = range()?,
            "DOMAIN_MIN" | "DOMAIN_MAX" => {
                let (end, value) = (usize::from(keyword == "DOMAIN_MAX"), numbers(values)?);
                (self.curves.domain[end], self.table.domain[end]) = (value, value);
            }
            _ if keyword.parse::<f32>().is_err() => {
                return Err(format!("{} is neither a keyword nor a number", quoted(keyword)));
            }
            _ if self.row_count() == 0 => return Err("a line such as LUT_3D_SIZE 33 must come first".into()),
            _ if self.rows.len() == self.row_count() => {
                return Err(format!("the table has more colours than the {} of its size", self.row_count()));
            }
            _ => {
                let is_empty =
                    |Part { domain: [min, max], .. }: Part| (0..3).any(|channel| min[channel] >= max[channel]);
                if is_empty(self.curves) || is_empty(self.table) {
                    return Err("the table's minimum input must be below its maximum".into());
                }
                self.rows.push(numbers(words)?);
            }
        }
        Ok(())
    }

    fn into_table(self) -> ColorTable {
        let (curves, table) = self.rows.split_at(self.curves.size);
        let side = self.table.size as u32;
        let mut colors = table.iter();
        let table = (side > 0).then(|| ColorTable::new(side, |_| colors.next().copied().unwrap_or_default()));
        ColorTable::new(if curves.is_empty() { side } else { CURVE_SIDE }, |mut color| {
            if !curves.is_empty() {
                let places = self.curves.within_domain(color).map(|part| part * (curves.len() - 1) as f32);
                color = std::array::from_fn(|channel| {
                    let low = (places[channel] as usize).min(curves.len() - 2);
                    let [from, to] = [low, low + 1].map(|row| curves[row][channel]);
                    from + (to - from) * (places[channel] - low as f32)
                });
            }
            table.as_ref().map_or(color, |table| table.look_up(self.table.within_domain(color)))
        })
    }
}

impl Part {
    /// Converts an input to a place from 0 to 1 on each axis.
    fn within_domain(self, color: [f32; 3]) -> [f32; 3] {
        let [min, max] = self.domain;
        std::array::from_fn(|channel| ((color[channel] - min[channel]) / (max[channel] - min[channel])).clamp(0.0, 1.0))
    }
}

fn size<'a>(keyword: &str, values: impl Iterator<Item = &'a str>, limit: u32) -> Result<usize, String> {
    match numbers(values)? {
        [size] if size.fract() == 0.0 && (2.0..=limit as f32).contains(&size) => Ok(size as usize),
        [size] => Err(format!("{keyword} must be a whole number from 2 to {limit}, not {size}")),
    }
}

fn numbers<'a, const COUNT: usize>(words: impl Iterator<Item = &'a str>) -> Result<[f32; COUNT], String> {
    let number = |word: &str| {
        word.parse()
            .ok()
            .filter(|number: &f32| number.abs() <= 1e9)
            .ok_or_else(|| format!("{} is no number", quoted(word)))
    };
    let numbers = words.take(COUNT + 1).map(number).collect::<Result<Vec<_>, _>>()?;
    numbers.try_into().map_err(|_| format!("this line must have {COUNT} number{}", if COUNT == 1 { "" } else { "s" }))
}
