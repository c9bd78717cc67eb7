declare module "*.wasm" {
  /** In the npm package, the module compressed and in base64. In a page, its address. */
  const source: string;
  export default source;
}
