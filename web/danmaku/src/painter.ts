import type { Store } from "./store.js";
import type { Surface } from "./surface.js";
import type { Typesetter } from "./typesetter.js";

/** The page's side of drawing, which the layout calls. `crates/web/src/layout/pictures.rs` describes each method. */
export function makePainter(surface: Surface, typesetter: Typesetter, store: Store) {
  return {
    makeAtlas: (side: number) => surface.makeAtlas(side),
    paint(tag: number, area: Int32Array, scale: number, repeats: number, markWidth: number) {
      const [x = 0, y = 0, width = 0, height = 0] = area;
      const comment = store.get(tag)?.comment ?? {};
      surface.put(typesetter.paint(comment, width, height, scale, repeats, markWidth), x - 1, y - 1);
    },
    draw: (quads: Float32Array) => surface.draw(quads),
  };
}
