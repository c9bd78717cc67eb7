use std::io::{self, Write};

use anyhow::Result;
use multiplane_core::{Sprite, Stage};
use serde_json::json;

use crate::{
    cli::{Check, Play},
    show::Show,
    sources::Sources,
    terminal,
};

pub fn check(args: &Check) -> Result<()> {
    let (play, sources) = (Play { inputs: vec![args.input.clone()], ..Play::default() }, Sources::default());
    let mut show = Show::load(&play, &sources, Stage::new(play.view.size_or_default()))?;
    let layers: Vec<&str> = show.stage.layers.iter().map(|(_, layer)| layer.name()).collect();
    let sprites = show.world.query_mut::<&Sprite>().into_iter().len();
    let (images, cameras) = (sources.into_paths().len() - 1, show.scene.cameras().len());
    let warnings: Vec<String> = show.scene.warnings().iter().map(ToString::to_string).collect();
    warnings.iter().for_each(|warning| terminal::say("warning", warning));

    let report = if args.json {
        json!({"kind": "scene", "layers": layers, "sprites": sprites, "images": images, "cameras": cameras, "warnings": warnings})
            .to_string()
    } else {
        let (file, layers) = (args.input.display(), layers.join(", "));
        terminal::inert(&format!(
            "{file}: a scene; sprites: {sprites}; images: {images}; cameras: {cameras}; layers: {layers}"
        ))
    };
    Ok(writeln!(io::stdout(), "{report}")?)
}
