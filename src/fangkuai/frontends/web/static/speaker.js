// Sound and music. A sound that the browser cannot fetch or decode is silence.

import { download } from "./loading.js";

/** @type {Map<string, AudioBuffer>} */
const buffers = new Map();
/** @type {AudioContext | undefined} */
let context;
/** @type {{source: AudioBufferSourceNode, gain: GainNode, began: number} | undefined} */
let music;
let musicPlace = 0;

export async function loadSounds() {
  const decoder = new OfflineAudioContext(2, 1, 44100); // Unlike a real context, it needs no gesture.
  const load = async (/** @type {string} */ file) =>
    buffers.set(file.replace(".mp3", ""), await decoder.decodeAudioData(await download(BUILD.media + file)));
  await Promise.allSettled(BUILD.sounds.map(load));
}

/** A page may make sound only once the player has pressed something. */
export function allowSound() {
  if (navigator.userActivation?.hasBeenActive === false) return;
  context ??= new AudioContext();
  if (context.state !== "running") context.resume().catch(() => {});
}

/** @param {AudioContext} context @param {string} name @param {number} volume */
function voice(context, name, volume) {
  const source = new AudioBufferSourceNode(context, { buffer: buffers.get(name) });
  const gain = new GainNode(context, { gain: volume });
  source.connect(gain).connect(context.destination);
  return { source, gain };
}

/** @param {State} state */
export function follow({ sounds, volumes: [effects, musicVolume] }) {
  if (!context) return;
  for (const name of sounds) {
    if (effects && buffers.has(name) && context.state === "running")
      voice(context, name, effects).source.start();
  }
  const tune = buffers.get("music");
  if (music && musicVolume) {
    if (music.gain.gain.value !== Math.fround(musicVolume)) music.gain.gain.value = musicVolume;
  } else if (music) {
    music.source.stop();
    musicPlace = context.currentTime - music.began;
    music = undefined;
  } else if (tune && musicVolume) {
    music = { ...voice(context, "music", musicVolume), began: context.currentTime - musicPlace };
    music.source.loop = true;
    music.source.start(0, musicPlace % tune.duration);
  }
}
