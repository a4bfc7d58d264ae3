// Shows each GLB on the command line to the Khronos validator, then has three.js play it and
// compares the result with Sinew's own poses, which lie beside it as JSON.

import { readFile } from 'node:fs/promises';
import { validateBytes } from 'gltf-validator';
import { AnimationMixer, Box3, LoopOnce, Mesh, Texture, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

/**
 * @typedef {[number, number, number]} Point
 * @typedef {import('three/addons/loaders/GLTFLoader.js').GLTF} GLTF
 * @typedef {object} Sample
 * @property {number | null} clip Null for the rest pose.
 * @property {number} time
 * @property {Point[]} joints By node index.
 * @property {[Point, Point] | null} bounds Round every deformed vertex.
 */

/** @param {Uint8Array} bytes */
async function validatorErrors(bytes) {
  const { issues } = await validateBytes(bytes);
  return issues.messages.filter((m) => m.severity === 0).map((m) => `${m.code} at ${m.pointer}`);
}

/** @param {Uint8Array<ArrayBuffer>} bytes */
function load(bytes) {
  // Decoding an image needs a browser, and plays no part in a pose.
  const noImages = { name: 'no_images', loadTexture: () => Promise.resolve(new Texture()) };
  return new GLTFLoader().register(() => noImages).parseAsync(bytes.buffer, '');
}

/**
 * How far three.js puts any joint, or either corner of the bounds, from where Sinew does.
 * @param {GLTF} gltf
 * @param {Sample} sample
 */
function distanceFrom({ scene, animations, parser }, sample) {
  const mixer = new AnimationMixer(scene);
  if (sample.clip !== null) {
    const action = mixer.clipAction(animations[sample.clip]).setLoop(LoopOnce, 1);
    action.clampWhenFinished = true;
    action.play();
    mixer.update(sample.time);
  }
  scene.updateMatrixWorld(true);

  /** @type {Map<number | undefined, Vector3>} */
  const nodes = new Map();
  const bounds = new Box3();
  scene.traverse((object) => {
    nodes.set(parser.associations.get(object)?.nodes, object.getWorldPosition(new Vector3()));
    if (object instanceof Mesh) bounds.union(deformedBounds(object));
  });
  mixer.stopAllAction();

  const distances = sample.joints.map((joint, node) => distance(nodes.get(node), joint));
  if (sample.bounds) {
    distances.push(distance(bounds.min, sample.bounds[0]), distance(bounds.max, sample.bounds[1]));
  }
  return Math.max(0, ...distances);
}

/** @param {Mesh} mesh */
function deformedBounds(mesh) {
  const [bounds, vertex] = [new Box3(), new Vector3()];
  for (let index = 0; index < mesh.geometry.attributes.position.count; index++) {
    bounds.expandByPoint(mesh.getVertexPosition(index, vertex).applyMatrix4(mesh.matrixWorld));
  }
  return bounds;
}

/**
 * @param {Vector3 | undefined} found
 * @param {Point} wanted
 */
function distance(found, wanted) {
  return found?.distanceTo(new Vector3(...wanted)) ?? Infinity;
}

/** @param {string} file */
async function problemsWith(file) {
  const bytes = new Uint8Array(await readFile(file));
  /** @type {{ tolerance: number, samples: Sample[] }} */
  const { tolerance, samples } = JSON.parse(await readFile(file.replace(/glb$/, 'json'), 'utf8'));
  const [problems, gltf] = [await validatorErrors(bytes), await load(bytes)];
  for (const sample of samples) {
    const off = distanceFrom(gltf, sample);
    if (!(off <= tolerance)) {
      problems.push(`clip ${sample.clip} at ${sample.time} s is ${off} off, past ${tolerance}`);
    }
  }
  return problems.map((problem) => `${file}: ${problem}`);
}

const files = process.argv.slice(2);
const problems = (await Promise.all(files.map(problemsWith))).flat();
problems.forEach((problem) => console.error(problem));
console.log(`${files.length} files, ${problems.length} problems`);
process.exitCode = problems.length > 0 || files.length === 0 ? 1 : 0;
