import * as THREE from 'three';
import { QuakeMaterial } from './material.js';
import { normalIn } from './space.js';

/** @import { ProbesDescription } from './description.js' */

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
