use std::time::Duration;

use multiplane_core::{Camera, Color, Frame, Layer, LayerId, Mosaic, Sprite, SpriteRef, Stage, Transform};
use multiplane_text::{Fonts, TextStyle, Typesetter};

use crate::Player;

const SMALL_STYLE: TextStyle = TextStyle::new(14.0).with_background(Color::rgba(10, 8, 30, 170), [0.7, 0.3]);
const CAPTION_STYLE: TextStyle = TextStyle::new(18.0).with_background(Color::rgba(10, 8, 30, 170), [0.55, 0.3]);
const LONGEST_CAPTION: usize = 200;
const ERROR_STYLE: TextStyle = TextStyle::new(18.0).with_background(Color::rgba(150, 20, 40, 240), [0.7, 0.5]);
const MARGIN: f64 = 8.0;
/// The statistics are averaged over this time, since numbers that change on every frame are unreadable.
const AVERAGED_OVER: Duration = Duration::from_millis(500);

/// The heads-up display: the scene's caption, key help, frame statistics and an error, drawn over a [`Player`]'s picture.
#[derive(Debug)]
pub struct Hud {
    /// Whether the caption, the key help and the statistics are shown. An error is always shown.
    pub shows_help: bool,
    /// An error to show, such as why the last reload failed.
    pub error: Option<String>,
    /// The number of live comments that arrived too fast to be sent to the player. The statistics count these as
    /// dropped.
    pub skipped_comments: u64,
    /// The display's own stage, which outlives reloads and uses none of a scene's layers.
    stage: Stage,
    typesetter: Typesetter,
    /// The panels of the help, the statistics, the caption and the error. A panel with no text is `None`.
    panels: [Option<Panel>; 4],
    statistics: String,
    totals: Totals,
}

/// A cache of typeset text, which is valid until the text or the screen's scale factor changes.
#[derive(Debug)]
struct Panel {
    text: String,
    scale: f64,
    mosaic: Mosaic,
}

/// The frame count and the times, summed since the statistics were last updated.
#[derive(Debug, Default)]
struct Totals {
    frames: u32,
    elapsed: Duration,
    working: Duration,
}

impl Default for Hud {
    fn default() -> Self {
        let mut stage = Stage::new([0; 2]);
        stage.layers[LayerId::DEBUG] = Layer::new("debug").with_screen_anchor([0.0; 2]);
        Self {
            shows_help: true,
            error: None,
            skipped_comments: 0,
            stage,
            typesetter: Typesetter::new(Fonts::embedded()),
            panels: Default::default(),
            statistics: String::new(),
            totals: Totals::default(),
        }
    }
}

impl Hud {
    /// Adds a frame to the statistics. `elapsed` is the time since the previous frame, and `working` is the time that
    /// the player took to update and to fill the frame.
    pub fn count_frame(&mut self, elapsed: Duration, working: Duration, frame: &Frame, on_gpu: bool) {
        self.totals.frames += 1;
        self.totals.elapsed += elapsed;
        self.totals.working += working;
        if self.totals.elapsed < AVERAGED_OVER {
            return;
        }
        let totals = std::mem::take(&mut self.totals);
        let fps = f64::from(totals.frames) / totals.elapsed.as_secs_f64();
        let milliseconds = (totals.working / totals.frames).as_secs_f64() * 1e3;
        let renderer = if on_gpu { "GPU" } else { "CPU" };
        let quads = frame.quad_count();
        let draws = frame.draws.len();
        self.statistics =
            format!("{fps:.0} fps on the {renderer} · update {milliseconds:.2} ms · {quads} quads · {draws} draws");
    }

    /// Draws the heads-up display over a frame that the player has filled.
    pub fn paint(&mut self, player: &Player, frame: &mut Frame) {
        let scale = player.stage().scale_factor;
        self.stage.screen_size = frame.size;
        self.stage.scale_factor = scale;
        let [width, height] = frame.size.map(|side| f64::from(side) / scale);
        self.typeset_panels(player, width, scale);

        let sizes @ [help, statistics, caption, _] =
            self.panels.each_ref().map(|panel| panel.as_ref().map_or([0.0; 2], |panel| panel.mosaic.size()));
        // In a narrow window, the statistics go above the help.
        let lift = if help[0] + statistics[0] + 3.0 * MARGIN > width { help[1] + 2.0 } else { 0.0 };
        let lifted_statistics = if lift > 0.0 { statistics[1] + 2.0 } else { 0.0 };
        let mut corners = [
            [MARGIN, height - MARGIN - help[1]],
            [width - MARGIN - statistics[0], height - MARGIN - statistics[1] - lift],
            [MARGIN, height - MARGIN - (help[1] + 4.0) - lifted_statistics - caption[1]],
            [MARGIN; 2],
        ];
        // A chat box has its newest messages at the bottom, so the panels then change places with the error.
        if player.has_chat_box() {
            corners.iter_mut().zip(sizes).for_each(|([_, top], [_, own_height])| *top = height - *top - own_height);
        }
        frame.paint(&self.stage, &Camera::default(), |painter| {
            for (panel, corner) in self.panels.iter().zip(corners) {
                let Some(Panel { mosaic, .. }) = panel else { continue };
                let sprite =
                    Sprite::solid(Color::WHITE, mosaic.size()).with_anchor([0.0; 2]).with_layer(LayerId::DEBUG);
                let on_whole_pixels = corner.map(|edge| (edge * scale).round() / scale);
                painter.add(SpriteRef::new(0, &Transform::at(on_whole_pixels), &sprite).with_mosaic(mosaic));
            }
        });
    }

    fn typeset_panels(&mut self, player: &Player, width: f64, scale: f64) {
        let [help, statistics, caption] = if self.shows_help {
            let caption = player.scene().caption().unwrap_or_default().chars().take(LONGEST_CAPTION).collect();
            [help(player), comment_status(player, self.skipped_comments) + &self.statistics, caption]
        } else {
            Default::default()
        };
        let error = wrapped(self.error.as_deref().unwrap_or_default(), (width / ERROR_STYLE.size * 1.7) as usize);
        let texts = [(help, SMALL_STYLE), (statistics, SMALL_STYLE), (caption, CAPTION_STYLE), (error, ERROR_STYLE)];
        for (panel, (text, style)) in self.panels.iter_mut().zip(texts) {
            if text.is_empty() {
                *panel = None;
            } else if panel.as_ref().is_none_or(|panel| panel.text != text || panel.scale != scale) {
                let mosaic = self.typesetter.typeset(&text, &style, scale, &mut self.stage.textures);
                *panel = Some(Panel { text, scale, mosaic });
            }
        }
    }
}

fn help(player: &Player) -> String {
    let can_seek = player.display().is_some();
    let arrows_seek = player.arrows_seek();
    let keys = [
        (if arrows_seek { "Arrows seek" } else { "Arrows move" }, true),
        ("J L seek", can_seek && !arrows_seek),
        ("[ ] rate", can_seek),
        ("Tab next scene", player.options().inputs.is_empty()),
        ("+ - zoom", !arrows_seek),
        ("Enter skip", player.plays_a_sequence()),
        ("Space pause", true),
        ("C comments", player.has_comments()),
        ("G debug", !arrows_seek),
        ("F full screen", true),
        ("H hide this", true),
    ];
    keys.into_iter().filter_map(|(key, applies)| applies.then_some(key)).collect::<Vec<_>>().join("  ·  ")
}

fn comment_status(player: &Player, skipped: u64) -> String {
    let Some(display) = player.display() else { return String::new() };
    let seconds = display.clock.time() as u64;
    let clock = format!("{}:{:02} at {}×", seconds / 60, seconds % 60, display.clock.rate);
    let tally = display.tally();
    let dropped = tally.dropped + tally.evicted + skipped;
    format!("{clock} · {} shown · {} merged · {dropped} dropped\n", tally.shown, tally.merged)
}

fn wrapped(text: &str, columns: usize) -> String {
    let letters: Vec<char> = text.chars().collect();
    letters.chunks(columns.max(8)).map(String::from_iter).collect::<Vec<_>>().join("\n")
}
