// What tour.c does, with the same API compiled to WebAssembly.
//
//   node tour.mjs sinew_c.wasm CONTROLLER [FILES THAT IT NAMES...]

import { readFileSync } from 'node:fs';
import { dirname, relative } from 'node:path';

const [wasmPath, controllerPath, ...namedPaths] = process.argv.slice(2);
const { instance } = await WebAssembly.instantiate(readFileSync(wasmPath));
const memory = /** @type {WebAssembly.Memory} */ (instance.exports.memory);
const sinew = /** @type {Record<string, (...values: (number | bigint)[]) => number>} */ (
  instance.exports
);

// From sinew.h, where pointers and `size_t` take 4 bytes: each struct's size, and fields' offsets.
const CHARACTER_INFO = { size: 20, jointCount: 4, morphCount: 8 };
const STEP_INFO = { size: 28, eventCount: 4, rootMotion: 8 };
const EVENT = { size: 72, name: 4, value: 12 };
const CROWD_INFO = { size: 20, modelMatrices: 12, matrixCount: 16 };
const GOAL = { size: 56 };
const LOOK_AT = { size: 36 };
const LIMB_LEFT_HAND = 2;
const MATRIX_SIZE = 48;
const TRANSFORM_SIZE = 40;

// Memory moves when it grows, so a view is good only until the next call.
const view = () => new DataView(memory.buffer);
/** @type {(at: number, length?: number) => Uint8Array} */
const bytes = (at, length) => new Uint8Array(memory.buffer, at >>> 0, length);
/** @type {(at: number) => number} */
const word = (at) => view().getUint32(at >>> 0, true);
/** @type {(at: number) => string} */
const text = (at) => new TextDecoder().decode(bytes(word(at), word(at + 4)));

/**
 * Calls `sinew_<name>`, and throws its failure.
 * @param {string} name
 * @param {(number | bigint)[]} values
 */
function call(name, ...values) {
  if (sinew[`sinew_${name}`](...values) !== 0) {
    const rest = bytes(sinew.sinew_last_error());
    throw new Error(new TextDecoder().decode(rest.subarray(0, rest.indexOf(0))));
  }
}

/**
 * Copies an array into the module.
 * @param {ArrayBufferView} data
 */
function send(data) {
  const at = sinew.sinew_alloc(data.byteLength);
  bytes(at).set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
  return at;
}

/** @type {(value: string) => number} */
const string = (value) => send(new TextEncoder().encode(`${value}\0`));
const out = sinew.sinew_alloc(8);

/**
 * Makes a struct that starts with its size.
 * @param {{ size: number }} struct
 * @param {number[]} floats The fields that follow; the rest are zeros.
 */
function sized({ size }, floats = []) {
  const words = new Uint32Array(size / 4).fill(size, 0, 1);
  new Float32Array(words.buffer).set(floats, 1);
  return send(words);
}

/**
 * Calls a function whose last argument receives a pointer.
 * @param {string} name
 * @param {number[]} values
 */
function make(name, ...values) {
  call(name, ...values, out);
  return word(out);
}

const files = [controllerPath, ...namedPaths].flatMap((path) => {
  const content = readFileSync(path);
  return [string(relative(dirname(controllerPath), path)), send(content), content.length];
});
const hero = make('character_read', send(new Uint32Array(files)), files.length / 3);

/**
 * A handle is a `BigInt`.
 * @param {string} kind
 * @param {string} name
 */
function find(kind, name) {
  call(`find_${kind}`, hero, string(name), out);
  return view().getBigUint64(out, true);
}

const [speed, wave, jump] = [find('float', 'speed'), find('trigger', 'wave'), find('state', 'Jump')];
const [animator, step, pose] = [make('animator_new', hero), make('step_new'), make('pose_new', hero)];
const crowd = make('crowd_new', hero, 11);
for (let member = 0; member < 11; member++) {
  call('animator_set_float', make('crowd_animator', crowd, member), speed, member * 0.375);
}

const [rig, happened] = [sized(CHARACTER_INFO), sized(STEP_INFO)];
const [event, everyone] = [sized(EVENT), sized(CROWD_INFO)];
call('character_info', hero, rig);
const jointCount = word(rig + CHARACTER_INFO.jointCount);
const morphCount = word(rig + CHARACTER_INFO.morphCount);
const matrices = sinew.sinew_alloc(jointCount * MATRIX_SIZE);
const morphs = sinew.sinew_alloc(morphCount * 4);
const body = send(new Float32Array([0, 0, 0, 0, 0, 0, 1, 1, 1, 1]));

function reachAndLook() {
  const base = find('layer', 'Base');
  call('animator_set_goal', animator, base, LIMB_LEFT_HAND, sized(GOAL, [0.25, 1.25, 0.25, 1]));
  call('animator_set_look_at', animator, base, sized(LOOK_AT, [2, 2, 1, 1, 0.25, 1]));
}

/** A first call with no room finds the length. */
function save() {
  sinew.sinew_animator_snapshot(animator, 0, 0, out);
  const length = word(out);
  const at = sinew.sinew_alloc(length);
  call('animator_snapshot', animator, at, length, out);
  return [at, length];
}

/**
 * FNV-1a.
 * @type {(sum: number, data: Uint8Array) => number}
 */
const hash = (sum, data) => data.reduce((all, byte) => Math.imul(all ^ byte, 16777619) >>> 0, sum);

let saved = [0, 0];
let sum = 2166136261;
for (let tick = 1; tick <= 300; tick++) {
  if (tick === 10) call('animator_set_float', animator, speed, 3);
  if (tick === 40) call('animator_trigger', animator, wave);
  if (tick === 70) reachAndLook();
  if (tick === 120) call('animator_cross_fade', animator, jump, 0.25);
  if (tick === 125) saved = save();
  if (tick === 200) call('animator_restore', animator, ...saved);

  call('animator_advance', animator, 1 / 60, step);
  call('step_info', step, happened);
  call('root_motion_apply', happened + STEP_INFO.rootMotion, body);
  for (let index = 0; index < word(happened + STEP_INFO.eventCount); index++) {
    call('step_event', step, index, event);
    console.log(`${tick}: ${text(event + EVENT.name)}(${text(event + EVENT.value)})`);
  }

  call('animator_evaluate', animator, pose);
  call('pose_model_matrices', pose, matrices, jointCount);
  call('pose_morph_weights', pose, morphs, morphCount);
  call('crowd_update', crowd, 1 / 60);
  call('crowd_info', crowd, everyone);

  const crowdBytes = word(everyone + CROWD_INFO.matrixCount) * MATRIX_SIZE;
  sum = [
    bytes(body, TRANSFORM_SIZE),
    bytes(matrices, jointCount * MATRIX_SIZE),
    bytes(morphs, morphCount * 4),
    bytes(word(everyone + CROWD_INFO.modelMatrices), crowdBytes),
  ].reduce(hash, sum);
  if (tick % 60 === 0) console.log(`${tick}: hash ${sum}`);
}
