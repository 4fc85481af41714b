import { stored } from "./store.js";

/**
 * Tones that glide and fade: each one's wave, its hertz at the start and the end, and its seconds.
 * @type {Record<Outcome | "won" | "lost", [OscillatorType, number, number, number][]>}
 */
const TUNES = {
  miss: [["sine", 240, 520, 0.11]],
  hit: [["square", 330, 70, 0.24]],
  sunk: [
    ["square", 330, 70, 0.2],
    ["sawtooth", 190, 40, 0.6],
  ],
  won: [
    ["triangle", 392, 392, 0.16],
    ["triangle", 523, 523, 0.16],
    ["triangle", 659, 659, 0.16],
    ["triangle", 784, 784, 0.6],
  ],
  lost: [
    ["triangle", 392, 392, 0.25],
    ["triangle", 311, 311, 0.25],
    ["triangle", 262, 247, 0.7],
  ],
};

/** @type {AudioContext | undefined} */
let audio;

/**
 * @param {keyof typeof TUNES | null} tune
 * @param {number} delay in seconds
 * @param {number} pitch
 */
export function sound(tune, delay = 0, pitch = 1) {
  if (!tune || !stored.sound) return;
  audio ??= new AudioContext();
  void audio.resume();

  let start = audio.currentTime + delay;
  for (const [type, from, to, seconds] of TUNES[tune]) {
    const tone = new OscillatorNode(audio, { type });
    const volume = new GainNode(audio);
    tone.frequency.setValueAtTime(from * pitch, start).exponentialRampToValueAtTime(to * pitch, start + seconds);
    volume.gain.setValueAtTime(0.14, start).exponentialRampToValueAtTime(0.002, start + seconds);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + seconds);
    start += seconds;
  }
}
