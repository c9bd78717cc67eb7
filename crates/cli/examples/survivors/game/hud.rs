//! What happens in each frame, on real time: the score, the minimap, the menu and the viewers' comments.

use anyhow::Result;
use multiplane::prelude::*;

use super::{
    art::Art,
    rules::{FULL_HEALTH, LAIR, Player},
};

const CHEERS: [&str; 6] = ["so many slimes", "the king is to the east", "Space to roar!", "go fox go", "nice", "RUN"];

pub struct Hud {
    fox: Entity,
    health: Entity,
    score: Entity,
    title: Entity,
    button: Entity,
    comments: Entity,
    menu: LayerId,
    next_cheer: u32,
    is_in_cutscene: bool,
    typesetter: Typesetter,
}

impl Hud {
    pub fn new(world: &mut World, stage: &mut Stage, art: &Art, fox: Entity) -> Result<Self> {
        let mut layer = |name: &str, anchor: [f64; 2]| {
            stage
                .layers
                .add_behind(LayerId::DEBUG, Layer::new(name).with_screen_anchor(anchor).with_over_comments(true))
        };
        let (left, right, menu) = (layer("left", [0.0; 2])?, layer("right", [1.0, 0.0])?, layer("menu", [0.5; 2])?);
        let frame = Mosaic::nine_slice(art.panel, [20; 4]);
        let panel = |size: [f64; 2], layer: LayerId| Sprite::new(art.panel).with_size(size).with_layer(layer);
        let text = |text: &str, size: f64| {
            Label::new(text).with_style(TextStyle::new(size).with_wrap(270.0).with_align(Align::Center))
        };

        let plate = world.spawn((Transform::at([82.0, 44.0]), panel([140.0, 64.0], left), frame.clone()));
        let bar = Sprite::solid(Color::WHITE, [108.0, 9.0]).with_anchor([0.0, 0.5]).with_layer(left);
        let health = world.spawn((Transform::at([-54.0, 14.0]), bar, Parent::new(plate)));
        let score = world.spawn((Transform::at([0.0, -9.0]), text("", 18.0), Parent::new(plate)));

        // A second camera draws a layer of markers, which the first does not show, into an image.
        let markers = stage.layers.add(Layer::new("markers"))?;
        world.query_mut::<&mut Camera>().into_iter().for_each(|camera| camera.hidden_layers.push(markers));
        let marker =
            |color: Color, size: f64| Sprite::new(art.glow).with_size([size; 2]).with_color(color).with_layer(markers);
        world.spawn((Transform::at(LAIR.0), marker(Color::rgb(255, 70, 100), 2200.0)));
        world.spawn((Transform::default(), marker(Color::rgb(255, 220, 140), 700.0), Parent::new(fox)));
        let (image, lake) = (stage.textures.add_target([104; 2])?, stage.layers.find("lake")?);
        let above = Camera::default().with_zoom(0.022).with_target(image).with_shown_layers([lake, markers]);
        world.spawn((above, Target(fox)));
        let map = world.spawn((Transform::at([-74.0, 74.0]), panel([124.0; 2], right), frame.clone()));
        world.spawn((Transform::default(), Sprite::new(image).with_layer(right), Parent::new(map)));

        world.spawn((Sprite::solid(Color::rgba(12, 8, 30, 170), [1.0; 2]).with_layer(menu).with_z(-1.0), FillsView));
        let board = world.spawn((Transform::default(), panel([330.0, 220.0], menu), frame.clone()));
        let title = world.spawn((Transform::at([0.0, -38.0]), text("", 22.0), Parent::new(board)));
        let button = world.spawn((Transform::at([0.0, 56.0]), panel([170.0, 52.0], menu), frame, Parent::new(board)));
        world.spawn((Transform::default(), text("Play", 22.0), Parent::new(button)));

        let comments = world.spawn((CommentDisplay::default().with_area(Rect::new([0.0; 2], [1.0, 0.3])),));
        let typesetter = Typesetter::new(Fonts::latin());
        Ok(Self { fox, health, score, title, button, comments, menu, next_cheer: 1, is_in_cutscene: false, typesetter })
    }

    pub fn frame(&mut self, world: &mut World, stage: &mut Stage, context: &mut Context) -> Result<()> {
        let (input, player) = (context.input(), *world.get::<&Player>(self.fox)?);
        let is_in_cutscene = world.query_mut::<&Sequence>().into_iter().any(Sequence::is_playing);
        let taps_button = || input.tap().and_then(|pixel| pick::<Transform>(world, stage, pixel)) == Some(self.button);
        let confirms =
            stage.pace.paused && (input.pressed(KeyCode::Enter) || input.pressed(PadButton::South) || taps_button());
        if std::mem::replace(&mut self.is_in_cutscene, is_in_cutscene) || is_in_cutscene {
            stage.pace.paused = is_in_cutscene;
        } else if confirms || input.pressed(KeyCode::Escape) || input.pressed(PadButton::Start) {
            stage.pace.toggle_pause();
        }
        if input.pressed(KeyCode::KeyP) {
            context.screenshot("dusk.png");
        }

        stage.layers[self.menu].visible = stage.pace.paused && !is_in_cutscene;
        world.get::<&mut Label>(self.title)?.set_text(match player {
            Player { has_won: true, .. } => "The king is beaten, and the meadow is yours.",
            Player { health: ..=0, .. } => "The slimes have caught you.",
            _ => "Beat the king of the slimes, who waits to the east. Space roars.",
        });
        world.get::<&mut Label>(self.score)?.set_text(&format!("{} slimes", player.score));
        let share = f64::from(player.health.max(0)) / f64::from(FULL_HEALTH);
        let bar = world.query_one_mut::<&mut Sprite>(self.health)?;
        (bar.size[0], bar.color) = (108.0 * share, Color::rgb(255, 70, 70).mix(Color::rgb(130, 235, 140), share));

        self.next_cheer = self.next_cheer.min(player.score + 13);
        if player.score >= self.next_cheer {
            self.next_cheer = player.score + 13;
            let mut display = world.get::<&mut CommentDisplay>(self.comments)?;
            let cheer = Comment::new(CHEERS[player.score as usize / 13 % CHEERS.len()]);
            let cheer = self.typesetter.measured(cheer, &display.settings);
            display.send(cheer, stage);
        }
        self.typesetter.update::<Transform>(world, stage);
        Ok(())
    }
}
