// A GLTFLoader plug-in that shows a level from q3kiln with its baked light, for three.js's WebGLRenderer.
//
//     const loader = new GLTFLoader().register((parser) => new Q3KilnPlugin(parser));
//     const gltf = await loader.loadAsync('castle.gltf');
//     scene.add(gltf.scene);
//     const level = levelOf(gltf);

import * as THREE from 'three';
// @ts-expect-error: @types/three does not declare this module.
import { read as readKtx2 } from 'three/addons/libs/ktx-parse.module.js';
import { EXRLoader } from 'three/addons/loaders/EXRLoader.js';

/** @import { GLTF, GLTFLoaderPlugin, GLTFParser } from 'three/addons/loaders/GLTFLoader.js' */

/**
 * @typedef {[number, number, number]} Triple
 * @typedef {{file: string, texture?: number, bufferView?: number}} Resource
 * @typedef {Resource & {tile: number}} Tile
 * @typedef {'light' | 'occlusion' | 'direction' | 'distance'} Encoding
 * @typedef {{colourSpace: 'srgb' | 'linear' | 'none', encoding?: Encoding, gain: number, displayGain: number,
 *     tiles: Tile[]}} Layer
 * @typedef {{name: string, count: number, reach: Triple, weight: number}} ProbeSet
 * @typedef {Resource & {version: number, stride: number, wallFade: number, limit?: number, sets: ProbeSet[]}}
 *     ProbesDescription
 * @typedef {Resource & {right: Triple, up: Triple}} SkyFace
 *
 * @typedef {object} GridDescription
 * @property {Triple} origin
 * @property {Triple} spacing
 * @property {Triple} counts
 * @property {Triple} size
 * @property {{ambient: number, directed: number, direction: number}} firstSlice
 * @property {number} displayGain
 * @property {number} ambientScale
 * @property {Resource} ktx2
 *
 * @typedef {object} Description The `q3kiln` object in the extras of the glTF's scene.
 * @property {number} version
 * @property {string} name
 * @property {'lightmap' | 'preview'} form
 * @property {number} scale Metres for each map unit.
 * @property {'clamped' | 'overbright' | 'hdr'} range
 * @property {'TEXCOORD_1' | 'COLOR_0'} [lightmapUvs]
 * @property {Record<string, Layer>} [lightmaps]
 * @property {GridDescription} [lightgrid]
 * @property {ProbesDescription} [probes]
 * @property {{faces: Record<string, SkyFace>}} [sky]
 * @property {{position: Triple, rotation: [...Triple, number], fieldOfView: number, origin: Triple, yaw: number,
 *     pitch: number}} camera
 *
 * @typedef {{textures: boolean, light: boolean, luxels: boolean}} Show What a level's materials draw.
 */

const VERSION = 1;

// Quake multiplies and filters encoded values. So textures are sampled undecoded, every colour in these shaders is
// encoded, and only the result is made linear, for three.js to go on with.

const COMMON_GLSL = /* glsl */ `
vec3 quakeEncode(vec3 linear) {
    return mix(1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, 12.92 * linear, step(linear, vec3(0.0031308)));
}
#ifdef QUAKE_GRID
    varying vec3 vGridCell;
#endif
#if defined(QUAKE_GRID) || defined(QUAKE_PROBES)
    #define QUAKE_NORMAL
    varying vec3 vRootNormal;
#endif
`;

const VERTEX_HEAD = /* glsl */ `
uniform float quakeLightGain;
uniform mat4 gridCellFromView;
uniform mat3 rootNormalFromView;
`;

const VERTEX_NORMAL = /* glsl */ `
#if defined(QUAKE_NORMAL) && !defined(USE_ENVMAP) && !defined(USE_SKINNING)
    #include <beginnormal_vertex>
    #include <morphnormal_vertex>
    #include <defaultnormal_vertex>
#endif
`;

const VERTEX_END = /* glsl */ `
#ifdef QUAKE_COLOURS
    vColor.rgb = quakeEncode(vColor.rgb * quakeLightGain);
#endif
#ifdef QUAKE_GRID
    vGridCell = (gridCellFromView * mvPosition).xyz;
#endif
#ifdef QUAKE_NORMAL
    vRootNormal = rootNormalFromView * transformedNormal;
#endif
`;

const FRAGMENT_HEAD = /* glsl */ `
uniform float quakeLightGain;
uniform float quakeDisplayGain;
uniform bool quakeShowTextures;
uniform bool quakeShowLight;
uniform bool quakeShowLuxels;
uniform sampler2D quakeGlowMap;

#ifdef QUAKE_GRID
    uniform highp sampler3D gridVolume;
    uniform vec3 gridCounts;
    uniform vec3 gridFirstSlices;
    uniform float gridAmbientScale;

    vec3 gridField(float firstSlice) {
        vec3 texel = clamp(vGridCell, vec3(0.0), gridCounts - 1.0).xzy + vec3(0.5, 0.5, 0.5 + firstSlice);
        return texture(gridVolume, texel / vec3(textureSize(gridVolume, 0))).rgb;
    }
#endif

#ifdef QUAKE_PROBES
    uniform vec3 probeLight[9];
    uniform float probeLimit;

    vec3 probeLightFacing(vec3 n) {
        return 0.282095 * probeLight[0]
            + 0.488603 * (probeLight[1] * n.y + probeLight[2] * n.z + probeLight[3] * n.x)
            + 1.092548 * (probeLight[4] * n.x * n.y + probeLight[5] * n.y * n.z + probeLight[7] * n.x * n.z)
            + 0.315392 * probeLight[6] * (3.0 * n.z * n.z - 1.0)
            + 0.546274 * probeLight[8] * (n.x * n.x - n.y * n.y);
    }
#endif

vec3 quakeLight() {
#ifdef QUAKE_NORMAL
    vec3 normal = normalize(vRootNormal);
    #ifdef DOUBLE_SIDED
        normal *= gl_FrontFacing ? 1.0 : -1.0;
    #endif
#endif
#if defined(QUAKE_PROBES)
    vec3 light = max(probeLightFacing(normal), 0.0);
    return light / max(max3(light) / probeLimit, 1.0) / quakeDisplayGain;
#elif defined(QUAKE_GRID)
    vec3 towards = gridField(gridFirstSlices.z) * 2.0 - 1.0;
    float facing = max(dot(normal, towards), 0.0) / max(length(towards), 1e-6);
    return min(gridAmbientScale * gridField(gridFirstSlices.x) + facing * gridField(gridFirstSlices.y), 1.0);
#elif defined(USE_LIGHTMAP)
    vec2 size = vec2(textureSize(lightMap, 0));
    vec3 light = texture2D(lightMap, quakeShowLuxels ? (floor(vLightMapUv * size) + 0.5) / size : vLightMapUv).rgb;
    #ifdef QUAKE_LINEAR_LIGHTMAP
        light = quakeEncode(light * quakeLightGain);
    #endif
    #ifdef QUAKE_DISTANCE
        // The edge is one pixel wide, however near it is seen.
        if (!quakeShowLuxels)
            light = vec3(saturate((light.r - 0.5) / max(fwidth(light.r), 1e-5) + 0.5));
    #endif
    return light;
#elif defined(QUAKE_VERTEX_LIGHT)
    return vColor.rgb;
#else
    return vec3(1.0);
#endif
}
`;

const FRAGMENT_COLOUR = /* glsl */ `
vec3 base = quakeEncode(diffuse);
vec3 glow = vec3(0.0);
#ifdef USE_MAP
    vec3 texel = sampledDiffuseColor.rgb;
    #ifdef QUAKE_DECODED_MAP
        texel = quakeEncode(texel);
    #endif
    #ifdef QUAKE_MULTIPLY
        texel += 1.0 - sampledDiffuseColor.a;
    #endif
    base *= texel;
    #ifdef QUAKE_GLOW
        glow = texture2D(quakeGlowMap, vMapUv).rgb;
    #endif
#endif
#if defined(QUAKE_COLOURS) && !defined(QUAKE_VERTEX_LIGHT)
    base *= vColor.rgb;
#endif

// Light alone has no texture to brighten, so it is shown over its whole range.
vec3 pixel = quakeShowLight ? quakeLight() : vec3(1.0);
if (quakeShowTextures)
    pixel = base * pixel * (quakeShowLight ? quakeDisplayGain : 1.0) + glow;
#ifndef OPAQUE
    if (!quakeShowTextures)
        discard;
#endif
#ifdef USE_LIGHTMAP
    if (quakeShowLuxels) {
        // The chequers fade where they would be smaller than a pixel.
        vec2 luxel = vLightMapUv * vec2(textureSize(lightMap, 0));
        float chequer = mod(floor(luxel.x) + floor(luxel.y), 2.0) - 0.5;
        pixel += chequer * (0.2 * pixel + 0.04) * saturate(1.0 - length(fwidth(luxel)));
    }
#endif
outgoingLight = sRGBTransferEOTF(vec4(max(pixel, 0.0), 1.0)).rgb;
`;

/**
 * @param {string} source
 * @param {Record<string, string>} additions Code, by the text that it goes before.
 */
function inserted(source, additions) {
    for (const [place, code] of Object.entries(additions)) {
        if (!source.includes(place)) throw new Error(`q3kiln.js does not fit three.js r${THREE.REVISION}: no ${place}`);
        source = source.replace(place, `${code}\n${place}`);
    }
    return source;
}

/**
 * A uniform that is read anew each time that it is sent.
 * @param {() => unknown} read
 */
function live(read) {
    return {
        get value() {
            return read();
        },
    };
}

/** Texture times baked light, as Quake multiplies them. The scene's lights do not affect it. */
export class QuakeMaterial extends THREE.MeshBasicMaterial {
    /** @param {THREE.MeshBasicMaterialParameters} [parameters] */
    constructor(parameters) {
        super({ toneMapped: false, ...parameters });
        /** @type {'lightmap' | 'vertex' | 'self' | 'none' | 'hidden' | 'grid' | 'probes'} */
        this.lighting = 'none';
        /** Multiplies encoded light. */
        this.displayGain = 1;
        /** Multiplies light that is stored as linear, before it is encoded. */
        this.lightGain = 1;
        /** @type {THREE.Texture | null} Added after the light, at the UVs of `map`. */
        this.glowMap = null;
        /** @type {Lightgrid | null} */
        this.lightgrid = null;
        /** @type {LightProbes | null} */
        this.probes = null;
        /** @type {Encoding} What `lightMap` holds. */
        this.lightEncoding = 'light';
        /** @type {Show} */
        this.show = { textures: true, light: true, luxels: false };
    }

    /** @override @param {QuakeMaterial} source */
    copy(source) {
        const { lighting, displayGain, lightGain, glowMap, lightgrid, probes, lightEncoding, show } = source;
        const own = { lighting, displayGain, lightGain, glowMap, lightgrid, probes, lightEncoding, show };
        return Object.assign(super.copy(source), own);
    }

    /** The defines that its shaders need. @override */
    customProgramCacheKey() {
        const features = {
            COLOURS: this.vertexColors,
            VERTEX_LIGHT: this.vertexColors && this.lighting === 'vertex',
            LINEAR_LIGHTMAP: this.lightMap?.colorSpace === THREE.LinearSRGBColorSpace,
            DISTANCE: this.lightEncoding === 'distance',
            GRID: this.lightgrid !== null,
            PROBES: this.probes !== null,
            DECODED_MAP: this.map?.colorSpace === THREE.SRGBColorSpace,
            MULTIPLY: this.userData.blend === 'multiply',
            GLOW: this.glowMap !== null,
        };
        return Object.entries(features)
            .map(([name, used]) => (used ? `#define QUAKE_${name}\n` : ''))
            .join('');
    }

    /** @override @param {THREE.WebGLProgramParametersWithUniforms} shader */
    onBeforeCompile(shader) {
        const common = this.customProgramCacheKey() + COMMON_GLSL;
        shader.vertexShader = inserted(shader.vertexShader, {
            'void main()': common + VERTEX_HEAD,
            '#include <begin_vertex>': VERTEX_NORMAL,
            '#include <fog_vertex>': VERTEX_END,
        });
        shader.fragmentShader = inserted(shader.fragmentShader, {
            'void main()': common + FRAGMENT_HEAD,
            '#include <opaque_fragment>': FRAGMENT_COLOUR,
        });
        Object.assign(shader.uniforms, this.lightgrid?.uniforms, this.probes?.uniforms, {
            quakeLightGain: live(() => this.lightGain),
            quakeDisplayGain: live(() => this.displayGain),
            quakeGlowMap: live(() => this.glowMap),
            quakeShowTextures: live(() => this.show.textures),
            quakeShowLight: live(() => this.show.light),
            quakeShowLuxels: live(() => this.show.luxels),
        });
    }

    /**
     * @override
     * @param {THREE.WebGLRenderer} renderer
     * @param {THREE.Scene} _scene
     * @param {THREE.Camera} camera
     * @param {THREE.BufferGeometry} geometry
     * @param {THREE.Object3D} object
     */
    onBeforeRender(renderer, _scene, camera, geometry, object) {
        this.lightgrid?.updateUniforms(camera);
        if (!this.probes) return;
        if (!geometry.boundingSphere) geometry.computeBoundingSphere();
        const { center } = /** @type {THREE.Sphere} */ (geometry.boundingSphere);
        this.probes.updateUniforms(camera, center.clone().applyMatrix4(object.matrixWorld));
        // Otherwise the renderer sends no uniforms for an object that has the material of the one before.
        renderer.state.useProgram(/** @type {WebGLProgram} */ (/** @type {unknown} */ (null)));
    }
}

/**
 * A normal of the world, as a new unit vector in a node's axes.
 * @param {THREE.Object3D} node
 * @param {THREE.Vector3} normal
 */
function normalIn(node, normal) {
    return normal.clone().applyNormalMatrix(new THREE.Matrix3().setFromMatrix4(node.matrixWorld).transpose());
}

/** The light for things that move. It follows the level's root node, however that is moved, turned or scaled. */
export class Lightgrid {
    #texels;
    #cellFromRoot;

    /**
     * @param {GridDescription} description
     * @param {Uint8Array} texels The volume, as RGBA.
     * @param {THREE.Object3D} root
     */
    constructor(description, texels, root) {
        const { origin, spacing, counts, size, firstSlice, ambientScale } = description;
        this.description = description;
        this.root = root;
        this.#texels = texels;
        this.#cellFromRoot = new THREE.Matrix4()
            .makeScale(...spacing)
            .setPosition(...origin)
            .invert();
        this.texture = new THREE.Data3DTexture(texels, ...size);
        this.texture.minFilter = this.texture.magFilter = THREE.LinearFilter;
        this.texture.needsUpdate = true;
        this.uniforms = {
            gridVolume: { value: this.texture },
            gridCounts: { value: counts },
            gridFirstSlices: { value: [firstSlice.ambient, firstSlice.directed, firstSlice.direction] },
            gridAmbientScale: { value: ambientScale },
            gridCellFromView: { value: new THREE.Matrix4() },
            rootNormalFromView: { value: new THREE.Matrix3() },
        };
    }

    /**
     * A material that the grid lights at each pixel. Its mesh needs normals, and may be skinned or instanced.
     * @param {THREE.MeshBasicMaterialParameters} [parameters] Such as `map` and `color`.
     */
    createMaterial(parameters) {
        const material = new QuakeMaterial(parameters);
        material.lighting = 'grid';
        material.lightgrid = this;
        material.displayGain = this.description.displayGain;
        return material;
    }

    /**
     * The grid's values at a point of the world. Outside the grid, they are those of its nearest edge.
     * @param {THREE.Vector3} position
     * @returns {{ambient: THREE.Vector3, directed: THREE.Vector3, direction: THREE.Vector3}} Two encoded colours, and
     *     the unit vector towards the light in the world's axes.
     */
    sample(position) {
        const light = this.#sampleInRoot(position);
        light.direction.transformDirection(this.root.matrixWorld);
        return light;
    }

    /**
     * What `createMaterial` shows of a white surface, as a linear colour. It passes 1 where light is overbright.
     * @param {THREE.Vector3} position In the world, as is `normal`.
     * @param {THREE.Vector3} normal
     */
    colourAt(position, normal, target = new THREE.Color()) {
        const { ambient, directed, direction } = this.#sampleInRoot(position);
        const facing = Math.max(normalIn(this.root, normal).dot(direction), 0);
        const light = ambient.addScaledVector(directed, facing).clampScalar(0, 1);
        return target.setFromVector3(light.multiplyScalar(this.description.displayGain)).convertSRGBToLinear();
    }

    /**
     * Whether a grid point has light of its own, as one in a wall has not.
     * @param {THREE.Vector3} point Whole numbers, below `description.counts`.
     */
    isOpen(point) {
        return this.#texels[this.#offsetOf(point, this.description.firstSlice.ambient) + 3] > 0;
    }

    /** @param {THREE.Camera} camera The one that is about to draw. */
    updateUniforms(camera) {
        const fromView = this.uniforms.gridCellFromView.value;
        fromView.multiplyMatrices(camera.matrixWorldInverse, this.root.matrixWorld).invert();
        this.uniforms.rootNormalFromView.value.getNormalMatrix(fromView);
        fromView.premultiply(this.#cellFromRoot);
    }

    /** @param {THREE.Vector3} point @param {number} firstSlice */
    #offsetOf(point, firstSlice) {
        const [width, height] = this.description.size;
        return 4 * (point.x + width * (point.z + height * (point.y + firstSlice)));
    }

    /** @param {THREE.Vector3} position In the world. */
    #sampleInRoot(position) {
        const { counts, firstSlice, ambientScale } = this.description;
        const last = new THREE.Vector3(...counts).subScalar(1);
        const cell = this.root.worldToLocal(position.clone()).applyMatrix4(this.#cellFromRoot);
        const low = cell.clamp(new THREE.Vector3(), last).clone().floor();
        const share = cell.sub(low);
        const point = new THREE.Vector3();
        const texel = new THREE.Vector3();
        const field = (/** @type {number} */ slice) => {
            const sum = new THREE.Vector3();
            for (let corner = 0; corner < 8; ++corner) {
                const [x, y, z] = [corner & 1, (corner >> 1) & 1, corner >> 2];
                const weight = (x ? share.x : 1 - share.x) * (y ? share.y : 1 - share.y) * (z ? share.z : 1 - share.z);
                texel.fromArray(this.#texels, this.#offsetOf(point.set(x, y, z).add(low).min(last), slice));
                sum.addScaledVector(texel, weight / 255);
            }
            return sum;
        };
        return {
            ambient: field(firstSlice.ambient).multiplyScalar(ambientScale),
            directed: field(firstSlice.directed),
            direction: field(firstSlice.direction).multiplyScalar(2).subScalar(1).normalize(),
        };
    }
}

const PROBES_VERSION = 1;
/** Where a probe's record has its light and its walls, in bytes. */
const [PROBE_LIGHT, PROBE_WALLS, PROBE_END] = [12, 66, 102];
/** A probe behind a wall counts only where no other does. */
const HIDDEN_WEIGHT = 1e-9;

/** @param {THREE.Vector3} cell Whole numbers. */
const cellKey = ({ x, y, z }) => x + 2 ** 17 * (y + 2 ** 17 * z);

/** Spherical-harmonic light for things that move. Like the lightgrid, it follows the level's root node. */
export class LightProbes {
    #records;
    #scale;
    #sets;

    /**
     * @param {ProbesDescription} description
     * @param {ArrayBuffer} records
     * @param {THREE.Object3D} root
     * @param {number} scale Metres for each map unit.
     */
    constructor(description, records, root, scale) {
        this.description = description;
        this.root = root;
        this.#records = new DataView(records);
        this.#scale = scale;
        this.count = 0;
        this.#sets = description.sets.map(({ count, reach, weight }) => {
            const set = { reach: new THREE.Vector3(...reach), weight, cells: new Map() };
            for (const end = this.count + count; this.count < end; ++this.count) {
                const key = cellKey(this.positionOf(this.count).divide(set.reach).floor());
                if (!set.cells.has(key)) set.cells.set(key, []);
                set.cells.get(key).push(this.count);
            }
            return set;
        });
        this.uniforms = {
            probeLight: { value: new THREE.SphericalHarmonics3().coefficients },
            probeLimit: { value: description.limit ?? Number.MAX_SAFE_INTEGER },
            rootNormalFromView: { value: new THREE.Matrix3() },
        };
    }

    /**
     * A material that the probes around the middle of each mesh light. The mesh needs normals, and may be skinned.
     * @param {THREE.MeshBasicMaterialParameters} [parameters] Such as `map` and `color`.
     */
    createMaterial(parameters) {
        const material = new QuakeMaterial({ toneMapped: this.description.limit === undefined, ...parameters });
        material.lighting = 'probes';
        material.probes = this;
        material.displayGain = this.description.limit ?? 1;
        return material;
    }

    /**
     * Where a probe is, in the root node's space.
     * @param {number} probe Below `count`.
     */
    positionOf(probe, target = new THREE.Vector3()) {
        const first = probe * this.description.stride;
        const at = (/** @type {number} */ byte) => this.#records.getFloat32(first + byte, true);
        return target.set(at(0), at(4), at(8));
    }

    /**
     * One probe's light. Its `getAt` gives the encoded light of a normal in the root node's axes.
     * @param {number} probe Below `count`.
     */
    lightOf(probe, target = new THREE.SphericalHarmonics3()) {
        target.coefficients.forEach((term, i) => this.#halves(probe, PROBE_LIGHT + 6 * i, term));
        return target;
    }

    /**
     * The same for a point of the world, mixed from the probes that are near it and not behind a wall.
     * @param {THREE.Vector3} position
     */
    sample(position, target = new THREE.SphericalHarmonics3()) {
        const point = this.root.worldToLocal(position.clone());
        const [offset, cell, light] = [new THREE.Vector3(), new THREE.Vector3(), new THREE.SphericalHarmonics3()];
        let total = 0;
        target.zero();
        for (const { reach, weight, cells } of this.#sets) {
            const first = point.clone().divide(reach).floor().subScalar(1);
            for (let i = 0; i < 27; ++i) {
                cell.set(i % 3, Math.floor(i / 3) % 3, Math.floor(i / 9)).add(first);
                for (const probe of cells.get(cellKey(cell)) ?? []) {
                    offset.subVectors(point, this.positionOf(probe, offset));
                    const tent = (/** @type {'x' | 'y' | 'z'} */ a) => Math.max(1 - Math.abs(offset[a]) / reach[a], 0);
                    const nearness = weight * tent('x') * tent('y') * tent('z');
                    if (nearness === 0) continue;
                    const share = nearness * Math.max(this.#seen(probe, offset), HIDDEN_WEIGHT);
                    target.addScaledSH(this.lightOf(probe, light), share);
                    total += share;
                }
            }
        }
        return total > 0 ? target.scale(1 / total) : this.lightOf(this.#nearest(point), target);
    }

    /**
     * What `createMaterial` shows of a white surface, as a linear colour.
     * @param {THREE.Vector3} position In the world, as is `normal`.
     * @param {THREE.Vector3} normal
     */
    colourAt(position, normal, target = new THREE.Color()) {
        return this.colourOf(this.sample(position), normalIn(this.root, normal), target);
    }

    /**
     * The same from what `sample` or `lightOf` gave.
     * @param {THREE.SphericalHarmonics3} light
     * @param {THREE.Vector3} normal A unit vector in the root node's axes.
     */
    colourOf(light, normal, target = new THREE.Color()) {
        const shown = light.getAt(normal, new THREE.Vector3()).clampScalar(0, Infinity);
        shown.divideScalar(Math.max(Math.max(...shown) / this.uniforms.probeLimit.value, 1));
        return target.setFromVector3(shown).convertSRGBToLinear();
    }

    /** @param {THREE.Camera} camera The one that is about to draw. @param {THREE.Vector3} position In the world. */
    updateUniforms(camera, position) {
        this.uniforms.probeLight.value = this.sample(position).coefficients;
        const viewFromRoot = camera.matrixWorldInverse.clone().multiply(this.root.matrixWorld);
        this.uniforms.rootNormalFromView.value.setFromMatrix4(viewFromRoot).transpose();
    }

    /** @param {number} probe @param {number} byte @param {THREE.Vector3} target */
    #halves(probe, byte, target) {
        const at = (/** @type {number} */ more) =>
            THREE.DataUtils.fromHalfFloat(this.#records.getUint16(probe * this.description.stride + byte + more, true));
        return target.set(at(0), at(2), at(4));
    }

    /** From 1 in the open to 0 at any of the probe's walls. @param {number} probe @param {THREE.Vector3} offset */
    #seen(probe, offset) {
        const wall = new THREE.Vector3();
        let seen = 1;
        for (let byte = PROBE_WALLS; byte < PROBE_END; byte += 6) {
            const distance = this.#halves(probe, byte, wall).multiplyScalar(this.#scale).length();
            if (distance === 0) break;
            const gap = distance - offset.dot(wall) / distance;
            seen *= THREE.MathUtils.clamp(gap / Math.min(distance, this.description.wallFade), 0, 1);
        }
        return seen;
    }

    /** @param {THREE.Vector3} point In the root node's space. */
    #nearest(point) {
        const position = new THREE.Vector3();
        let [nearest, least] = [0, Infinity];
        for (let probe = 0; probe < this.count; ++probe) {
            const squared = this.positionOf(probe, position).distanceToSquared(point);
            if (squared < least) [nearest, least] = [probe, squared];
        }
        return nearest;
    }
}

/**
 * The bytes of a file that lies beside a glTF, or inside a GLB.
 * @param {GLTFParser} parser
 * @param {Resource} resource
 * @returns {Promise<ArrayBuffer>}
 */
async function loadBytes(parser, { file, bufferView }) {
    if (bufferView !== undefined) return parser.getDependency('bufferView', bufferView);
    const uri = file.split('/').map(encodeURIComponent).join('/');
    const url = THREE.LoaderUtils.resolveURL(uri, parser.options.path);
    return /** @type {ArrayBuffer} */ (await parser.fileLoader.loadAsync(url));
}

/**
 * @param {GLTFParser} parser
 * @param {Resource} resource
 * @returns {Promise<THREE.Texture>}
 */
async function loadImage(parser, resource) {
    if (resource.texture !== undefined) {
        const texture = await parser.getDependency('texture', resource.texture);
        if (!texture) throw new Error(`${resource.file} could not be loaded`);
        return texture;
    }
    const { data, width, height } = new EXRLoader().parse(await loadBytes(parser, resource));
    const texture = new THREE.DataTexture(data, width, height, THREE.RGBAFormat, THREE.HalfFloatType);
    texture.colorSpace = THREE.LinearSRGBColorSpace;
    texture.minFilter = texture.magFilter = THREE.LinearFilter;
    // Repeating undoes a tile's UDIM offset. EXRLoader puts the bottom row first.
    texture.wrapS = texture.wrapT = THREE.RepeatWrapping;
    texture.repeat.y = -1;
    texture.needsUpdate = true;
    return texture;
}

/**
 * One side of a box that is infinitely far away: it turns with its parent, but never comes nearer.
 * @param {string} name Its axis, such as "-x".
 * @param {SkyFace} face
 * @param {THREE.Texture} map
 */
function createSkyFace(name, { right, up }, map) {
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

/** A level that has been loaded. */
export class Level {
    #parser;
    /** @type {Map<Resource, Promise<THREE.Texture>>} */
    #images = new Map();
    /** @type {Set<THREE.BufferGeometry>} */
    #geometries = new Set();
    #layer = '';

    /**
     * @param {GLTFParser} parser
     * @param {Description} description
     * @param {THREE.Object3D} root
     */
    constructor(parser, description, root) {
        this.#parser = parser;
        this.description = description;
        /** Move, turn or scale this node or any above it: the sky and the lightgrid follow. */
        this.root = root;
        /** @type {Show} */
        this.show = { textures: true, light: true, luxels: false };
        /** @type {Set<QuakeMaterial>} */
        this.materials = new Set();
        /** @type {THREE.Group | null} A child of `root`. */
        this.sky = null;
        /** @type {Lightgrid | null} */
        this.lightgrid = null;
        /** @type {LightProbes | null} */
        this.probes = null;
        root.traverse((node) => {
            if (!(node instanceof THREE.Mesh && node.material instanceof QuakeMaterial)) return;
            node.material.show = this.show;
            this.materials.add(node.material);
            this.#geometries.add(node.geometry);
        });
    }

    /** Loads what the glTF's own objects do not name. The plug-in calls it. */
    async load() {
        const light = this.description.lightmaps && this.useLayer('light');
        await Promise.all([light, this.#loadSky(), this.#loadGrid(), this.#loadProbes()]);
    }

    /**
     * Lights the lightmapped surfaces with another layer, which is loaded when first used. A shadow map's distances
     * are drawn as a sharp edge.
     * @param {string} name A key of `description.lightmaps`.
     */
    async useLayer(name) {
        const layer = this.description.lightmaps?.[name];
        if (!layer) throw new Error(`the level has no lightmap layer "${name}"`);
        this.#layer = name;
        const textures = await Promise.all(layer.tiles.map((tile) => this.#image(tile)));
        if (this.#layer !== name) return;
        for (const material of this.materials) {
            if (material.lighting !== 'lightmap') continue;
            const texture = textures[layer.tiles.findIndex(({ tile }) => tile === material.userData.tile)];
            if (!texture) throw new Error(`${material.name} names no tile: export the level with --engine three`);
            texture.channel = 1;
            material.lightMap = texture;
            material.lightEncoding = layer.encoding ?? 'light';
            material.lightGain = layer.gain;
            material.displayGain = layer.displayGain;
            material.needsUpdate = true;
        }
    }

    /**
     * A camera at the level's start, as a child of `root`.
     * @param {number} aspect The picture's width over its height.
     */
    createCamera(aspect) {
        const { camera: start, scale } = this.description;
        const halfHeight = Math.tan(THREE.MathUtils.degToRad(start.fieldOfView / 2)) / aspect;
        const fieldOfView = 2 * THREE.MathUtils.radToDeg(Math.atan(halfHeight));
        const camera = new THREE.PerspectiveCamera(fieldOfView, aspect, 4 * scale, 2 ** 18 * scale);
        camera.position.fromArray(start.position);
        camera.quaternion.fromArray(start.rotation);
        this.root.add(camera);
        return camera;
    }

    /** Frees what the level holds on the GPU. */
    dispose() {
        for (const geometry of this.#geometries) geometry.dispose();
        for (const material of this.materials) {
            material.map?.dispose();
            material.glowMap?.dispose();
            material.dispose();
        }
        this.sky?.traverse((face) => face instanceof THREE.Mesh && face.material.dispose());
        this.lightgrid?.texture.dispose();
        for (const image of this.#images.values()) image.then((texture) => texture.dispose());
    }

    /** @param {Resource} resource */
    #image(resource) {
        const image = this.#images.get(resource) ?? loadImage(this.#parser, resource);
        this.#images.set(resource, image);
        return image;
    }

    async #loadSky() {
        if (!this.description.sky) return;
        const faces = await Promise.all(
            Object.entries(this.description.sky.faces).map(async ([name, face]) =>
                createSkyFace(name, face, await this.#image(face)),
            ),
        );
        for (const face of faces) this.#geometries.add(face.geometry);
        this.sky = new THREE.Group().add(...faces);
        this.sky.name = 'sky';
        this.root.add(this.sky);
    }

    async #loadGrid() {
        const grid = this.description.lightgrid;
        if (!grid) return;
        const volume = readKtx2(new Uint8Array(await loadBytes(this.#parser, grid.ktx2)));
        this.lightgrid = new Lightgrid(grid, volume.levels[0].levelData, this.root);
    }

    async #loadProbes() {
        const { probes, scale } = this.description;
        if (probes?.version !== PROBES_VERSION) return;
        this.probes = new LightProbes(probes, await loadBytes(this.#parser, probes), this.root, scale);
    }
}

/**
 * Makes a material add to, or multiply, what is behind it. The export has moved such an image's strength into its
 * alpha; multiplying that back in before the image is filtered gives the original.
 * @param {QuakeMaterial} material
 * @param {'add' | 'multiply'} blend
 */
async function restoreBlend(material, blend) {
    material.setValues({
        blending: THREE.CustomBlending,
        blendSrc: blend === 'add' ? THREE.OneFactor : THREE.DstColorFactor,
        blendDst: blend === 'add' ? THREE.OneFactor : THREE.ZeroFactor,
        blendSrcAlpha: THREE.ZeroFactor,
        blendDstAlpha: THREE.OneFactor,
        forceSinglePass: true,
        fog: false,
    });
    if (!material.map) return;
    const image = /** @type {ImageBitmapSource} */ (material.map.image);
    material.map.image = await createImageBitmap(image, { premultiplyAlpha: 'premultiply' });
}

/** @type {WeakMap<GLTF, Level>} */
const levels = new WeakMap();

/**
 * The level that the plug-in found in a glTF.
 * @param {GLTF} gltf
 */
export function levelOf(gltf) {
    const level = levels.get(gltf);
    if (!level) throw new Error('this glTF is not a lightmapped level from q3kiln, or Q3KilnPlugin is not registered');
    return level;
}

/**
 * Leaves alone any glTF that q3kiln did not write, and its preview form, which needs no plug-in.
 * @implements {GLTFLoaderPlugin}
 */
export class Q3KilnPlugin {
    name = 'q3kiln';
    #parser;
    /** @type {Description | undefined} */
    #description;

    /** @param {GLTFParser} parser */
    constructor(parser) {
        const description = parser.json.scenes?.[0]?.extras?.q3kiln;
        this.#parser = parser;
        this.#description = description?.form === 'preview' ? undefined : description;
    }

    async beforeRoot() {
        if (!this.#description) return;
        const { version, lightmapUvs } = this.#description;
        if (version !== VERSION)
            throw new Error(`the level is of version ${version}: use the q3kiln.js that was exported with it`);
        if (lightmapUvs === 'COLOR_0')
            throw new Error('the level has its lightmap UVs in vertex colours: export it with --engine three');
    }

    /** @param {number} index */
    loadMaterial(index) {
        return this.#description ? this.#createMaterial(index) : null;
    }

    /** @param {GLTF} gltf */
    async afterRoot(gltf) {
        if (!this.#description) return;
        const level = new Level(this.#parser, this.#description, gltf.scene.children[0]);
        await level.load();
        levels.set(gltf, level);
    }

    /** @param {number} index */
    async #createMaterial(index) {
        const definition = this.#parser.json.materials[index];
        const { extras, alphaMode = 'OPAQUE', emissiveTexture, pbrMetallicRoughness: pbr = {} } = definition;
        const hdr = this.#description?.range === 'hdr';
        const factor = pbr.baseColorFactor ?? [1, 1, 1, 1];
        const selfLit = extras.lighting === 'self';
        const material = new QuakeMaterial({
            name: definition.name,
            userData: { ...extras },
            visible: extras.lighting !== 'hidden',
            color: new THREE.Color().fromArray(selfLit ? (definition.emissiveFactor ?? [0, 0, 0]) : factor),
            opacity: factor[3],
            side: definition.doubleSided ? THREE.DoubleSide : THREE.FrontSide,
            transparent: alphaMode === 'BLEND',
            depthWrite: alphaMode !== 'BLEND',
            alphaTest: alphaMode === 'MASK' ? (definition.alphaCutoff ?? 0.5) : 0,
            // Decals and overlays lie in the plane of the wall behind them.
            polygonOffset: alphaMode !== 'OPAQUE',
            polygonOffsetFactor: -1,
            polygonOffsetUnits: -2,
            toneMapped: hdr,
        });
        material.lighting = extras.lighting;
        material.lightGain = hdr ? (extras.lightGain ?? 1) : 1;
        material.displayGain = hdr ? 1 : (extras.displayGain ?? 1);
        const images = { map: pbr.baseColorTexture, glowMap: selfLit ? undefined : emissiveTexture };
        await Promise.all(
            Object.entries(images).map(([slot, image]) => image && this.#parser.assignTexture(material, slot, image)),
        );
        if (extras.blend) await restoreBlend(material, extras.blend);
        this.#parser.associations.set(material, { materials: index });
        return material;
    }
}
