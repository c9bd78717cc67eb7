// A link holds a scene's text after its `#`, which a browser does not send to the server.

import type { Project } from "./project.js";

/** In bytes. A short link can unpack to gigabytes. */
const LARGEST_SCENE = 1 << 20;

export interface Linked {
  text: string;
  demoArt: Project["demoArt"];
}

/** The link says whose art the scene names, so that the demos' sky.png is not taken for the sender's. */
export async function linkTo(text: string, art: "demos" | "own"): Promise<string> {
  const packed = await new Response(
    new Blob([text]).stream().pipeThrough(new CompressionStream("deflate")),
  ).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  const scene = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return new URL(`#art=${art}&scene=${scene}`, location.href).href;
}

/** Takes the scene out of the page's address, so that a reload opens the project that the visitor was last in. */
export async function takeLink(): Promise<Linked | undefined> {
  const [, art, base64] = /^#(?:art=(\w+)&)?scene=(.*)/.exec(location.hash) ?? [];
  if (base64 === undefined) return undefined;
  history.replaceState(null, "", location.pathname + location.search);
  return { text: await unpack(base64), demoArt: art === "own" ? "never" : art === "demos" ? "expected" : "announced" };
}

async function unpack(base64: string): Promise<string> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > LARGEST_SCENE) throw new RangeError();
      output.enqueue(chunk);
    },
  });
  try {
    const packed = Uint8Array.from(atob(base64.replaceAll("-", "+").replaceAll("_", "/")), (letter) =>
      letter.charCodeAt(0),
    );
    return await new Response(
      new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit),
    ).text();
  } catch (cause) {
    const fault = size > LARGEST_SCENE ? "larger than 1 MiB" : "damaged or cut off";
    throw new Error(`The scene in this link is ${fault}.`, { cause });
  }
}
