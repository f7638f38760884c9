import * as THREE from 'three';
// @ts-expect-error: @types/three does not declare this module.
import { read as readKtx2 } from 'three/addons/libs/ktx-parse.module.js';
import { PROBES_VERSION } from './description.js';
import { Lightgrid } from './lightgrid.js';
import { QuakeMaterial } from './material.js';
import { LightProbes } from './probes.js';
import { loadBytes, loadImage } from './resources.js';
import { createSkyFace } from './sky.js';

/** @import { GLTFParser } from 'three/addons/loaders/GLTFLoader.js' */
/** @import { Description, Resource } from './description.js' */
/** @import { Show } from './material.js' */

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
