import * as THREE from 'three';

/** @import { SkyFace } from './description.js' */

/**
 * One side of a box that is infinitely far away: it turns with its parent, but never comes nearer.
 * @param {string} name Its axis, such as "-x".
 * @param {SkyFace} face
 * @param {THREE.Texture} map
 */
export function createSkyFace(name, { right, up }, map) {
    const axis = new THREE.Vector3().setComponent('xyz'.indexOf(name[1]), name[0] === '+' ? 1 : -1);
    const place = new THREE.Matrix4().makeBasis(new THREE.Vector3(...right), new THREE.Vector3(...up), axis);
    const material = new THREE.ShaderMaterial({
        uniforms: { map: { value: map } },
        vertexShader: /* glsl */ `
            varying vec2 st;
            void main() {
                st = vec2(uv.x, 1.0 - uv.y);
                gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 0.0);
                gl_Position.z = 0.0;
            }`,
        fragmentShader: /* glsl */ `
            uniform sampler2D map;
            varying vec2 st;
            void main() {
                gl_FragColor = sRGBTransferEOTF(vec4(texture2D(map, st).rgb, 1.0));
                #include <colorspace_fragment>
            }`,
        side: THREE.DoubleSide,
        depthTest: false,
        depthWrite: false,
    });
    const mesh = new THREE.Mesh(new THREE.PlaneGeometry(2, 2).applyMatrix4(place.setPosition(axis)), material);
    mesh.frustumCulled = false;
    mesh.renderOrder = Number.MIN_SAFE_INTEGER;
    mesh.raycast = () => {};
    return mesh;
}
