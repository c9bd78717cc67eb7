// The camera against its target over time: x above, and y below.

const SECONDS = 6;
/** In world units. Less movement than this is not blown up to fill the plot. */
const LEAST_RANGE = 40;
const COLORS = { camera: "#7fd8ff", target: "#ff9a52", label: "#aaa3d8", rule: "#322d66" };

type Point = [x: number, y: number];

interface Sample {
  time: number;
  camera: Point;
  /** NaN where it follows nothing. */
  target: Point;
}

export class Plot {
  readonly #canvas: HTMLCanvasElement;
  #samples: Sample[] = [];

  constructor(canvas: HTMLCanvasElement) {
    this.#canvas = canvas;
    new ResizeObserver(() => {
      Object.assign(canvas, {
        width: canvas.clientWidth * devicePixelRatio,
        height: canvas.clientHeight * devicePixelRatio,
      });
      this.#draw();
    }).observe(canvas);
  }

  /** Takes what the engine's `sample` gives. */
  add([time = 0, x = 0, y = 0, targetX = NaN, targetY = NaN, width = 0, height = 0]: Float64Array): void {
    if (time === this.#samples.at(-1)?.time) return;
    this.#samples = this.#samples.filter((sample) => sample.time < time && sample.time > time - SECONDS);
    // In a world that wraps, the lines go on across its seam.
    const nearest = (value: number, to: number, period: number) =>
      value + (period && Math.round((to - value) / period) * period);
    const last = this.#samples.at(-1)?.camera ?? [x, y];
    const camera: Point = [nearest(x, last[0], width), nearest(y, last[1], height)];
    this.#samples.push({
      time,
      camera,
      target: [nearest(targetX, camera[0], width), nearest(targetY, camera[1], height)],
    });
    this.#draw();
  }

  #draw(): void {
    const context = this.#canvas.getContext("2d");
    const now = this.#samples.at(-1)?.time;
    if (!context || now === undefined) return;
    const [width, half] = [this.#canvas.width / devicePixelRatio, this.#canvas.height / devicePixelRatio / 2];
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, width, half * 2);
    Object.assign(context, { fillStyle: COLORS.rule, lineWidth: 2, lineJoin: "round", font: "12px system-ui" });
    context.fillRect(0, half, width, 1);

    for (const axis of [0, 1] as const) {
      const values = this.#samples
        .flatMap(({ camera, target }) => [camera[axis], target[axis]])
        .filter(Number.isFinite);
      const [least, most] = [Math.min(...values), Math.max(...values)];
      const scale = (half - 16) / Math.max(most - least, LEAST_RANGE);
      // Rightward is up in the plot, and so is upward on the screen.
      const heightOf = (value: number) => half * (axis + 0.5) + (value - (least + most) / 2) * (axis ? scale : -scale);
      for (const line of ["target", "camera"] as const) {
        context.beginPath();
        for (const sample of this.#samples)
          context.lineTo(width + ((width - 14) * (sample.time - now)) / SECONDS, heightOf(sample[line][axis]));
        context.strokeStyle = COLORS[line];
        context.stroke();
      }
      context.fillStyle = COLORS.label;
      context.fillText(axis ? "y" : "x", 0, half * (axis + 0.5) + 4);
    }
  }
}
