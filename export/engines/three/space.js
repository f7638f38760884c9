import * as THREE from 'three';

/**
 * A normal of the world, as a new unit vector in a node's axes.
 * @param {THREE.Object3D} node
 * @param {THREE.Vector3} normal
 */
export function normalIn(node, normal) {
    return normal.clone().applyNormalMatrix(new THREE.Matrix3().setFromMatrix4(node.matrixWorld).transpose());
}
