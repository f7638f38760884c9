import { MathUtils } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { levelOf, Q3KilnPlugin } from '../../../export/engines/three/q3kiln.js';
import { createLeakLine, discard, GridBalls, Probe, ProbeBalls } from './markers.js';
import { fromMap, toMap } from './space.js';

/**
 * @import { Camera } from 'three'
 * @import { Level } from '../../../export/engines/three/q3kiln.js'
 *
 * @typedef {object} Mode
 * @property {string} name As the address has it, and for the first three q3kiln render.
 * @property {string} label
 * @property {boolean} textures
 * @property {string} [layer] The lightmap layer that lights it; or, if it ends in _, the start of the names of several,
 *     which it shows in turn. A level without such a layer lacks the mode.
 *
 * @typedef {object} Overlay
 * @property {string} label
 * @property {string} key
 * @property {boolean} [startsOn]
 * @property {(stage: Stage) => {visible: boolean} | null} find Null if the level has no such thing.
 */

const ANISOTROPY = 8;
const LEAK_VIEW_STEP = 16;
const WHOLE_LIGHT = 'light';

/** The keys 1, 2, 3 and on choose these. @type {Mode[]} */
export const MODES = [
    { name: 'lit', label: 'Lit', textures: true, layer: WHOLE_LIGHT },
    { name: 'light', label: 'Light only', textures: false, layer: WHOLE_LIGHT },
    { name: 'textures', label: 'Textures only', textures: true },
    { name: 'direct', label: 'Direct', textures: false, layer: 'direct' },
    { name: 'indirect', label: 'Indirect', textures: false, layer: 'indirect' },
    { name: 'occlusion', label: 'Occlusion', textures: false, layer: 'occlusion' },
    { name: 'direction', label: 'Direction', textures: false, layer: 'direction' },
    { name: 'shadow', label: 'Shadow map', textures: false, layer: 'shadow_' },
];

/** @type {Overlay[]} */
export const OVERLAYS = [
    { label: 'Luxels', key: 'L', find: (stage) => stage.luxels },
    { label: 'Lightgrid', key: 'G', find: (stage) => stage.grid },
    { label: 'SH probes', key: 'O', find: (stage) => stage.probeBalls },
    { label: 'Probe', key: 'P', find: (stage) => stage.probe },
    { label: 'Leak path', key: 'K', find: (stage) => stage.leak, startsOn: true },
];

/** One state of the level, with the markers that belong to it. */
export class Stage {
    #shows = 0;

    /** @param {ArrayBuffer} glb @param {number[]} leakPath */
    static async load(glb, leakPath) {
        const loader = new GLTFLoader().register((parser) => new Q3KilnPlugin(parser));
        return new Stage(levelOf(await loader.parseAsync(glb, '')), leakPath);
    }

    /** @param {Level} level @param {number[]} leakPath */
    constructor(level, leakPath) {
        const leak = fromMap(leakPath);
        this.level = level;
        this.leakPath = leak;
        this.luxels = level.description.lightmaps ? { visible: false } : null;
        this.grid = level.lightgrid && new GridBalls(level.lightgrid);
        this.probeBalls = level.probes && new ProbeBalls(level.probes);
        const source = level.probes ?? level.lightgrid;
        this.probe = source && new Probe(source);
        this.leak = leak.length > 1 ? createLeakLine(leak) : null;
        for (const marker of [this.grid, this.probeBalls, this.probe, this.leak]) if (marker) level.root.add(marker);
        for (const texture of level.textures) texture.anisotropy = ANISOTROPY;
    }

    get start() {
        const { origin, yaw, pitch } = this.level.description.camera;
        return [...origin, yaw, pitch];
    }

    /**
     * A pose that looks outward along the leak's path, from just above and behind one of its corners.
     * @param {number} step 0 is the entity that the leak reaches.
     */
    poseOnLeak(step) {
        const path = [...this.leakPath].reverse();
        const [from, to] = path.slice(step % (path.length - 1));
        const eye = from.clone().addScaledVector(to.clone().sub(from).normalize(), -LEAK_VIEW_STEP);
        eye.y += LEAK_VIEW_STEP / 2;
        eye.z += LEAK_VIEW_STEP / 4;
        const [x, y, z] = toMap(to.clone().sub(eye));
        return [...toMap(eye), ...[Math.atan2(y, x), Math.atan2(-z, Math.hypot(x, y))].map(MathUtils.radToDeg)];
    }

    /** The flags that make q3kiln render draw as a mode does, or as nearly as it can. @param {Mode} mode */
    renderFlags({ name, textures }) {
        const mode = name === 'lit' ? [] : [`--mode ${textures ? name : 'light'}`];
        return this.level.description.range === 'clamped' ? mode : [...mode, '--overbright'];
    }

    /** Vertex light is whole light too, so every level has that. @param {Mode} mode */
    has(mode) {
        return (mode.layer ?? WHOLE_LIGHT) === WHOLE_LIGHT || this.layerOf(mode, 0) !== undefined;
    }

    /**
     * The name of the layer that a mode shows, if the level has one.
     * @param {Mode} mode
     * @param {number} turn How often the mode has been chosen again.
     */
    layerOf({ layer }, turn) {
        const fits = (/** @type {string} */ name) => (layer?.endsWith('_') ? name.startsWith(layer) : name === layer);
        const names = Object.keys(this.level.description.lightmaps ?? {}).filter(fits);
        return names.at(turn % names.length);
    }

    /** @param {Mode} mode @param {number} turn @param {Set<Overlay>} overlays */
    async show(mode, turn, overlays) {
        // Nothing changes until the layer has loaded, and by then another mode may have been chosen.
        const asked = ++this.#shows;
        const layer = this.layerOf(mode, turn);
        if (layer) await this.level.useLayer(layer);
        if (asked !== this.#shows) return;
        for (const overlay of OVERLAYS) {
            const found = overlay.find(this);
            if (found) found.visible = overlays.has(overlay);
        }
        const { lightgrid, probes, show } = this.level;
        if (lightgrid && probes) this.probe?.lightBy(this.grid?.visible ? lightgrid : probes);
        const luxels = this.luxels?.visible ?? false;
        Object.assign(show, { textures: mode.textures, light: mode.layer !== undefined, luxels });
    }

    /** @param {Camera} camera */
    follow(camera) {
        for (const marker of [this.grid, this.probeBalls, this.probe]) if (marker?.visible) marker.follow(camera);
    }

    dispose() {
        for (const marker of [this.grid, this.probeBalls, this.probe, this.leak]) discard(marker);
        this.level.root.removeFromParent();
        this.level.dispose();
    }
}
