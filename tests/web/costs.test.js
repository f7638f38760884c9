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

test('the page needs no other file, and has no errors', async () => {
    for (const colouring of ['time', 'errors']) await page.selectOption('#colouring', colouring);
    assert.equal(requests.filter((url) => !url.startsWith('data:')).length, 1);
    assert.deepEqual(page.problems, []);
});
