import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { launchBrowser, openPage } from './support/browser.js';
import { box, entity, Game, q3kiln, room } from './support/game.js';

const NAME = '<img src=x onerror=window.broken=1>';
const LAYER = '</script><script>window.broken=1</script><!--<script>';
const TEXTURE = 'test/</script><b>bold';

const game = new Game();
const requests = [];
let browser;
let page;

before(async () => {
    const map = game.add(
        `maps/${NAME}.map`,
        entity('worldspawn', {}, room()) +
            entity(
                'func_group',
                { _tb_type: '_tb_layer', _tb_name: LAYER, _tb_id: 1 },
                box([64, 64, 64], [128, 128, 128], 'test/grey', TEXTURE),
            ) +
            entity('info_player_start', { origin: '-128 0 24' }) +
            entity('light', { origin: '0 0 128' }),
    );
    q3kiln('build', map, '--quality', 'draft', '--report', game.at('costs.html'));
    browser = await launchBrowser();
    page = await openPage(browser, { width: 1400, height: 800 });
    page.on('request', (request) => requests.push(request.url()));
    await page.goto(pathToFileURL(game.at('costs.html')).href);
});

after(async () => {
    await browser?.close();
    game.remove();
});

const column = (number) => page.locator(`#rows .row > :nth-child(${number})`).allTextContents();

test('the table sorts by the column that is clicked, and back', async () => {
    const luxels = ['1,089', '1,089', ...Array(4).fill('561'), ...Array(6).fill('25')];
    await page.getByRole('button', { name: 'Luxels' }).click();
    assert.deepEqual(await column(3), luxels);
    await page.getByRole('button', { name: 'Luxels' }).click();
    assert.deepEqual(await column(3), luxels.reverse());
});

test('a row lights up its chart, and that chart selects the row', async () => {
    const row = page.locator('#rows .row').last();
    const canvas = page.locator('#pages canvas');
    await page.waitForFunction(() => document.querySelector('#pages canvas').width > 1);
    await row.click();
    const marked = await canvas.evaluate((element) => {
        const { data } = element.getContext('2d').getImageData(0, 0, element.width, element.height);
        const pixels = [...Array(data.length / 4).keys()].filter((i) => data[4 * i] > 200 && data[4 * i + 2] < 90);
        const mean = (place) => pixels.reduce((sum, i) => sum + place(i), 0) / pixels.length;
        const toPage = element.clientWidth / element.width;
        return {
            texels: (pixels.length / element.width ** 2) * 128 * 128,
            x: mean((i) => i % element.width) * toPage,
            y: mean((i) => Math.floor(i / element.width)) * toPage,
        };
    });
    assert.ok(Math.abs(marked.texels - 33 * 33) < 70, `${marked.texels} texels are marked`);

    await page.locator('#rows .row').first().click();
    await canvas.click({ position: { x: marked.x, y: marked.y } });
    const selected = page.locator('#rows .selected');
    assert.equal(await selected.getAttribute('data-surface'), await row.getAttribute('data-surface'));
});

test('names from the map stay text', async () => {
    assert.equal(await page.textContent('h1'), NAME);
    await page.fill('#filter', '<b>');
    assert.deepEqual(await column(8), [TEXTURE]);
    await page.locator('#rows .row').hover();
    assert.ok((await page.textContent('#details')).includes(LAYER));
    assert.equal(await page.locator('b, img').count(), 0);
    assert.equal(await page.evaluate(() => window.broken), undefined);
});

test('the filter finds a surface or a brush by its number, and its total is the header\'s', async () => {
    await page.fill('#filter', 'surface 7');
    assert.deepEqual(await column(1), ['7']);
    await page.fill('#filter', 'brush 5');
    assert.match((await column(9)).join('|'), /^line \d+, entity 0, brush 5$/);
    await page.fill('#filter', 'test/');
    const luxels = async (selector) => (await page.textContent(selector)).match(/([\d,]+) luxels/)[1];
    assert.equal(await luxels('#listed'), await luxels('#totals'));
    await page.fill('#filter', '');
});

test('in a small window, keys and clicks leave the details with the selected row and the table in sight', async () => {
    await page.setViewportSize({ width: 800, height: 400 });
    await page.locator('#rows .row').first().click();
    assert.equal(await page.evaluate(() => scrollY), 0);
    for (let step = 0; step < 9; ++step) await page.keyboard.press('ArrowDown');
    await page.waitForTimeout(300);
    assert.ok(await page.evaluate(() => document.querySelector('#table').scrollTop > 0));
    assert.equal(await page.textContent('dd'), await page.getAttribute('#rows .selected', 'data-surface'));
});

test('neither the sky nor an unlit level is called vertex-lit', async () => {
    game.add('scripts/test.shader', 'textures/test/sky\n{\nsurfaceparm sky\nsurfaceparm nolightmap\n}\n');
    const inside = entity('info_player_start', { origin: '0 0 24' });
    q3kiln('bsp', game.add('maps/dark.map', entity('worldspawn', {}, room({ ceiling: 'test/sky' })) + inside));
    q3kiln('info', game.at('maps/dark.bsp'), '--report', game.at('dark.html'));
    const dark = await openPage(browser, { width: 1366, height: 768 });
    await dark.goto(pathToFileURL(game.at('dark.html')).href);
    for (const [shader, reason] of Object.entries({ sky: /sky takes no light/, grey: /level is not lit/ })) {
        await dark.fill('#filter', shader);
        await dark.locator('#rows .row').first().click();
        assert.match(await dark.textContent('#details'), reason);
    }
});

test('the page needs no other file, and has no errors', async () => {
    for (const colouring of ['time', 'errors']) await page.selectOption('#colouring', colouring);
    assert.equal(requests.filter((url) => !url.startsWith('data:')).length, 1);
    assert.deepEqual(page.problems, []);
});
