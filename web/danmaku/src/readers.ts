// The readers of comment files. They are most of the package's size, so they are loaded only when they are needed.

import { XzReadableStream } from "xz-decompress";
import start, { read } from "../../generated/readers.js";
import wasm from "../../generated/readers_bg.wasm";
import type { CommentFile } from "./comment.js";
import { streamOf } from "./inlined.js";

const started = start({ module_or_path: new Response(new XzReadableStream(streamOf(wasm))).arrayBuffer() });

export async function readComments(name: string, bytes: Uint8Array): Promise<CommentFile> {
  await started;
  return JSON.parse(read(name, bytes)) as CommentFile;
}
