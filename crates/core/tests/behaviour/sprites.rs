use multiplane_core::*;

use crate::rig::*;

#[test]
fn a_quad_is_32_bytes_in_the_documented_layout() {
    use std::mem::offset_of;
    let offsets = [offset_of!(Quad, rect), offset_of!(Quad, source), offset_of!(Quad, color), offset_of!(Quad, angle)];
    assert_eq!((size_of::<Quad>(), offsets, offset_of!(Quad, flags)), (32, [0, 16, 24, 28], 30));
}

#[test]
fn art_stands_upright_on_its_anchor_whichever_way_is_up() {
    for (y_up, y) in [(false, 10.0), (true, -10.0)] {
        let mut rig = Rig::new([200, 200]);
        rig.stage.y_up = y_up;
        let sprite = Sprite::new(rig.image([20, 40])).with_anchor([0.25, 1.0]);
        rig.world.spawn((Transform::at([0.0, y]).with_scale([2.0, 1.0]), sprite));
        assert_eq!(rig.rects(), [[90.0, 70.0, 130.0, 110.0]]);
        assert_eq!(rig.frame().quads()[0].flags, 0);
    }
}

#[test]
fn a_sprite_flips_and_turns_about_its_anchor() {
    let mut rig = Rig::new([200, 200]);
    let sprite = Sprite::new(rig.image([20, 40])).with_anchor([0.0; 2]);
    rig.sprite([0.0; 2], sprite.with_flip([true, false]));
    rig.world.spawn((Transform::default().with_rotation(90f64.to_radians()), sprite));
    assert_eq!(rig.rects()[0], [80.0, 100.0, 100.0, 140.0]);
    assert!(rig.frame().quads()[0].has(Quad::FLIP_X));
    let want = [[100.0, 100.0], [100.0, 120.0], [60.0, 120.0], [60.0, 100.0]];
    rig.corners()[1].into_iter().zip(want).for_each(|(got, want)| near_point(got, want));
}

#[test]
fn culling_keeps_what_touches_the_view_and_allows_for_rotation() {
    let mut rig = Rig::new([100, 100]);
    rig.sprite([54.9, 0.0], tagged(1, 10.0));
    rig.sprite([55.0, 0.0], tagged(2, 10.0));
    rig.world.spawn((Transform::at([57.0, 0.0]).with_rotation(45f64.to_radians()), tagged(3, 10.0)));
    assert_eq!(rig.order(), [1, 3]);
}

#[test]
fn colours_are_tinted_by_the_layer_and_premultiplied_once() {
    let mut rig = Rig::new([100, 100]);
    rig.stage.layers[LayerId::ACTOR].tint = "#ff8000".parse().unwrap();
    rig.sprite([0.0; 2], Sprite::solid("#ffffff80".parse().unwrap(), [1.0; 2]));
    assert_eq!(rig.frame().quads()[0].color, [128, 64, 0, 128]);
}

#[test]
fn colours_parse_in_every_length_and_refuse_the_rest() {
    assert_eq!(["#F80", "#f80f", " #FF8800 ", "#ff8800ff"].map(|text| text.parse()), [Ok(Color::rgb(255, 136, 0)); 4]);
    assert!(["ff8800", "#ff880", "#+f8800", "#ffé800", ""].iter().all(|text| text.parse::<Color>().is_err()));
}

#[test]
fn animations_loop_hold_and_bounce_in_an_even_rhythm() {
    let frames: Vec<_> = Rig::new([1, 1]).image([40, 10]).cells([4, 1]).collect();
    let play = |playback| {
        let animation = Animation::new(frames.clone(), 10.0).with_playback(playback);
        let clock = std::iter::successors(Some(0.0), |time| Some(time + 1.0 / 60.0)).step_by(6).take(9);
        clock
            .map(|time| frames.iter().position(|&frame| Some(frame) == animation.frame_at(time)).unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!(play(Playback::Loop), [0, 1, 2, 3, 0, 1, 2, 3, 0]);
    assert_eq!(play(Playback::Once), [0, 1, 2, 3, 3, 3, 3, 3, 3]);
    assert_eq!(play(Playback::PingPong), [0, 1, 2, 3, 2, 1, 0, 1, 2]);
    assert_eq!(Animation::new([], 10.0).frame_at(1.0), None);
}

#[test]
fn a_still_sprite_animates_on_the_stages_clock() {
    let mut rig = Rig::new([100, 100]);
    let frames: Vec<_> = rig.image([20, 10]).cells([2, 1]).collect();
    let animation = Animation::timed([(frames[0], 0.5), (frames[1], 2.0)]);
    rig.world.spawn((Transform::default(), Sprite::new(frames[0]), animation, Still));
    rig.step(0.4);
    let first = rig.frame().quads()[0].source;
    rig.step(0.2);
    assert_eq!(rig.frame().quads()[0].source, [first[0] + 10, first[1], first[2] + 10, first[3]]);
}

#[test]
fn a_clip_restarts_only_when_another_was_playing_and_tells_when_it_has_ended() {
    let sheet = Textures::default().add([4, 1], &[255; 16]).unwrap();
    let cells: Vec<Image> = sheet.cells([4, 1]).collect();
    let run = Animation::new(cells[..2].to_vec(), 10.0);
    let swing = Animation::new(cells[2..].to_vec(), 10.0).with_playback(Playback::Once);
    let mut shown = run.clone();
    assert!(!shown.play(&run, 0.15) && !shown.has_ended(99.0));
    assert_eq!(shown.frame_at(0.15), Some(cells[1]));

    assert!(shown.play(&swing, 1.0) && !shown.play(&swing, 1.1));
    assert_eq!([1.0, 1.1, 5.0].map(|time| shown.frame_at(time).unwrap()), [cells[2], cells[3], cells[3]]);
    assert_eq!([1.19, 1.2].map(|time| shown.has_ended(time)), [false, true]);
}

#[test]
fn a_flash_covers_the_sprite_and_fades_with_the_clock() {
    let mut rig = Rig::new([100, 100]);
    let image = rig.image([8, 8]);
    let flash = Flash::new(Color::WHITE, 1.0, 2.0);
    rig.world.spawn((Transform::default(), Sprite::new(image), flash));
    rig.sprite([0.0; 2], tagged(7, 4.0));
    for (time, cover) in [(0.5, None), (1.0, Some(255)), (2.5, Some(64)), (3.0, None)] {
        rig.stage.time = time;
        let quads: Vec<_> =
            rig.frame().quads().iter().map(|quad| (quad.has(Quad::SILHOUETTE), quad.color[0])).collect();
        let want: Vec<_> =
            [Some((false, 255)), cover.map(|red| (true, red)), Some((false, 7))].into_iter().flatten().collect();
        assert_eq!(quads, want);
    }
}

#[test]
fn a_sprite_fits_one_cache_line() {
    assert_eq!(size_of::<Sprite>(), 64);
}
