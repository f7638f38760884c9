import * as THREE from 'three';
// @ts-expect-error: @types/three does not declare this module.
import { read as readKtx2 } from 'three/addons/libs/ktx-parse.module.js';
import { Clock } from './clock.js';
import { PROBES_VERSION, SCRIPT_VERSION } from './description.js';
import { Lightgrid } from './lightgrid.js';
import { QuakeMaterial } from './material.js';
import { LightProbes } from './probes.js';
import { loadBytes, loadImage } from './resources.js';
import { createSkyFace, createSkyMask } from './sky.js';
import { arrangePasses, StagedMaterial, Stages } from './staged.js';

/** @import { GLTFParser } from 'three/addons/loaders/GLTFLoader.js' */
/** @import { Description, Layer, Resource } from './description.js' */
/** @import { Show } from './material.js' */

/** The layers that make up the whole light of a level with styles. */
const STYLED_LAYERS = ['steady', 'slot1', 'slot2', 'slot3'];

/** @param {THREE.Object3D} root */
function meshesOf(root) {
    /** @type {THREE.Mesh<THREE.BufferGeometry, QuakeMaterial>[]} */
    const meshes = [];
    root.traverse((node) => node instanceof THREE.Mesh && node.material instanceof QuakeMaterial && meshes.push(node));
    return meshes;
}

/** Its near and far planes are in its parent's units, which three.js takes for the world's. */
class ScaledCamera extends THREE.PerspectiveCamera {
    #scale = 1;

    /** @override @param {boolean} [force] */
    updateMatrixWorld(force) {
        super.updateMatrixWorld(force);
        const scale = this.matrixWorld.getMaxScaleOnAxis();
        const change = scale / this.#scale;
        if (Math.abs(change - 1) < 1e-3 || scale === 0) return;
        this.#scale = scale;
        this.near *= change;
        this.far *= change;
        this.updateProjectionMatrix();
    }
}

/** A level that has been loaded. */
export class Level {
    #parser;
    /** @type {Map<Resource, Promise<THREE.Texture>>} */
    #images = new Map();
    /** @type {Set<THREE.BufferGeometry>} */
    #geometries = new Set();
    #layer = '';
    #clock;
    /** @type {Set<Stages>} */
    #stages = new Set();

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
        this.#clock = new Clock(description.styles ?? []);
        for (const mesh of meshesOf(root)) arrangePasses(mesh);
        for (const { material, geometry } of meshesOf(root)) {
            material.show = this.show;
            this.materials.add(material);
            this.#geometries.add(geometry);
            if (material instanceof StagedMaterial)
                this.#stages.add(Object.assign(material, { clock: this.#clock, root }).stages);
        }
    }

    /** The moment that is drawn, in seconds. It stands still until you set it. */
    get time() {
        return this.#clock.time;
    }

    set time(seconds) {
        this.#clock.time = seconds;
    }

    /** Whether anything changes with `time`. */
    get moves() {
        return [...this.#stages].some(({ code }) => code.moves);
    }

    /** The images of its surfaces and clouds. */
    get textures() {
        const plain = [...this.materials].flatMap(({ map, glowMap }) => [map ?? [], glowMap ?? []].flat());
        return new Set([...plain, ...[...this.#stages].flatMap(({ frames }) => frames.flat())]);
    }

    /**
     * Switches or dims the lights of one style. They keep their pattern.
     * @param {string | number} light A light's targetname, or the number of a style.
     * @param {boolean | number} brightness 1 or true is as it was baked.
     */
    setLight(light, brightness) {
        const { styles, dimmers } = this.#clock;
        const found = styles.filter(({ style, names }) => style === light || names?.some((name) => name === light));
        if (found.length === 0) throw new Error(`the level has no light "${light}" with a style of its own`);
        for (const style of found) dimmers[styles.indexOf(style)] = Number(brightness);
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
        const parts = name === 'light' ? STYLED_LAYERS.flatMap((part) => this.description.lightmaps?.[part] ?? []) : [];
        const [whole, ...slots] = await Promise.all([layer, ...parts].map((each) => this.#tiles(each)));
        if (this.#layer !== name) return;
        for (const material of this.materials) {
            if (material.lighting !== 'lightmap') continue;
            const tile = layer.tiles.findIndex(({ tile }) => tile === material.userData.tile);
            if (tile < 0) throw new Error(`${material.name} names no tile: export the level with --engine three`);
            material.lightMap = whole[tile];
            if (material instanceof StagedMaterial && material.stages.script.styled)
                [material.lightMap = whole[tile], ...material.slotMaps] = slots.map((slot) => slot[tile]);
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
        const camera = new ScaledCamera(fieldOfView, aspect, 4 * scale, 2 ** 18 * scale);
        camera.position.fromArray(start.position);
        camera.quaternion.fromArray(start.rotation);
        this.root.add(camera);
        return camera;
    }

    /** Frees what the level holds on the GPU. */
    dispose() {
        for (const geometry of this.#geometries) geometry.dispose();
        for (const texture of this.textures) texture.dispose();
        for (const material of this.materials) material.dispose();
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

    /** @param {Layer} layer */
    #tiles(layer) {
        return Promise.all(layer.tiles.map(async (tile) => Object.assign(await this.#image(tile), { channel: 1 })));
    }

    async #loadSky() {
        if (!this.description.sky) return;
        const { faces, script, triangles } = this.description.sky;
        const known = script?.version === SCRIPT_VERSION && script.code;
        const clouds = known ? await Stages.load(this.#parser, script, known) : null;
        if (clouds) this.#stages.add(clouds);
        /** @type {THREE.Mesh[]} */
        const parts = await Promise.all(
            Object.entries(faces).map(async ([name, face]) => {
                const image = clouds ? face.box : face;
                // The engine draws no clouds on the floor of the box.
                const over = image && name === '-y' ? null : clouds;
                return createSkyFace(name, face, image ? await this.#image(image) : null, over, this.#clock);
            }),
        );
        if (triangles !== undefined) parts.push(createSkyMask(await this.#parser.getDependency('accessor', triangles)));
        for (const part of parts) this.#geometries.add(part.geometry);
        this.sky = new THREE.Group().add(...parts);
        this.sky.name = 'sky';
        this.root.add(this.sky);
    }

    async #loadGrid() {
        const grid = this.description.lightgrid;
        if (!grid) return;
        const volume = readKtx2(new Uint8Array(await loadBytes(this.#parser, grid.ktx2)));
        this.lightgrid = new Lightgrid(grid, volume.levels[0].levelData, this.root, this.description.range === 'hdr');
    }

    async #loadProbes() {
        const { probes, scale } = this.description;
        if (probes?.version !== PROBES_VERSION) return;
        this.probes = new LightProbes(probes, await loadBytes(this.#parser, probes), this.root, scale);
    }
}
