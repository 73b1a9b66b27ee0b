// `<audio>` and `<video>`. What the game can read of them follows its clock, and the frame plays along.

import { accessorOf, define, ignore, recordsOf, window } from "./patch.js";

/** @import { Page } from "../types.js" */

/**
 * @typedef {object} Playback
 * @property {string | null} address What was last loaded.
 * @property {number} duration NaN until that has arrived.
 * @property {number} position Seconds into it, at the time `since`.
 * @property {number | undefined} since When it last started to play, unless it is paused.
 * @property {number} timer The timer for its end.
 */

const HAVE_ENOUGH_DATA = 4;
const ARRIVAL = ["durationchange", "loadedmetadata", "loadeddata", "canplay", "canplaythrough"];

/** @param {Page} page */
export function installMedia({ changes, events, files, loop, side }) {
  const { timers } = loop;
  const { prototype } = window.HTMLMediaElement;
  const sideTime = accessorOf(prototype, "currentTime");
  /** @type {(media: any) => Playback} */
  const playbackOf = recordsOf(() => ({
    address: null,
    duration: Number.NaN,
    position: 0,
    since: undefined,
    timer: 0,
  }));

  /** @param {any} media */
  function addressOf(media) {
    const sources = [...media.querySelectorAll("source")].map((source) =>
      source.getAttribute("src"),
    );
    return (
      media.getAttribute("src") ??
      sources.find((address) => files.find(address)) ??
      sources[0] ??
      null
    );
  }

  /** @param {any} media */
  function load(media) {
    const playback = playbackOf(media);
    const address = addressOf(media);
    timers.clear(playback.timer);
    Object.assign(playback, { address, duration: Number.NaN, position: 0, since: undefined });
    if (!address) return;
    if (media.getAttribute("crossorigin") === null) media.setAttribute("crossorigin", "anonymous");
    const resource = files.find(address);
    loop.load(ignore, () => {
      if (playback.address !== address) return;
      if (!resource) return void events.fire(media, "error");
      playback.duration = files.secondsOf(resource);
      scheduleEnd(media);
      for (const type of ARRIVAL) events.fire(media, type);
      if (media.hasAttribute("autoplay")) media.play();
    });
  }

  /** Its playback, which starts over if the element has a new source. @param {any} media */
  function current(media) {
    const playback = playbackOf(media);
    if (playback.address !== addressOf(media)) load(media);
    return playback;
  }

  /** @param {any} media */
  function positionOf(media) {
    const { duration, position, since } = playbackOf(media);
    if (since === undefined || !(duration > 0)) return position;
    const played = position + ((timers.now - since) / 1000) * media.playbackRate;
    return media.loop ? played % duration : Math.min(played, duration);
  }

  /** @param {any} media */
  function scheduleEnd(media) {
    const playback = playbackOf(media);
    timers.clear(playback.timer);
    if (playback.since === undefined || Number.isNaN(playback.duration)) return;
    const seconds = (playback.duration - positionOf(media)) / (media.playbackRate || 1);
    playback.timer = timers.set(
      () => {
        if (media.loop) return scheduleEnd(media);
        Object.assign(playback, { position: playback.duration, since: undefined });
        events.fire(media, "pause");
        events.fire(media, "ended");
      },
      Math.ceil(seconds * 1000),
    );
  }

  /** @type {(media: any, ...types: string[]) => void} */
  const announce = (media, ...types) => {
    for (const type of types) loop.post(() => events.fire(media, type));
  };

  define(prototype, {
    get src() {
      const address = this.getAttribute("src");
      return address ? files.absolute(address) : "";
    },
    set src(address) {
      this.setAttribute("src", files.relative(address));
      load(this);
    },
    get currentSrc() {
      return files.absolute(addressOf(this) ?? "");
    },
    get duration() {
      return current(this).duration;
    },
    get readyState() {
      return Number.isNaN(this.duration) ? 0 : HAVE_ENOUGH_DATA;
    },
    get paused() {
      return current(this).since === undefined;
    },
    get ended() {
      return this.paused && positionOf(this) >= this.duration;
    },
    get currentTime() {
      return positionOf(this);
    },
    set currentTime(seconds) {
      const playback = current(this);
      playback.position = Number(seconds) || 0;
      if (playback.since !== undefined) playback.since = timers.now;
      sideTime.set(this, playback.position);
      scheduleEnd(this);
      announce(this, "seeked");
    },
    error: null,
    networkState: 1,
    canPlayType: (/** @type {string} */ type) => (/^(audio|video)\//.test(type) ? "probably" : ""),
    load() {
      side.setPlaying(this, false);
      load(this);
    },
    play() {
      const playback = current(this);
      if (this.paused) {
        Object.assign(playback, {
          position: this.ended ? 0 : playback.position,
          since: timers.now,
        });
        scheduleEnd(this);
        announce(this, "play", "playing");
        side.setPlaying(this, true);
      }
      return loop.Promise.resolve();
    },
    pause() {
      if (this.paused) return;
      Object.assign(playbackOf(this), { position: positionOf(this), since: undefined });
      scheduleEnd(this);
      announce(this, "pause");
      side.setPlaying(this, false);
    },
  });

  /** @param {string} [address] */
  function Audio(address) {
    const audio = document.createElement("audio");
    if (address !== undefined) audio.src = address;
    return audio;
  }
  Audio.prototype = window.HTMLAudioElement.prototype;
  define(window, { Audio });
  changes.follow("structure", () => {
    for (const media of changes.elements("audio", "video")) current(media);
  });
}
