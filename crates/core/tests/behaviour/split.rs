//! A screen that splits itself.

use multiplane_core::{hecs::Entity, *};
use proptest::prelude::*;

use crate::rig::*;

struct Pair {
    rig: Rig,
    heroes: [Entity; 2],
    cameras: [Entity; 2],
}

impl Pair {
    fn new(bounds: Bounds, half_life: f64) -> Self {
        let mut rig = Rig::new([640, 360]);
        let heroes = [1, 2].map(|tag| rig.sprite([0.0; 2], tagged(tag, 20.0)));
        let cameras = [rig.camera, rig.world.spawn((Camera::default().with_order(1),))];
        for at in 0..2 {
            let follow = Follow::eased(half_life).with_hard_zone([0.3; 2]);
            rig.world
                .insert(cameras[at], (Target(heroes[at]), follow, Split::new(cameras[1 - at]), bounds.clone()))
                .unwrap();
        }
        rig.step(0.0);
        Self { rig, heroes, cameras }
    }

    fn go(&mut self, places: [[f64; 2]; 2], dt: f64) -> [View; 2] {
        (0..2).for_each(|at| self.rig.place(self.heroes[at], places[at]));
        self.rig.step(dt);
        self.cameras.map(|camera| self.rig.stage.view(&self.rig.world.get::<&Camera>(camera).unwrap()))
    }
}

fn open() -> Bounds {
    Bounds::new([f64::NEG_INFINITY; 2], [f64::INFINITY; 2])
}

#[test]
fn close_players_share_one_view_that_is_drawn_once() {
    let mut pair = Pair::new(open(), 0.0);
    near_point(pair.go([[0.0; 2], [200.0, 60.0]], 1.0)[0].center(), [100.0, 30.0]);
    assert_eq!(pair.rig.order(), [1, 2]);
    assert!(pair.rig.frame().views.iter().all(|view| view.clip.is_none()));
}

#[test]
fn picking_knows_the_half_also_across_the_seam_of_the_world() {
    let mut pair = Pair::new(open(), 0.0);
    pair.rig.stage.wrap = WorldWrap::new([5000.0, 0.0]);
    for _ in 0..2 {
        pair.go([[100.0, 0.0], [4100.0, 0.0]], 1.0);
    }
    // The short way to the second hero is leftward. Hard zones keep each within 96 pixels of the middle.
    let picked = [224.0, 416.0, 319.0].map(|x| pick::<Transform>(&pair.rig.world, &pair.rig.stage, [x, 180.0]));
    assert_eq!(picked, [Some(pair.heroes[1]), Some(pair.heroes[0]), None]);
}

impl Pair {
    /// Walks the heroes in small steps. No view may jump, and while apart each hero must be well on its own side.
    fn walk(&mut self, from: [[f64; 2]; 2], to: [[f64; 2]; 2]) -> [View; 2] {
        let mut last = self.go(from, 5.0);
        for frame in 1..=2000 {
            let part = f64::from(frame) / 2000.0;
            let places =
                [0, 1].map(|hero| [0, 1].map(|axis| from[hero][axis] + (to[hero][axis] - from[hero][axis]) * part));
            let views = self.go(places, 1.0 / 240.0);
            let pixels = [0, 1].map(|half| views[half].world_to_screen(places[half]));
            for (half, [x, y]) in pixels.into_iter().enumerate() {
                let [last_x, last_y] = last[half].world_to_screen(places[half]);
                assert!((x - last_x).hypot(y - last_y) < 12.0, "frame {frame}");
                assert!((views[half].zoom() / last[half].zoom() - 1.0).abs() < 0.05, "frame {frame}");
            }
            let is_joined = views[0].contains(pixels[1]) && !views[1].contains(pixels[1]);
            if is_joined {
                near_point(views[0].world_to_screen(places[1]), pixels[1]);
            }
            assert!((pixels[0][0] - pixels[1][0]).hypot(pixels[0][1] - pixels[1][1]) > 39.0, "frame {frame}");
            last = views;
        }
        last
    }

    fn give(&mut self, part: impl hecs::Component + Clone) {
        self.cameras.into_iter().for_each(|camera| self.rig.world.insert_one(camera, part.clone()).unwrap());
    }
}

#[test]
fn a_player_who_enters_the_next_room_keeps_its_side() {
    let rooms = [-640.0, 0.0].map(|left| Rect::new([left, -180.0], [left + 640.0, 180.0]));
    let places = [[-200.0, 0.0], [100.0, 0.0]];
    let views = Pair::new(Bounds::rooms(rooms), 0.1).walk([[-200.0, 0.0], [-100.0, 0.0]], places);
    assert!(views[0].world_to_screen(places[0])[0] < views[1].world_to_screen(places[1])[0]);
}

#[test]
fn halves_with_zooms_of_their_own_part_with_no_jump() {
    let mut pair = Pair::new(open(), 0.1);
    let mut zone = Zone::rect(1, Rect::new([60.0, -100.0], [2000.0, 100.0]));
    zone.zoom = Some(2.0);
    pair.rig.world.spawn((Zones::new([zone]),));
    pair.give(Zoning::default());
    let views = pair.walk([[0.0; 2], [50.0, 0.0]], [[0.0; 2], [600.0, 0.0]]);
    near_point(views.map(|view| view.zoom()), [1.0, 2.0]);
}

#[test]
fn both_halves_turn_with_the_first_vehicle() {
    let mut pair = Pair::new(open(), 0.1);
    pair.give(Vehicle::new(1.0, 1.0).with_turn(Turn::WithTravel));
    let views = pair.walk([[-25.0, 0.0], [25.0, 0.0]], [[-500.0, 0.0], [500.0, 0.0]]);
    near_point(views.map(|view| view.rotation().sin()), [-1.0; 2]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, ..seeded() })]

    #[test]
    fn parting_and_joining_never_jump_and_each_player_stays_in_its_half_and_bounds(
        turn in 0.0..6.3f64, half_life in 0.0..0.4, is_bounded: bool,
    ) {
        let mut pair = Pair::new(if is_bounded { Bounds::new([-400.0, -250.0], [1200.0; 2]) } else { open() }, half_life);
        let mut last = [[0.0; 2]; 2];
        for frame in 0..=1800 {
            let way = f64::from(900 - (frame - 900i32).abs());
            let places = [[0.0; 2], [(turn.cos() * way).max(-380.0), (turn.sin() * way).max(-230.0)]];
            let views = pair.go(places, 1.0 / 240.0);
            let is_joined = (0..2).all(|axis| (views[0].center()[axis] - views[1].center()[axis]).abs() < 1e-6);
            let owners = |pixel| views.iter().filter(|view| view.contains(pixel)).count();
            for (at, view) in views.iter().enumerate() {
                let (pixel, center) = (view.world_to_screen(places[at]), view.center());
                prop_assert!((view.contains(pixel) || at == 1 && is_joined) && owners(pixel) == 1, "{pixel:?} in frame {frame}");
                prop_assert!((center[0] - last[at][0]).hypot(center[1] - last[at][1]) < 6.0, "{center:?} after {:?}", last[at]);
                prop_assert!(!is_bounded || center[0] >= -80.001 && center[1] >= -70.001);
                last[at] = center;
            }
        }
    }

    #[test]
    fn the_halves_are_the_same_at_any_frame_rate(goal in [-900.0..900.0, -900.0..900.0], half_life in 0.05..0.4) {
        let [slow, fast] = [10, 240].map(|fps| {
            let mut pair = Pair::new(open(), half_life);
            let places = |frame| [[0.0; 2], goal.map(|side: f64| side * f64::from(frame) / f64::from(fps))];
            (1..=fps).map(|frame| pair.go(places(frame), 1.0 / f64::from(fps))).last().unwrap()
        });
        (0..2).for_each(|at| near_point(slow[at].center(), fast[at].center()));
    }
}
