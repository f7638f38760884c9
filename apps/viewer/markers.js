// What the viewer draws over a level.
import * as THREE from 'three';
import { Line2 } from 'three/addons/lines/Line2.js';
import { LineGeometry } from 'three/addons/lines/LineGeometry.js';
import { LineMaterial } from 'three/addons/lines/LineMaterial.js';

/** @import { Lightgrid } from '../../export/engines/three/q3kiln.js' */

const GRID_BALL_RADIUS = 5;
/** Grid points are drawn up to this many steps from the camera, along each axis. */
const GRID_REACH = 8;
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

/** A white ball that flies ahead of the camera, lit by the grid as a player would be. */
export class Probe extends THREE.Mesh {
    /** @param {Lightgrid} grid */
    constructor(grid) {
        super(new THREE.SphereGeometry(PROBE_RADIUS, 48, 24), grid.createMaterial());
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
