// A slider for each of the camera's settings, and two for each layer.

import type { Slider } from "./engine.js";
import { onGestures } from "./gesture.js";
import { create, find } from "./page.js";
import { rounded, Track } from "./track.js";

interface Control {
  input: HTMLInputElement;
  readout: HTMLElement;
  track: Track;
  value: number;
}

export interface Listener {
  slid(index: number, from: number, to: number): void;
  released(): void;
}

const nameOf = ({ layer, label }: Slider) => (layer === null ? label : `${label} of ${layer}`);

export class Sliders {
  readonly #listener: Listener;
  #controls: Control[] = [];
  /** What the controls are for. While that stays the same they are kept, and so is the keyboard's focus. */
  #names = "";
  /** By a slider's name, the values that it had when the project was opened. */
  #firstValues = new Map<string, number[]>();

  constructor(listener: Listener) {
    this.#listener = listener;
  }

  /** Each list is the sliders of one version of a project. They can always go back to those values. */
  setFirstValues(...versions: Slider[][]): void {
    this.#firstValues.clear();
    for (const slider of versions.flat()) {
      this.#firstValues.set(nameOf(slider), [...(this.#firstValues.get(nameOf(slider)) ?? []), slider.value]);
    }
  }

  /** For a scene that has just been loaded. Its values get places on the tracks too. */
  load(sliders: Slider[]): void {
    const names = JSON.stringify(sliders.map(nameOf));
    if (names !== this.#names) this.#build(sliders);
    this.#names = names;
    this.#forEach(sliders, (control, slider) => {
      control.track = new Track(slider, [...(this.#firstValues.get(nameOf(slider)) ?? []), slider.value]);
      control.input.max = String(control.track.lastPosition);
    });
    this.showValues(sliders);
  }

  showValues(sliders: Slider[]): void {
    this.#forEach(sliders, (control, { value }) => {
      const { input, readout, track } = control;
      control.value = value;
      input.valueAsNumber = track.positionOf(value);
      readout.textContent = input.ariaValueText = value === Infinity ? "∞" : String(rounded(value));
    });
  }

  /** While the text has a mistake, a slider would write over it. */
  setEnabled(isEnabled: boolean): void {
    for (const { input } of this.#controls) input.disabled = !isEnabled;
  }

  #forEach(sliders: Slider[], action: (control: Control, slider: Slider) => void): void {
    this.#controls.forEach((control, index) => sliders[index] && action(control, sliders[index]));
  }

  #build(sliders: Slider[]): void {
    const rows = { camera: [] as HTMLElement[], layer: [] as HTMLElement[] };
    this.#controls = sliders.map((slider, index) => {
      const { layer, label, value } = slider;
      const input = create("input", { type: "range", ariaLabel: nameOf(slider) });
      const control = { input, readout: create("span", { ariaHidden: "true" }), track: new Track(slider, []), value };
      const cell = create("div", { className: "slider" }, input, control.readout);
      const moveTo = (position: number) => {
        const to = control.track.valueAt(position);
        if (to !== control.value) this.#listener.slid(index, control.value, to);
      };
      onGestures(input, cell, {
        point: (pixel, length) => moveTo(control.track.positionAt(pixel, length)),
        step: () => moveTo(input.valueAsNumber),
        end: () => this.#listener.released(),
      });
      const list = rows[layer === null ? "camera" : "layer"];
      if (layer === null || layer !== sliders[index - 1]?.layer) {
        list.push(create("div", { className: "row" }, create("span", { title: layer ?? "" }, layer ?? label)));
      }
      list.at(-1)?.append(cell);
      return control;
    });
    for (const [name, list] of Object.entries(rows)) find(`#${name}-sliders`, HTMLElement).replaceChildren(...list);
  }
}
