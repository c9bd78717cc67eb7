// Draws the layout's quads from an atlas of pictures: all in one call with WebGL2, or else one by one.

/** A quad's corner, its two edges, its area of the atlas and its opacity. */
const QUAD_LENGTH = 11;

export interface Surface {
  readonly largestAtlas: number;
  /** Replaces the atlas with an empty one. */
  makeAtlas(side: number): void;
  put(picture: ImageData, x: number, y: number): void;
  draw(quads: Float32Array): void;
  destroy(): void;
}

const VERTEX = `#version 300 es
layout(location = 0) in vec2 corner;
layout(location = 1) in vec4 edges;
layout(location = 2) in vec4 area;
layout(location = 3) in float opacity;
uniform vec2 size;
out vec2 texel;
out float alpha;
void main() {
  // It takes in half of the clear pixel round the picture, so that its edges glide too.
  vec2 part = mix(-0.5 / area.zw, 1.0 + 0.5 / area.zw, vec2(gl_VertexID & 1, gl_VertexID >> 1));
  vec2 pixel = corner + edges.xy * part.x + edges.zw * part.y;
  gl_Position = vec4(pixel / size * vec2(2, -2) + vec2(-1, 1), 0, 1);
  texel = area.xy + area.zw * part;
  alpha = opacity;
}`;

const FRAGMENT = `#version 300 es
precision highp float;
uniform sampler2D atlas;
in vec2 texel;
in float alpha;
out vec4 color;
void main() {
  color = texture(atlas, texel / vec2(textureSize(atlas, 0))) * alpha;
}`;

/** `onRestored` is called when a lost context has come back, with no atlas. */
export function openSurface(canvas: HTMLCanvasElement, onRestored: () => void): Surface {
  // With no GPU, a 2D canvas gives over twice the frames that imitated WebGL does.
  const gl = canvas.getContext("webgl2", { antialias: false, depth: false, failIfMajorPerformanceCaveat: true });
  // Otherwise the browser never gives a lost context back.
  canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
  canvas.addEventListener("contextrestored", onRestored);
  return gl ? onWebGl(gl, onRestored) : onCanvas(canvas.getContext("2d") as CanvasRenderingContext2D);
}

function onWebGl(gl: WebGL2RenderingContext, onRestored: () => void): Surface {
  let size = setUp(gl);
  gl.canvas.addEventListener("webglcontextrestored", () => {
    size = setUp(gl);
    onRestored();
  });
  return {
    largestAtlas: Math.min(Number(gl.getParameter(gl.MAX_TEXTURE_SIZE)), 8192),
    makeAtlas: (side) => gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, side, side, 0, gl.RGBA, gl.UNSIGNED_BYTE, null),
    put: (picture, x, y) => gl.texSubImage2D(gl.TEXTURE_2D, 0, x, y, gl.RGBA, gl.UNSIGNED_BYTE, picture),
    draw(quads) {
      gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
      gl.uniform2f(size, gl.canvas.width, gl.canvas.height);
      gl.clear(gl.COLOR_BUFFER_BIT);
      if (quads.length === 0) return;
      gl.bufferData(gl.ARRAY_BUFFER, quads, gl.STREAM_DRAW);
      gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, quads.length / QUAD_LENGTH);
    },
    // A page can have only a few contexts, and would otherwise wait for the garbage collector to free this one.
    destroy: () => gl.getExtension("WEBGL_lose_context")?.loseContext(),
  };
}

/** Nothing else uses the context, so all is bound once. It returns where the canvas's size goes. */
function setUp(gl: WebGL2RenderingContext): WebGLUniformLocation | null {
  const program = gl.createProgram();
  for (const [kind, source] of [
    [gl.VERTEX_SHADER, VERTEX],
    [gl.FRAGMENT_SHADER, FRAGMENT],
  ] as const) {
    const shader = gl.createShader(kind);
    if (!shader) return null;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);

  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  let offset = 0;
  [2, 4, 4, 1].forEach((length, location) => {
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, length, gl.FLOAT, false, QUAD_LENGTH * 4, offset * 4);
    gl.vertexAttribDivisor(location, 1);
    offset += length;
  });
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
  gl.enable(gl.BLEND);
  gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  return gl.getUniformLocation(program, "size");
}

function onCanvas(context: CanvasRenderingContext2D): Surface {
  const atlas = document.createElement("canvas");
  return {
    largestAtlas: 4096,
    makeAtlas: (side) => Object.assign(atlas, { width: side, height: side }),
    put: (picture, x, y) => atlas.getContext("2d")?.putImageData(picture, x, y),
    draw(quads) {
      context.resetTransform();
      context.clearRect(0, 0, context.canvas.width, context.canvas.height);
      for (let start = 0; start < quads.length; start += QUAD_LENGTH) {
        const at = (index: number) => quads[start + index] ?? 0;
        const [width, height] = [at(8), at(9)];
        context.setTransform(at(2) / width, at(3) / width, at(4) / height, at(5) / height, at(0), at(1));
        context.globalAlpha = at(10);
        context.drawImage(atlas, at(6), at(7), width, height, 0, 0, width, height);
      }
    },
    destroy: () => Object.assign(atlas, { width: 0, height: 0 }),
  };
}
