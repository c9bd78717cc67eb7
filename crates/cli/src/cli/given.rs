//! Rejects command-line flags that cannot take effect, so that no flag is silently ignored.

use clap::{ArgMatches, parser::ValueSource};
use multiplane_player::{Input, Player};

use super::{BadUsage, comments, encoding};

/// Comment flags that also apply to a map's text objects.
const OF_ANY_TEXT: [&str; 2] = ["font", "bold"];
/// Comment flags that need a comment file. Live comments and a scene's feed show on arrival, so they have no time to
/// shift.
const OF_FILES: [&str; 1] = ["offset"];
/// Comment flags that need senders or gifts, which a scene's feed does not have.
const OF_VIEWERS: [&str; 3] = ["names", "no-gifts", "block-sender"];
const OF_A_BOX: [&str; 3] = ["box-color", "timestamps", "fade-after"];
const OF_LANES: [&str; 12] = [
    "area", "lanes", "gap", "crossing-time", "pinned-time", "merge", "max-delay", "random-lanes", "keep-all",
    "keep-speed", "names", "avoid",
];
const OF_SCENERY: [&str; 8] = ["move", "camera", "zoom", "no-parallax", "filter", "shake", "motion", "debug"];

/// The kind of output that a command produces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    Window {
        is_keyed: bool,
    },
    /// An image or video file, or raw pixels.
    Pixels,
    Subtitles,
    /// The layout of comments, printed as text with nothing drawn.
    Layout,
}

/// The flags that were typed on the command line.
#[derive(Debug)]
pub struct GivenFlags(Vec<Flag>);

#[derive(Debug)]
struct Flag {
    /// The flag's long name, without the leading dashes.
    name: String,
    /// The heading under which the help lists the flag.
    heading: Option<String>,
}

impl GivenFlags {
    pub(super) fn of(command: &clap::Command, matches: &ArgMatches) -> Self {
        if let Some((name, matches)) = matches.subcommand()
            && let Some(command) = command.find_subcommand(name)
        {
            return Self::of(command, matches);
        }
        let was_typed = |id: &clap::Id| matches.value_source(id.as_str()) == Some(ValueSource::CommandLine);
        let typed = command.get_arguments().filter(|arg| matches.ids().any(|id| id == arg.get_id() && was_typed(id)));
        let flag = |arg: &clap::Arg| {
            Some(Flag { name: arg.get_long()?.into(), heading: arg.get_help_heading().map(String::from) })
        };
        Self(typed.filter_map(flag).collect())
    }

    /// Returns a usage error if a given flag has no effect on this kind of output.
    pub fn require_effect_in(&self, output: Output) -> Result<(), BadUsage> {
        self.refuse(|flag| match (flag.name.as_str(), output) {
            ("keep-speed", Output::Window { .. }) => None,
            ("keep-speed", _) => Some("only the window can change the playback rate"),
            ("opacity", Output::Window { is_keyed: true }) => Some("a chroma key cannot be translucent"),
            ("opacity", Output::Layout) => Some("nothing is drawn; add -o FILE.ass for subtitles"),
            ("box", Output::Subtitles) => Some("subtitles cannot hold a chat box; `multiplane render` draws one"),
            ("emotes", Output::Subtitles) => Some("subtitles cannot hold pictures; `multiplane render` draws them"),
            _ => None,
        })
    }

    /// Returns a usage error for a flag of lanes with a chat box, and for a flag of a chat box with lanes.
    pub fn require_effect_on_layout(&self, is_chat_box: bool) -> Result<(), BadUsage> {
        self.refuse(|flag| match flag.name.as_str() {
            name if is_chat_box && OF_LANES.contains(&name) => {
                Some("a chat box has no lanes, and shows every message with its sender's name")
            }
            name if !is_chat_box && OF_A_BOX.contains(&name) => Some("there is no chat box; add --box right"),
            _ => None,
        })
    }

    /// Returns a usage error for any flag that is meant for the video encoder.
    pub fn require_no_encoding(&self) -> Result<(), BadUsage> {
        self.refuse(|flag| {
            (flag.heading.as_deref() == Some(encoding::HEADING))
                .then_some("it is for ffmpeg's video encoders, as in .mp4, .mkv and .webm")
        })
    }

    /// Returns a usage error if a given flag has nothing to act on in the loaded scene and comments.
    pub fn require_effect_on(&self, player: &Player) -> Result<(), BadUsage> {
        let has_viewers = player.has_comment_file() || player.options().inputs.contains(&Input::Live);
        self.refuse(|flag| match flag.name.as_str() {
            name if OF_ANY_TEXT.contains(&name) => (!player.has_text()).then_some("there are no comments and no text"),
            _ if flag.heading.as_deref() == Some(comments::HEADING) && !player.has_comments() => {
                Some("there are no comments; add a comment file")
            }
            name if OF_FILES.contains(&name) && !player.has_comment_file() => {
                Some("these comments come from no file, and show as they arrive")
            }
            name if OF_VIEWERS.contains(&name) && !has_viewers => Some("a scene's feed has no senders and no gifts"),
            name if OF_SCENERY.contains(&name) && !player.has_scenery() => {
                Some("there is no scene, map or art, and comments are fixed to the screen")
            }
            "depth" if !player.has_scenery() || player.options().inputs.is_empty() => {
                Some("there is no picture to cut")
            }
            "move" if player.is_map() => {
                Some("a map has no camera to move; write a scene with a map key and a [camera]")
            }
            "move" if player.options().camera.is_some() => Some("--camera fixes the view"),
            "mask" if !player.has_comments() => Some("there are no comments; add a comment file"),
            _ => None,
        })?;
        self.require_effect_on_layout(player.has_chat_box())
    }

    fn refuse(&self, reason_against: impl Fn(&Flag) -> Option<&'static str>) -> Result<(), BadUsage> {
        self.0.iter().try_for_each(|flag| match reason_against(flag) {
            Some(reason) => Err(BadUsage(format!("--{} cannot take effect: {reason}", flag.name))),
            None => Ok(()),
        })
    }
}
