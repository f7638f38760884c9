import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, test } from 'node:test';
import ts from 'typescript';
import { launchBrowser, openPage } from './support/browser.js';
import { entity, Game, q3kiln, repository, room } from './support/game.js';
import { pixelAt, viewerPicture } from './support/pictures.js';
import { serve } from './support/plugin_page.js';

const game = new Game();
const installed = game.at('site/node_modules/q3kiln');
const manual = fs.readFileSync(path.join(repository, 'docs/three.md'), 'utf8');
let packed;

before(() => {
    const words = ['pack', '--pack-destination', game.folder, '--silent'];
    const cwd = path.join(repository, 'export/engines/three');
    packed = execFileSync('npm', words, { cwd, encoding: 'utf8' }).trim();
    fs.mkdirSync(installed, { recursive: true });
    execFileSync('tar', ['-xzf', game.at(packed), '-C', installed, '--strip-components=1']);
    for (const name of ['three', '@types'])
        fs.symlinkSync(path.join(repository, 'node_modules', name), game.at(`site/node_modules/${name}`));
});

after(() => game.remove());

test("the package has the program's version and its licence", () => {
    assert.equal(packed, `q3kiln-${q3kiln('--version').match(/\d+\.\d+\.\d+/)[0]}.tgz`);
    assert.ok(manual.includes(packed));
    assert.match(fs.readFileSync(path.join(installed, 'LICENSE'), 'utf8'), /MIT/);
});

test('its types catch a mistake', () => {
    const source = game.add(
        'site/main.ts',
        `import { levelOf, type Level } from 'q3kiln';
        const level: Level = levelOf(null as never);
        level.setLight('alarm', true);
        level.time = 'noon';`,
    );
    const json = {
        strict: true,
        noEmit: true,
        target: 'es2022',
        module: 'es2022',
        moduleResolution: 'bundler',
        types: [],
    };
    const { options } = ts.convertCompilerOptionsFromJson({ ...json, skipLibCheck: true }, game.folder);
    const faults = ts.getPreEmitDiagnostics(ts.createProgram([source], options)).map((fault) => fault.messageText);
    assert.deepEqual(faults, ["Type 'string' is not assignable to type 'number'."]);
});

test('the page of docs/three.md shows a level', async () => {
    const map = entity('worldspawn', { _minlight: 32 }, room()) + entity('info_player_start', { origin: '0 0 32' });
    q3kiln('build', game.add('maps/castle.map', map), '--quality', 'draft');
    q3kiln('export', game.at('maps/castle.bsp'), '-o', game.at('site/castle.glb'));
    game.add('site/index.html', manual.match(/```html\n([^`]*)```/)[1]);
    const browser = await launchBrowser();
    try {
        const page = await openPage(browser, { width: 64, height: 64 });
        await page.goto(`${await serve({ site: game.at('site') })}site/index.html`);
        await page.waitForSelector('canvas');
        assert.deepEqual(pixelAt(await viewerPicture(page), 32, 32), [64, 64, 64]);
        assert.deepEqual(page.problems, []);
    } finally {
        await browser.close();
    }
});
