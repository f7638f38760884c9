import * as THREE from 'three';
import { COMMON_GLSL, FRAGMENT_COLOUR, FRAGMENT_HEAD, VERTEX_END, VERTEX_HEAD, VERTEX_NORMAL } from './glsl.js';

/** @import { Encoding } from './description.js' */
/** @import { Lightgrid } from './lightgrid.js' */
/** @import { LightProbes } from './probes.js' */

/** @typedef {{textures: boolean, light: boolean, luxels: boolean}} Show What a level's materials draw. */

/**
 * @param {string} source
 * @param {Record<string, string>} additions Code, by the text that it goes before.
 */
function inserted(source, additions) {
    for (const [place, code] of Object.entries(additions)) {
        if (!source.includes(place)) throw new Error(`q3kiln.js does not fit three.js r${THREE.REVISION}: no ${place}`);
        source = source.replace(place, () => `${code}\n${place}`);
    }
    return source;
}

/**
 * A uniform that is read anew each time that it is sent.
 * @param {() => unknown} read
 */
export function live(read) {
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
        return this.#defines();
    }

    /** @returns {Record<string, boolean>} By their names after QUAKE_. */
    features() {
        return {
            VERTEX_LIGHT: this.vertexColors && this.lighting === 'vertex',
            LINEAR_LIGHTMAP: this.lightMap?.colorSpace === THREE.LinearSRGBColorSpace,
            DISTANCE: this.lightEncoding === 'distance',
            GRID: this.lightgrid !== null,
            PROBES: this.probes !== null,
            DECODED_MAP: this.map?.colorSpace === THREE.SRGBColorSpace,
            MULTIPLY: this.userData.blend === 'multiply',
            GLOW: this.glowMap !== null,
        };
    }

    /**
     * What sets its colour: code by the text of three.js that it goes before, and uniforms.
     * @returns {{vertex: Record<string, string>, fragment: Record<string, string>,
     *     uniforms: Record<string, THREE.IUniform>}}
     */
    additions() {
        return { vertex: {}, fragment: { '#include <opaque_fragment>': FRAGMENT_COLOUR }, uniforms: {} };
    }

    #defines() {
        return Object.entries(this.features())
            .map(([name, used]) => (used ? `#define QUAKE_${name}\n` : ''))
            .join('');
    }

    /** @override @param {THREE.WebGLProgramParametersWithUniforms} shader */
    onBeforeCompile(shader) {
        const common = this.#defines() + COMMON_GLSL;
        const { vertex, fragment, uniforms } = this.additions();
        const vertexShader = inserted(shader.vertexShader, {
            'void main()': common + VERTEX_HEAD,
            '#include <begin_vertex>': VERTEX_NORMAL,
            '#include <fog_vertex>': VERTEX_END,
        });
        shader.vertexShader = inserted(vertexShader, vertex);
        const fragmentShader = inserted(shader.fragmentShader, { 'void main()': common + FRAGMENT_HEAD });
        shader.fragmentShader = inserted(fragmentShader, fragment);
        Object.assign(shader.uniforms, this.lightgrid?.uniforms, this.probes?.uniforms, uniforms, {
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
 * Blends a material's colour by these factors, and leaves the alpha of the picture alone.
 * @param {QuakeMaterial} material
 * @param {THREE.BlendingSrcFactor} blendSrc
 * @param {THREE.BlendingDstFactor} blendDst
 */
export function blendBy(material, blendSrc, blendDst) {
    material.setValues({
        blending: THREE.CustomBlending,
        blendSrc,
        blendDst,
        blendSrcAlpha: THREE.ZeroFactor,
        blendDstAlpha: THREE.OneFactor,
        forceSinglePass: true,
        fog: false,
    });
}

/**
 * Makes a material with no stages add to, or multiply, what is behind it. The export has moved such an image's strength
 * into its alpha; multiplying that back in before the image is filtered gives the original.
 * @param {QuakeMaterial} material
 * @param {'add' | 'multiply'} blend
 */
export async function restoreBlend(material, blend) {
    if (blend === 'add') blendBy(material, THREE.OneFactor, THREE.OneFactor);
    else blendBy(material, THREE.DstColorFactor, THREE.ZeroFactor);
    if (!material.map) return;
    const image = /** @type {ImageBitmapSource} */ (material.map.image);
    material.map.image = await createImageBitmap(image, { premultiplyAlpha: 'premultiply' });
}
