// The scene is in map units, with glTF's axes: the map's (x, y, z) is (x, z, -y).
import { Vector3 } from 'three';

/** @param {number[]} numbers Points of the map, three numbers each. */
export function fromMap(numbers) {
    const points = [];
    for (let i = 0; i + 2 < numbers.length; i += 3)
        points.push(new Vector3(numbers[i], numbers[i + 2], -numbers[i + 1]));
    return points;
}

/** @param {Vector3} vector */
export function toMap({ x, y, z }) {
    return [x, -z, y];
}

/** @param {number[]} numbers */
export function numbersText(numbers) {
    return numbers.map((number) => String(Math.round(number * 10) / 10)).join(' ');
}
