//! Reads a colour table from an image with one square slice for each level of blue.

use multiplane_core::ColorTable;

use crate::{images::StoredImage, problem::Fault, texel_budget::TexelBudget};

pub(super) fn read(bytes: &[u8]) -> Result<ColorTable, Fault> {
    // A table's texels are numbers, so the image's gamma and orientation do not apply.
    let pixels = StoredImage::decode_flat(bytes, &mut TexelBudget::default())?.pixels;
    let (width, height) = (pixels.width(), pixels.height());
    let side = width.min(height);
    if !(2..=ColorTable::SIDE_LIMIT).contains(&side) || width.max(height) != side * side {
        let limit = ColorTable::SIDE_LIMIT;
        let wanted =
            format!("a strip of 2 to {limit} squares, as many as a square has pixels a side, such as 256 x 16");
        return Err(format!("a colour table must be {wanted}, and not {width} x {height}").into());
    }
    let pixels = pixels.into_rgb8();
    let last = side - 1;
    let texel = |[red, green, blue]: [u32; 3]| {
        let [x, y] = if width > height { [blue * side + red, green] } else { [red, blue * side + green] };
        pixels.get_pixel(x, y).0.map(|level| f32::from(level) / 255.0)
    };
    // Green grows downward in Unreal's strips, and upward in Unity's. Red and green change the brightness the same way.
    let brightness = |levels: [u32; 3]| texel(levels).iter().sum::<f32>();
    let [by_red, by_green] = [[last, 0, 0], [0, last, 0]].map(|corner| brightness(corner) - brightness([0; 3]));
    let is_flipped = by_red * by_green < 0.0;
    Ok(ColorTable::new(side, |color| {
        let [red, green, blue] = color.map(|channel| (channel * last as f32).round() as u32);
        texel([red, if is_flipped { last - green } else { green }, blue])
    }))
}
