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
    let xml = format!("<image w='100' h='2'><stack>{stack}</stack></image>");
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
    let art = ora(&format!("<layer name='eraser' src='dot.png' composite-op='svg:dst-out'/>{SKY}"));
    for layer in ["", "image_layer = 'sky'"] {
        let warnings = read(&art, &format!("[[sprite]]\nimage = 'a.ora'\n{layer}")).unwrap().warnings;
        assert!(
            warnings.len() == 1 && warnings[0].to_string().starts_with("a.ora: the layer \"eraser\""),
            "{warnings:?}"
        );
    }
    let error = read(&art, "[[sprite]]\nimage = 'a.ora'\nimage_layer = 'ski'").unwrap_err();
    assert_eq!(error.to_string(), "scene:4: unknown layer \"ski\"; did you mean \"sky\"?");
}

#[test]
fn what_cannot_be_drawn_is_named() {
    let stack = format!(
        "<layer name='eraser' src='dot.png' composite-op='svg:dst-out'/><layer name='glint' src='dot.png' composite-op='svg:overlay'/>\
         <layer name='wash' opacity='0.9' src='all.png' composite-op='svg:hue'/><layer name='lost' src='lost.png'/>{SKY}"
    );
    let shown = Shown::of(&ora(&stack)).unwrap();
    assert_eq!(shown.planes(), ["sky", "glint"]);
    for words in [["eraser", "svg:dst-out"], ["glint", "svg:overlay"], ["wash", "svg:hue"], ["lost", "lost.png"]] {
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
