//! Key help, frame statistics and the last error, over the show.

use std::time::Duration;

use multiplane_core::{Camera, Color, Frame, Layer, LayerId, Mosaic, Sprite, Stage, Transform};
use multiplane_text::{Fonts, TextStyle, Typesetter};

use super::player::Player;

const SMALL: TextStyle = TextStyle::new(14.0).with_background(Color::rgba(10, 8, 30, 170), [0.7, 0.3]);
const ALARM: TextStyle = TextStyle::new(18.0).with_background(Color::rgba(150, 20, 40, 240), [0.7, 0.5]);
const MARGIN: f64 = 8.0;
/// Figures that changed on every frame could not be read.
const AVERAGED_OVER: Duration = Duration::from_millis(500);

/// It has a stage of its own, so that it outlives reloads and takes nothing from a scene's layers.
pub struct Hud {
    stage: Stage,
    typesetter: Typesetter,
    /// What each of the help, the figures and the error last said, and at what display scale.
    panels: [Option<(String, f64, Mosaic)>; 3],
    figures: String,
    frames: u32,
    elapsed: Duration,
    working: Duration,
}

impl Hud {
    pub fn new() -> Self {
        let mut stage = Stage::new([0; 2]);
        stage.layers[LayerId::DEBUG] = Layer::new("debug").with_screen_anchor([0.0; 2]);
        let (panels, figures, frames, elapsed, working) = Default::default();
        Self { stage, typesetter: Typesetter::new(Fonts::embedded()), panels, figures, frames, elapsed, working }
    }

    /// `working` is the time spent on updating and extracting.
    pub fn count_frame(&mut self, elapsed: Duration, working: Duration, frame: &Frame, on_gpu: bool) {
        (self.frames, self.elapsed, self.working) = (self.frames + 1, self.elapsed + elapsed, self.working + working);
        if self.elapsed >= AVERAGED_OVER {
            let (fps, milliseconds) =
                (f64::from(self.frames) / self.elapsed.as_secs_f64(), (self.working / self.frames).as_secs_f64() * 1e3);
            let (quads, draws, renderer) = (frame.quads.len(), frame.draws.len(), if on_gpu { "GPU" } else { "CPU" });
            self.figures =
                format!("{fps:.0} fps on the {renderer} · update {milliseconds:.2} ms · {quads} quads · {draws} draws");
            (self.frames, self.elapsed, self.working) = Default::default();
        }
    }

    pub fn paint(&mut self, player: &mut Player, frame: &mut Frame) {
        let scale = player.show.stage.scale_factor;
        (self.stage.screen_size, self.stage.scale_factor) = (frame.size, scale);
        let [width, height] = frame.size.map(|side| f64::from(side) / scale);
        let [help, figures] =
            if player.shows_help { [help(player), status(player) + &self.figures] } else { Default::default() };
        let error = wrapped(player.error.as_deref().unwrap_or_default(), (width / ALARM.size * 1.7) as usize);
        for (panel, (text, style)) in self.panels.iter_mut().zip([(help, SMALL), (figures, SMALL), (error, ALARM)]) {
            if panel.as_ref().is_none_or(|(said, set_for, _)| (said, *set_for) != (&text, scale)) {
                let mosaic =
                    (!text.is_empty()).then(|| self.typesetter.typeset(&text, &style, scale, &mut self.stage.textures));
                *panel = mosaic.map(|mosaic| (text, scale, mosaic));
            }
        }

        let [help, figures, error] = self.panels.each_ref().map(|panel| panel.as_ref().map(|(.., mosaic)| mosaic));
        let [help_size, figures_size] = [help, figures].map(|panel| panel.map_or([0.0; 2], Mosaic::size));
        let lift = if help_size[0] + figures_size[0] + 3.0 * MARGIN > width { help_size[1] + 2.0 } else { 0.0 };
        let corners = [
            [MARGIN, height - MARGIN - help_size[1]],
            [width - MARGIN - figures_size[0], height - MARGIN - figures_size[1] - lift],
            [MARGIN; 2],
        ];
        frame.paint(&self.stage, &Camera::default(), |painter| {
            for (mosaic, corner) in
                [help, figures, error].into_iter().zip(corners).filter_map(|(panel, corner)| Some((panel?, corner)))
            {
                let sprite =
                    Sprite::solid(Color::WHITE, mosaic.size()).with_anchor([0.0; 2]).with_layer(LayerId::DEBUG);
                painter.mosaic(0, &Transform::at(corner.map(|edge| (edge * scale).round() / scale)), &sprite, mosaic);
            }
        });
    }
}

fn help(player: &mut Player) -> String {
    let seeks = player.display().is_some();
    let keys = [
        (if player.arrows_seek() { "Arrows seek" } else { "Arrows move" }, true),
        ("J L seek", seeks && !player.arrows_seek()),
        ("[ ] rate", seeks),
        ("Tab next scene", player.play.inputs.is_empty()),
        ("+ - zoom", !player.arrows_seek()),
        ("Space pause", true),
        ("C comments", player.show.comments.is_some()),
        ("G debug", !player.arrows_seek()),
        ("H hide this", true),
    ];
    keys.into_iter().filter_map(|(key, applies)| applies.then_some(key)).collect::<Vec<_>>().join("  ·  ")
}

fn status(player: &mut Player) -> String {
    let skipped = player.skipped_comments();
    let Some(display) = player.display() else { return String::new() };
    let (seconds, rate, tally) = (display.clock.time() as u64, display.clock.rate, display.tally());
    let (shown, merged, lost) = (tally.shown, tally.merged, tally.dropped + tally.evicted + skipped);
    format!("{}:{:02} at {rate}× · {shown} shown · {merged} merged · {lost} dropped\n", seconds / 60, seconds % 60)
}

fn wrapped(text: &str, columns: usize) -> String {
    let letters: Vec<char> = text.chars().collect();
    letters.chunks(columns.max(8)).map(String::from_iter).collect::<Vec<_>>().join("\n")
}
