use multiplane_core::*;

use crate::rig::*;

const WALKER: &str = "[camera]\nfollow = 'a'\nhalf_life = 0.3\n[[sprite]]\nname = 'a'\nfaces = 'right'\n\
                      path = { speed = 100, points = [{ to = [300, 0], wait = 1 }, { to = [300, 400], jump = 50 }] }";

#[test]
fn a_path_walks_waits_jumps_and_comes_home() {
    let mut rig = Rig::new(WALKER);
    for (dt, want) in
        [(1.5, [150.0, 0.0]), (2.0, [300.0, 0.0]), (2.5, [300.0, 150.0]), (4.5, [150.0, 200.0]), (13.0, [150.0, 200.0])]
    {
        rig.advance(dt);
        near(rig.at("a"), want);
    }
    assert!(rig.get::<Sprite>("a").flip[0]);
}

#[test]
fn the_camera_rounds_corners_alike_at_any_frame_rate() {
    let [slow, fast] = [3, 240].map(|fps| {
        let mut rig = Rig::new(&WALKER.replace("wait = 1", "wait = 0.13"));
        (0..8 * fps).for_each(|_| rig.advance(1.0 / f64::from(fps)));
        rig.view().center()
    });
    assert!((slow[0] - fast[0]).hypot(slow[1] - fast[1]) < 1e-3, "{slow:?} and {fast:?}");
}

#[test]
fn one_long_step_counts_every_lap() {
    let mut rig = Rig::new(
        "world = { wrap = [100, 0] }\ncamera = { follow = 'a' }\nsprite = [{ name = 'a', velocity = [70, 0] }]",
    );
    rig.advance(11.0);
    near(rig.at("a"), [70.0, 0.0]);
    near(rig.view().unwrapped_center(), [770.0, 0.0]);
}

#[test]
fn the_hero_moves_by_itself_until_steered_and_lands_where_it_jumped() {
    let mut rig = Rig::new("sprite = [{ name = 'a', velocity = [10, 0], control = { speed = 100, jump = 40 } }]");
    let mut steer = |direction: [f64; 2], dt: f64| {
        assert!(rig.scene.steer(&mut rig.world, &rig.stage, 1, direction));
        rig.advance(dt);
        rig.at("a")
    };
    near(steer([0.0, 0.0], 1.0), [10.0, 0.0]);
    near(steer([-1.0, -1.0], 0.35), [-25.0, -40.0]);
    near(steer([0.0, 0.0], 1.0), [-25.0, 0.0]);
}

#[test]
fn a_click_walks_round_blocked_cells_and_keys_stop_at_them() {
    let mut rig = Rig::new(
        "isometric = { tile = [64, 32], size = [5, 5] }\n\
         sprite = [{ name = 'wall', cell = [2, 0], blocks = [1, 4] }, { name = 'a', cell = [0, 0], control = { speed = 100 } }]",
    );
    let grid = Isometric::new([64.0, 32.0]);
    let walk = |rig: &mut Rig| {
        for _ in 0..600 {
            rig.advance(1.0 / 60.0);
            let [x, y] = grid.cell_at(rig.at("a"));
            assert!((0..5).contains(&x) && (0..5).contains(&y) && (x != 2 || y == 4), "in cell {x},{y}");
        }
    };
    rig.scene.walk_to(&mut rig.world, &rig.stage, 1, grid.cell_center([9, -3]));
    walk(&mut rig);
    near(rig.at("a"), [128.0, 80.0]);
    rig.scene.steer(&mut rig.world, &rig.stage, 1, [-1.0, -0.5]);
    walk(&mut rig);
    assert_eq!(grid.cell_at(rig.at("a")), [3, 0]);
}

#[test]
fn a_recycled_cell_holds_what_belongs_at_its_place() {
    let field = |center: i32| {
        format!(
            "grid = [{{ name = 'g', cell = [100, 100], center = [0, 0], follow = 'a' }}]\ncamera = {{ follow = 'a' }}\n\
             [[sprite]]\nname = 'a'\npath = {{ speed = 100, points = [[{center}, 0]] }}\n\
             [[sprite]]\ngrid = 'g'\ncolor = '#fff'\nsize = [2, 2]\nscatter = {{ count = 4, area = {{ min = [-50, -50], max = [50, 50] }} }}"
        )
    };
    let stock = |rig: &Rig| {
        let mut corners: Vec<_> =
            rig.frame().flatten().map(|flat| flat.quad.rect.map(|edge| (edge * 10.0).round() as i32)).collect();
        corners.sort();
        corners
    };
    let mut rig = Rig::new(&field(900));
    let at_home = stock(&rig);
    rig.advance(9.0);
    assert!(stock(&rig).len() == 36 && stock(&rig) != at_home);
    rig.advance(9.0);
    assert_eq!(stock(&rig), at_home);
}

#[test]
fn a_reloaded_scene_resumes_where_the_player_steered_to() {
    let scene = |speed: u32| {
        Rig::new(&format!(
            "camera = {{ follow = 'a', half_life = 5 }}\nsprite = [\
             {{ name = 'b', position = [7, 7], control = {{ speed = 1, player = 2 }} }},\
             {{ name = 'a', velocity = [0, 9], control = {{ speed = {speed} }} }}]"
        ))
    };
    let (mut before, mut after) = (scene(100), scene(10));
    before.scene.steer(&mut before.world, &before.stage, 1, [1.0, 0.0]);
    before.advance(3.0);
    after.scene.resume_from(&before.world, &mut after.world, &mut after.stage);
    near(after.view().center(), [300.0, 0.0]);
    after.advance(1.0);
    near(after.at("a"), [310.0, 0.0]);
    near(after.at("b"), [7.0, 7.0]);
}
