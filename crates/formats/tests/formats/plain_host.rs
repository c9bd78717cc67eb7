//! A host with no ECS, which shows a whole scene from its plain data.

use std::collections::BTreeMap;

use multiplane_core::*;
use multiplane_formats::{CommentIntake, Item, SceneData};

pub struct PlainHost {
    pub scene: SceneData,
    pub stage: Stage,
    pub items: BTreeMap<Key, Item>,
    /// How many comments each display's feed has sent.
    sent: Vec<u64>,
}

/// Stands in for measuring text.
pub fn measured(comment: Comment) -> Comment {
    let width = 10.0 * comment.text.len() as f64;
    comment.with_size([width, 20.0])
}

impl PlainHost {
    pub fn new(mut scene: SceneData, stage: Stage) -> Self {
        let of_map = scene.map.as_mut().map(|map| std::mem::take(&mut map.items)).unwrap_or_default();
        let items = of_map.into_iter().chain(scene.sprites()).map(|item| (item.key, item)).collect();
        for data in &mut scene.displays {
            let records = data.file.take().unwrap_or_default().records;
            data.display
                .schedule(records.iter().filter_map(|record| CommentIntake::default().comment(record)).map(measured));
        }
        Self { sent: vec![0; scene.displays.len()], scene, stage, items }
    }

    pub fn find(&self, name: &str) -> Option<&Item> {
        self.scene.names.iter().find(|(other, _)| other == name).map(|(_, key)| &self.items[key])
    }

    pub fn step(&mut self, dt: f64) {
        self.recycle_grids();
        self.stage.advance(dt);
        self.move_cameras(dt);
        for (data, sent) in self.scene.displays.iter_mut().zip(&mut self.sent) {
            while let Some(feed) = &data.feed
                && *sent as f64 * feed.every <= data.display.clock.time()
            {
                data.display.send_at(*sent as f64 * feed.every, measured(feed.comment(*sent)), &self.stage);
                *sent += 1;
            }
            data.display.clock.advance(dt);
            data.display.refresh(&self.stage);
        }
    }

    fn recycle_grids(&mut self) {
        for index in 0..self.scene.grids.len() {
            let target = self.scene.grids[index].target;
            let position = match self.scene.cameras.iter().find(|data| data.key == target) {
                Some(data) => data.camera.position,
                None => self.items[&target].transform.position,
            };
            if self.scene.grids[index].grid.recenter(position) {
                self.items.extend(self.scene.sprites_in_grid(index).map(|item| (item.key, item)));
            }
        }
    }

    fn move_cameras(&mut self, dt: f64) {
        let position = |key: Key| Some(self.items[&key].transform.position);
        for camera_and_shots in self.scene.cameras.chunk_by_mut(|_, next| next.shot.is_some()) {
            let (main, shots) = camera_and_shots.split_first_mut().unwrap();
            let step = |data: &mut multiplane_formats::CameraData| {
                if let Some(group) = &mut data.behaviors.group {
                    group.locate(position);
                }
                let target = data.target.and_then(position);
                CameraRig::new(&mut data.camera).with(&mut data.behaviors).step(target, &self.stage, dt);
            };
            for shot in shots.iter_mut() {
                Director::prepare_shot(&main.camera, &mut shot.camera);
                step(shot);
            }
            if let Some(director) = &mut main.director {
                let shots = shots.iter().map(|data| (data.key, data.shot.as_ref().unwrap(), &data.camera));
                director.direct(&mut main.camera, shots, &self.stage, dt);
            }
            step(main);
        }
    }

    pub fn frame(&self) -> Frame {
        let mut frame = Frame::default();
        frame.begin(&self.stage);
        for data in self.scene.cameras.iter().filter(|data| data.shot.is_none()) {
            paint(&mut frame, &self.stage, &data.camera, self.items.values());
        }
        for data in &self.scene.displays {
            frame.paint_comments(&self.stage, &data.display, data.display.placed().map(|placed| (placed, None)));
        }
        frame
    }
}

pub fn paint<'a>(frame: &mut Frame, stage: &Stage, camera: &Camera, items: impl IntoIterator<Item = &'a Item>) {
    frame.paint(stage, camera, |painter| {
        for item in items {
            if let Some(tiles) = &item.tiles {
                painter.tiles(item.key, &item.transform, tiles);
            }
            if let Some(sprite) = &item.sprite {
                painter.add(
                    SpriteRef::new(item.key, &item.transform, sprite)
                        .with_animation(item.animation.as_ref())
                        .with_mosaic(item.mosaic.as_deref())
                        .with_drift(item.drift.as_deref(), None),
                );
            }
        }
    });
}
