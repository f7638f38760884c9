import * as THREE from 'three';
import { QuakeMaterial } from './material.js';
import { normalIn } from './space.js';

/** @import { GridDescription } from './description.js' */

/** The light for things that move. It follows the level's root node, however that is moved, turned or scaled. */
export class Lightgrid {
    #texels;
    #cellFromRoot;
    #toneMapped;

    /**
     * @param {GridDescription} description
     * @param {Uint8Array} texels The volume, as RGBA.
     * @param {THREE.Object3D} root
     * @param {boolean} [toneMapped] Whether the level's own materials are.
     */
    constructor(description, texels, root, toneMapped = false) {
        const { origin, spacing, counts, size, firstSlice, ambientScale } = description;
        this.description = description;
        this.root = root;
        this.#texels = texels;
        this.#toneMapped = toneMapped;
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
        const material = new QuakeMaterial({ toneMapped: this.#toneMapped, ...parameters });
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
