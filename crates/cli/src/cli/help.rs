//! The tables that follow the flags in `--help`.

pub const KEYS: &str = "\
Keys in the window:
  arrows, WASD   move and jump, or pan      click   walk there
  Tab, 1 to 9    switch demo scene          drag    pan
  + - wheel      zoom                       Space   pause
  G              debug overlay              R       restart
  J L            seek comments              [ ]     playback rate
  C              hide comments              H       hide help
  F, F11         full screen                Esc     leave full screen, or quit
  Enter          skip a sequence            O       show overdraw

WASD means the keys in those positions, so it is ZQSD on a French keyboard. If your layout lacks one of the other
letters, or has it among those four keys, press the key that has that letter on a US keyboard.";

pub const OVER: &str = "\
What --over does with unusual videos:
  Variable frame rate    The output has a constant rate, which matches the video's faster stretches. --fps sets another.
  Interlaced             Each field becomes a frame, so 25 frames a second become 50. --fps 25 halves that.
  Changing size          The output has the first size, and a picture of another shape is letterboxed.
                         ffmpeg 9.0 hides a change of pixel aspect ratio, so there the first ratio is kept.
  Rotated                The output is upright.
  Non-square pixels      A video keeps its pixel aspect ratio. Pictures and GIFs get square pixels.
  Restarting timestamps  The pieces are joined, and --time counts in the joined video. Reaching --time then means
                         decoding all that comes before it. In a .ts, a gap of over 10 s is closed too. A .ts,
                         .mpg or .flv is read through once first, to find such jumps and changes in its sound.
  Cut off or damaged     All that can be decoded is used, with a warning.
  Over 8 bits            The output is 10-bit HEVC or VP9. An 8-bit format, or no libx265, gives 8 bits and a warning.
  HDR (PQ or HLG)        The output is HDR, with the comments' white at 203 nits. HEVC keeps the mastering data.
                         Pictures and 8-bit formats are tone-mapped to BT.709. Dolby Vision and HDR10+ lose their
                         dynamic metadata, and the colours of Dolby Vision profile 5 come out wrong.
  Colour tags            The tags are kept, and comments are converted to match, BT.2020 and Display P3 included.
                         An untagged video stays untagged, and is assumed to be BT.709 from 720 rows up, else BT.601.
  RGB, 4:2:2, 4:4:4      These and full-range video become 4:2:0 in the limited range. RGB becomes BT.709.
  Alpha channel          A .webm and pictures keep the alpha. An input that is a .webm is read without its alpha.

What --over does with the other tracks:
  Sound                  Every track is copied, with its language. An .flv holds only one. A track that the output
                         cannot hold, or whose channels or sample rate change, is encoded at 96 kbit/s a channel:
                         as Opus for .webm, and as AAC for .mp4, .mov, .mkv, .flv and .ts. A track that ffmpeg
                         cannot decode, such as a phone's spatial audio, is left out.
  Text subtitles         They go into .mp4, .mov, .mkv and .webm. Only .mkv keeps ASS styles. A subtitle that is
                         already showing at --time is left out.
  Picture subtitles      They go into .mkv. DVD subtitles also go into .mp4.
  Closed captions        libx264 keeps them.
  Chapters and tags      They are kept, and chapters move with a cut. An .mp4 or .mov loses a phone's own tags.
  Cover, attachments     A cover is kept in .mp4 and .mkv. Attachments, such as fonts, are kept in .mkv.";
