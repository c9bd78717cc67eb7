use std::io::{self, BufWriter, Write};

use anyhow::Result;
use multiplane_core::{Camera, Transform, seen_at};
use multiplane_formats::Disk;
use multiplane_player::Loader;
use serde_json::{Map, Value, json};

use crate::{cli, load, terminal};

pub fn trace(args: &cli::Trace, given: &cli::GivenFlags) -> Result<()> {
    let play = cli::Play { inputs: vec![args.scene.clone()], view: args.view.clone(), ..cli::Play::default() };
    let options = play.options(load::whole_inputs(&play.inputs)?);
    let loader = Loader::new(&Disk);
    let mut player = load::open(options, &loader)?;
    given.require_effect_on(&player)?;
    let fps = args.clip.fps.unwrap_or(cli::Clip::DEFAULT_FPS);
    let mut out = BufWriter::new(io::stdout().lock());
    for step in 0..=(args.clip.duration.unwrap_or(cli::Clip::DEFAULT_SECONDS) * fps).round() as u64 {
        let time = args.view.time + step as f64 / fps;
        player.advance_to(time);
        let scene = player.scene();
        let seen = |entity| json!(seen_at::<Transform>(player.world(), player.stage(), scene.cameras()[0], entity));
        let sprites: Map<String, Value> = scene.names().map(|(name, entity)| (name.into(), seen(entity))).collect();
        let view = player.view();
        let mut line = json!({"time": time, "camera": view.center(), "zoom": view.zoom(), "sprites": sprites});
        if scene.cameras().len() > 1 {
            let cameras = scene.cameras().iter().filter_map(|&camera| player.world().get::<&Camera>(camera).ok());
            let views = cameras.map(|camera| player.stage().view(&camera));
            line["cameras"] = views.map(|view| json!({"camera": view.center(), "zoom": view.zoom()})).collect();
        }
        writeln!(out, "{}", terminal::json(&line))?;
    }
    Ok(out.flush()?)
}
