// A slider for each of the camera's settings, and two for each layer.

import type { Slider } from "./engine.js";
import { create, find } from "./page.js";

/** The positions on a track. */
const STEPS = 200;

export class Sliders {
  readonly #onSlid: (index: number, value: number) => void;
  #controls: { input: HTMLInputElement; readout: HTMLElement }[] = [];
  /** What the controls are for. While that stays the same they are kept, and so is the keyboard's focus. */
  #names = "";

  constructor(onSlid: (index: number, value: number) => void) {
    this.#onSlid = onSlid;
  }

  show(sliders: Slider[]): void {
    const names = JSON.stringify(sliders.map(({ layer, label }) => [layer, label]));
    if (names !== this.#names) this.#build(sliders);
    this.#names = names;
    sliders.forEach((slider, index) => {
      const control = this.#controls[index];
      if (!control) return;
      const { input, readout } = control;
      // Several positions can round to one value, and the keyboard has to get past them.
      if (valueAt(slider, input.valueAsNumber) !== slider.value) input.valueAsNumber = positionOf(slider);
      readout.textContent = input.ariaValueText = slider.value === null ? "∞" : String(rounded(slider.value));
    });
  }

  /** While the text has a mistake, a slider would write over it. */
  setEnabled(isEnabled: boolean): void {
    for (const { input } of this.#controls) input.disabled = !isEnabled;
  }

  #build(sliders: Slider[]): void {
    const rows = { camera: [] as HTMLElement[], layer: [] as HTMLElement[] };
    this.#controls = sliders.map((slider, index) => {
      const { layer, label } = slider;
      const input = create("input", {
        type: "range",
        max: String(STEPS),
        ariaLabel: layer === null ? label : `${label} of ${layer}`,
      });
      input.addEventListener("input", () => this.#onSlid(index, valueAt(slider, input.valueAsNumber)));
      const readout = create("span", { ariaHidden: "true" });
      const list = rows[layer === null ? "camera" : "layer"];
      if (layer === null || layer !== sliders[index - 1]?.layer) {
        list.push(create("div", { className: "row" }, create("span", { title: layer ?? "" }, layer ?? label)));
      }
      list.at(-1)?.append(create("div", { className: "slider" }, input, readout));
      return { input, readout };
    });
    for (const [name, list] of Object.entries(rows)) find(`#${name}-sliders`, HTMLElement).replaceChildren(...list);
  }
}

function rounded(value: number): number {
  return Number(value.toFixed(value < 0.1 ? 3 : value < 10 ? 2 : 1));
}

function valueAt({ range: [least, most], skew }: Slider, position: number): number {
  return rounded(least + (most - least) * (position / STEPS) ** skew);
}

function positionOf({ range: [least, most], skew, value }: Slider): number {
  return STEPS * Math.min(Math.max(((value ?? most) - least) / (most - least), 0), 1) ** (1 / skew);
}
