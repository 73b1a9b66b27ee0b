// Web Audio that makes no sound. The page's platform adds all that has to do with time.

import { define, ignore, window } from "../platform/patch.js";
import { SAMPLE_RATE } from "../platform/web-audio.js";

const PLACE = { positionX: 0, positionY: 0, positionZ: 0 };

/** Each kind of node, with its parameters and their first values. @type {Record<string, Record<string, number>>} */
const NODES = {
  Analyser: {},
  AudioBufferSource: { playbackRate: 1, detune: 0 },
  BiquadFilter: { frequency: 350, detune: 0, Q: 1, gain: 0 },
  ChannelMerger: {},
  ChannelSplitter: {},
  ConstantSource: { offset: 1 },
  Convolver: {},
  Delay: { delayTime: 0 },
  DynamicsCompressor: { threshold: -24, knee: 30, ratio: 12, attack: 0.003, release: 0.25 },
  Gain: { gain: 1 },
  IIRFilter: {},
  MediaElementAudioSource: {},
  Oscillator: { frequency: 440, detune: 0 },
  Panner: { ...PLACE, orientationX: 1, orientationY: 0, orientationZ: 0 },
  ScriptProcessor: {},
  StereoPanner: { pan: 0 },
  WaveShaper: {},
};
const LISTENER = { ...PLACE, forwardX: 0, forwardY: 0, forwardZ: -1, upX: 0, upY: 1, upZ: 0 };
const SOURCES = ["AudioBufferSource", "ConstantSource", "Oscillator"];

class AudioParam {
  /** @param {number} value */
  constructor(value) {
    this.value = value;
    this.defaultValue = value;
  }
}

export class AudioBuffer {
  /** Made only when asked for, since a song would take many megabytes. @type {Float32Array[]} */
  #channels = [];
  copyToChannel = ignore;
  copyFromChannel = ignore;

  /** @param {{length: number, sampleRate: number, numberOfChannels?: number}} settings */
  constructor({ length, sampleRate, numberOfChannels = 1 }) {
    this.length = Math.trunc(length);
    this.sampleRate = sampleRate;
    this.numberOfChannels = numberOfChannels;
    this.duration = this.length / sampleRate;
  }

  /** @param {number} channel */
  getChannelData(channel) {
    this.#channels[channel] ??= new Float32Array(this.length);
    return this.#channels[channel];
  }
}

/** @param {Record<string, number>} parameters */
const parametersOf = (parameters) =>
  Object.fromEntries(
    Object.entries(parameters).map(([name, value]) => [name, new AudioParam(value)]),
  );

export function installAudio() {
  const placing = { setPosition: ignore, setOrientation: ignore };

  class AudioNode extends window.EventTarget {
    channelCount = 2;
    numberOfInputs = 1;
    numberOfOutputs = 1;
    /** @param {unknown} context */
    constructor(context) {
      super();
      this.context = context;
    }
    /** @param {unknown} destination */
    connect(destination) {
      return destination;
    }
  }
  class AudioScheduledSourceNode extends AudioNode {}
  class AudioDestinationNode extends AudioNode {
    maxChannelCount = 2;
  }
  class PeriodicWave {}

  class BaseAudioContext extends window.EventTarget {
    sampleRate = SAMPLE_RATE;
    destination = new AudioDestinationNode(this);
    listener = { ...parametersOf(LISTENER), ...placing };
    /** @type {(numberOfChannels: number, length: number, sampleRate: number) => AudioBuffer} */
    createBuffer(numberOfChannels, length, sampleRate) {
      return new AudioBuffer({ numberOfChannels, length, sampleRate });
    }
    createPeriodicWave() {
      return new PeriodicWave();
    }
  }

  for (const [kind, parameters] of Object.entries(NODES)) {
    class Node extends (SOURCES.includes(kind) ? AudioScheduledSourceNode : AudioNode) {
      /** @param {unknown} context @param {Record<string, unknown>} [settings] */
      constructor(context, settings = {}) {
        super(context);
        Object.assign(this, settings, parametersOf(parameters));
      }
    }
    define(window, { [`${kind}Node`]: Node });
    define(BaseAudioContext.prototype, {
      [`create${kind.replace("Audio", "")}`]() {
        return new Node(this);
      },
    });
  }
  define(window.PannerNode.prototype, placing);
  define(window.OscillatorNode.prototype, { setPeriodicWave: ignore, type: "sine" });
  define(window.AnalyserNode.prototype, {
    fftSize: 2048,
    get frequencyBinCount() {
      return this.fftSize / 2;
    },
    getByteFrequencyData: ignore,
    getByteTimeDomainData: ignore,
    getFloatFrequencyData: ignore,
    getFloatTimeDomainData: ignore,
  });
  define(window, {
    AudioBuffer,
    AudioContext: class AudioContext extends BaseAudioContext {},
    AudioDestinationNode,
    AudioNode,
    AudioParam,
    AudioScheduledSourceNode,
    BaseAudioContext,
    PeriodicWave,
  });
}
