//! Layers that are fixed to the screen at the world's scale.

use multiplane_core::*;

use crate::rig::*;

#[test]
fn a_hud_has_the_arts_scale_in_the_corners_of_the_picture() {
    // The picture is 1920 x 1080 in both. The second has bars of 40 and 60.
    for (screen, [left, top]) in [([1920, 1080], [0.0, 0.0]), ([2000, 1200], [40.0, 60.0])] {
        let mut rig = Rig::new(screen);
        rig.stage.scale_factor = 1.5;
        *rig.camera() = Camera::at([123.4, 9.0]).with_scaling(Scaling::Integer([320, 180])).with_zoom(2.0);
        for (name, corner, position) in [("hearts", 0.0, [2.0, 3.0]), ("coins", 1.0, [-2.0, -3.0])] {
            let layer = rig.layer(Layer::new(name).with_screen_anchor([corner; 2]).with_world_units(true));
            rig.sprite(position, tagged(1, 8.0).with_layer(layer).with_anchor([corner as f32; 2]));
        }
        rig.step(0.0);
        let want = [[12.0, 18.0, 60.0, 66.0], [1860.0, 1014.0, 1908.0, 1062.0]];
        assert_eq!(rig.rects(), want.map(|[a, b, c, d]| [a + left, b + top, c + left, d + top]));
    }
}
