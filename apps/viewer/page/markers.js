// What the viewer draws over a level.
import * as THREE from 'three';
import { Line2 } from 'three/addons/lines/Line2.js';
import { LineGeometry } from 'three/addons/lines/LineGeometry.js';
import { LineMaterial } from 'three/addons/lines/LineMaterial.js';
import { mergeGeometries, mergeVertices } from 'three/addons/utils/BufferGeometryUtils.js';

/** @import { Lightgrid, LightProbes } from '../../../export/engines/three/q3kiln.js' */

const GRID_BALL_RADIUS = 5;
/** Grid points are drawn up to this many steps from the camera, along each axis. */
const GRID_REACH = 8;
/** So many of the nearest light probes are drawn. They are chosen again when the camera has moved a step, and
 * those within a step are left out, since they would fill the view. */
const PROBE_BALLS = 1200;
const PROBE_BALLS_STEP = 32;
const PROBE_BALL_RADIUS = 3;
const PROBE_RADIUS = 10;
const PROBE_PLACE = new THREE.Vector3(0, -14, -72);
const LEAK_COLOUR = 0xff2020;
const SELECTION_COLOUR = 0xff9d4d;

/** A ball at each open grid point near the camera, lit by that point. */
export class GridBalls extends THREE.InstancedMesh {
    #grid;
    #centre = new THREE.Vector3(NaN, NaN, NaN);

    /** @param {Lightgrid} grid */
    constructor(grid) {
        super(new THREE.IcosahedronGeometry(GRID_BALL_RADIUS, 1), grid.createMaterial(), (2 * GRID_REACH + 1) ** 3);
        this.frustumCulled = false;
        this.#grid = grid;
    }

    /** @param {THREE.Camera} camera */
    follow(camera) {
        const origin = new THREE.Vector3(...this.#grid.description.origin);
        const spacing = new THREE.Vector3(...this.#grid.description.spacing);
        const last = new THREE.Vector3(...this.#grid.description.counts).subScalar(1);
        const first = new THREE.Vector3();
        const centre = camera.position.clone().sub(origin).divide(spacing).round().clamp(first, last);
        if (centre.equals(this.#centre)) return;
        this.#centre = centre;
        const low = centre.clone().subScalar(GRID_REACH).max(first);
        const high = centre.clone().addScalar(GRID_REACH).min(last);
        const point = new THREE.Vector3();
        const place = new THREE.Matrix4();
        this.count = 0;
        for (point.y = low.y; point.y <= high.y; ++point.y)
            for (point.z = low.z; point.z <= high.z; ++point.z)
                for (point.x = low.x; point.x <= high.x; ++point.x)
                    if (this.#grid.isOpen(point))
                        this.setMatrixAt(this.count++, place.setPosition(point.clone().multiply(spacing).add(origin)));
        this.instanceMatrix.needsUpdate = true;
    }
}

/** A ball at each light probe near the camera, lit by that probe alone. */
export class ProbeBalls extends THREE.Mesh {
    #probes;
    #ball = mergeVertices(new THREE.IcosahedronGeometry(1, 1).deleteAttribute('uv').deleteAttribute('normal'));
    #centre = new THREE.Vector3(Infinity, 0, 0);

    /** @param {LightProbes} probes */
    constructor(probes) {
        super(new THREE.BufferGeometry(), new THREE.MeshBasicMaterial({ vertexColors: true }));
        this.#probes = probes;
    }

    /** @param {THREE.Camera} camera */
    follow(camera) {
        if (this.#centre.distanceTo(camera.position) < PROBE_BALLS_STEP) return;
        this.#centre.copy(camera.position);
        const probes = this.#probes;
        const place = new THREE.Vector3();
        const distances = Array.from({ length: probes.count }, (_, i) =>
            probes.positionOf(i, place).distanceTo(this.#centre),
        );
        const furthest = Float64Array.from(distances).sort()[Math.min(PROBE_BALLS, probes.count) - 1];
        const isShown = (/** @type {number} */ distance) => distance <= furthest && distance > PROBE_BALLS_STEP;
        const balls = distances.flatMap((distance, i) => (isShown(distance) ? [this.#ballAt(i)] : []));
        this.geometry.dispose();
        this.geometry = balls.length > 0 ? mergeGeometries(balls) : new THREE.BufferGeometry();
    }

    /** @param {number} probe */
    #ballAt(probe) {
        const [light, centre] = [this.#probes.lightOf(probe), this.#probes.positionOf(probe)];
        const normals = this.#ball.attributes.position;
        const [position, color] = [normals.clone(), normals.clone()];
        const [normal, colour] = [new THREE.Vector3(), new THREE.Color()];
        for (let i = 0; i < normals.count; ++i) {
            this.#probes.colourOf(light, normal.fromBufferAttribute(normals, i), colour).toArray(color.array, 3 * i);
            normal.multiplyScalar(PROBE_BALL_RADIUS).add(centre).toArray(position.array, 3 * i);
        }
        const ball = new THREE.BufferGeometry().setIndex(this.#ball.index);
        return ball.setAttribute('position', position).setAttribute('color', color);
    }
}

/** A white ball that flies ahead of the camera, lit as a player would be. */
export class Probe extends THREE.Mesh {
    #source;

    /** @param {Lightgrid | LightProbes} source */
    constructor(source) {
        super(new THREE.SphereGeometry(PROBE_RADIUS, 48, 24), source.createMaterial());
        this.#source = source;
    }

    /** @param {Lightgrid | LightProbes} source */
    lightBy(source) {
        if (source === this.#source) return;
        /** @type {THREE.Material} */ (this.material).dispose();
        this.material = source.createMaterial();
        this.#source = source;
    }

    /** @param {THREE.Camera} camera */
    follow(camera) {
        camera.localToWorld(this.position.copy(PROBE_PLACE));
    }
}

/**
 * A line that is solid where it is in view, and faint through walls.
 * @param {THREE.Vector3[]} path
 */
export function createLeakLine(path) {
    const geometry = new LineGeometry().setFromPoints(path);
    const look = { color: LEAK_COLOUR, linewidth: 4, transparent: true, depthWrite: false };
    return new THREE.Group().add(
        new Line2(geometry, new LineMaterial(look)),
        new Line2(geometry, new LineMaterial({ ...look, depthTest: false, opacity: 0.35 })),
    );
}

/**
 * A tint over a surface, with its outline.
 * @param {THREE.Vector3[]} corners Three for each triangle.
 */
export function createSelection(corners) {
    const geometry = new THREE.BufferGeometry().setFromPoints(corners);
    const look = { color: SELECTION_COLOUR, transparent: true, depthWrite: false };
    const inFront = { side: THREE.DoubleSide, polygonOffset: true, polygonOffsetFactor: -2, polygonOffsetUnits: -4 };
    return new THREE.Group().add(
        new THREE.Mesh(geometry, new THREE.MeshBasicMaterial({ ...look, ...inFront, opacity: 0.2 })),
        new THREE.LineSegments(
            new THREE.EdgesGeometry(geometry, 60),
            new THREE.LineBasicMaterial({ ...look, depthTest: false }),
        ),
    );
}

/**
 * Takes a marker out of the scene, and frees what it holds on the GPU.
 * @param {THREE.Object3D | null} marker
 */
export function discard(marker) {
    marker?.removeFromParent().traverse((node) => {
        if (node instanceof THREE.InstancedMesh) node.dispose();
        if (!(node instanceof THREE.Mesh || node instanceof THREE.Line)) return;
        node.geometry.dispose();
        node.material.dispose();
    });
}
