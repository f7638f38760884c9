// Makes docs/images/costs.jpg and debug.jpg from the demo level: node tests/web/picture_costs.js
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { launchBrowser, openPage } from './support/browser.js';
import { Game, q3kiln, repository } from './support/game.js';

const scratch = new Game();
const maps = path.join(repository, 'maps');
const jpeg = (name) => ({ path: path.join(repository, 'docs/images', name), quality: 70 });
const browser = await launchBrowser();

q3kiln('build', path.join(maps, 'demo.map'), '-o', scratch.folder, '--report', scratch.at('costs.html'));
const page = await openPage(browser, { width: 1440, height: 640 });
await page.goto(pathToFileURL(scratch.at('costs.html')).href);
await page.locator('#rows .row').first().click();
await page.waitForFunction(() => [...document.querySelectorAll('#pages canvas')].some(({ width }) => width > 1));
await page.screenshot(jpeg('costs.jpg'));

const [bsp, png] = [scratch.at('debug.bsp'), scratch.at('debug.png')];
const renders = ['albedo', 'occlusion', 'density', 'errors'].map((kind) => {
    q3kiln('light', scratch.at('demo.bsp'), '-o', bsp, '--assets', maps, '--debug', kind);
    q3kiln('render', bsp, '-o', png, '--assets', maps, '--mode', 'light', '--size', 400, 250);
    return `<img src="data:image/png;base64,${fs.readFileSync(png, 'base64')}">`;
});
const sheet = await openPage(browser, { width: 800, height: 500 });
await sheet.setContent(`<body style="margin: 0; display: flex; flex-wrap: wrap">${renders.join('')}`);
await sheet.screenshot(jpeg('debug.jpg'));

await browser.close();
scratch.remove();
