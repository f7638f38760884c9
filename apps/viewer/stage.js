import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { levelOf, Q3KilnPlugin } from '../../export/engines/three/q3kiln.js';
import { createLeakLine, discard, GridBalls, Probe } from './markers.js';
import { fromMap } from './space.js';

/**
 * @import { Camera } from 'three'
 * @import { Level } from '../../export/engines/three/q3kiln.js'
 *
 * @typedef {object} Mode
 * @property {string} label
 * @property {boolean} textures
 * @property {string} [layer] The lightmap layer that lights it. A level without that layer lacks the mode.
 *
 * @typedef {object} Overlay
 * @property {string} label
 * @property {string} key
 * @property {boolean} [startsOn]
 * @property {(stage: Stage) => {visible: boolean} | null} find Null if the level has no such thing.
 */

const ANISOTROPY = 8;
const WHOLE_LIGHT = 'light';

/** The keys 1, 2, 3 and on choose these. @type {Mode[]} */
export const MODES = [
    { label: 'Lit', textures: true, layer: WHOLE_LIGHT },
    { label: 'Light only', textures: false, layer: WHOLE_LIGHT },
    { label: 'Textures only', textures: true },
];

/** @type {Overlay[]} */
export const OVERLAYS = [
    { label: 'Luxels', key: 'L', find: (stage) => stage.luxels },
    { label: 'Lightgrid', key: 'G', find: (stage) => stage.grid },
    { label: 'Probe', key: 'P', find: (stage) => stage.probe },
    { label: 'Leak path', key: 'K', find: (stage) => stage.leak, startsOn: true },
];

/** One state of the level, with the markers that belong to it. */
export class Stage {
    /** @param {ArrayBuffer} glb @param {number[]} leakPath */
    static async load(glb, leakPath) {
        const loader = new GLTFLoader().register((parser) => new Q3KilnPlugin(parser));
        return new Stage(levelOf(await loader.parseAsync(glb, '')), leakPath);
    }

    /** @param {Level} level @param {number[]} leakPath */
    constructor(level, leakPath) {
        const leak = fromMap(leakPath);
        this.level = level;
        this.luxels = level.description.lightmaps ? { visible: false } : null;
        this.grid = level.lightgrid && new GridBalls(level.lightgrid);
        this.probe = level.lightgrid && new Probe(level.lightgrid);
        this.leak = leak.length > 1 ? createLeakLine(leak) : null;
        for (const marker of [this.grid, this.probe, this.leak]) if (marker) level.root.add(marker);
        for (const { map } of level.materials) if (map) map.anisotropy = ANISOTROPY;
    }

    get start() {
        const { origin, yaw, pitch } = this.level.description.camera;
        return [...origin, yaw, pitch];
    }

    /** Vertex light is whole light too, so every level has that. @param {Mode} mode */
    has({ layer = WHOLE_LIGHT }) {
        return layer === WHOLE_LIGHT || layer in (this.level.description.lightmaps ?? {});
    }

    /** @param {Mode} mode @param {Set<Overlay>} overlays */
    async show({ textures, layer }, overlays) {
        for (const overlay of OVERLAYS) {
            const found = overlay.find(this);
            if (found) found.visible = overlays.has(overlay);
        }
        Object.assign(this.level.show, { textures, light: layer !== undefined, luxels: this.luxels?.visible ?? false });
        if (layer && this.level.description.lightmaps?.[layer]) await this.level.useLayer(layer);
    }

    /** @param {Camera} camera */
    follow(camera) {
        for (const marker of [this.grid, this.probe]) if (marker?.visible) marker.follow(camera);
    }

    dispose() {
        for (const marker of [this.grid, this.probe, this.leak]) discard(marker);
        this.level.root.removeFromParent();
        this.level.dispose();
    }
}
