// A GLTFLoader plug-in that shows a level from q3kiln with its baked light, for three.js's WebGLRenderer.
//
//     const loader = new GLTFLoader().register((parser) => new Q3KilnPlugin(parser));
//     const gltf = await loader.loadAsync('castle.gltf');
//     scene.add(gltf.scene);
//     const level = levelOf(gltf);
//     level.time = seconds; // before each frame

export { QuakeMaterial } from './material.js';
export { Lightgrid } from './lightgrid.js';
export { LightProbes } from './probes.js';
export { Level } from './level.js';
export { levelOf, Q3KilnPlugin } from './plugin.js';
