//! A texture that the CPU cannot read costs only the sprites that show it.

use std::sync::Mutex;

use multiplane_core::*;
use multiplane_raster::Rasterizer;

struct Recorder(Mutex<Vec<String>>);

impl log::Log for Recorder {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        self.0.lock().unwrap().push(record.args().to_string());
    }

    fn flush(&self) {}
}

#[test]
fn an_external_texture_is_left_out_with_one_warning() {
    static WARNINGS: Recorder = Recorder(Mutex::new(Vec::new()));
    log::set_logger(&WARNINGS).unwrap();
    log::set_max_level(log::LevelFilter::Warn);

    let (mut stage, mut frame) = (Stage::new([2, 1]), Frame::default());
    let (image, id) = stage.textures.add_external([2, 1]).unwrap();
    frame.begin(&stage);
    frame.paint(&stage, &Camera::default(), |painter| {
        painter.sprite(0, &Transform::default(), &Sprite::new(image));
        painter.sprite(1, &Transform::at([0.5, 0.0]), &Sprite::solid(Color::WHITE, [1.0; 2]));
    });
    let (mut rasterizer, mut pixels) = (Rasterizer::default(), Vec::new());
    for _ in 0..3 {
        rasterizer.render(&frame, &mut pixels).unwrap();
        assert_eq!(pixels, [0, 0, 0, 255, 255, 255, 255, 255]);
    }
    let warnings = WARNINGS.0.lock().unwrap();
    assert!(warnings.len() == 1 && warnings[0].contains(&format!("{id:?}")), "{warnings:?}");
}
