//! Aseprite files, written here from the format's specification, and the first frame that comes of them.

use std::io::Write;

use multiplane_core::Quad;
use multiplane_formats::{MapOptions, Problem};

use crate::rig::MapRig;

pub type Pixel = [u8; 4];
pub const CLEAR: Pixel = [0; 4];
pub const RED: Pixel = [200, 0, 0, 255];
pub const BLUE: Pixel = [0, 0, 200, 255];
pub const GREEN: Pixel = [0, 200, 0, 255];

const HIDDEN: u16 = 0;
const VISIBLE: u16 = 1;
const BACKGROUND: u16 = 8;
const REFERENCE: u16 = 64;
const GROUP: u16 = 1;
const TILEMAP: u16 = 2;

pub fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

pub fn dwords(dwords: &[u32]) -> Vec<u8> {
    dwords.iter().flat_map(|dword| dword.to_le_bytes()).collect()
}

pub fn packed(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap()
}

pub fn chunk(kind: u16, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    [dwords(&[body.len() as u32 + 6]), words(&[kind]), body].concat()
}

#[derive(Clone, Copy)]
pub struct Layer {
    flags: u16,
    kind: u16,
    depth: u16,
    blend: u16,
    opacity: u16,
}

pub const LAYER: Layer = Layer { flags: VISIBLE, kind: 0, depth: 0, blend: 0, opacity: 255 };

impl Layer {
    /// It has no name, and uses tileset 0.
    pub fn chunk(self) -> Vec<u8> {
        chunk(0x2004, &[&words(&[self.flags, self.kind, self.depth, 0, 0, self.blend, self.opacity, 0, 0, 0, 0])])
    }
}

#[derive(Clone, Copy)]
pub struct Cel {
    pub layer: u16,
    pub x: i16,
    pub opacity: u8,
    pub z: i16,
}

pub fn cel(layer: u16) -> Cel {
    Cel { layer, x: 0, opacity: 255, z: 0 }
}

impl Cel {
    pub fn chunk(self, kind: u16, body: &[u8]) -> Vec<u8> {
        let place = words(&[self.layer, self.x as u16, 0]);
        chunk(0x2005, &[&place, &[self.opacity], &words(&[kind, self.z as u16]), &[0; 5], body])
    }

    pub fn image(self, size: [u16; 2], pixels: &[u8]) -> Vec<u8> {
        self.chunk(2, &[words(&size), packed(pixels)].concat())
    }

    pub fn filled(self, color: Pixel) -> Vec<u8> {
        self.image([2, 2], &color.repeat(4))
    }
}

pub fn palette(colors: &[Pixel]) -> Vec<u8> {
    let entries: Vec<u8> = colors.iter().flat_map(|color| [&[0, 0][..], color].concat()).collect();
    chunk(0x2019, &[&dwords(&[colors.len() as u32, 0, colors.len() as u32 - 1, 0, 0]), &entries])
}

/// A sprite of 2 x 2.
fn file(bits: u16, flags: u16, chunks: &[Vec<u8>]) -> Vec<u8> {
    let body = chunks.concat();
    let mut header = [dwords(&[144 + body.len() as u32]), words(&[0xa5e0, 1, 2, 2, bits, flags])].concat();
    header.resize(128, 0);
    [header, dwords(&[16 + body.len() as u32]), words(&[0xf1fa, chunks.len() as u16, 100, 0, 0, 0]), body].concat()
}

pub fn rgba(chunks: &[Vec<u8>]) -> Vec<u8> {
    file(32, 1, chunks)
}

/// Row by row, and premultiplied.
fn load(file: &[u8]) -> Result<[Pixel; 4], Problem> {
    let map = b"<map tilewidth='1' tileheight='1'><imagelayer><image source='a.ase'/></imagelayer></map>";
    let frame = MapRig::with(&[("map", map), ("a.ase", file)], MapOptions::default(), false)?.frame([0.0; 2]);
    let texture = frame.texture(frame.draws[0].texture.unwrap()).unwrap();
    let [left, top] = Quad::corner_texels(&frame.flatten().next().unwrap().quad)[0].map(|side| side as u32);
    Ok([[0, 0], [1, 0], [0, 1], [1, 1]].map(|[x, y]| texture.row(top + y).unwrap()[(left + x) as usize]))
}

#[track_caller]
fn shown(file: &[u8]) -> [Pixel; 4] {
    load(file).unwrap_or_else(|problem| panic!("{problem}"))
}

/// The first pixel of a red layer under these, the last of which is blue.
#[track_caller]
fn over_red(flags: u16, layers: &[Layer], blue: Cel) -> Pixel {
    let mut chunks: Vec<_> = [LAYER].iter().chain(layers).map(|layer| layer.chunk()).collect();
    chunks.extend([cel(0).filled(RED), blue.filled(BLUE)]);
    shown(&file(32, flags, &chunks))[0]
}

#[test]
fn hidden_layers_hidden_groups_and_references_are_left_out() {
    let group = Layer { kind: GROUP, ..LAYER };
    let hidden_group = Layer { flags: HIDDEN, ..group };
    let inner = Layer { depth: 1, ..LAYER };
    let cases: [(&[Layer], _); 6] = [
        (&[Layer { flags: HIDDEN, ..LAYER }], RED),
        (&[Layer { flags: VISIBLE | REFERENCE, ..LAYER }], RED),
        (&[group, inner], BLUE),
        (&[hidden_group, inner], RED),
        (&[hidden_group, Layer { depth: 1, ..group }, Layer { depth: 2, ..LAYER }], RED),
        (&[hidden_group, inner, LAYER], BLUE),
    ];
    for (index, (layers, want)) in cases.into_iter().enumerate() {
        assert_eq!(over_red(1, layers, cel(layers.len() as u16)), want, "case {index}");
    }
}

#[test]
fn the_opacities_of_cels_layers_and_groups_multiply_where_the_header_says_they_count() {
    let faint = Layer { opacity: 102, ..LAYER };
    assert_eq!(over_red(1, &[LAYER], Cel { opacity: 102, ..cel(1) }), [120, 0, 80, 255]);
    assert_eq!(over_red(1, &[faint], Cel { opacity: 102, ..cel(1) }), [168, 0, 32, 255]);
    assert_eq!(over_red(0, &[faint], cel(1)), BLUE);
    let grouped = [Layer { kind: GROUP, ..faint }, Layer { depth: 1, ..LAYER }];
    assert_eq!([1, 3].map(|flags| over_red(flags, &grouped, cel(2))), [BLUE, [120, 0, 80, 255]]);
}

#[test]
fn a_z_index_moves_a_cel_by_that_many_layers() {
    assert_eq!(over_red(1, &[LAYER], Cel { z: -1, ..cel(1) }), RED);
    assert_eq!([-1, -2].map(|z| over_red(1, &[LAYER; 2], Cel { z, ..cel(2) })), [BLUE, RED]);
}

#[test]
fn a_cel_is_cut_off_at_the_edge_of_the_sprite() {
    let pixels = [RED, GREEN, BLUE, RED].concat();
    assert_eq!(
        shown(&rgba(&[LAYER.chunk(), Cel { x: -1, ..cel(0) }.image([2, 2], &pixels)])),
        [GREEN, CLEAR, RED, CLEAR]
    );
}

#[test]
fn the_transparent_index_is_a_colour_only_on_the_background() {
    let old_palette = chunk(0x0004, &[&[1, 0, 0, 2, 0, 200, 0, 200, 0, 0]]);
    let mut large = vec![GREEN, RED];
    large.resize(300, BLUE);
    for palette in [palette(&[GREEN, RED]), palette(&large), old_palette] {
        for (flags, want) in [(VISIBLE, CLEAR), (VISIBLE | BACKGROUND, GREEN)] {
            let chunks = [palette.clone(), Layer { flags, ..LAYER }.chunk(), cel(0).image([2, 2], &[0, 1, 1, 1])];
            assert_eq!(shown(&file(8, 1, &chunks)), [want, RED, RED, RED]);
        }
    }
}

#[test]
fn grey_and_unpacked_cels_are_read() {
    let raw = cel(0).chunk(0, &[&words(&[1, 1])[..], &[90, 255]].concat());
    assert_eq!(shown(&file(16, 1, &[LAYER.chunk(), raw])), [[90, 90, 90, 255], CLEAR, CLEAR, CLEAR]);
}

#[test]
fn a_tilemap_shows_its_tiles_flipped_and_turned() {
    const GREY: Pixel = [9, 9, 9, 255];
    let tiles = packed(&[[CLEAR; 4], [RED, GREEN, BLUE, GREY]].concat().concat());
    let head = [dwords(&[0, 6, 2]), words(&[2, 2, 1]), vec![0; 16], dwords(&[tiles.len() as u32])].concat();
    let [x, y, diagonal] = [1 << 31, 1 << 30, 1 << 29];
    let cases = [
        (1, [RED, GREEN, BLUE, GREY]),
        (1 | x, [GREEN, RED, GREY, BLUE]),
        (1 | y, [BLUE, GREY, RED, GREEN]),
        (1 | diagonal, [RED, BLUE, GREEN, GREY]),
        (1 | diagonal | x, [BLUE, RED, GREY, GREEN]),
        (2, [CLEAR; 4]),
    ];
    for (cell, want) in cases {
        // Its second cell is over the sprite.
        let cells =
            [words(&[2, 1, 32]), dwords(&[diagonal - 1, x, y, diagonal]), vec![0; 10], packed(&dwords(&[0, cell]))];
        let tilemap = Cel { x: -2, ..cel(0) }.chunk(3, &cells.concat());
        let chunks = [chunk(0x2023, &[&head, &tiles]), Layer { kind: TILEMAP, ..LAYER }.chunk(), tilemap];
        assert_eq!(shown(&rgba(&chunks)), want, "{cell:#x}");
    }
}

#[test]
fn each_blend_mode_follows_its_formula() {
    // (0.2, 0.4, 0.8) under (0.6, 0.8, 0.2), in the order of the modes' numbers, by the W3C's formulas.
    let wanted: [[u8; 3]; 19] = [
        [153, 204, 51],
        [31, 82, 41],
        [173, 224, 214],
        [61, 163, 173],
        [51, 102, 51],
        [153, 204, 204],
        [128, 255, 255],
        [0, 64, 0],
        [92, 194, 82],
        [64, 138, 180],
        [102, 102, 153],
        [143, 143, 173],
        [83, 124, 0],
        [51, 102, 204],
        [83, 124, 0],
        [135, 175, 255],
        [204, 255, 255],
        [0, 0, 153],
        [85, 128, 255],
    ];
    for (want, blend) in wanted.into_iter().zip(0..) {
        let layers = [LAYER.chunk(), Layer { blend, ..LAYER }.chunk()];
        let cels = [cel(0).image([1, 1], &[51, 102, 204, 255]), cel(1).filled([153, 204, 51, 255])];
        let [blended, over_nothing, ..] = shown(&rgba(&[layers, cels].concat()));
        assert!(want.iter().zip(blended).all(|(want, got)| want.abs_diff(got) <= 1), "mode {blend} gave {blended:?}");
        assert_eq!(over_nothing, [153, 204, 51, 255]);
    }
}

#[test]
fn a_damaged_file_is_refused_by_name_and_cause() {
    let whole = rgba(&[LAYER.chunk(), cel(0).filled(RED)]);
    let cases = [
        (rgba(&[LAYER.chunk(), cel(1).filled(RED)]), "a cel is on layer 2, but there are 1"),
        (rgba(&[LAYER.chunk(), cel(0).image([2, 2], &RED)]), "its picture is damaged or cut off"),
        (rgba(&[LAYER.chunk(), cel(0).image([65_535; 2], &RED)]), "past 268435456 pixels"),
        (rgba(&[Layer { depth: 101, ..LAYER }.chunk()]), "nested at most 100 deep"),
        (whole[..whole.len() - 1].to_vec(), "its first frame is damaged or cut off"),
    ];
    for (file, words) in cases {
        let refusal = load(&file).expect_err(words).to_string();
        assert!(refusal.contains("a.ase") && refusal.contains(words), "{refusal}");
    }
}

#[test]
fn as_layered_art_each_layer_or_group_is_a_plane() {
    let (group, inner) = (Layer { kind: GROUP, ..LAYER }, Layer { depth: 1, ..LAYER });
    let layers =
        [LAYER, group, inner, inner, Layer { flags: HIDDEN, ..LAYER }, Layer { opacity: 128, blend: 2, ..LAYER }];
    let cels = [
        cel(0).filled(RED),
        cel(2).filled(BLUE),
        Cel { x: 1, ..cel(3) }.filled(GREEN),
        cel(4).filled(RED),
        cel(5).filled(BLUE),
    ];
    let shown = crate::art::Shown::of(&rgba(&[&layers.map(Layer::chunk)[..], &cels].concat())).unwrap();
    assert_eq!((shown.planes(), &*shown.warnings), (vec!["layer", "layer 2", "layer 6"], ""));
    assert_eq!([[0, 0], [1, 0]].map(|at| shown.texel(1, at)), [BLUE, GREEN]);
    assert_eq!((shown.sprites[3].1.color.a, shown.sprites[3].1.blend), (128, multiplane_core::Blend::Screen));
}
