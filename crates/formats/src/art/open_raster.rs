//! Reads OpenRaster files: ZIP archives of PNG images, whose `stack.xml` describes the layers.

use std::{io::Cursor, path::Path};

use zip::ZipArchive;

use super::{ArtLayer, Clipping, Content, Decoding, Mode, Picture};
use crate::{
    blend::BlendMode,
    compression::read_at_most,
    encoding,
    images::StoredImage,
    map::Node,
    problem::{Fault, quoted},
    texel_budget::TexelBudget,
};

const STACK: &str = "stack.xml";
const STACK_LIMIT: usize = 16 << 20;
/// The maximum total size of the unpacked files, in bytes. A file counts once for each layer that uses it.
const UNPACKED_LIMIT: usize = 1 << 30;
/// The blend operation that draws only where the layers behind have pixels, as Krita's "inherit alpha" does.
const ATOP: &str = "svg:src-atop";
const MODES: [(&str, BlendMode); 39] = [
    ("svg:src-over", BlendMode::Normal),
    ("svg:multiply", BlendMode::Multiply),
    ("svg:screen", BlendMode::Screen),
    ("svg:overlay", BlendMode::Overlay),
    ("svg:darken", BlendMode::Darken),
    ("svg:lighten", BlendMode::Lighten),
    ("svg:color-dodge", BlendMode::ColorDodge),
    ("svg:color-burn", BlendMode::ColorBurn),
    ("svg:hard-light", BlendMode::HardLight),
    ("svg:soft-light", BlendMode::SoftLight),
    ("svg:difference", BlendMode::Difference),
    ("svg:exclusion", BlendMode::Exclusion),
    ("svg:color", BlendMode::Color),
    ("svg:luminosity", BlendMode::Luminosity),
    ("svg:hue", BlendMode::Hue),
    ("svg:saturation", BlendMode::Saturation),
    ("svg:plus", BlendMode::Plus),
    ("svg:dst-out", BlendMode::Erase),
    ("svg:dst-in", BlendMode::EraseOutside),
    // MyPaint's default mode, Pigment, differs from the normal mode only in the hue of translucent mixtures.
    ("mypaint:spectral-wgm", BlendMode::Normal),
    (ATOP, BlendMode::Normal),
    ("krita:linear_dodge", BlendMode::Addition),
    ("krita:add", BlendMode::Addition),
    ("krita:subtract", BlendMode::Subtract),
    ("krita:divide", BlendMode::Divide),
    ("krita:exclusion", BlendMode::Exclusion),
    ("krita:soft_light", BlendMode::SoftLight),
    ("krita:soft_light_svg", BlendMode::SoftLight),
    ("krita:linear_burn", BlendMode::LinearBurn),
    ("krita:darker color", BlendMode::DarkerColor),
    ("krita:lighter color", BlendMode::LighterColor),
    ("krita:vivid_light", BlendMode::VividLight),
    ("krita:linear light", BlendMode::LinearLight),
    ("krita:pin_light", BlendMode::PinLight),
    ("krita:hard_mix_photoshop", BlendMode::HardMix),
    ("krita:erase", BlendMode::Erase),
    ("svg:add", BlendMode::Addition),
    ("svg:-dp-minus", BlendMode::Subtract),
    ("svg:-dp-divide", BlendMode::Divide),
];

pub(super) fn is_archive(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

struct Archive<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    bytes_left: usize,
}

pub(super) fn read(bytes: &[u8], decoding: &mut Decoding<'_>) -> Result<Vec<ArtLayer>, Fault> {
    let zip = ZipArchive::new(Cursor::new(bytes)).map_err(|error| format!("it is damaged or cut off ({error})"))?;
    if zip.index_for_name(STACK).is_none() {
        return Err(Fault::from(match zip.index_for_name("maindoc.xml") {
            Some(_) => {
                "Krita's own files cannot be read; in Krita, choose File > Export, and save an OpenRaster (.ora) file"
            }
            None => "this archive is not an OpenRaster file; if it holds images, unpack it and give the folder",
        }));
    }
    let mut archive = Archive { zip, bytes_left: UNPACKED_LIMIT };
    let text = archive.file(STACK, STACK_LIMIT)?;
    let image = Node::parse(&encoding::decode(Path::new(STACK), &text, &mut Vec::new()));
    let image = image.map_err(|fault| fault.into_fault("list of layers", Path::new(STACK)))?;
    let side = |key: &str| image.whole(key, 1..=u32::MAX.into(), None).map_err(|cause| format!("in {STACK}, {cause}"));
    let size = [side("w")? as u32, side("h")? as u32];
    let root = image.child("stack").ok_or_else(|| format!("{STACK} has no <stack>"))?;
    decoding.set_canvas(size, count_in(root))?;
    archive.layers(root, decoding)
}

fn count_in(stack: &Node) -> usize {
    stack.children.iter().map(|child| 1 + count_in(child)).sum()
}

impl Archive<'_> {
    fn file(&mut self, name: &str, limit: usize) -> Result<Vec<u8>, Fault> {
        let failed = |fault: Fault| fault.reworded(|cause| format!("cannot read {}: {cause}", quoted(name)));
        let file = self.zip.by_name(name).map_err(|error| failed(error.to_string().into()))?;
        let limit = limit.min(self.bytes_left);
        if file.size() > limit as u64 {
            return Err(failed(Fault::Limit(format!("it unpacks to more than {limit} bytes"))));
        }
        self.bytes_left -= file.size() as usize;
        let stated = file.size() as usize;
        read_at_most(file, stated).map_err(|error| failed(error.to_string().into()))
    }

    fn layers(&mut self, stack: &Node, decoding: &mut Decoding<'_>) -> Result<Vec<ArtLayer>, Fault> {
        // The file lists layers front to back.
        let layers = stack.children.iter().rev().map(|node| self.layer(node, decoding));
        let mut layers: Vec<ArtLayer> = layers.collect::<Result<_, _>>()?;
        // A layer that inherits alpha from only one visible layer is treated as clipped to that base layer.
        let mut bases = 0;
        let mut is_base_visible = false;
        for layer in &mut layers {
            if layer.clipping == Clipping::None {
                bases += usize::from(layer.is_visible);
                is_base_visible = layer.is_visible;
            } else if bases == 1 && is_base_visible {
                layer.clipping = Clipping::ToBase;
            }
        }
        Ok(layers)
    }

    fn layer(&mut self, node: &Node, decoding: &mut Decoding<'_>) -> Result<ArtLayer, Fault> {
        let mut layer = ArtLayer::new(node.get("name").unwrap_or_default());
        layer.is_visible = node.get("visibility") != Some("hidden");
        let operation = node.get("composite-op").unwrap_or("svg:src-over");
        let formula = MODES.iter().find(|(name, _)| operation == *name);
        layer.mode = Mode::new(operation, formula.map(|&(_, formula)| formula));
        if operation == ATOP || node.flag("alpha-preserve", false) {
            layer.clipping = Clipping::ToStack;
        }
        match node.number("opacity", 1.0) {
            Ok(opacity) => layer.opacity = opacity.clamp(0.0, 1.0) as f32,
            Err(cause) => decoding.cannot_draw(&layer, &format!("its opacity: {cause}")),
        }
        layer.content = match node.name.as_str() {
            // The OpenRaster specification tells readers to ignore a stack's x and y.
            "stack" => Content::Group {
                layers: self.layers(node, decoding)?,
                is_isolated: node.get("isolation") != Some("auto"),
            },
            "layer" => decoding.picture(&layer, |budget| self.picture(node, budget))?,
            other => decoding.pixels(&layer, Err(format!("a <{other}> cannot be drawn").into()))?,
        };
        Ok(layer)
    }

    fn picture(&mut self, node: &Node, budget: &mut TexelBudget) -> Result<Picture, Fault> {
        let corner = node.pair(["x", "y"], 0.0)?.map(|at| at.round() as i32);
        let bytes = self.file(node.get("src").ok_or("it names no file")?, UNPACKED_LIMIT)?;
        Ok(Picture { corner, pixels: StoredImage::decode_flat(&bytes, budget)?.into_srgb() })
    }
}
