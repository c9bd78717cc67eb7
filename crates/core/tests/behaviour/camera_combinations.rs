//! The camera's guarantees where wrapping, zones, groups and the split meet, over random routes of two players.

use multiplane_core::*;
use proptest::{option::weighted, prelude::*};

use crate::rig::*;

type Point = [f64; 2];

const SCREEN: [u32; 2] = [400, 300];
const LEAST_ZOOM: f64 = 0.2;
/// No route takes the players half of this world apart, or to a second copy of a zone.
const WIDE_WORLD: WorldWrap = WorldWrap::new([9000.0, 8000.0]);
/// The players often pass half of this world apart.
const SMALL_WORLD: WorldWrap = WorldWrap::new([2000.0, 1600.0]);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Framing {
    FirstPlayer,
    Group,
    Split,
}

#[derive(Clone, Debug)]
struct Game {
    framing: Framing,
    follow: Follow,
    zones: Vec<Zone>,
    bounds: Option<Bounds>,
    /// Where each player is after each second.
    routes: [Vec<Point>; 2],
}

/// The players, and the view that shows each of them.
struct Shown {
    players: [Point; 2],
    views: [View; 2],
}

impl Game {
    fn play(&self, wrap: WorldWrap, fps: usize) -> Vec<Shown> {
        let mut rig = Rig::new(SCREEN);
        rig.stage.wrap = wrap;
        rig.world.spawn((Zones::new(self.zones.clone()),));
        let players = [(); 2].map(|()| rig.world.spawn((Transform::default(),)));
        let mut cameras = [rig.camera; 2];
        match self.framing {
            Framing::FirstPlayer => rig.world.insert_one(rig.camera, Target(players[0])).unwrap(),
            Framing::Group => {
                let group = Group::new([LEAST_ZOOM, 1.0]).with_member(players[0], 1.0, 0.0);
                rig.world.insert_one(rig.camera, group.with_member(players[1], 1.0, 0.0)).unwrap();
            }
            Framing::Split => {
                cameras[1] = rig.world.spawn((Camera::default().with_order(1),));
                for half in 0..2 {
                    rig.world.insert(cameras[half], (Target(players[half]), Split::new(cameras[1 - half]))).unwrap();
                }
            }
        }
        for camera in cameras {
            rig.world.insert(camera, (self.follow, Zoning::default())).unwrap();
            self.bounds.iter().for_each(|bounds| rig.world.insert_one(camera, bounds.clone()).unwrap());
        }
        let show = |frame: usize| {
            let places = self.routes.each_ref().map(|route| along(route, frame as f64 / fps as f64));
            (0..2).for_each(|player| rig.place(players[player], wrap.wrap(places[player])));
            rig.step(frame.min(1) as f64 / fps as f64);
            let views = cameras.map(|camera| rig.stage.view(&rig.world.get::<&Camera>(camera).unwrap()));
            Shown { players: places, views }
        };
        (0..=fps * (self.routes[0].len() - 1)).map(show).collect()
    }
}

fn along(route: &[Point], seconds: f64) -> Point {
    let leg = (seconds as usize).min(route.len() - 2);
    [0, 1].map(|axis| route[leg][axis] + (route[leg + 1][axis] - route[leg][axis]) * (seconds - leg as f64))
}

fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

/// How many units a point is beyond the edge of a view.
fn beyond(view: &View, point: Point) -> f64 {
    let pixel = view.world_to_screen(point);
    distance(pixel, Rect::new([0.0; 2], SCREEN.map(f64::from)).clamp(pixel)) / view.zoom()
}

/// Routes start near the origin, where the seams of a world that wraps cross.
fn route() -> impl Strategy<Value = Vec<Point>> {
    ([-300.0..300.0, -300.0..300.0], prop::collection::vec([-450.0..450.0, -450.0..450.0], 4)).prop_map(
        |(start, legs): (Point, Vec<Point>)| {
            let mut route = vec![start];
            for leg in legs {
                route.push([0, 1].map(|axis| route[route.len() - 1][axis] + leg[axis]));
            }
            route
        },
    )
}

fn zone() -> impl Strategy<Value = Zone> {
    let place = ([-500.0..500.0, -400.0..400.0], [450.0..1200.0, 350.0..900.0], any::<bool>());
    let effects =
        (weighted(0.4, 0.7..1.8), weighted(0.3, [-60.0..60.0, -60.0..60.0]), weighted(0.3, any::<[bool; 2]>()));
    (place, effects, prop::bool::weighted(0.3)).prop_map(|((center, size, is_round), (zoom, offset, lock), is_room)| {
        let mut zone =
            if is_round { Zone::circle(0, center, size[0] / 2.0) } else { Zone::rect(0, Rect::centered(center, size)) };
        zone.zoom = zoom;
        zone.offset = offset;
        zone.lock = lock.unwrap_or_default();
        zone.is_room = is_room;
        zone
    })
}

/// With no hard zone, the half-life is short enough that lag alone would never lose a player.
fn follow() -> impl Strategy<Value = Follow> {
    let eased = prop_oneof![
        Just(Follow::default()),
        (0.03..0.2).prop_map(Follow::eased),
        (0.03..0.6, 0.6..0.95).prop_map(|(half_life, hard)| Follow::eased(half_life).with_hard_zone([hard; 2])),
    ];
    (eased, any::<bool>()).prop_map(|(follow, spring)| follow.with_spring(spring))
}

fn game() -> impl Strategy<Value = Game> {
    let framing = prop::sample::select(vec![Framing::FirstPlayer, Framing::Group, Framing::Split]);
    let bounds =
        prop::sample::select(vec![None, Some(Bounds::rooms([])), Some(Bounds::new([-2200.0; 2], [2200.0; 2]))]);
    (framing, follow(), prop::collection::vec(zone(), 0..4), bounds, [route(), route()])
        .prop_map(|(framing, follow, zones, bounds, routes)| Game { framing, follow, zones, bounds, routes })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 160, ..seeded() })]

    #[test]
    fn a_wrapped_world_shows_what_an_endless_one_does(game in game()) {
        for (endless, wrapped) in game.play(WorldWrap::NONE, 10).iter().zip(game.play(WIDE_WORLD, 10)) {
            for (endless, wrapped) in endless.views.iter().zip(wrapped.views) {
                let apart = distance(WIDE_WORLD.shortest(endless.center(), wrapped.center()), [0.0; 2]);
                prop_assert!(apart < 1e-3 && (endless.zoom() - wrapped.zoom()).abs() < 1e-6, "{apart} at {:?}", endless.center());
            }
        }
    }

    #[test]
    fn the_views_are_the_same_at_any_frame_rate(game in game()) {
        let slow = game.play(SMALL_WORLD, 10);
        for (frame, (slow, odd)) in slow.iter().zip(game.play(SMALL_WORLD, 70).iter().step_by(7)).enumerate() {
            for (slow, odd) in slow.views.iter().zip(odd.views) {
                let apart = distance(slow.unwrapped_center(), odd.unwrapped_center());
                prop_assert!(apart < 0.1 && (slow.zoom() / odd.zoom() - 1.0).abs() < 1e-3, "{apart} in frame {frame}");
            }
        }
    }

    #[test]
    fn every_player_stays_in_sight(game in game()) {
        // A room's wall can hide a member of a group who is nearly half a world away.
        let has_room = game.zones.iter().any(|zone| zone.is_room);
        let wrap = if game.framing == Framing::Group && has_room { WIDE_WORLD } else { SMALL_WORLD };
        let followed = if game.framing == Framing::FirstPlayer { 1 } else { 2 };
        for (frame, Shown { players, views }) in game.play(wrap, 60).into_iter().enumerate() {
            for (player, view) in players.into_iter().zip(views).take(followed) {
                // A zone multiplies the least zoom too.
                let most_by_zones = game.zones.iter().filter_map(|zone| zone.zoom).fold(1.0, f64::max);
                let is_at_limit = game.framing == Framing::Group && view.zoom() < LEAST_ZOOM * most_by_zones * 1.001;
                // A room is left where a substep ends, and a player goes up to 1.4 units in one.
                prop_assert!(beyond(&view, player) < 1.4 || is_at_limit, "{} beyond in frame {frame}", beyond(&view, player));
            }
        }
    }

    #[test]
    fn no_view_jumps(game in game()) {
        let frames = game.play(SMALL_WORLD, 240);
        for half in 0..2 {
            // A zoom counts as the pixels by which it moves the side of the screen.
            let pixels = |pair: &[Shown]| {
                let [before, after] = [pair[0].views[half], pair[1].views[half]];
                let moved = distance(before.unwrapped_center(), after.unwrapped_center()) * after.zoom();
                moved.max((after.zoom() / before.zoom()).ln().abs() * 200.0)
            };
            let steps: Vec<f64> = frames.windows(2).map(pixels).collect();
            // A view may move fast, but a jump is a step that stands out from those around it.
            for (frame, &[before, step, after]) in steps.array_windows().enumerate() {
                prop_assert!(step < before.max(after) + 12.0 && step < 60.0, "{:?} in frame {frame}", [before, step, after]);
            }
        }
    }
}

#[test]
fn players_who_pass_half_a_world_apart_keep_a_half_each() {
    let passing = [[[0.0, 0.0], [0.0, 0.0]], [[900.0, 0.0], [1100.0, 0.0]]];
    let diagonal = [[[0.0, 0.0], [-100.0, -80.0]], [[900.0, 720.0], [1000.0, 800.0]]];
    let exactly_half = [[[0.0, 0.0], [333.3, 0.0]], [[1000.0, 0.0], [1333.3, 0.0]]];
    for (legs, half_life) in [passing, diagonal, exactly_half].into_iter().flat_map(|legs| [(legs, 0.0), (legs, 0.2)]) {
        let routes = legs.map(|[from, to]| vec![from, to, to, to, to]);
        let follow = Follow::eased(half_life);
        let frames =
            Game { framing: Framing::Split, follow, zones: Vec::new(), bounds: None, routes }.play(SMALL_WORLD, 60);
        let pixels = |shown: &Shown| [0, 1].map(|half| shown.views[half].world_to_screen(shown.players[half]));
        for pair in frames.windows(2) {
            let [before, now] = [&pair[0], &pair[1]].map(pixels);
            assert!(
                (0..2).all(|half| pair[1].views[half].contains(now[half]) && distance(before[half], now[half]) < 15.0)
            );
            assert!(distance(now[0], now[1]) > 70.0, "{now:?} on {legs:?}");
        }
        // The second player ends up nearer by way of the left.
        let [first, second] = pixels(&frames[frames.len() - 1]);
        assert_eq!(second[0] < first[0], legs != exactly_half);
    }
}

#[test]
fn a_group_that_passes_half_a_world_apart_meets_on_the_other_side() {
    let routes = [1.0, -1.0].map(|way| [0.0, 400.0, 800.0, 900.0, 900.0].map(|x| [x * way, 0.0]).to_vec());
    let game = Game { framing: Framing::Group, follow: Follow::default(), zones: Vec::new(), bounds: None, routes };
    let centers: Vec<f64> =
        game.play(SMALL_WORLD, 60).iter().map(|shown| shown.views[0].unwrapped_center()[0]).collect();
    // A smooth journey of 1000 units in 36 frames peaks at 1.5 times its mean speed.
    assert!(centers.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 42.0), "{centers:?}");
    near(centers[centers.len() - 1].abs(), 1000.0, 1e-6);
}
