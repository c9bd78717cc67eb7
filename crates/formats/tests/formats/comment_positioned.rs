//! Mode 7.

use multiplane_core::{comment::lay_out_comments, *};

use crate::comments::*;

/// The comment at 10 s, on a display that is just the player.
fn placed(script: &str) -> PlacedComment {
    placed_from(&format!("<i><d p='10,7,127,255'>{script}</d></i>"))
}

fn placed_from(file: &str) -> PlacedComment {
    let comment = read(file).records.remove(0).comment.with_size([40.0, 20.0]);
    lay_out_comments([comment], &CommentSettings::default(), [672.0, 438.0]).placed.remove(0)
}

#[track_caller]
fn assert_at(placed: &PlacedComment, age: f64, want: [f64; 3]) {
    let (Transform { position: [x, y], .. }, opacity) = placed.pose_at(10.0 + age);
    assert!([x, y, opacity].iter().zip(want).all(|(got, want)| (got - want).abs() < 1e-6), "{x}, {y}, {opacity}");
}

#[test]
fn it_waits_moves_rests_and_fades_over_its_whole_life() {
    let art = placed(r#"["100",50,"1-0","5","a/nb",90,60,400,250,2000,1000,"false","SimHei",1]"#);
    for (age, want) in [(0.5, [100.0, 50.0, 0.9]), (2.0, [250.0, 150.0, 0.6]), (4.0, [400.0, 250.0, 0.2])] {
        assert_at(&art, age, want);
    }
    let (CommentKind::Positioned(appearance), pose) = (&art.comment.kind, art.pose_at(11.0).0) else { panic!() };
    assert_eq!(
        (&*appearance.text, appearance.font_size, appearance.outlined, art.flight.end),
        ("a\nb", 127.0, false, 15.0)
    );
    assert!((pose.rotation - std::f64::consts::FRAC_PI_2).abs() < 1e-9 && (pose.scale[0] - 0.5).abs() < 1e-9);
}

#[test]
fn a_decimal_up_to_one_is_a_fraction_of_the_player() {
    assert_at(&placed(r#"[1.0,1,"1",null,"a"]"#), 4.4, [672.0, 1.0, 1.0]);
    assert_at(&placed(r#"["0.5","1.5","0.5",2,"a"]"#), 0.0, [336.0, 1.5, 0.5]);
}

#[test]
fn a_move_eases_out_and_may_outlast_the_comment() {
    assert_at(&placed(r#"[0,0,"1",4,"a",0,0,100,0,2000,0,true,"",0]"#), 1.0, [75.0, 0.0, 1.0]);
    assert_at(&placed(r#"[0,0,"1",2,"a",0,0,100,0,4000,0,true,"",1]"#), 1.9, [47.5, 0.0, 1.0]);
}

#[test]
fn a_path_goes_at_an_even_speed_and_keeps_its_whole_points_when_cut_off() {
    for ending in [r#""]"#, "L30,4"] {
        let art = placed(&format!(r#"[9,9,"1",9,"a",0,0,9,9,4000,0,true,"",1,"M0,0L10,0L10,30{ending}"#));
        assert_at(&art, 2.0, [10.0, 10.0, 1.0]);
        assert_at(&art, 8.0, [10.0, 30.0, 1.0]);
    }
}

#[test]
fn its_text_may_hold_anything() {
    for (written, shown) in [(r#"a, \"b\"]"#, r#"a, "b"]"#), (r"\(^o^)/", r"\(^o^)/"), ("a\tb ", "a\tb ")] {
        let CommentKind::Positioned(art) = placed(&format!(r#"[0,0,"1",1,"{written}",0,0]"#)).comment.kind else {
            panic!()
        };
        assert_eq!(&*art.text, shown);
    }
    assert!(!read("<i><d p='1,7,25,0'>[1,2]</d></i>").records[0].can_be_shown());
}

#[test]
fn acfun_is_placed_in_thousandths_by_its_anchor() {
    let script = r#"{\"n\":\"a\",\"l\":1,\"c\":4,\"p\":{\"x\":500,\"y\":1000},\"z\":[{\"l\":2,\"x\":0,\"t\":0}]}"#;
    let art = placed_from(&format!(r#"[{{"c":"10,255,7,25,u,0","m":"{script}"}}]"#));
    assert_at(&art, 0.5, [316.0, 428.0, 1.0]);
    assert_at(&art, 2.0, [148.0, 428.0, 0.5]);
}
