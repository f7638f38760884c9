import * as THREE from 'three';
import { SCRIPT_VERSION, VERSION } from './description.js';
import { Level } from './level.js';
import { QuakeMaterial, restoreBlend } from './material.js';
import { StagedMaterial, Stages } from './staged.js';

/** @import { GLTF, GLTFLoaderPlugin } from 'three/addons/loaders/GLTFLoader.js' */
/** @import { GLTFParser } from 'three/addons/loaders/GLTFLoader.js' */
/** @import { Description, Script } from './description.js' */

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
        const { extras } = definition;
        /** @type {Script | undefined} One of a later version still has its likeness. */
        const script = extras.script?.version === SCRIPT_VERSION ? extras.script : undefined;
        const hdr = this.#description?.range === 'hdr';
        const parameters = {
            name: definition.name,
            userData: { ...extras },
            polygonOffsetFactor: -1,
            polygonOffsetUnits: -2,
            toneMapped: hdr,
        };
        const material = script?.code
            ? new StagedMaterial(parameters).setStages(await Stages.load(this.#parser, script, script.code))
            : await this.#withLikeness(new QuakeMaterial(parameters), definition);
        material.lighting = extras.lighting;
        material.lightGain = hdr ? (extras.lightGain ?? 1) : 1;
        material.displayGain = hdr ? 1 : (extras.displayGain ?? 1);
        this.#parser.associations.set(material, { materials: index });
        return material;
    }

    /** @param {QuakeMaterial} material @param {any} definition The glTF's material. */
    async #withLikeness(material, definition) {
        const { extras, alphaMode = 'OPAQUE', emissiveTexture, pbrMetallicRoughness: pbr = {} } = definition;
        const factor = pbr.baseColorFactor ?? [1, 1, 1, 1];
        const selfLit = extras.lighting === 'self';
        material.setValues({
            visible: extras.lighting !== 'hidden',
            color: new THREE.Color().fromArray(selfLit ? (definition.emissiveFactor ?? [0, 0, 0]) : factor),
            opacity: factor[3],
            side: definition.doubleSided ? THREE.DoubleSide : THREE.FrontSide,
            transparent: alphaMode === 'BLEND',
            depthWrite: alphaMode !== 'BLEND',
            alphaTest: alphaMode === 'MASK' ? (definition.alphaCutoff ?? 0.5) : 0,
            // Decals and overlays lie in the plane of the wall behind them.
            polygonOffset: alphaMode !== 'OPAQUE',
        });
        const images = { map: pbr.baseColorTexture, glowMap: selfLit ? undefined : emissiveTexture };
        await Promise.all(
            Object.entries(images).map(([slot, image]) => image && this.#parser.assignTexture(material, slot, image)),
        );
        if (extras.blend) await restoreBlend(material, extras.blend);
        return material;
    }
}
