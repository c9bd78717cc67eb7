//! Host games that embed Multiplane are in `src/bin`. This library only compiles the examples in the manual.

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/camera.md")]
#[doc = include_str!("../../../docs/comments.md")]
#[doc = include_str!("../../../docs/depth.md")]
#[doc = include_str!("../../../docs/games.md")]
#[doc = include_str!("../../../docs/levels.md")]
#[doc = include_str!("../../../docs/maps.md")]
#[doc = include_str!("../../../docs/materials.md")]
#[doc = include_str!("../../../docs/renderers.md")]
#[doc = include_str!("../../../docs/saving.md")]
#[doc = include_str!("../../../docs/sprites.md")]
#[doc = include_str!("../../../docs/web.md")]
struct Manual;
