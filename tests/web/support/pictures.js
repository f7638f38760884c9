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

/** The viewer's canvas. It can be read only in the frame that drew it, and a resize asks for such a frame. */
export async function viewerPicture(page) {
    const url = await page.evaluate(async () => {
        dispatchEvent(new Event('resize'));
        await new Promise(requestAnimationFrame);
        return document.querySelector('canvas').toDataURL();
    });
    return decode(Buffer.from(url.split(',')[1], 'base64'));
}

/** Presses a key in the viewer, and waits until the picture has changed: a layer is loaded when it is first shown. */
export async function pictureAfter(page, key) {
    const old = await viewerPicture(page);
    await page.keyboard.press(key);
    for (let tries = 0; tries < 200; ++tries) {
        const now = await viewerPicture(page);
        if (difference(now, old) > 0) return now;
    }
    throw new Error(`${key} changed nothing; the page says: ${page.problems}`);
}
