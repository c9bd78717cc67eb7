//! The [`Player`]'s methods for making a clip.

use multiplane_core::{Camera, Filter, Frame, Scaling};

use crate::{Dissolve, Error, Loader, Loop, Player, looping, tour::Tour};

/// A scene whose view is at most this many units high, and that has a crisp filter, is assumed to be pixel art.
const PIXEL_ART_HEIGHT: f64 = 360.0;

impl Player {
    /// Plays on to an absolute time in seconds. Unlike adding up steps, this lets no rounding error build up over a
    /// clip.
    pub fn advance_to(&mut self, time: f64) {
        let time = self.looping.as_ref().map_or(time, |own| own.start + (time - self.options.time) * own.span.pace);
        self.content.advance(time - self.content.stage.time);
        if let Some(looping) = &mut self.looping {
            let has_ended = looping.share_at(time) == 0.0;
            looping.ahead.take_if(|_| has_ended);
            let later = time + looping.span.seconds;
            looping.ahead.iter_mut().for_each(|ahead| ahead.advance(later - ahead.stage.time));
        }
    }

    /// Makes a clip that starts at [`Options::time`](crate::Options::time) loop with no jump. No speed changes by more than a quarter, and
    /// what cannot come round so is left to [`fill_dissolve`](Self::fill_dissolve). Call this before
    /// [`advance_to`](Self::advance_to). If `seconds` is `None`, a length that needs little change is chosen.
    pub fn make_loop(&mut self, seconds: Option<f64>, fps: f64, loader: &Loader<'_>) -> Result<Loop, Error> {
        let exact = seconds.map(|seconds| (seconds * fps).round().max(1.0) / fps);
        let quiet = Loader::new(loader);
        let load = || self.load_again(self.options.clone(), &quiet, exact);
        let copies = [load()?, load()?];
        if exact.is_some() && self.content.camera_move.is_some() {
            self.content = load()?;
        }
        let (made, looping) = looping::fit(&mut self.content, copies, seconds, fps);
        self.looping = Some(looping);
        Ok(made)
    }

    /// While a loop dissolves from its end into its start, replaces `frame` with the picture of the end, and returns
    /// how to mix that picture into the one from [`fill`](Self::fill).
    ///
    /// The two frames have different textures, so give each a renderer of its own.
    pub fn fill_dissolve(&mut self, frame: &mut Frame) -> Option<Dissolve> {
        let looping = self.looping.as_mut()?;
        looping.ahead.as_mut()?.draw(frame);
        let share = looping.share_at(self.content.stage.time);
        let keeps_palette = self.options.filter == Some(Filter::Nearest) && self.pixel_art_size().is_some();
        Some(Dissolve { share, dither: keeps_palette.then(|| self.rest_scale().round().max(1.0) as u32) })
    }

    /// If the scene is pixel art, returns a small picture size at which each of the art's pixels is a whole number of
    /// screen pixels. With [`Filter::Nearest`], such a picture has only the art's own colours.
    pub fn pixel_art_size(&self) -> Option<[u32; 2]> {
        let camera = self.content.world.get::<&Camera>(self.content.camera()).ok()?;
        let is_crisp = self.stage().filter != Filter::Linear && !matches!(camera.scaling, Scaling::PixelsPerUnit(_));
        let [width, height] = self.view().viewport().size.map(|side| (f64::from(side) / self.rest_scale()).round());
        let scale = (PIXEL_ART_HEIGHT / height).floor();
        let is_pixel_art = is_crisp && (1.0..=PIXEL_ART_HEIGHT).contains(&scale) && !self.has_comments();
        is_pixel_art.then(|| [width, height].map(|side| (side * scale) as u32))
    }

    /// The width and height of the art that the camera stays inside, if the camera has [`Scaling::Fill`].
    pub fn filled_size(&self) -> Option<[f64; 2]> {
        let scaling = self.content.world.get::<&Camera>(self.content.camera()).ok()?.scaling;
        if let Scaling::Fill(size) = scaling { Some(size) } else { None }
    }

    /// Sets [`Options::filter`](crate::Options::filter), with no reload.
    pub fn set_filter(&mut self, filter: Filter) {
        self.options.filter = Some(filter);
        self.content.stage.filter = filter;
    }

    /// Screen pixels to one world unit at zoom 1.
    fn rest_scale(&self) -> f64 {
        self.view().pixels_per_unit() / self.view().zoom()
    }

    /// Places the camera on a flight across a map, or through the map's levels in turn. `progress` runs from 0 to 1.
    ///
    /// The call does nothing unless the input is a map and [`Options::camera`](crate::Options::camera) is `None`.
    pub fn tour(&mut self, progress: f64) {
        let ahead = self.looping.as_mut().and_then(|looping| looping.ahead.as_mut());
        for content in [&mut self.content].into_iter().chain(ahead).filter(|_| self.options.camera.is_none()) {
            if let Some(map) = &content.map {
                Tour::new(map, &content.stage, self.options.zoom).place(content.camera_mut(), progress);
            }
        }
    }
}
