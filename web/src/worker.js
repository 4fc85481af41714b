// Runs the engine off the page's thread. The first message is the module, gzipped and in Base64, and
// each other is a request.

/** @typedef {{ memory: WebAssembly.Memory, bship_buffer(length: number): number, bship_reply(): number }} Exports */

/** @param {string} packed */
async function instantiate(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const { instance } = await WebAssembly.instantiate(await new Response(unpacked).arrayBuffer());
  return /** @type {Exports} */ (/** @type {unknown} */ (instance.exports));
}

/**
 * @param {Exports} wasm
 * @param {string} request
 */
function reply(wasm, request) {
  // A call may grow the memory, which ends every view of it.
  const buffer = (/** @type {number} */ length) => {
    const address = wasm.bship_buffer(length) >>> 0;
    return new Uint8Array(wasm.memory.buffer, address, length);
  };
  const bytes = new TextEncoder().encode(request);
  buffer(bytes.length).set(bytes);
  return JSON.parse(new TextDecoder().decode(buffer(wasm.bship_reply())));
}

onmessage = ({ data: packed }) => {
  const ready = instantiate(packed);
  onmessage = ({ data: request }) =>
    ready.then((wasm) => postMessage(reply(wasm, request))).catch((cause) => postMessage({ crash: String(cause) }));
};
