mod blending;

use std::io::Write;

use super::*;

#[derive(Clone, Copy)]
struct Format {
    is_large: bool,
    bits: u16,
    compression: u16,
}

const PLAIN: Format = Format { is_large: false, bits: 8, compression: 0 };

/// It is one row high.
#[derive(Clone, Default)]
struct Layer {
    name: &'static str,
    left: i32,
    pixels: Vec<Pixel>,
    mode: Option<&'static [u8; 4]>,
    is_clipped: bool,
    is_hidden: bool,
    /// The Background has no alpha channel.
    is_background: bool,
    opacity: Option<u8>,
    /// From the canvas's left. The level is 255 elsewhere.
    mask: Vec<u8>,
    /// The mask's flags, and any parameters that follow them.
    mask_settings: Vec<u8>,
    blocks: Vec<(&'static [u8; 4], Vec<u8>)>,
}

fn layer(name: &'static str, pixels: &[Pixel]) -> Layer {
    Layer { name, pixels: pixels.into(), ..Layer::default() }
}

fn group(name: &'static str, mode: &[u8; 4], members: &[Layer]) -> Vec<Layer> {
    let divider = |kind: u8| Layer {
        name,
        blocks: vec![(b"lsct", [&[0, 0, 0, kind], b"8BIM", mode].map(|part| *part).concat())],
        ..Layer::default()
    };
    [&[divider(3)], members, &[divider(1)]].concat()
}

fn section(body: &[u8]) -> Vec<u8> {
    [&(body.len() as u32).to_be_bytes(), body].concat()
}

fn key(name: &str) -> Vec<u8> {
    [&(if name.len() == 4 { 0 } else { name.len() as u32 }).to_be_bytes(), name.as_bytes()].concat()
}

/// A descriptor as a value of another, with no name.
fn object(items: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let listed: Vec<u8> = items.iter().flat_map(|(name, value)| [key(name), value.clone()].concat()).collect();
    [&b"Objc\0\0\0\0"[..], &key("null"), &(items.len() as u32).to_be_bytes(), &listed].concat()
}

/// A descriptor at the start of a block, after its version.
fn descriptor(items: &[(&str, Vec<u8>)]) -> Vec<u8> {
    [&[0, 0, 0, 16], &object(items)[4..]].concat()
}

fn number(value: f64) -> Vec<u8> {
    [&b"doub"[..], &value.to_be_bytes()].concat()
}

fn switch(is_on: bool) -> Vec<u8> {
    [&b"bool"[..], &[is_on.into()]].concat()
}

fn color([red, green, blue, _]: Pixel) -> (&'static str, Vec<u8>) {
    (
        "Clr ",
        object(&[("Rd  ", red), ("Grn ", green), ("Bl  ", blue)].map(|(name, level)| (name, number(level.into())))),
    )
}

fn style(effects: &[(&str, Vec<u8>)]) -> Vec<u8> {
    [vec![0; 4], descriptor(effects)].concat()
}

impl Format {
    fn length(self, length: usize) -> Vec<u8> {
        (length as u64).to_be_bytes()[if self.is_large { 0 } else { 4 }..].into()
    }

    fn channel(self, levels: &[u8]) -> Vec<u8> {
        let samples = levels.iter().map(|&level| u16::from(level) * 257).scan(0u16, |last, sample| {
            let before = std::mem::replace(last, sample);
            let difference =
                if self.bits == 8 { (sample >> 8).wrapping_sub(before >> 8) } else { sample.wrapping_sub(before) };
            Some(if self.compression == 3 { difference } else { sample })
        });
        let row: Vec<u8> =
            samples.flat_map(|sample| sample.to_be_bytes()[usize::from(self.bits == 8)..].to_vec()).collect();
        let packed = match self.compression {
            0 => row,
            1 => {
                let run = |run: &[u8]| [(257 - run.len()) as u8, run[0]];
                let runs: Vec<u8> = row.chunk_by(|a, b| a == b).flat_map(run).collect();
                [&(runs.len() as u32).to_be_bytes()[if self.is_large { 0 } else { 2 }..], &runs].concat()
            }
            _ => {
                let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
                encoder.write_all(&row).and_then(|()| encoder.finish()).unwrap()
            }
        };
        [&self.compression.to_be_bytes(), &packed[..]].concat()
    }

    /// A canvas of 4 x 1.
    fn file(self, layers: &[Layer]) -> Vec<u8> {
        let (mut list, mut data) = ((layers.len() as i16).to_be_bytes().to_vec(), Vec::new());
        let edges = |left: i32, width: usize| [0, left, 1, left + width as i32].map(i32::to_be_bytes).concat();
        for layer in layers {
            let levels = |channel: usize| layer.pixels.iter().map(|pixel| pixel[channel]).collect::<Vec<_>>();
            let mut channels = vec![(-1i16, levels(3)), (0, levels(0)), (1, levels(1)), (2, levels(2))];
            channels.retain(|&(id, _)| id >= 0 || !layer.is_background);
            channels.extend((!layer.mask.is_empty()).then(|| (-2, layer.mask.clone())));
            list.extend([edges(layer.left, layer.pixels.len()), vec![0, channels.len() as u8]].concat());
            for (id, levels) in channels {
                list.extend([id.to_be_bytes().into(), self.length(self.channel(&levels).len())].concat());
                data.extend(self.channel(&levels));
            }
            list.extend(
                [
                    *b"8BIM",
                    *layer.mode.unwrap_or(b"norm"),
                    [layer.opacity.unwrap_or(255), layer.is_clipped.into(), u8::from(layer.is_hidden) * 2, 0],
                ]
                .concat(),
            );
            let mask = if layer.mask.is_empty() {
                Vec::new()
            } else {
                [edges(0, layer.mask.len()), vec![255], layer.mask_settings.clone(), vec![0; 3]].concat()
            };
            let name: Vec<u16> = layer.name.encode_utf16().collect();
            let name = [
                (name.len() as u32).to_be_bytes().into(),
                name.iter().flat_map(|unit| unit.to_be_bytes()).collect::<Vec<_>>(),
            ];
            let mut extra = [section(&mask), section(&[]), vec![1, b'?', 0, 0]].concat();
            for (key, body) in [(b"luni", name.concat())].iter().chain(&layer.blocks) {
                extra.extend([b"8BIM", &key[..], &section(body)].concat());
            }
            list.extend(section(&extra));
        }
        list.extend(data);
        list = [self.length(list.len()), list].concat();
        if self.bits == 16 {
            list = [&self.length(0), &section(&[]), &b"8BIMLr16"[..], &list].concat();
        }
        let header =
            [0, 1 + u8::from(self.is_large), 0, 0, 0, 0, 0, 0, 0, 3, 0, 0, 0, 1, 0, 0, 0, 4, 0, self.bits as u8, 0, 3];
        [b"8BPS", &header[..], &[0; 8], &self.length(list.len()), &list].concat()
    }
}

fn row(shown: &Shown, sprite: usize) -> [Pixel; 4] {
    [0, 1, 2, 3].map(|x| shown.texel(sprite, [x, 0]))
}

#[test]
fn every_compression_and_depth_reads_alike() {
    let layers =
        [layer("Небо", &[RED, RED, BLUE, GREEN]), Layer { left: -1, ..layer("🌲", &[RED, BLUE, CLEAR, GREEN]) }];
    for index in 0..16 {
        let format = Format { is_large: index >= 8, bits: 8 + index / 4 % 2 * 8, compression: index % 4 };
        let shown = Shown::of(&format.file(&layers)).unwrap();
        assert_eq!((shown.planes(), &*shown.warnings), (vec!["Небо", "🌲"], ""), "{index}");
        assert_eq!([row(&shown, 0), row(&shown, 1)], [[RED, RED, BLUE, GREEN], [BLUE, CLEAR, GREEN, CLEAR]], "{index}");
    }
}

#[test]
fn masks_clipping_and_hidden_groups_are_applied() {
    let base = Layer { mask: vec![0, 51], ..layer("base", &[RED, RED, RED, CLEAR]) };
    let paint = Layer { left: 2, is_clipped: true, ..layer("paint", &[BLUE; 2]) };
    let mut hidden = group("hidden", b"pass", &[layer("inner", &[GREEN; 4])]);
    hidden[2].is_hidden = true;
    let shown = Shown::of(&PLAIN.file(&[vec![base, paint], hidden].concat())).unwrap();
    assert_eq!((shown.planes(), row(&shown, 0)), (vec!["base"], [CLEAR, [40, 0, 0, 51], BLUE, CLEAR]));
}

#[test]
fn effects_adjustments_and_modes_are_named() {
    let effect = |is_on: bool| object(&[("enab", switch(is_on))]);
    let effects = style(&[("DrSh", effect(true)), ("OrGl", effect(false)), ("FrFX", effect(true))]);
    let mut signs = group("signs", b"pass", &[layer("post", &[BLUE])]);
    signs[2].blocks.push((b"lfxs", effects.clone()));
    let layers = [
        layer("sky", &[RED; 4]),
        Layer { blocks: vec![(b"lfx2", effects)], ..layer("sign", &[BLUE]) },
        Layer { blocks: vec![(b"curv", vec![0; 4])], ..layer("grade", &[]) },
        Layer { mode: Some(b"diss"), ..layer("flare", &[GREEN]) },
    ];
    let warnings = Shown::of(&PLAIN.file(&[&layers[..], &signs].concat())).unwrap().warnings;
    for words in [
        "\"sign\" is shown without its effects (drop shadow, stroke)",
        "\"grade\" is shown without its adjustment (curves)",
        "\"flare\" has the blend mode \"dissolve\", which cannot be drawn, so it is drawn as normal",
        "\"signs\" is shown without its effects (drop shadow, stroke)",
    ] {
        assert!(warnings.contains(words), "{warnings}");
    }
}

#[test]
fn a_file_with_no_layers_shows_its_picture() {
    let bytes = [PLAIN.file(&[]), vec![0, 0, 200, 0, 0, 0, 0, 200, 0, 0, 0, 0, 200, 200]].concat();
    assert_eq!(row(&Shown::of(&bytes).unwrap(), 0), [RED, GREEN, BLUE, BLUE]);
}

#[test]
fn a_file_that_is_cut_off_keeps_its_first_layers() {
    let bytes = PLAIN.file(&[layer("sky", &[RED; 4]), layer("trees", &[GREEN; 4])]);
    let shown = Shown::of(&bytes[..bytes.len() - 3]).unwrap();
    assert_eq!(
        (shown.planes(), &*shown.warnings),
        (vec!["sky"], "art: the layer \"trees\" is left out: it is damaged or cut off\n")
    );
}

#[test]
fn limits_and_other_colour_modes_are_refused() {
    let changed = |at: usize, byte: u8| {
        let mut bytes = PLAIN.file(&[layer("sky", &[RED; 4])]);
        bytes[at] = byte;
        bytes
    };
    expect_refusal(&changed(25, 4), "Image > Mode");
    expect_refusal(&changed(19, 9), "589828 x 1");
    expect_refusal(&changed(42, 100), "at most 4000 layers");
    expect_refusal(&changed(52, 100), "in the layer \"sky\"");
    let nested = (0..101).fold(vec![layer("sky", &[RED])], |inner, _| group("group", b"pass", &inner));
    expect_refusal(&PLAIN.file(&nested), "at most 100 deep");
}

#[test]
fn damage_never_panics() {
    let members = [
        Layer { mask: vec![9, 9], mode: Some(b"mul "), ..layer("a", &[RED; 3]) },
        Layer { is_clipped: true, ..layer("b", &[BLUE]) },
    ];
    let layers = [vec![layer("sky", &[GREEN; 4])], group("group", b"pass", &members)].concat();
    survives_damage(&PLAIN.file(&blending::every_feature()));
    survives_damage(&Format { compression: 1, ..PLAIN }.file(&layers));
    survives_damage(&Format { is_large: true, bits: 16, compression: 3 }.file(&layers));
}

/// Forty layers at 4K, each as large as the canvas and painted in one band of rows.
fn forty_bands() -> Vec<u8> {
    const SIZE: [u32; 2] = [3840, 2160];
    let channel = |level_of_row: &dyn Fn(u32) -> u8| {
        let runs = (0..SIZE[1]).flat_map(|y| [129, level_of_row(y)].repeat(30));
        [0, 1].into_iter().chain([0, 60].repeat(SIZE[1] as usize)).chain(runs).collect::<Vec<u8>>()
    };
    let mut list = 40i16.to_be_bytes().to_vec();
    let mut data = Vec::new();
    for band in 0..40 {
        list.extend([0, 0, SIZE[1], SIZE[0]].map(u32::to_be_bytes).concat());
        list.extend([0, 4]);
        for id in -1i16..3 {
            let stored = channel(&|y| if id < 0 { u8::from(y / 54 == band) * 255 } else { band as u8 });
            list.extend([id.to_be_bytes().into(), PLAIN.length(stored.len())].concat());
            data.extend(stored);
        }
        list.extend([&b"8BIMnorm\xff\0\0\0"[..], &section(&[0; 12])].concat());
    }
    let size = [SIZE[1], SIZE[0]].map(u32::to_be_bytes).concat();
    let layers = section(&section(&[list, data].concat()));
    [&b"8BPS\0\x01\0\0\0\0\0\0\0\x03"[..], &size, &[0, 8, 0, 3], &[0; 8], &layers].concat()
}

#[test]
fn forty_layers_at_4k_cost_only_their_paint() {
    let bytes = forty_bands();
    // Whole, the layers would take 1,266 MiB.
    let shown = within_mebibytes(250, || Shown::of(&bytes).unwrap());
    assert_eq!((shown.planes().len(), &*shown.warnings), (40, ""));
    assert_eq!([1079, 1080, 1133, 1134].map(|y| shown.texel(20, [9, y])[0]), [0, 20, 20, 0]);
}
