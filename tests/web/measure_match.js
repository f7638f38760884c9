// Prints how far three.js's picture is from q3kiln render's, in levels of 255, for four views of a level: from its
// start, and turned by each quarter. It does so with the plug-in, and for the preview form without it. It leaves the
// pictures in OUT.
//
//     node tests/web/measure_match.js BSP OUT [--assets DIR]
import fs from 'node:fs';
import path from 'node:path';
import { PNG } from 'pngjs';
import { launchBrowser } from './support/browser.js';
import { q3kiln } from './support/game.js';
import { difference, render } from './support/pictures.js';
import { openPluginPage } from './support/plugin_page.js';

const SIZE = { width: 640, height: 400 };

const [bsp, folder, ...flags] = process.argv.slice(2);
const browser = await launchBrowser();
const page = await openPluginPage(browser, path.resolve(folder), SIZE);

async function measure(name, renderFlags) {
    const { origin, yaw, pitch } = await page.evaluate(() => window.gltf.scene.userData.q3kiln.camera);
    const levels = [];
    for (const turn of [0, 90, 180, 270]) {
        const pose = [...origin, yaw + turn, pitch];
        const stem = path.join(folder, `${name}_${turn}`);
        const drawn = await page.draw(pose);
        fs.writeFileSync(`${stem}_three.png`, PNG.sync.write(drawn));
        levels.push(difference(drawn, render(bsp, `${stem}_render.png`, SIZE, pose, ...renderFlags, ...flags)));
    }
    const mean = levels.reduce((a, b) => a + b) / levels.length;
    console.log(`${name}: mean ${mean.toFixed(2)}; each view ${levels.map((level) => level.toFixed(2)).join(' ')}`);
}

for (const [range, ...renderFlags] of [['clamped'], ['overbright', '--overbright']]) {
    q3kiln('export', bsp, '-o', path.join(folder, 'level.gltf'), '--engine', 'three', '--range', range, ...flags);
    await page.load('level.gltf');
    await measure(range, renderFlags);
    q3kiln('export', bsp, '-o', path.join(folder, 'preview.glb'), '--preview', '--range', range, ...flags);
    await page.loadStock('preview.glb');
    await measure(`preview_${range}`, renderFlags);
}
await browser.close();
