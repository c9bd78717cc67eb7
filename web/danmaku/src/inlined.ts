/** The compressed bytes of a wasm module that the bundler has inlined. */
export function streamOf(base64: string): ReadableStream<Uint8Array<ArrayBuffer>> {
  return new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]).stream();
}
