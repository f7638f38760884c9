import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, before, test } from 'node:test';
import { launchBrowser, openPage } from './support/browser.js';
import { box, entity, Game, q3kiln, room } from './support/game.js';
import { difference, pixelAt, render, viewerPicture } from './support/pictures.js';
import { startView } from './support/view.js';

const SIZE = { width: 720, height: 480 };
const START = [-128, 0, 50, 0, 0];
const HOSTILE = '<img src=x onerror=window.broken=1>';
const HOSTILE_TEXTURE = 'test/<b>bold<b>';

/** A room whose far wall has, before its middle, a block in a group in a layer. */
function mapText({ light = 200, ...shape } = {}) {
    return [
        entity('worldspawn', {}, room(shape)),
        entity('func_group', { _tb_type: '_tb_layer', _tb_name: HOSTILE, _tb_id: 1 }),
        entity(
            'func_group',
            { _tb_type: '_tb_group', _tb_name: 'Pillars', _tb_id: 2, _tb_layer: 1 },
            box([224, -32, 0], [256, 32, 96], 'test/grey', 'test/red'),
        ),
        entity('func_wall', {}, box([-256, -32, 0], [-224, 32, 96], HOSTILE_TEXTURE)),
        entity('info_player_start', { origin: '-128 0 24', angle: 0 }),
        entity('light', { origin: '64 64 128', light }),
    ].join('');
}

const game = new Game();
const map = game.add(`maps/${HOSTILE}.map`, mapText());
let browser;
let page;
let view;

before(async () => {
    game.addImage('textures/test/red', () => [200, 60, 40]);
    browser = await launchBrowser();
    page = await openPage(browser, SIZE);
    await open(map, '--quality', 'draft');
});

after(async () => {
    await browser?.close();
    await view?.stop();
    game.remove();
});

async function open(...words) {
    await page.goto('about:blank');
    await view?.stop();
    view = await startView([...words, '--no-open']);
    await page.goto(view.address);
    await page.waitForSelector('body[data-load]', { state: 'attached' });
}

/** Runs `change`, and waits for the load that it causes. */
async function reloaded(change) {
    const old = await page.getAttribute('body', 'data-load');
    await change();
    await page.waitForSelector(`body[data-load]:not([data-load="${old}"])`, { state: 'attached' });
}

const nextFrame = () => page.evaluate(() => new Promise(requestAnimationFrame));
const button = (name) => page.getByRole('button', { name, exact: true });

async function pose() {
    await nextFrame();
    return (await page.textContent('#camera')).split(' ').slice(1, 6).map(Number);
}

async function goTo(target) {
    await page.evaluate((hash) => {
        location.hash = hash;
        dispatchEvent(new Event('hashchange'));
    }, target.join(','));
    assert.deepEqual(await pose(), target);
}

const picture = () => viewerPicture(page);

async function clickCentre() {
    await page.mouse.click(SIZE.width / 2, SIZE.height / 2);
    await page.waitForSelector('#surface');
    const [names, values] = [await page.locator('dt').allTextContents(), await page.locator('dd').allTextContents()];
    return { Shader: await page.textContent('#shader'), ...Object.fromEntries(names.map((n, i) => [n, values[i]])) };
}

test('keys fly, and Shift is faster', async () => {
    assert.deepEqual(await pose(), START);
    // The page's clock is held, so that a key is down for exactly a tenth of a second.
    await page.evaluate(() => (performance.now = () => window.time ?? 0));
    const flown = async (...keys) => {
        const from = await pose();
        for (const key of keys) await page.keyboard.down(key);
        await page.evaluate(() => (window.time = performance.now() + 100));
        for (const key of keys.reverse()) await page.keyboard.up(key);
        return (await pose()).slice(0, 3).map((value, i) => value - from[i]);
    };
    const moves = { w: [40, 0, 0], s: [-40, 0, 0], a: [0, 40, 0], d: [0, -40, 0], e: [0, 0, 40], q: [0, 0, -40] };
    const arrows = { ArrowUp: moves.w, ArrowDown: moves.s, ArrowLeft: moves.a, ArrowRight: moves.d };
    for (const [key, move] of Object.entries({ ...moves, ...arrows })) assert.deepEqual(await flown(key), move, key);
    assert.deepEqual(await flown('Shift', 'w'), [160, 0, 0]);
    assert.deepEqual(await flown('Control', 'e'), [0, 0, 0]);
    await page.evaluate(() => delete performance.now);
});

test('dragging looks, the wheel moves, and R goes back', async () => {
    await page.keyboard.press('r');
    await page.mouse.move(400, 200);
    await page.mouse.wheel(0, -100);
    await page.waitForFunction(() => document.querySelector('#camera').textContent === '--camera -78 0 50 0 0');
    await page.mouse.down();
    await page.mouse.move(300, 250, { steps: 2 });
    await page.mouse.up();
    assert.deepEqual(await pose(), [-78, 0, 50, 20, 10]);
    assert.ok(await page.isHidden('#surface'));
    await page.waitForFunction(() => location.hash === '#-78,0,50,20,10');
    await page.reload();
    await page.waitForSelector('body[data-load]', { state: 'attached' });
    assert.deepEqual(await pose(), [-78, 0, 50, 20, 10]);
    await button('Back to the start').click();
    assert.deepEqual(await pose(), START);
});

test('H hides the panels and brings them back', async () => {
    await button('Hide the panels').click();
    assert.ok(await page.isHidden('#modes'));
    await page.keyboard.press('h');
    assert.ok(await page.isVisible('#modes'));
});

test('each mode shows what q3kiln render does', async () => {
    q3kiln('build', map, '-o', game.at('built'), '--quality', 'draft');
    const bsp = game.at(`built/${HOSTILE}.bsp`);
    const check = async (label, mode) => {
        const expected = render(bsp, game.at('render.png'), SIZE, START, '--mode', mode, '--assets', game.folder);
        assert.equal(await button(label).getAttribute('aria-pressed'), 'true');
        const levels = difference(await picture(), expected);
        assert.ok(levels < 1, `${label} differs by ${levels}`);
    };
    await button('Light only').click();
    await check('Light only', 'light');
    await page.keyboard.press('3');
    await check('Textures only', 'textures');
    await page.keyboard.press('1');
    await check('Lit', 'lit');
});

test('the address and the flag for render hold the mode, and a reload keeps it', async () => {
    await page.keyboard.press('2');
    await page.keyboard.press('l');
    await page.waitForFunction(() => location.hash === '#-128,0,50,0,0&mode=light&show=KL');
    await page.reload();
    await page.waitForSelector('body[data-load]', { state: 'attached' });
    for (const label of ['Light only', 'Luxels'])
        assert.equal(await button(label).getAttribute('aria-pressed'), 'true');
    await nextFrame();
    assert.equal(await page.textContent('#camera'), '--camera -128 0 50 0 0 --mode light');
    await goTo(START);
    assert.equal(await button('Lit').getAttribute('aria-pressed'), 'true');
});

test('luxels, the grid and the probe come and go', async () => {
    const plain = await picture();
    const shown = {};
    for (const [label, key] of Object.entries({ Luxels: 'l', Lightgrid: 'g', Probe: 'p' })) {
        await button(label).click();
        shown[label] = await picture();
        await page.keyboard.press(key);
        assert.equal(difference(await picture(), plain), 0, label);
    }
    // The far wall is 384 units away, so a luxel of 16 units is 15 pixels wide.
    const row = Array.from({ length: 151 }, (_, i) => pixelAt(shown.Luxels, 400 + i, 150)[0]);
    assert.equal(row.filter((value, i) => i > 0 && Math.abs(value - row[i - 1]) > 6).length, 10);
    // The grid point (0 0 128) is 128 units ahead and 78 above the eye.
    assert.notDeepEqual(pixelAt(shown.Lightgrid, 360, 21), pixelAt(plain, 360, 21));
    const [upperLeft, lowerRight] = [pixelAt(shown.Probe, 330, 275), pixelAt(shown.Probe, 385, 340)];
    assert.ok(upperLeft[0] > lowerRight[0] + 10, `the probe is lit from the light's side: ${upperLeft} ${lowerRight}`);
    assert.ok(await button('Leak path').isDisabled());
});

test("a click gives a surface's shader and place, and names stay text", async () => {
    const plain = await picture();
    assert.deepEqual(await clickCentre(), {
        Shader: 'textures/test/red',
        File: `${HOSTILE}.map`,
        Line: String(mapText().split('\n').findIndex((line) => line.includes('test/red')) + 1),
        Entity: '2 (func_group)',
        Brush: '0',
        Layer: HOSTILE,
        Group: 'Pillars',
        Lightmap: 'yes',
        Point: '224 0 50',
    });
    assert.notDeepEqual(pixelAt(await picture(), 360, 240), pixelAt(plain, 360, 240));
    assert.equal(await page.locator('img, b').count(), 0);
    await page.keyboard.press('Escape');
    assert.ok(await page.isHidden('#surface'));

    await goTo([0, 0, 50, 180, 0]);
    const { Shader, Entity, Layer } = await clickCentre();
    assert.deepEqual([Shader, Entity, Layer], [`textures/${HOSTILE_TEXTURE}`, '3 (func_wall)', 'Default Layer']);
    await page.click('summary');
    assert.ok((await page.innerText('#warning-list')).includes(HOSTILE_TEXTURE));
    assert.equal(await page.textContent('h1'), `${HOSTILE}.map`);
    assert.equal(await page.locator('img, b').count(), 0);
    await button('Close').click();
    assert.ok(await page.isHidden('#surface'));
});

test('a save reloads with the camera and mode kept, and a broken save keeps the last good level', async () => {
    const where = [-100, 40, 120, 15, 20];
    await goTo(where);
    await page.keyboard.press('2');
    const bright = await picture();
    await reloaded(() => fs.writeFileSync(map, mapText({ light: 50 })));
    const dim = await picture();
    assert.ok(pixelAt(dim, 360, 300)[0] < pixelAt(bright, 360, 300)[0] / 2);
    assert.deepEqual(await pose(), where);
    assert.equal(await button('Light only').getAttribute('aria-pressed'), 'true');

    await reloaded(() => fs.writeFileSync(map, mapText().slice(0, 300)));
    assert.match(await page.innerText('#error'), /last good level\s+.*<img src=x .*\.map:\d+: entity 0, brush 0/);
    assert.equal(await page.locator('img').count(), 0);
    assert.equal(difference(await picture(), dim), 0);
    await page.keyboard.press('h');
    await reloaded(() => fs.rmSync(map));
    assert.ok(await page.isVisible('#error'), 'also with the panels hidden');
    await page.keyboard.press('h');

    await reloaded(() => fs.renameSync(game.add('maps/saving.tmp', mapText()), map));
    assert.ok(await page.isHidden('#error'));
    assert.equal(difference(await picture(), bright), 0);
});

async function assertLeakToggles() {
    const redPixels = ({ data }) => data.filter((red, i) => i % 4 === 0 && red > 250 && data[i + 1] < 40).length;
    await goTo([-250, -250, 128, 45, -10]);
    assert.match(await page.textContent('#facts'), /not sealed/);
    assert.ok(redPixels(await picture()) > 100);
    assert.match(await page.innerText('#leak'), /The map leaks/);
    await goTo([0, 0, -900, 0, 80]);
    await button('Fly along the leak').click();
    assert.ok(redPixels(await picture()) > 100, 'the path is in sight');
    await page.keyboard.press('k');
    assert.equal(redPixels(await picture()), 0);
}

test("a map's leak path appears by itself", async () => {
    await reloaded(() => fs.writeFileSync(map, mapText({ ceiling: null })));
    await assertLeakToggles();
    assert.deepEqual(page.problems, []);
});

test('a BSP that starts half written is shown once it is whole, with its leak file', async () => {
    const bsp = game.at('maps/leaky.bsp');
    q3kiln('bsp', map, '-o', bsp);
    const whole = fs.readFileSync(bsp);
    fs.truncateSync(bsp, 500);
    await open(bsp);
    assert.match(await page.innerText('#error'), /could not be loaded\s+.*leaky.bsp/);
    await reloaded(() => fs.writeFileSync(bsp, whole));
    assert.deepEqual(await pose(), START);
    assert.equal((await clickCentre()).Brush, '0');
    assert.ok(await button('Probe').isDisabled());
    await assertLeakToggles();
});

test('the page says when the server has stopped, and goes on when it is back', async () => {
    await view.stop();
    await page.getByText('has stopped').waitFor();
    await reloaded(async () => (view = await startView([map, '--no-open', '--port', view.port, '--quality', 'draft'])));
    assert.ok(await page.isHidden('#error'));
    assert.ok(await button('Probe').isEnabled());
});

test('a server that comes back with another map is not called stopped, and gets its own camera', async () => {
    await goTo([1, 2, 30, 4, 5]);
    await view.stop();
    await page.getByText('has stopped').waitFor();
    const building = { input: 'other.map', load: 0, level: 0, progress: null };
    await page.route('**/status', (route) => route.fulfill({ json: building }));
    await page.waitForSelector('#error', { state: 'hidden' });
    const other = game.add('maps/other.map', mapText());
    view = await startView([other, '--no-open', '--port', view.port, '--quality', 'draft', '--range', 'overbright']);
    await reloaded(() => page.unroute('**/status'));
    await nextFrame();
    assert.equal(await page.textContent('#camera'), `--camera ${START.join(' ')} --overbright`);
});

test("a BSP's view follows a changed texture", async () => {
    q3kiln('bsp', game.at('maps/other.map'));
    await open(game.at('maps/other.bsp'));
    await reloaded(() => game.addImage('textures/test/red', () => [10, 220, 10]));
    const [red, green] = pixelAt(await picture(), 360, 240);
    assert.ok(green > 5 * red, `${red} ${green}`);
});
