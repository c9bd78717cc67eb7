use std::io::Write;

use super::*;

fn archive(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A canvas of 100 x 2. `all.png` is red and fills it, and `dot.png` is one grey pixel.
fn ora(stack: &str) -> Vec<u8> {
    ora_of_size([100, 2], stack)
}

fn ora_of_size([width, height]: [u32; 2], stack: &str) -> Vec<u8> {
    let xml = format!("<image w='{width}' h='{height}'><stack>{stack}</stack></image>");
    let (all, dot) = (png(100, &[RED; 200]), png(1, &[[128, 128, 128, 255]]));
    archive(&[("stack.xml", xml.as_bytes()), ("all.png", &all), ("dot.png", &dot)])
}

const SKY: &str = "<layer name='sky' src='all.png'/>";

#[test]
fn names_offsets_opacity_and_hidden_layers_are_kept() {
    let name = "a \"b\"\n[[sprite]] \\ 山";
    let stack = format!(
        "<layer name='{}' src='dot.png' x='70' y='1' opacity='0.5'/><layer name='sky' src='all.png' x='-99'/>\
         <layer name='sketch' src='all.png' visibility='hidden'/>{SKY}",
        name.replace('\n', "&#10;")
    );
    let shown = Shown::of(&ora(&stack)).unwrap();
    assert_eq!((shown.planes(), &*shown.warnings), (vec!["sky", "sky 2", name], ""));
    assert_eq!([[0, 0], [1, 0]].map(|at| shown.texel(2, at)), [RED, CLEAR]);
    assert_eq!([[70, 1], [70, 0], [69, 1]].map(|at| shown.texel(3, at)), [[128, 128, 128, 255], CLEAR, CLEAR]);
    assert_eq!(shown.sprites[3].1.color.a, 128);
}

#[test]
fn a_group_is_one_plane_and_blends_within_itself_unless_it_is_open() {
    let group = |isolation: &str| {
        let shade = "<layer name='shade' src='dot.png' composite-op='svg:multiply'/>";
        Shown::of(&ora(&format!("<stack name='hills' {isolation}>{shade}<layer src='all.png'/></stack>{SKY}"))).unwrap()
    };
    let (isolated, open) = (group(""), group("isolation='auto'"));
    assert_eq!([isolated.planes(), open.planes()], [["sky", "hills"]; 2]);
    assert_eq!([[0, 0], [1, 0]].map(|at| isolated.texel(1, at)), [[100, 0, 0, 255], RED]);
    assert_eq!(
        open.sprites.iter().map(|(_, sprite)| sprite.blend).collect::<Vec<_>>(),
        [Blend::Normal, Blend::Normal, Blend::Multiply]
    );
}

#[test]
fn a_group_that_holds_everything_is_opened() {
    let beside = "<stack name='empty'/><layer name='sketch' src='all.png' visibility='hidden'/>";
    let shown =
        Shown::of(&ora(&format!("{beside}<stack name='all'><layer name='dot' src='dot.png'/>{SKY}</stack>"))).unwrap();
    assert!(shown.planes() == ["sky", "dot"] && shown.stage.layers.find("sketch").is_ok());
}

#[test]
fn a_layer_that_inherits_alpha_paints_only_on_its_base() {
    for attribute in ["composite-op='svg:src-atop'", "alpha-preserve='true'"] {
        let shown =
            Shown::of(&ora(&format!("<layer src='all.png' {attribute}/><layer name='base' src='dot.png'/>"))).unwrap();
        assert_eq!((shown.planes(), [[0, 0], [1, 0]].map(|at| shown.texel(0, at))), (vec!["base"], [RED, CLEAR]));
    }
}

#[test]
fn a_scene_that_names_a_layered_file_gets_its_warnings() {
    let read = |art: &[u8], sprites: &str| {
        let files =
            |path: &Path| Ok(if path == "scene" { format!("version = 1\n{sprites}").into() } else { art.into() });
        read_scene("scene", &files, &mut Stage::new([1, 1]))
    };
    let art = ora(&format!("<layer name='odd' src='dot.png' composite-op='my:own'/>{SKY}"));
    for layer in ["", "image_layer = 'sky'"] {
        let warnings = read(&art, &format!("[[sprite]]\nimage = 'a.ora'\n{layer}")).unwrap().warnings;
        assert!(warnings.len() == 1 && warnings[0].to_string().starts_with("a.ora: the layer \"odd\""), "{warnings:?}");
    }
    let error = read(&art, "[[sprite]]\nimage = 'a.ora'\nimage_layer = 'ski'").unwrap_err();
    assert_eq!(error.to_string(), "scene:4: unknown layer \"ski\"; did you mean \"sky\"?");
}

#[test]
fn what_cannot_be_drawn_is_named() {
    let stack = format!(
        "<layer name='glint' src='dot.png' composite-op='my:own'/>\
         <layer name='wash' opacity='0.9' src='all.png' composite-op='my:own'/><layer name='lost' src='lost.png'/>{SKY}"
    );
    let shown = Shown::of(&ora(&stack)).unwrap();
    assert_eq!(shown.planes(), ["sky", "glint"]);
    for words in [["glint", "drawn as normal"], ["wash", "left out"], ["lost", "lost.png"]] {
        assert!(shown.warnings.lines().any(|line| words.iter().all(|word| line.contains(word))), "{}", shown.warnings);
    }
}

#[test]
fn limits_and_other_archives_are_refused() {
    expect_refusal(&archive(&[("maindoc.xml", b"")]), "File > Export");
    expect_refusal(&archive(&[("a.png", b"")]), "unpack it");
    expect_refusal(&archive(&[("stack.xml", b"<image w='60000' h='60000'><stack/></image>")]), "60000 x 60000");
    expect_refusal(&archive(&[("stack.xml", &vec![b' '; 17 << 20])]), "unpacks to more than");
    expect_refusal(&ora(&format!("{}{SKY}{}", "<stack>".repeat(101), "</stack>".repeat(101))), "nested 100 deep");
    expect_refusal(&ora(&SKY.repeat(4001)), "at most 4000 layers");
    expect_refusal(&ora(""), "none of its layers");
}

#[test]
fn damage_never_panics() {
    survives_damage(&ora(&format!("<stack><layer src='dot.png' x='3'/></stack>{SKY}")));
}

const GRAY: Pixel = [128, 128, 128, 255];

#[test]
fn mypaints_default_mode_covers_as_normal_paint_does() {
    let shown = Shown::of(&ora(&format!("<layer name='dot' src='dot.png' composite-op='mypaint:spectral-wgm'/>{SKY}")))
        .unwrap();
    assert_eq!((shown.planes(), &*shown.warnings), (vec!["sky", "dot"], ""));
    assert_eq!([[0, 0], [1, 0]].map(|at| shown.pixel(at)), [GRAY, RED]);
}

#[test]
fn erasers_cut_through_the_planes_behind_them() {
    for (operation, want) in [("dst-out", [CLEAR, RED, RED]), ("dst-in", [GRAY, CLEAR, CLEAR])] {
        let bytes = ora(&format!("<layer src='dot.png' composite-op='svg:{operation}'/><layer src='dot.png'/>{SKY}"));
        for shown in [Shown::of(&bytes).unwrap(), Shown::flattened("a.ora", &bytes, [100, 2]).unwrap()] {
            assert_eq!(([0, 1, 99].map(|x| shown.pixel([x, 0])), &*shown.warnings), (want, ""));
        }
    }
}

#[test]
fn a_layer_that_inherits_alpha_paints_on_every_layer_behind_it() {
    let stack = "<layer src='all.png' alpha-preserve='true'/><layer src='dot.png' x='2'/><layer src='dot.png'/>";
    for shown in [Shown::of(&ora(stack)).unwrap(), Shown::flattened("a.ora", &ora(stack), [100, 2]).unwrap()] {
        assert_eq!(([0, 1, 2].map(|x| shown.pixel([x, 0])), &*shown.warnings), ([RED, CLEAR, RED], ""));
    }
}

#[test]
fn a_mode_that_no_renderer_has_is_painted_on_the_planes_under_it() {
    let over_a_dot = |source: &str| {
        let shade = format!("<layer name='a + b' src='{source}' composite-op='svg:difference'/>");
        Shown::of(&ora(&format!("{shade}<layer name='dot' src='dot.png'/>{SKY}"))).unwrap()
    };
    let wash = over_a_dot("all.png");
    assert_eq!(wash.planes(), ["sky", "dot"]);
    assert_eq!([0, 1].map(|sprite| wash.texel(sprite, [0, 0])), [[0, 0, 0, 255], [72, 128, 128, 255]]);
    assert!(wash.warnings.contains("painted on the layers behind it"), "{}", wash.warnings);
    // The dot is under all of this shade, so the sky gets no ghost of it.
    let shade = over_a_dot("dot.png");
    assert_eq!([0, 1].map(|sprite| shade.texel(sprite, [0, 0])), [RED, [0, 0, 0, 255]]);
}

#[test]
fn washes_are_blended_only_where_the_planes_have_paint() {
    // Were each wash blended whole for each dot, the work would pass its limit.
    let wash = png(1024, &vec![[0, 255, 255, 255]; 1 << 20]);
    let washes = "<layer src='wash.png' composite-op='svg:darken'/>".repeat(3);
    let dots: String = (0..700).map(|x| format!("<layer src='dot.png' x='{x}'/>")).collect();
    let xml = format!("<image w='1024' h='1024'><stack>{washes}{dots}</stack></image>");
    let bytes = archive(&[("stack.xml", xml.as_bytes()), ("wash.png", &wash), ("dot.png", &png(1, &[GRAY]))]);
    let shown = Shown::of(&bytes).unwrap();
    assert_eq!(shown.texel(shown.sprites.len() - 1, [0, 0]), [0, 128, 128, 255]);
}

#[test]
fn two_pixels_on_a_vast_canvas_take_little_memory() {
    let pair = "<stack name='pair'><layer src='dot.png'/><layer src='dot.png' x='15999' y='15999'/></stack>";
    let bytes = ora_of_size([16_000; 2], &format!("{pair}{SKY}"));
    let shown = within_mebibytes(8, || Shown::of(&bytes).unwrap());
    assert_eq!((shown.planes(), &*shown.warnings), (vec!["sky", "pair"], ""));
    assert_eq!([[0, 0], [1, 0], [15_999, 15_999]].map(|at| shown.pixel(at)), [GRAY, RED, GRAY]);
    let refusal = within_mebibytes(8, || Shown::flattened("a.ora", &bytes, [1, 1]).err().unwrap().to_string());
    assert!(refusal.contains("16000 x 16000 pixels, but holds almost none"), "{refusal}");
}
