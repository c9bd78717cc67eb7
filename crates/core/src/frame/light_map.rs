//! Light maps: small pictures of the light that falls on a plane, which multiply that plane's pixels.

/// The light on one plane of a view. Core computes the map, so every renderer shows the same lights and shadows.
///
/// A texel holds the light at the centre of one pixel. Between the texels, interpolate bilinearly. Beyond the map, use
/// its nearest edge.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LightMap {
    /// The pixel that the map's first texel belongs to.
    pub origin: [i32; 2],
    /// The pixels from one texel to the next: 1, 2, 4, 8 or 16.
    pub step: u32,
    /// The map's columns and rows of texels.
    pub size: [u32; 2],
    /// The position of the map's first texel in the [`LightAtlas`].
    pub corner: [u32; 2],
    /// The light that the greatest value of a channel stands for: 1, 2, 4 or 8.
    pub peak: u32,
}

/// The texels of all of a frame's light maps. A texel has ten bits each of red, green and blue, from its lowest bit.
#[derive(Clone, Debug, Default)]
pub struct LightAtlas {
    /// Rows of [`WIDTH`](Self::WIDTH) texels. The list keeps its length from frame to frame, so it is not cleared.
    texels: Vec<u32>,
    used: [u32; 2],
    /// Where the next map can go on the last shelf, which reaches down to the last used row.
    next: [u32; 2],
}

impl LightAtlas {
    /// The texels in a row of the atlas.
    pub const WIDTH: u32 = 1024;
    /// The greatest number of rows.
    pub const HEIGHT_LIMIT: u32 = 2048;
    /// The greatest value of a channel.
    pub const FULL: u32 = 1023;

    /// The columns and rows that hold maps.
    pub fn used(&self) -> [u32; 2] {
        self.used
    }

    /// All rows of the atlas.
    pub fn texels(&self) -> &[u32] {
        &self.texels
    }

    /// The texels in row `y` of a light map.
    #[inline]
    pub fn row(&self, map: &LightMap, y: u32) -> &[u32] {
        &self.texels[Self::start_of(map, y)..][..map.size[0] as usize]
    }

    pub(crate) fn row_mut(&mut self, map: &LightMap, y: u32) -> &mut [u32] {
        &mut self.texels[Self::start_of(map, y)..][..map.size[0] as usize]
    }

    pub(crate) fn clear(&mut self) {
        self.used = [0; 2];
        self.next = [0; 2];
    }

    /// Finds room for a map, and returns its corner. Returns `None` if the atlas is full.
    pub(crate) fn allocate(&mut self, [width, height]: [u32; 2]) -> Option<[u32; 2]> {
        let corner @ [left, top] = if self.next[0] + width <= Self::WIDTH { self.next } else { [0, self.used[1]] };
        if width > Self::WIDTH || top + height > Self::HEIGHT_LIMIT {
            return None;
        }
        self.next = [left + width, top];
        self.used = [self.used[0].max(left + width), self.used[1].max(top + height)];
        self.texels.resize(self.texels.len().max((self.used[1] * Self::WIDTH) as usize), 0);
        Some(corner)
    }

    #[inline]
    fn start_of(map: &LightMap, y: u32) -> usize {
        ((map.corner[1] + y) * Self::WIDTH + map.corner[0]) as usize
    }
}
