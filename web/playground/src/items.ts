// The entries of the two lists: layers with their thumbnails, and things such as weather and lights.

import { canvasOf, Playground, type Edit, type Layer, type Thing } from "./engine.js";
import { guarded } from "./messages.js";
import { create } from "./page.js";

/** The first line of each entry, by the name of the entry's layer or thing. */
export type Heads = Record<"layer" | "thing", Map<string, HTMLElement>>;

export function headsOf(engine: Playground, apply: (edit: Edit) => unknown): Heads {
  const editing = (edit: Edit | undefined) => (edit ? { onclick: guarded(() => apply(edit)) } : { disabled: true });
  const button = (sign: string, title: string, edit: Edit | undefined) =>
    create("button", { title, ariaLabel: title, ...editing(edit) }, sign);
  const head = (...parts: HTMLElement[]) => create("div", { className: "item-head" }, ...parts);
  const nameTag = (name: string) => create("b", { title: name }, name);

  const layers = JSON.parse(engine.layers()) as Layer[];
  const layerHead = ({ name, isVisible, canMove }: Layer, index: number) => {
    const swapWith = (other?: Layer): Edit | undefined =>
      canMove && other?.canMove ? { swap: [name, other.name] } : undefined;
    const title = `Show ${name}`;
    const toggle = { type: "checkbox", checked: isVisible, title, ariaLabel: title };
    return head(
      thumbnailOf(engine, name),
      nameTag(name),
      create("input", { ...toggle, ...editing({ show: [name, !isVisible] }) }),
      button("↑", `Bring ${name} forward`, swapWith(layers[index + 1])),
      button("↓", `Send ${name} back`, swapWith(layers[index - 1])),
    );
  };
  const thingHead = ({ name, table, index }: Thing) =>
    head(nameTag(name), button("×", `Remove ${name}`, { remove: [table, index] }));

  return {
    layer: new Map(layers.map((layer, index) => [layer.name, layerHead(layer, index)] as const).reverse()),
    thing: new Map((JSON.parse(engine.things()) as Thing[]).map((thing) => [thing.name, thingHead(thing)])),
  };
}

/** A thumbnail is drawn when it first comes into sight, since a scene can have thousands of layers. */
function thumbnailOf(engine: Playground, layer: string): HTMLCanvasElement {
  const width = Playground.thumbnail_width();
  const canvas = create("canvas", { width, height: (width * 4) / 7, role: "img", ariaLabel: `Picture of ${layer}` });
  const sight = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    sight.disconnect();
    const pixels = engine.thumbnail(layer);
    if (pixels) canvas.getContext("2d")?.drawImage(canvasOf(pixels, width), 0, 0);
  });
  sight.observe(canvas);
  return canvas;
}
