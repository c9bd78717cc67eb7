use multiplane_core::{frame::Texture, *};

use crate::rig::*;

fn revisions(texture: &Texture) -> Vec<u64> {
    texture.regions().map(|region| region.revision).collect()
}

#[test]
fn hundreds_of_images_and_solids_take_one_draw() {
    let mut rig = Rig::new([100, 100]);
    for n in 0..500 {
        let image = rig.image([8 + n % 50, 8 + n % 37]);
        rig.sprite([0.0; 2], Sprite::new(image));
        rig.sprite([0.0; 2], tagged(1, 5.0));
    }
    let frame = rig.frame();
    assert_eq!((frame.flatten().count(), frame.draws.len(), frame.textures.len()), (1000, 1, 1));
}

#[test]
fn texels_are_premultiplied_and_have_a_border() {
    let mut textures = Textures::default();
    textures.add([2, 1], &[255, 0, 0, 128, 0, 255, 0, 255]).unwrap();
    let page = textures.iter().next().unwrap();
    for y in 0..3 {
        assert_eq!(page.row(y).unwrap()[..4], [[128, 0, 0, 128], [128, 0, 0, 128], [0, 255, 0, 255], [0, 255, 0, 255]]);
    }
}

#[test]
fn a_long_backdrop_is_cut_into_pieces_and_only_those_in_view_are_drawn() {
    let mut rig = Rig::new([1000, 100]);
    let image = rig.image([20_000, 10]);
    rig.sprite([0.0; 2], Sprite::new(image).with_anchor([0.0; 2]));
    rig.look_at([4092.0, 0.0]);
    assert_eq!(rig.rects(), [[-1546.0, 50.0, 500.0, 60.0], [500.0, 50.0, 2546.0, 60.0]]);
    assert!(rig.frame().textures.iter().all(|texture| texture.size() == [2048; 2]));
}

#[test]
fn a_sheet_the_size_of_a_page_stays_whole() {
    let mut rig = Rig::new([3000, 3000]);
    let image = rig.image([2048, 2047]);
    rig.sprite([0.0; 2], Sprite::new(image));
    assert_eq!(rig.frame().quads().iter().map(|quad| quad.source).collect::<Vec<_>>(), [[0, 0, 2048, 2047]]);
}

#[test]
fn a_small_change_revises_one_region_and_leaves_older_frames_alone() {
    let mut rig = Rig::new([100, 100]);
    let dot = rig.image([2, 2]);
    rig.image([500, 500]);
    let before = rig.frame();
    rig.stage.textures.update(dot, &[9, 9, 9, 255].repeat(4)).unwrap();
    let (old, new) = (&before.textures[0], &rig.frame().textures[0]);
    assert_eq!(revisions(old).iter().zip(revisions(new)).filter(|&(&old, new)| new > old).count(), 1);
    assert_eq!((old.row(1).unwrap()[1], new.row(1).unwrap()[1]), ([255; 4], [9, 9, 9, 255]));
}

#[test]
fn a_removed_image_is_not_drawn_and_its_room_is_reused() {
    let mut rig = Rig::new([100, 100]);
    rig.image([4, 4]);
    let old = rig.image([900, 900]);
    rig.sprite([0.0; 2], Sprite::new(old));
    rig.stage.textures.remove(old);
    for _ in 0..12 {
        let image = rig.image([900, 900]);
        rig.stage.textures.remove(old);
        assert_eq!((rig.frame().flatten().count(), rig.stage.textures.iter().len()), (0, 1));
        rig.stage.textures.remove(image);
    }
    assert_eq!(rig.stage.textures.update(old, &[]), Err(ImageError::NotStored));
}

#[test]
fn an_external_texture_is_an_id_and_a_size() {
    let mut rig = Rig::new([100, 100]);
    let (image, id) = rig.stage.textures.add_external([5000, 30]).unwrap();
    rig.sprite([0.0; 2], Sprite::new(image.region([10, 5], [20, 20]).unwrap()));
    let frame = rig.frame();
    assert_eq!((frame.draws[0].texture, frame.quads()[0].source), (Some(id), [10, 5, 30, 25]));
    assert!(frame.texture(id).unwrap().is_external());
}

#[test]
fn bad_sizes_and_regions_are_refused() {
    let mut rig = Rig::new([1, 1]);
    assert_eq!(rig.stage.textures.add([0, 4], &[]), Err(ImageError::Size([0, 4])));
    assert_eq!(rig.stage.textures.add([70_000, 1], &[]), Err(ImageError::Size([70_000, 1])));
    assert!(matches!(
        rig.stage.textures.add([2, 2], &[0; 15]),
        Err(ImageError::Length { expected: 16, found: 15, .. })
    ));
    let image = rig.image([8, 8]);
    assert_eq!(
        [image.region([4, 0], [5, 1]), image.region([u32::MAX, 0], [2, 1]), image.region([0; 2], [0; 2])],
        [None; 3]
    );
    assert_eq!(image.cells([0, u32::MAX]).count(), 0);
}

#[test]
fn a_mosaic_shows_parts_of_a_sheet_that_is_wider_than_a_page() {
    let mut rig = Rig::new([400, 300]);
    let (sheet, small) = (rig.image([2049, 64]), rig.image([4, 4]));
    // The last of these lies across the cut between the sheet's two pieces.
    let images = [sheet.region([0, 0], [32, 32]), Some(small), None, sheet.region([2017, 0], [32, 32])];
    let part = |(image, left)| (Rect::new([left, 0.0], [left + 32.0, 32.0]), image, Color::WHITE);
    let entity = rig.sprite([-200.0, 0.0], Sprite::solid(Color::WHITE, [128.0, 32.0]).with_anchor([0.0; 2]));
    for (count, rights) in [(1, &[32.0][..]), (4, &[32.0, 64.0, 96.0, 125.0, 128.0])] {
        let parts = images.into_iter().zip([0.0, 32.0, 64.0, 96.0]).take(count).map(part);
        rig.world.insert_one(entity, Mosaic::new([128.0, 32.0], parts)).unwrap();
        assert_eq!(rig.rects().iter().map(|rect| rect[2].round()).collect::<Vec<_>>(), rights);
    }
}

#[test]
fn a_small_update_marks_little_more_than_its_own_columns() {
    let mut textures = Textures::default();
    let images = [(); 5].map(|()| textures.add([128; 2], &[9; 128 * 128 * 4]).unwrap());
    let before: Vec<u64> = textures.iter().flat_map(|page| page.regions()).map(|region| region.revision).collect();
    textures.update(images[2], &[200; 128 * 128 * 4]).unwrap();
    let regions = textures.iter().flat_map(|page| page.regions()).zip(before);
    let marked: usize =
        regions.map(|(region, old)| region.columns_changed_since(old).len() * region.size[1] as usize).sum();
    assert!((128 * 128..2 * 128 * 128).contains(&marked), "{marked} texels");
}

#[test]
fn the_changed_columns_include_those_that_only_a_clone_changed() {
    let mut textures = Textures::default();
    let [left, right] = [(); 2].map(|()| textures.add([200, 8], &[9; 200 * 8 * 4]).unwrap());
    let mut abandoned = textures.clone();
    abandoned.update(left, &[100; 200 * 8 * 4]).unwrap();
    textures.update(right, &[200; 200 * 8 * 4]).unwrap();
    let [old, new] = [&abandoned, &textures].map(|atlas| atlas.iter().next().unwrap().regions().next().unwrap());
    let columns = new.columns_changed_since(old.revision);
    let differing = (0..old.pixels.len()).filter(|&at| old.pixels[at] != new.pixels[at]);
    let differing: Vec<u32> = differing.map(|at| at as u32 / 4 % old.size[0]).collect();
    assert!(differing.len() > 400 && differing.iter().all(|column| columns.contains(column)));
}
