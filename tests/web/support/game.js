// Tiny maps, temporary game folders, and the program under test.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { PNG } from 'pngjs';

export const repository = fileURLToPath(new URL('../../..', import.meta.url));
export const program = process.env.Q3KILN ?? path.join(repository, 'build/bin/q3kiln');

export function q3kiln(...words) {
    return execFileSync(program, [...words.map(String), '--quiet'], { stdio: 'pipe', encoding: 'utf8' });
}

/** A box brush. Its face towards -X comes first, and has the texture `front`. */
export function box(min, max, texture = 'test/grey', front = texture) {
    const step = (point, axis) => point.map((value, i) => value + (i === axis));
    const face = (name, ...points) => `${points.map((p) => `( ${p.join(' ')} )`).join(' ')} ${name} 0 0 0 1 1 0 0 0\n`;
    const faces = [0, 1, 2].flatMap((axis) => {
        const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
        return [
            face(axis === 0 ? front : texture, min, step(min, u), step(min, v)),
            face(texture, max, step(max, v), step(max, u)),
        ];
    });
    return `{\n${faces.join('')}}\n`;
}

/** Six brushes around the space from (-256 -256 0) to (256 256 256). With no `ceiling`, it leaks. */
export function room({ walls = 'test/grey', ceiling = walls } = {}) {
    return [
        box([-272, -272, -16], [272, 272, 0]),
        box([256, -272, 0], [272, 272, 256], walls),
        box([-272, -272, 0], [-256, 272, 256], walls),
        box([-256, -272, 0], [256, -256, 256], walls),
        box([-256, 256, 0], [256, 272, 256], walls),
        ceiling ? box([-272, -272, 256], [272, 272, 272], ceiling) : '',
    ].join('');
}

export function entity(classname, keys = {}, brushes = '') {
    const pairs = Object.entries({ classname, ...keys }).map(([key, value]) => `"${key}" "${value}"\n`);
    return `{\n${pairs.join('')}${brushes}}\n`;
}

/** A temporary game folder, with the texture test/grey. */
export class Game {
    folder = fs.mkdtempSync(path.join(os.tmpdir(), 'q3kiln-web-'));

    constructor() {
        this.addImage('textures/test/grey', () => [128, 128, 128]);
    }

    at(name) {
        return path.join(this.folder, name);
    }

    add(name, bytes) {
        fs.mkdirSync(path.dirname(this.at(name)), { recursive: true });
        fs.writeFileSync(this.at(name), bytes);
        return this.at(name);
    }

    /** `colourAt` gives the RGB or RGBA of each pixel of a 64 x 64 image. */
    addImage(name, colourAt) {
        const image = new PNG({ width: 64, height: 64 });
        for (let i = 0; i < 64 * 64; ++i) image.data.set([...colourAt(i % 64, i >> 6), 255].slice(0, 4), 4 * i);
        this.add(`${name}.png`, PNG.sync.write(image));
    }

    remove() {
        fs.rmSync(this.folder, { recursive: true });
    }
}
