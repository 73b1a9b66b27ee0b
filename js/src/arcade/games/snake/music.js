// A tune from the seed's music stream. The rules never draw from it, so it cannot move a fruit.

import { mulberry32 } from "../../../rng/mulberry32.js";
import { seedWord } from "../../../rng/seeds.js";

/** The salt that the rules declare for the stream `music`. */
const MUSIC_SALT = 0x9e3779b9;
const TICKS_PER_BAR = 16;
/** Two octaves of a pentatonic scale, in semitones: no two of its notes clash. */
const SCALE = [0, 2, 4, 7, 9, 12, 14, 16, 19, 21];
const BASS_LINES = [
  [0, -3, -7, -5],
  [0, -5, -3, -7],
  [-3, -7, 0, -5],
  [0, -7, 0, -5],
];

/**
 * Eight bars, with a MIDI note or a rest for each tick and voice.
 * @param {string} seed
 * @returns {{melody: number | null, bass: number | null}[]}
 */
function compose(seed) {
  const luck = mulberry32(seedWord(seed) ^ MUSIC_SALT);
  const key = luck.int(57, 64);
  const roots = luck.pick(BASS_LINES);
  let degree = luck.below(SCALE.length);
  const phrase = () =>
    Array.from({ length: TICKS_PER_BAR }, (_, tick) => {
      if (!luck.ratio(tick % 4 === 0 ? 9 : tick % 2 === 0 ? 6 : 1, 10)) return null;
      const move = luck.pick([-2, -1, -1, 1, 1, 2]);
      degree += degree + move in SCALE ? move : -move;
      return key + SCALE[degree];
    });
  const a = phrase();
  const b = phrase();
  const c = phrase();
  const d = phrase();
  return [a, b, a, c, a, b, d, c].flatMap((bar, index) =>
    bar.map((melody, tick) => ({
      melody,
      bass: tick % 4 ? null : key - 12 + roots[index % 4] + (tick % 8 ? 7 : 0),
    })),
  );
}

/** @type {AudioContext | undefined} */
let audio;

/** Browsers allow sound only after this has run in answer to a key or a tap. */
export function wakeAudio() {
  audio ??= globalThis.AudioContext && new AudioContext();
  audio?.resume().catch(() => {});
}

/** @type {(shape: OscillatorType, note: number, at: number, seconds: number, volume: number) => void} */
function sound(type, note, at, seconds, volume) {
  if (!audio) return;
  const oscillator = new OscillatorNode(audio, { type, frequency: 440 * 2 ** ((note - 69) / 12) });
  const envelope = new GainNode(audio, { gain: 0 });
  envelope.gain.setValueAtTime(0, at);
  envelope.gain.linearRampToValueAtTime(volume, at + 0.01);
  envelope.gain.exponentialRampToValueAtTime(0.001, at + seconds);
  oscillator.connect(envelope).connect(audio.destination);
  oscillator.start(at);
  oscillator.stop(at + seconds);
}

export class Music {
  #tune;
  #tickSeconds;
  #lastAt = 0;

  /**
   * @param {string} seed
   * @param {number} tickSeconds
   */
  constructor(seed, tickSeconds) {
    this.#tune = compose(seed);
    this.#tickSeconds = tickSeconds;
  }

  /**
   * Plays what belongs to one tick.
   * @param {number} tick From 0.
   * @param {"ate" | "crashed"} [event]
   */
  play(tick, event) {
    if (!audio) return;
    // Ticks come with the display's frames, a little unevenly. The beat stays even if it can.
    const lead = this.#lastAt + this.#tickSeconds - audio.currentTime;
    const at = audio.currentTime + (lead > 0 && lead < 0.08 ? lead : 0.04);
    this.#lastAt = at;
    const { melody, bass } = this.#tune[tick % this.#tune.length];
    if (melody) sound("triangle", melody, at, 0.35, 0.12);
    if (bass) sound("sine", bass, at, 0.5, 0.16);
    const jingle = event ? { ate: [84, 91], crashed: [52, 47, 40] }[event] : [];
    for (const [index, note] of jingle.entries()) {
      sound("square", note, at + index * 0.07, 0.16, 0.035);
    }
  }
}
