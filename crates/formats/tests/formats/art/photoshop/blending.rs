//! How Photoshop stacks layers. Unless a test says otherwise, its values follow Photoshop's help on the setting.

use super::*;

const WHITE: Pixel = [255; 4];
const BLACK: Pixel = [0, 0, 0, 255];
const WALL: Pixel = [150, 100, 40, 255];
const LIGHT: Pixel = [200, 200, 200, 255];

impl Layer {
    fn with(mut self, key: &'static [u8; 4], block: Vec<u8>) -> Self {
        self.blocks.push((key, block));
        self
    }

    fn set(self, key: &'static [u8; 4], setting: u8) -> Self {
        self.with(key, vec![setting, 0, 0, 0])
    }

    fn in_mode(self, mode: &'static [u8; 4]) -> Self {
        Self { mode: Some(mode), ..self }
    }

    fn clipped(self) -> Self {
        Self { is_clipped: true, ..self }
    }
}

/// Changes the record of a group itself.
fn changed(mut group: Vec<Layer>, change: impl FnOnce(Layer) -> Layer) -> Vec<Layer> {
    let own = group.pop().map(change);
    [group, own.into_iter().collect()].concat()
}

#[track_caller]
fn expect_row(shown: &Shown, want: [Pixel; 4]) {
    let got = [0, 1, 2, 3].map(|x| shown.pixel([x, 0]));
    let is_near = got.as_flattened().iter().zip(want.as_flattened()).all(|(got, want)| got.abs_diff(*want) <= 1);
    assert!(is_near, "got {got:?}, want {want:?}");
}

#[track_caller]
fn expect_flattened(layers: &[Layer], want: [Pixel; 4]) {
    let shown = Shown::flattened("a.psd", &PLAIN.file(layers), [4, 1]).unwrap();
    assert_eq!(shown.warnings, "");
    expect_row(&shown, want);
}

/// The picture is the same as one sprite and as planes.
#[track_caller]
fn expect_picture(layers: &[Layer], want: [Pixel; 4]) -> Shown {
    expect_flattened(layers, want);
    let shown = Shown::of(&PLAIN.file(layers)).unwrap();
    expect_row(&shown, want);
    shown
}

fn artboard(name: &'static str, [left, right]: [f64; 2], background: f64, members: &[Layer]) -> Vec<Layer> {
    let edges = [("Top ", 0.0), ("Left", left), ("Btom", 1.0), ("Rght", right)].map(|(key, edge)| (key, number(edge)));
    let items = [("artboardRect", object(&edges)), color(BLUE), ("artboardBackgroundType", number(background))];
    changed(group(name, b"norm", members), |own| own.with(b"artb", descriptor(&items)))
}

fn overlay(paint: Pixel, percent: f64, mode: &str) -> Vec<u8> {
    let mode = [&b"enum"[..], &key("BlnM"), &key(mode)].concat();
    style(&[("SoFi", object(&[("enab", switch(true)), ("Md  ", mode), color(paint), ("Opct", number(percent))]))])
}

fn window(knockout: u8) -> Layer {
    Layer { left: 1, ..layer("window", &[BLACK]) }.set(b"iOpa", 0).set(b"knko", knockout)
}

pub fn every_feature() -> Vec<Layer> {
    let softness = [&[16, 3, 128][..], &1f64.to_be_bytes()].concat();
    let members = [
        Layer { mask: vec![0, 9], mask_settings: softness, ..layer("wall", &[RED; 4]) }.set(b"clbl", 0),
        layer("print", &[GREEN]).clipped().with(b"lfx2", overlay(BLUE, 50.0, "Mltp")),
        window(2),
        layer("glaze", &[LIGHT; 4]).in_mode(b"over"),
    ];
    artboard("board", [0.0, 3.0], 4.0, &members)
}

#[test]
fn an_artboard_cuts_off_its_layers_and_shows_its_background() {
    for (kind, background) in [(1.0, WHITE), (2.0, BLACK), (3.0, CLEAR), (4.0, BLUE)] {
        let day = artboard("day", [0.0, 1.0], 3.0, &[layer("sun", &[RED; 4])]);
        let night = artboard("night", [2.0, 4.0], kind, &[layer("moon", &[GREEN; 3])]);
        expect_picture(&[day, night].concat(), [RED, CLEAR, GREEN, background]);
    }
}

#[test]
fn the_layers_of_a_lone_artboard_are_planes() {
    let layers =
        artboard("board", [0.0, 3.0], 4.0, &[layer("hill", &[RED]), Layer { left: 2, ..layer("tree", &[GREEN; 2]) }]);
    assert_eq!(expect_picture(&layers, [RED, BLUE, GREEN, CLEAR]).planes(), ["board background", "hill", "tree"]);
}

#[test]
fn a_shape_is_not_masked_by_its_own_outline() {
    let edge = |flags: u8| Layer { mask: vec![128], mask_settings: vec![flags], ..layer("hill", &[[0, 0, 0, 128]]) };
    let shape = |layer: Layer| layer.with(b"SoCo", descriptor(&[color(BLACK)])).with(b"vmsk", vec![0; 8]);
    let rendered = 8;
    let cases = [(shape(edge(rendered)), 127), (shape(edge(0)), 191), (edge(rendered).with(b"vmsk", vec![0; 8]), 191)];
    for (hill, level) in cases {
        expect_picture(&[layer("paper", &[WHITE; 4]), hill], [[level, level, level, 255], WHITE, WHITE, WHITE]);
    }
}

#[test]
fn a_mask_has_a_density_and_a_feather() {
    let masked = |mask_settings: Vec<u8>| Layer { mask: vec![0, 0], mask_settings, ..layer("ink", &[WHITE; 4]) };
    expect_picture(&[masked(vec![16, 1, 204])], [[51; 4], [51; 4], WHITE, WHITE]);
    let feathered = Shown::of(&PLAIN.file(&[masked([&[16, 2][..], &1f64.to_be_bytes()].concat())])).unwrap();
    // Half a pixel from an edge, the normal distribution with a sigma of 1 gives 31% and 69%. Box blurs come near that.
    let [outside, inside] = [1, 2].map(|x| feathered.pixel([x, 0])[3]);
    assert!(outside.abs_diff(79) < 20 && inside.abs_diff(176) < 20, "{outside} {inside}");
}

#[test]
fn a_fill_layer_with_no_pixels_has_its_colour() {
    let fill = Layer { mask: vec![0], ..layer("fill", &[]) }.with(b"SoCo", descriptor(&[color(GREEN)]));
    expect_picture(&[fill], [CLEAR, GREEN, GREEN, GREEN]);
}

#[test]
fn a_colour_overlay_covers_a_layer_or_a_group() {
    let rock = || layer("rock", &[GREEN, [0, 200, 0, 51]]);
    let paper = || layer("paper", &[BLACK; 4]);
    let red = [RED, [40, 0, 0, 255], BLACK, BLACK];
    expect_picture(&[paper(), rock().with(b"lfx2", overlay(RED, 100.0, "Nrml"))], red);
    let rocks = changed(group("rocks", b"pass", &[rock()]), |own| own.with(b"lfxs", overlay(RED, 100.0, "normal")));
    expect_picture(&[vec![paper()], rocks].concat(), red);
    let tinted = layer("rock", &[LIGHT]).with(b"lfx2", overlay([255, 0, 0, 255], 50.0, "Mltp"));
    expect_picture(&[tinted], [[200, 100, 100, 255], CLEAR, CLEAR, CLEAR]);
}

#[test]
fn fill_spares_an_overlay_unless_interior_effects_blend_as_a_group() {
    let rock = || layer("rock", &[GREEN]).set(b"iOpa", 0).with(b"lfx2", overlay(RED, 100.0, "Nrml"));
    expect_picture(&[layer("sky", &[BLUE; 4]), rock()], [RED, BLUE, BLUE, BLUE]);
    expect_picture(&[layer("sky", &[BLUE; 4]), rock().set(b"infx", 1)], [BLUE; 4]);
}

#[test]
fn a_shallow_knockout_cuts_through_its_group() {
    for mode in [b"norm", b"pass"] {
        for (knockout, seen) in [(0, RED), (1, BLUE)] {
            let house = group("house", mode, &[layer("wall", &[RED; 4]), window(knockout)]);
            let shown = expect_picture(&[vec![layer("sky", &[BLUE; 4])], house].concat(), [RED, seen, RED, RED]);
            assert_eq!(shown.warnings, "");
        }
    }
}

#[test]
fn a_deep_or_ungrouped_knockout_cuts_down_to_the_background() {
    let behind = vec![Layer { is_background: true, ..layer("paper", &[WHITE; 4]) }, layer("sky", &[BLUE; 4])];
    let house = group("house", b"pass", &[layer("wall", &[RED; 4]), window(2)]);
    expect_flattened(&[behind.clone(), house].concat(), [RED, WHITE, RED, RED]);
    expect_picture(&[behind, vec![window(1)]].concat(), [BLUE, WHITE, BLUE, BLUE]);
}

#[test]
fn a_base_with_no_fill_hides_its_clipped_layers_only_if_they_blend_as_a_group() {
    for (as_group, seen) in [(1, WHITE), (0, RED)] {
        let base = layer("base", &[BLACK]).set(b"iOpa", 0).set(b"clbl", as_group);
        let layers = [layer("paper", &[WHITE; 4]), base, layer("print", &[RED; 4]).clipped()];
        expect_picture(&layers, [seen, WHITE, WHITE, WHITE]);
    }
}

#[test]
fn fill_fades_light_before_it_is_added_and_opacity_after() {
    let light = || layer("light", &[LIGHT; 4]).in_mode(b"lddg");
    let cases = [
        (light().set(b"iOpa", 128), [250, 200, 140, 255]),
        (Layer { opacity: Some(128), ..light() }, [203, 178, 140, 255]),
    ];
    for (light, lit) in cases {
        let lamp = [layer("wall", &[WALL; 4]), light];
        expect_picture(&lamp, [lit; 4]);
        expect_picture(
            &[group("lamp", b"norm", &lamp), vec![layer("moth", &[BLACK])]].concat(),
            [BLACK, lit, lit, lit],
        );
    }
}

#[test]
fn faded_light_is_a_plane_of_its_own_where_it_does_not_burn_out() {
    let haze = Layer { opacity: Some(128), ..layer("haze", &[LIGHT; 4]).in_mode(b"lddg") };
    let shown = expect_picture(&[layer("night", &[BLACK; 4]), haze], [[100, 100, 100, 255]; 4]);
    assert_eq!((shown.planes(), &*shown.warnings), (vec!["night", "haze"], ""));
}

#[test]
fn fill_and_opacity_stack_over_nothing_as_in_photoshop() {
    // Photoshop flattens these three layers to 63, 78, 66 at an alpha of 206.
    let layers = [
        Layer { opacity: Some(153), ..layer("blue", &[[0, 0, 255, 255]]) },
        Layer { opacity: Some(102), ..layer("green", &[[0, 255, 0, 255]]).in_mode(b"lLit") },
        layer("red", &[[255, 0, 0, 255]]).in_mode(b"lLit").set(b"iOpa", 51).set(b"tsly", 0),
    ];
    expect_flattened(&layers, [[51, 63, 53, 206], CLEAR, CLEAR, CLEAR]);
}

#[test]
fn photoshops_own_modes_follow_their_formulas() {
    let cases = [
        (b"lbrn", [0, 51, 0]),
        (b"dkCl", [51, 102, 204]),
        (b"lgCl", [153, 204, 25]),
        (b"vLit", [64, 255, 0]),
        (b"lLit", [102, 255, 0]),
        (b"pLit", [51, 153, 50]),
        (b"hMix", [0, 255, 0]),
    ];
    for (mode, [red, green, blue]) in cases {
        let layers =
            [layer("back", &[[51, 102, 204, 255]; 4]), layer("front", &[[153, 204, 25, 255]; 4]).in_mode(mode)];
        expect_picture(&layers, [[red, green, blue, 255]; 4]);
    }
}

#[test]
fn a_pass_through_group_blends_through_its_mask_and_opacity() {
    let shades = [layer("one", &[[128, 128, 128, 255]; 4]).in_mode(b"mul "), layer("two", &[BLUE])];
    let shade =
        changed(group("shade", b"pass", &shades), |own| Layer { opacity: Some(128), mask: vec![255, 0], ..own });
    let dimmed = [150, 0, 0, 255];
    expect_flattened(&[vec![layer("wall", &[RED; 4])], shade].concat(), [[100, 0, 100, 255], RED, dimmed, dimmed]);
}

#[test]
fn a_blending_layer_keeps_its_own_colours_where_nothing_is_behind_it() {
    let glaze = layer("glaze", &[[255, 0, 255, 255]; 3]).in_mode(b"vLit");
    let dim = layer("dim", &[[128, 128, 128, 255]]).in_mode(b"dark");
    let layers = [Layer { left: 1, ..layer("tree", &[GREEN; 3]) }, glaze, dim];
    expect_picture(&layers, [[128, 0, 128, 255], [255, 0, 255, 255], [255, 0, 255, 255], GREEN]);
}

#[test]
fn every_mode_of_the_specification_but_dissolve_is_known() {
    let keys =
        b"normdarkmul idivlbrndkCllitescrndiv lddglgCloversLithLitvLitlLitpLithMixdiffsmudfsubfdivhue sat colrlum ";
    let layers: Vec<Layer> = keys.as_chunks().0.iter().map(|key| layer("paint", &[WALL]).in_mode(key)).collect();
    assert_eq!(Shown::flattened("a.psd", &PLAIN.file(&layers), [4, 1]).unwrap().warnings, "");
}
