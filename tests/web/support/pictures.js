import fs from 'node:fs';
import { PNG } from 'pngjs';
import { q3kiln } from './game.js';

export const decode = (bytes) => PNG.sync.read(bytes);

export function pixelAt({ data, width }, x, y) {
    return [...data.subarray(4 * (y * width + x), 4 * (y * width + x) + 3)];
}

/** The mean difference of two pictures' channels in levels of 255, within [left, top, width, height]. */
export function difference(a, b, [left, top, width, height] = [0, 0, a.width, a.height]) {
    let sum = 0;
    for (let y = top; y < top + height; ++y)
        for (let i = 4 * (y * a.width + left); i < 4 * (y * a.width + left + width); ++i)
            sum += i % 4 === 3 ? 0 : Math.abs(a.data[i] - b.data[i]);
    return sum / (3 * width * height);
}

/** What `q3kiln render` draws with one ray through the centre of each pixel. It leaves the picture in `file`. */
export function render(bsp, file, { width, height }, pose, ...flags) {
    const camera = pose ? ['--camera', ...pose] : [];
    q3kiln('render', bsp, '-o', file, '--size', width, height, '--samples', 1, ...camera, ...flags);
    return decode(fs.readFileSync(file));
}
