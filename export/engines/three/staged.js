import * as THREE from 'three';
import { Clock } from './clock.js';
import { STAGED_COLOUR, STAGED_END, STAGED_VERTEX_HEAD, STAGED_VERTEX_INPUTS } from './glsl.js';
import { blendBy, live, QuakeMaterial } from './material.js';
import { loadImage } from './resources.js';

/** @import { GLTFParser } from 'three/addons/loaders/GLTFLoader.js' */
/** @import { Code, Script } from './description.js' */

/** The sort of an ordinary see-through surface, which gets the render order of the host's own. */
const BLEND_SORT = 9;
const SCENERY_ORDER = -1000;

/**
 * The factors on what a pass draws and on what is behind it.
 * @satisfies {Record<string, [THREE.BlendingSrcFactor, THREE.BlendingDstFactor]>}
 */
const PASSES = {
    opaque: [THREE.OneFactor, THREE.ZeroFactor],
    add: [THREE.OneFactor, THREE.OneFactor],
    blend: [THREE.OneFactor, THREE.SrcAlphaFactor],
    multiply: [THREE.DstColorFactor, THREE.ZeroFactor],
    // Twice the product, since a colour that is drawn stops at 1.
    brighten: [THREE.DstColorFactor, THREE.SrcColorFactor],
};

/** @type {Record<Code['factor'], keyof PASSES>} */
const FIRST_PASS = { zero: 'opaque', one: 'add', grey: 'blend', colour: 'multiply', brighter: 'brighten' };

/** A shader's code, with the images of its stages. */
export class Stages {
    /** @param {Script} script @param {Code} code @param {THREE.Texture[][]} frames For each stage. */
    constructor(script, code, frames) {
        this.script = script;
        this.code = code;
        this.frames = frames;
    }

    /** @param {GLTFParser} parser @param {Script} script @param {Code} code */
    static async load(parser, script, code) {
        const frames = (script.stages ?? []).map(({ frames = [] }) =>
            Promise.all(frames.map((frame) => loadImage(parser, frame))),
        );
        return new Stages(script, code, await Promise.all(frames));
    }

    /** What the code takes for granted, and its own declarations. */
    get head() {
        const images = this.frames.map((_, stage) => `uniform sampler2D q3Image${stage};\n`);
        return `uniform float q3Time;\n${images.join('')}${this.code.head}`;
    }

    /** @param {() => Clock} clock */
    uniforms(clock) {
        /** @type {Record<string, THREE.IUniform>} */
        const uniforms = { q3Time: live(() => clock().time), q3Styles: live(() => clock().styleLevels()) };
        this.script.stages?.forEach(({ framesPerSecond = 0 }, stage) => {
            const frames = this.frames[stage];
            uniforms[`q3Image${stage}`] = live(() => frames[clock().frame(frames.length, framesPerSecond)]);
        });
        return uniforms;
    }
}

/** Runs all the stages of a shader in one pass or, if they both tint and add to what is behind, in two. */
export class StagedMaterial extends QuakeMaterial {
    /** @type {Stages} */
    stages = /** @type {never} */ (null);
    /** @type {keyof PASSES} */
    pass = 'opaque';
    clock = new Clock([]);
    /** @type {THREE.Object3D | null} Fog stays with this node when a door moves. */
    root = null;
    /** @type {THREE.Texture[]} The light of each style slot, if `lightMap` holds only the steady light. */
    slotMaps = [];
    #levelFromView = new THREE.Matrix4();

    /** @param {Stages} stages */
    setStages(stages) {
        const { script, code } = stages;
        this.stages = stages;
        this.side = { back: THREE.FrontSide, front: THREE.BackSide, none: THREE.DoubleSide }[script.cull];
        this.depthWrite = script.stages?.some((stage) => stage.depthWrite) ?? false;
        // Decals and overlays lie in the plane of the wall behind them.
        this.polygonOffset = script.polygonOffset || script.cutOut || code.factor !== 'zero';
        return this.#setPass(FIRST_PASS[code.factor]);
    }

    /** The material that adds, after this one has multiplied. Null if one pass is enough. */
    secondPass() {
        const multiplies = this.pass === 'multiply' || this.pass === 'brighten';
        return multiplies && this.stages.code.adds ? this.clone().#setPass('add') : null;
    }

    /** @override @param {StagedMaterial} source */
    copy(source) {
        const { stages, pass, clock, root, slotMaps } = source;
        return Object.assign(super.copy(source), { stages, pass, clock, root, slotMaps });
    }

    /** @override */
    customProgramCacheKey() {
        const { head, vertex, fragment } = this.stages.code;
        return super.customProgramCacheKey() + head + vertex + fragment;
    }

    /** @override */
    features() {
        return {
            ...super.features(),
            [`PASS_${this.pass.toUpperCase()}`]: true,
            SLOTS: this.slotMaps.length > 0,
            WRITES_DEPTH: this.depthWrite,
        };
    }

    /** @override */
    additions() {
        const { head, code } = this.stages;
        return {
            vertex: {
                'void main()': STAGED_VERTEX_HEAD + head,
                '#include <morphtarget_vertex>': `${STAGED_VERTEX_INPUTS}${code.vertex}transformed = q3Vertex;`,
            },
            fragment: {
                'void main()': head,
                '#include <opaque_fragment>': code.fragment + STAGED_COLOUR,
                '#include <fog_fragment>': STAGED_END,
            },
            uniforms: {
                ...this.stages.uniforms(() => this.clock),
                levelFromView: { value: this.#levelFromView },
                quakeSlots: live(() => [0, 1, 2].map((slot) => this.slotMaps[slot] ?? this.lightMap)),
            },
        };
    }

    /** @override @param {THREE.WebGLRenderer} _renderer @param {THREE.Scene} _scene @param {THREE.Camera} camera */
    onBeforeRender(_renderer, _scene, camera) {
        if (this.root && this.stages.script.fogged)
            this.#levelFromView.multiplyMatrices(camera.matrixWorldInverse, this.root.matrixWorld).invert();
    }

    /** @param {keyof PASSES} pass */
    #setPass(pass) {
        this.pass = pass;
        if (pass === 'opaque') return this;
        blendBy(this, PASSES[pass][0], PASSES[pass][1]);
        this.transparent = true;
        this.toneMapped &&= pass === 'add' || pass === 'blend';
        return this;
    }
}

/**
 * Puts a mesh of the level into the engine's order of drawing, and gives it any second pass as a child.
 * @param {THREE.Mesh<THREE.BufferGeometry, QuakeMaterial>} mesh
 */
export function arrangePasses(mesh) {
    const { material, geometry } = mesh;
    const script = material instanceof StagedMaterial ? material.stages.script : null;
    if (script && material.transparent) mesh.renderOrder = script.sort - BLEND_SORT;
    if (script?.deforms) mesh.frustumCulled = false;
    const second = material instanceof StagedMaterial ? material.secondPass() : null;
    const passes = [mesh];
    if (second) {
        const { name, renderOrder, frustumCulled } = mesh;
        const again = Object.assign(new THREE.Mesh(geometry, second), { name, renderOrder, frustumCulled });
        again.raycast = () => {};
        mesh.add(again);
        passes.push(again);
    }
    if (!geometry.userData.scenery) return;
    // All of it comes before the surfaces of the sky, which hide what is drawn later. Opaque materials are drawn first.
    passes.forEach((pass, i) => {
        pass.renderOrder = SCENERY_ORDER + (script?.sort ?? 0) + i / 1000;
        pass.material = Object.assign(pass.material.clone(), { transparent: false });
    });
}
