use std::{
    io,
    path::{Path, PathBuf},
};

use multiplane_formats::Files;

use super::*;

struct Folder(Vec<(&'static str, Vec<u8>)>);

impl Files for Folder {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let found = self.0.iter().find(|(name, _)| Path::new("pack").join(name) == path);
        found.map(|(_, bytes)| bytes.clone()).ok_or(io::ErrorKind::NotFound.into())
    }

    fn list_folder(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let first_part =
            |name: &str| Some(Path::new("pack").join(name).strip_prefix(folder).ok()?.iter().next()?.into());
        let names: std::collections::BTreeSet<PathBuf> =
            self.0.iter().filter_map(|(name, _)| first_part(name)).collect();
        Ok(names.into_iter().collect())
    }
}

/// A name with `SKY` in it is of an opaque image.
fn pack(names: &[&'static str]) -> Shown {
    let file = |&name: &&'static str| (name, png(2, &[RED, if name.contains("SKY") { RED } else { CLEAR }]));
    Shown::read("pack", &Folder(names.iter().map(file).collect())).unwrap()
}

#[test]
fn images_go_in_natural_order_with_the_opaque_one_at_the_back() {
    let cases: [(&[&str], &[&str]); 9] = [
        (&["bg_front.png", "bg_back.png", "bg_Middle.png"], &["bg_back", "bg_Middle", "bg_front"]),
        (&["NearTrees.png", "FarHills.png", "farm.png"], &["FarHills", "farm", "NearTrees"]),
        (&["1 foreground.png", "2 trees.png", "3 far.png"], &["3 far", "2 trees", "1 foreground"]),
        (&["l10.png", "L2.PNG", "l1.png", "notes.txt", "._l1.png"], &["l1", "L2", "l10"]),
        (&["a.png", "b.png", "c SKY.png"], &["c SKY", "a", "b"]),
        (&["1.png", "2 SKY.png", "3.png"], &["2 SKY", "1", "3"]),
        (&["01.png", "02.png", "03 SKY.png", "preview SKY.png"], &["03 SKY", "02", "01"]),
        (&["1 far.png", "2 near.png", "SKY 320.png"], &["SKY 320", "1 far", "2 near"]),
        (&["Map.png", "a.png", "a.gif"], &["a", "a 2", "Map 2"]),
    ];
    for (names, planes) in cases {
        assert_eq!(pack(names).planes(), planes);
    }
    assert!(
        pack(&["a SKY.png", "b SKY.png"]).warnings.contains("b SKY.png: it is opaque and would cover the other layers")
    );
}

#[test]
fn renders_logos_and_tall_opaque_strips_do_not_cover_a_pack() {
    let clear = || png(2, &[[CLEAR, GREEN]; 10].concat());
    let files = vec![
        ("1.png", png(2, &[RED; 20])),
        ("2.png", clear()),
        ("3.png", clear()),
        ("4.png", png(2, &[BLUE; 16])),
        ("my_logo.png", clear()),
        ("render.png", png(4, &[BLUE; 80])),
    ];
    let shown = Shown::read("pack", &Folder(files)).unwrap();
    assert_eq!(shown.planes(), ["1", "2", "3"]);
    assert!(["4.png", "my_logo.png", "render.png"].iter().all(|name| shown.warnings.contains(name)));
}

#[test]
fn nearer_images_are_faster_and_a_low_one_stands_at_the_bottom() {
    let files = vec![
        ("a.png", png(2, &[RED; 4])),
        ("b.png", png(8, &[[CLEAR, GREEN]; 16].concat())),
        ("c.png", png(3, &[BLUE; 3])),
    ];
    let shown = Shown::read("pack", &Folder(files)).unwrap();
    let seen = shown.sprites.iter().map(|(transform, sprite)| {
        let (layer, bounds) = (&shown.stage.layers[sprite.layer], sprite.bounds(transform, false));
        ((layer.parallax.factor[0] * 3.0).round(), layer.repeat.period, [bounds.min[1], bounds.max[1]])
    });
    assert_eq!(
        seen.collect::<Vec<_>>(),
        [(1.0, [4.0, 0.0], [-2.0, 2.0]), (2.0, [8.0, 0.0], [-2.0, 2.0]), (3.0, [3.0, 0.0], [1.0, 2.0])]
    );
}

#[test]
fn neither_a_strip_of_ground_nor_a_preview_is_taken_for_the_backdrop() {
    let (tall, strip, flat) = (png(1, &[CLEAR, CLEAR, RED, RED]), png(1, &[RED]), png(1, &[RED; 4]));
    let files = vec![("1.png", tall.clone()), ("2.png", tall), ("3.png", strip), ("preview.png", flat)];
    let shown = Shown::read("pack", &Folder(files)).unwrap();
    assert_eq!((shown.planes(), shown.sprites[2].0.scale), (vec!["1", "2", "3"], [1.0; 2]));
}

#[test]
fn a_damaged_image_costs_only_itself_and_a_folder_with_none_is_an_error() {
    let shown = Shown::read("pack", &Folder(vec![("a.png", png(1, &[RED])), ("b.png", b"nothing".into())])).unwrap();
    assert!(shown.planes() == ["a"] && shown.warnings.contains("b.png: it is left out"), "{}", shown.warnings);
    let error = Shown::read("pack", &Folder(vec![("readme.txt", Vec::new())])).err().unwrap();
    assert!(error.to_string().starts_with("pack: this folder has no PNG"), "{error}");
}

#[test]
fn a_preview_gives_the_order_against_the_names() {
    const WHITE: [u8; 4] = [255; 4];
    let layers = [[WHITE; 4], [RED, RED, CLEAR, CLEAR], [CLEAR, GREEN, GREEN, CLEAR], [CLEAR, CLEAR, BLUE, CLEAR]];
    let among = ["sky.png", "near.png", "rocks.png", "far.png"];
    for names in [among, ["Layers/sky.png", "Layers/near.png", "Layers/rocks.png", "Layers/far.png"]] {
        let mut files: Vec<_> = names.into_iter().zip(layers.map(|pixels| png(4, &pixels))).collect();
        files.push(("art.png", png(4, &[RED, GREEN, BLUE, WHITE])));
        let shown = Shown::read("pack", &Folder(files)).unwrap();
        assert_eq!((shown.planes(), &*shown.warnings), (vec!["sky", "near", "rocks", "far"], ""));
    }
}

#[test]
fn with_no_other_evidence_what_covers_more_goes_behind_and_a_hidden_layer_is_named() {
    let [small, large] = [png(3, &[RED, CLEAR, CLEAR]), png(3, &[GREEN, GREEN, CLEAR])];
    let files = vec![("bush.png", small.clone()), ("hill.png", large.clone()), ("x.png", png(3, &[[9, 9, 9, 254]; 3]))];
    let shown = Shown::read("pack", &Folder(files)).unwrap();
    assert!(shown.planes() == ["x", "hill", "bush"] && shown.warnings.contains("number them"), "{}", shown.warnings);
    let shown = Shown::read("pack", &Folder(vec![("1.png", small), ("2.png", large)])).unwrap();
    assert!(shown.warnings.contains("1.png: it is nearly hidden"), "{}", shown.warnings);
}
