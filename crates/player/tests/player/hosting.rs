//! A player inside another engine, which fetches the files and moves the camera.

use std::{io, path::Path};

use multiplane_core::Frame;
use multiplane_player::{FetchedFiles, Input, Loader, Opening, Options, Player};

fn options() -> Options {
    let mut options = Options::default();
    options.inputs.push(Input::File("levels/one.toml".into()));
    options.size = [400, 300];
    options
}

/// Opens a scene whose images are all 3 x 2, and returns the result with the number of files fetched in each round.
fn fetch(scene: &str) -> (Result<Box<Player>, String>, Vec<usize>) {
    let mut png = io::Cursor::new(Vec::new());
    image::RgbaImage::from_pixel(3, 2, [255; 4].into()).write_to(&mut png, image::ImageFormat::Png).unwrap();
    let mut files = FetchedFiles::default();
    let mut rounds = Vec::new();
    loop {
        match files.try_open(&options()) {
            Ok(Opening::Needs(paths)) => {
                rounds.push(paths.len());
                for path in paths {
                    let bytes = match path.to_str().unwrap().replace('\\', "/").as_str() {
                        "levels/one.toml" => Ok(scene.into()),
                        other if other.starts_with("art/") => Ok(png.get_ref().clone()),
                        _ => Err(io::ErrorKind::NotFound.into()),
                    };
                    files.insert(path, bytes);
                }
            }
            Ok(Opening::Ready(player, _)) => return (Ok(player), rounds),
            Err(error) => return (Err(error.to_string()), rounds),
        }
    }
}

#[test]
fn all_images_are_fetched_in_one_round_and_no_stand_in_is_shown() {
    let sprites: String = (0..9).map(|index| format!("[[sprite]]\nimage = '../art/{index}.png'\n")).collect();
    let (player, rounds) = fetch(&format!("version = 1\n{sprites}"));
    assert_eq!(rounds, [1, 9]);
    let mut frame = Frame::default();
    player.unwrap().fill(&mut frame);
    let sizes: Vec<_> = frame.flatten_all().map(|flat| flat.quad.rect[2] - flat.quad.rect[0]).collect();
    assert_eq!(sizes, [3.0; 9]);
}

#[test]
fn a_file_that_cannot_be_fetched_is_an_error_at_its_line() {
    let error = fetch("version = 1\n[[sprite]]\nimage = 'gone.png'").0.unwrap_err();
    assert!(error.contains("one.toml:3") && error.contains("gone.png"), "{error}");
}

#[test]
fn a_camera_that_the_host_has_taken_over_follows_nothing_and_may_keep_its_bounds() {
    let scene = "version = 1\n[camera]\nfollow = 'box'\nbounds = { min = [-500, -500], max = [500, 500] }\n\
        [[sprite]]\nname = 'box'\ncolor = '#f00'\nsize = [4, 4]\nvelocity = [10, 0]";
    for (is_bounded, stop) in [(true, 300.0), (false, 900.0)] {
        let mut player = Player::open(options(), &Loader::new(&|_: &Path| Ok(scene.into()))).unwrap();
        player.take_over_camera(is_bounded);
        for (time, x, seen) in [(1.0, -40.0, -40.0), (2.0, 900.0, stop), (3.0, 7.0, 7.0)] {
            player.camera_mut().position = [x, 0.0];
            player.advance_to(time);
            assert_eq!(player.view().center(), [seen, 0.0]);
        }
    }
}

#[test]
fn a_side_view_with_no_bounds_never_shows_more_rows_than_it_opens_with() {
    let scene = "version = 1\n[camera]\nfixed_height = 200\n[[sprite]]\ncolor = '#f00'\nsize = [4, 200]";
    let mut player = Player::open(options(), &Loader::new(&|_: &Path| Ok(scene.into()))).unwrap();
    player.take_over_camera(true);
    for (time, zoom, rows) in [(1.0, 1.0, [-100.0, 100.0]), (2.0, 0.5, [-100.0, 100.0]), (3.0, 2.0, [0.0, 100.0])] {
        player.camera_mut().position = [5000.0, 300.0];
        player.camera_mut().zoom = zoom;
        player.advance_to(time);
        let seen = player.view().visible();
        assert_eq!((seen.center()[0].round(), [seen.min[1], seen.max[1]].map(f64::round)), (5000.0, rows));
    }
}

#[test]
fn a_rolling_camera_sees_nothing_past_the_top_or_bottom_of_layered_art() {
    let scene = "version = 1\n[camera]\nfixed_height = 200\ndolly = true\n[[layer]]\nname = 'sky'\ndepth = 5\n\
        repeat = [300, 0]\n[[sprite]]\nlayer = 'sky'\ncolor = '#f00'\nsize = [300, 200]";
    let mut player = Player::open(options(), &Loader::new(&|_: &Path| Ok(scene.into()))).unwrap();
    player.take_over_camera(true);
    for (time, roll) in [(1.0, 0.0), (2.0, 0.03), (3.0, -0.2), (4.0, 0.0)] {
        player.camera_mut().position = [700.0, -80.0];
        player.camera_mut().rotation = roll;
        player.advance_to(time);
        let layers = &player.stage().layers;
        let sky = player.view().layer(&layers[layers.find("sky").unwrap()]);
        let rows =
            [[0.0, 0.0], [400.0, 0.0], [0.0, 300.0], [400.0, 300.0]].map(|corner| sky.screen_to_layer(corner)[1]);
        assert!(rows.iter().all(|row| row.abs() < 100.001), "{rows:?} at a roll of {roll}");
        assert!(roll != 0.0 || rows.iter().all(|row| row.abs() > 99.999), "{rows:?} at rest");
    }
}
