// Draws docs/images/layers.jpg: the demo in the viewer, with each layer and then its probes. Needs ImageMagick.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { PNG } from 'pngjs';
import { launchBrowser, openPage } from './support/browser.js';
import { Game, repository } from './support/game.js';
import { pictureAfter } from './support/pictures.js';
import { startView } from './support/view.js';

const PANELS = { direct: '4', indirect: '5', occlusion: '6', direction: '7', shadow_sun: '8', probes: '1op' };
const FLAGS = ['--light-layers', 'all', '--shadow-map', 'sun', '--probes', '--no-open'];

const folder = new Game();
const view = await startView([path.join(repository, 'maps/demo.map'), ...FLAGS]);
const browser = await launchBrowser();
try {
    const page = await openPage(browser, { width: 640, height: 400 });
    await page.goto(view.address);
    await page.waitForSelector('body[data-load]', { state: 'attached', timeout: 0 });
    const panels = [];
    for (const [name, keys] of Object.entries(PANELS)) {
        for (const key of keys) folder.add(`${name}.png`, PNG.sync.write(await pictureAfter(page, key)));
        panels.push('-label', name, folder.at(`${name}.png`));
    }
    const layout = ['-tile', '3x', '-geometry', '384x240+2+2', '-pointsize', '14', '-quality', '82'];
    execFileSync('montage', [...panels, ...layout, path.join(repository, 'docs/images/layers.jpg')]);
} finally {
    await browser.close();
    await view.stop();
    folder.remove();
}
