// Runs the engine off the page's thread. The first message is the module, gzipped and in Base64, and
// each later one is a request.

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
  const bytes = new TextEncoder().encode(request);
  resizedBuffer(wasm, bytes.length).set(bytes);
  const replyLength = wasm.bship_reply();
  return JSON.parse(new TextDecoder().decode(resizedBuffer(wasm, replyLength)));
}

/**
 * A new view of the engine's buffer. Any call may grow the memory, which detaches the older views.
 * @param {Exports} wasm
 * @param {number} length
 */
function resizedBuffer(wasm, length) {
  // WebAssembly returns the address as a signed integer.
  const address = wasm.bship_buffer(length) >>> 0;
  return new Uint8Array(wasm.memory.buffer, address, length);
}

onmessage = ({ data: packed }) => {
  const ready = instantiate(packed);
  onmessage = async ({ data: request }) => {
    try {
      postMessage(reply(await ready, request));
    } catch (cause) {
      postMessage({ crash: String(cause) });
    }
  };
};
