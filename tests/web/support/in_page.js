// Runs in the page of plugin_page.js.
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

const renderer = new THREE.WebGLRenderer();
renderer.setSize(innerWidth, innerHeight);
window.THREE = THREE;
window.renderer = renderer;

window.load = async (file) => {
    const { Q3KilnPlugin, levelOf } = await import('/exports/q3kiln.js');
    const loader = new GLTFLoader().register((parser) => new Q3KilnPlugin(parser));
    window.gltf = await loader.loadAsync(`/exports/${encodeURIComponent(file)}`);
    window.level = levelOf(window.gltf);
    window.scene = new THREE.Scene().add(window.gltf.scene);
    window.camera = window.level.createCamera(innerWidth / innerHeight);
};

/** A PNG from a pose as `q3kiln render --camera` takes it, or else from where the camera is. */
window.draw = (pose) => {
    if (pose) {
        const [x, y, z, yaw, pitch] = pose;
        window.camera.position.set(x, z, -y).multiplyScalar(window.gltf.scene.userData.q3kiln.scale);
        window.camera.rotation.set(THREE.MathUtils.degToRad(-pitch), THREE.MathUtils.degToRad(yaw - 90), 0, 'YXZ');
    }
    renderer.render(window.scene, window.camera);
    return renderer.domElement.toDataURL();
};

/** As a viewer that knows nothing of q3kiln: no plug-in, no lights, and the file's own camera. */
window.loadStock = async (file) => {
    window.gltf = await new GLTFLoader().loadAsync(`/exports/${encodeURIComponent(file)}`);
    window.scene = new THREE.Scene().add(window.gltf.scene);
    [window.camera] = window.gltf.cameras;
    window.camera.aspect = innerWidth / innerHeight;
    // 90 degrees across, as q3kiln render has.
    window.camera.fov = 2 * THREE.MathUtils.radToDeg(Math.atan(1 / window.camera.aspect));
    window.camera.updateProjectionMatrix();
};
