use std::io::{self, BufWriter, Write};

use anyhow::Result;
use multiplane_core::{Camera, Stage, Transform, seen_at};
use serde_json::{Map, Value, json};

use crate::{
    cli::{Clip, Play, Trace},
    show::Show,
    sources::Sources,
    terminal,
};

pub fn trace(args: &Trace) -> Result<()> {
    let play = Play { inputs: vec![args.scene.clone()], view: args.view.clone(), ..Play::default() };
    let mut show = Show::open(&play, &Sources::default(), Stage::new(args.view.size_or_default()))?;
    let fps = args.clip.fps.unwrap_or(Clip::DEFAULT_FPS);
    let mut out = BufWriter::new(io::stdout().lock());
    for step in 0..=(args.clip.duration.unwrap_or(Clip::DEFAULT_SECONDS) * fps).round() as u64 {
        let time = args.view.time + step as f64 / fps;
        show.advance_to(time);
        let seen = |entity| json!(seen_at::<Transform>(&show.world, &show.stage, show.camera(), entity));
        let sprites: Map<String, Value> =
            show.scene.names().map(|(name, entity)| (name.into(), seen(entity))).collect();
        let view = show.view();
        let mut line = json!({"time": time, "camera": view.center(), "zoom": view.zoom(), "sprites": sprites});
        if let [_, _, ..] = show.scene.cameras() {
            let cameras = show.scene.cameras().iter().filter_map(|&camera| show.world.get::<&Camera>(camera).ok());
            let views = cameras.map(|camera| show.stage.view(&camera));
            line["cameras"] = views.map(|view| json!({"camera": view.center(), "zoom": view.zoom()})).collect();
        }
        writeln!(out, "{}", terminal::json(&line))?;
    }
    Ok(out.flush()?)
}
