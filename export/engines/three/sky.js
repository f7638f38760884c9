import * as THREE from 'three';

/** @import { Clock } from './clock.js' */
/** @import { SkyFace } from './description.js' */
/** @import { Stages } from './staged.js' */

/**
 * One side of a box that is infinitely far away: it turns with its parent, but never comes nearer.
 * @param {string} name Its axis, such as "-x".
 * @param {SkyFace} face
 * @param {THREE.Texture | null} map Black if there is none.
 * @param {Stages | null} clouds Drawn over it.
 * @param {Clock} clock
 */
export function createSkyFace(name, { right, up }, map, clouds, clock) {
    const axis = new THREE.Vector3().setComponent('xyz'.indexOf(name[1]), name[0] === '+' ? 1 : -1);
    const place = new THREE.Matrix4().makeBasis(new THREE.Vector3(...right), new THREE.Vector3(...up), axis);
    const material = new THREE.ShaderMaterial({
        uniforms: { map: { value: map }, ...clouds?.uniforms(() => clock) },
        vertexShader: /* glsl */ `
            varying vec2 faceSt;
            varying vec3 q3Direction;
            void main() {
                faceSt = vec2(uv.x, 1.0 - uv.y);
                q3Direction = position;
                vec3 way = mat3(modelViewMatrix) * position / length(modelViewMatrix[0].xyz);
                // Some rasterisers divide by a corner's depth before they clip, so none may be level with the eye.
                if (abs(way.z) < 0.002) way.z = 0.002;
                gl_Position = projectionMatrix * vec4(way, 0.0);
                // Parallel rays would all see one point, so such a camera gets a view of 90 degrees.
                if (isOrthographic)
                    gl_Position.xyw = vec3(gl_Position.xy / projectionMatrix[0][0], -way.z);
                gl_Position.z = 0.0;
            }`,
        fragmentShader: /* glsl */ `
            uniform sampler2D map;
            varying vec2 faceSt;
            varying vec3 q3Direction;
            ${clouds?.head ?? ''}
            void main() {
                vec3 pixel = ${map ? 'texture2D(map, faceSt).rgb' : 'vec3(0.0)'};
                ${clouds ? `${clouds.code.fragment}pixel = q3Over(q3Surface, pixel);` : ''}
                gl_FragColor = sRGBTransferEOTF(vec4(pixel, 1.0));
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

/**
 * The surfaces that show the sky. They draw nothing, but hide the rooms behind them, as the game's vis does.
 * @param {THREE.BufferAttribute} corners
 */
export function createSkyMask(corners) {
    const geometry = new THREE.BufferGeometry().setAttribute('position', corners);
    // Pushed back, so that a decal or a wall in the same plane still shows.
    const pushedBack = { polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 1 };
    const mesh = new THREE.Mesh(geometry, new THREE.MeshBasicMaterial({ colorWrite: false, ...pushedBack }));
    mesh.name = 'mask';
    mesh.renderOrder = -1;
    mesh.raycast = () => {};
    return mesh;
}
