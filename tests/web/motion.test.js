import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { launchBrowser } from './support/browser.js';
import { box, entity, Game, q3kiln, room } from './support/game.js';
import { difference, pixelAt, render } from './support/pictures.js';
import { openPluginPage } from './support/plugin_page.js';

const SIZE = { width: 256, height: 256 };
/** From here, a unit on the plane of the panels is a pixel. */
const FACING_PANELS = [0, 0, 128, 0, 0];
const PANEL = 40;

const stage = (image, ...lines) => `{\n${image.includes(' ') ? image : `map ${image}`}\n${lines.join('\n')}\n}`;
const [PATTERN, RAMP, GREY] = ['pattern', 'ramp', 'grey'].map((name) => `textures/test/${name}`);
const LIGHTMAP = stage('$lightmap', 'blendFunc filter', 'rgbGen identity');
const unlit = (...parts) => ['surfaceparm trans', 'surfaceparm nolightmap', ...parts];
const PANELS = {
    scroll: unlit(stage(RAMP, 'tcMod scroll 0.25 0')),
    wave: unlit(stage('$whiteimage', 'rgbGen wave sin 0.5 0.25 0 0.25')),
    frames: unlit(stage(`animMap 2 ${GREY} textures/test/red textures/test/blue`)),
    rotate: unlit(stage(`clampMap ${PATTERN}`, 'tcMod rotate 40', 'tcMod stretch triangle 1 0.3 0 0.2')),
    turb: unlit(stage(PATTERN, 'tcMod transform 1 0.2 -0.3 1 0.1 0', 'tcMod turb 0 0.3 0 0.4')),
    warp: unlit(stage(PATTERN, 'tcMod warp')),
    vector: unlit(stage(PATTERN, 'tcGen vector ( 0 0.02 0 ) ( 0 0.01 0.02 )')),
    chrome: [stage(PATTERN, 'tcGen environment'), stage(RAMP, 'blendFunc blend', 'alphaGen const 0.4'), LIGHTMAP],
    shiny: [stage(GREY), stage(RAMP, 'blendFunc GL_SRC_ALPHA GL_ONE', 'alphaGen lightingSpecular'), LIGHTMAP],
    portal: unlit(stage(RAMP, 'blendFunc blend', 'alphaGen portal 400')),
    noise: unlit(stage(RAMP, 'blendFunc add', 'rgbGen wave noise 0.5 0.5 0 3')),
    square: unlit(stage(RAMP, 'blendFunc blend', 'alphaGen wave square 0.5 0.3 0.1 0.7')),
    sawtooth: unlit(
        stage(RAMP, 'rgbGen wave sawtooth 0 1 0 0.6'),
        stage(GREY, 'blendFunc add', 'rgbGen wave inverseSawtooth 0 1 0 0.6'),
    ),
    water: ['surfaceparm trans', stage(RAMP, 'blendFunc GL_DST_COLOR GL_ONE', 'tcMod scroll 0 0.3'), LIGHTMAP],
    tinted: unlit(stage(PATTERN, 'blendFunc filter'), stage(RAMP, 'blendFunc add', 'rgbGen const ( 0.3 0.3 0.3 )')),
    doubled: [stage(PATTERN), stage('$lightmap', 'blendFunc GL_DST_COLOR GL_SRC_COLOR')],
    scorch: unlit('polygonOffset', stage(RAMP, 'blendFunc GL_ZERO GL_ONE_MINUS_SRC_COLOR')),
    grate: unlit(stage(PATTERN, 'alphaFunc LT128'), stage(RAMP, 'blendFunc add', 'depthFunc equal')),
    glazed: unlit(stage(PATTERN, 'alphaFunc GE128'), stage(RAMP, 'blendFunc add', 'rgbGen const ( 0.3 0.3 0.3 )')),
    vertex: [stage(PATTERN, 'rgbGen oneMinusVertex'), stage(RAMP, 'blendFunc blend', 'alphaGen oneMinusVertex')],
    flag: unlit('deformVertexes wave 50 sin 0 12 0 0.3', 'deformVertexes bulge 3 5 1', stage(PATTERN)),
    bob: unlit('deformVertexes move 0 0 1 sin 0 4 0 0.25', stage(PATTERN)),
    shaken: unlit('deformVertexes normal 0.3 2', stage(PATTERN, 'tcGen environment')),
    sprite: unlit('deformVertexes autosprite', stage(`clampMap ${PATTERN}`)),
    beam: unlit('deformVertexes autosprite2', stage(PATTERN)),
};
const panelCorner = (index) => [8 + 50 * (index % 5), 8 + 48 * Math.floor(index / 5)];
const middleOf = (picture, name) =>
    pixelAt(picture, ...panelCorner(Object.keys(PANELS).indexOf(name)).map((at) => at + PANEL / 2));

const game = new Game();
let browser;
let page;

before(async () => {
    game.addImage(PATTERN, (x, y) => [40 + 3 * x, 200 - 2 * y, x < 32 ? 60 : 180, 4 * y]);
    game.addImage(RAMP, (x, y) => [4 * x, 60, 2 * y]);
    game.addImage('textures/test/red', () => [200, 0, 0]);
    game.addImage('textures/test/blue', () => [0, 0, 200]);
    for (const side of ['rt', 'lf', 'bk', 'ft', 'up', 'dn']) game.addImage(`env/test_${side}`, (x) => [x, 40, 90]);
    const sky = ['surfaceparm sky', 'surfaceparm nolightmap'];
    const shaders = {
        ...PANELS,
        clouds: [...sky, 'skyparms env/test 300 -', stage(PATTERN, 'blendFunc blend', 'tcMod scroll 0.1 0.05')],
        fog: unlit('surfaceparm fog', 'surfaceparm nonsolid', 'fogparms ( 0.1 0.6 0.3 ) 400'),
    };
    const script = Object.entries(shaders).map(([name, body]) => `textures/test/${name}\n{\n${body.join('\n')}\n}\n`);
    game.add('scripts/test.shader', script.join(''));
    browser = await launchBrowser();
    page = await openPluginPage(browser, game.at('out'), SIZE);
});

after(async () => {
    await browser?.close();
    game.remove();
});

/** Builds a map for three.js, and loads it. */
async function load(name, entities, ...flags) {
    const map = game.add(`maps/${name}.map`, entities.join(''));
    q3kiln('build', map, '-o', game.at('out'), '--engine', 'three', '--quality', 'draft', ...flags);
    await page.load(`${name}.gltf`);
}

async function drawAt(time, pose = FACING_PANELS) {
    await page.evaluate((seconds) => (window.level.time = seconds), time);
    return page.draw(pose);
}

const renderAt = (name, time, pose, ...flags) =>
    render(
        game.at(`out/${name}.bsp`),
        game.at('render.png'),
        SIZE,
        pose,
        '--assets',
        game.folder,
        '--time',
        time,
        ...flags,
    );

function assertAlike(drawn, expected, what, region, most = 2) {
    const levels = difference(drawn, expected, region);
    assert.ok(levels < most, `${what} differs by ${levels.toFixed(2)} levels; the page says: ${page.problems}`);
}

function assertNear(pixel, expected) {
    assert.ok(
        pixel.every((value, i) => Math.abs(value - expected[i]) <= 3),
        `${pixel} is not ${expected}`,
    );
}

const START = entity('info_player_start', { origin: '-128 32 32' });

function panels() {
    const brushes = Object.keys(PANELS).map((name, index) => {
        const [left, top] = panelCorner(index);
        const width = name === 'beam' ? PANEL / 2 : PANEL;
        return box(
            [128, 128 - width - left, 256 - PANEL - top],
            [130, 128 - left, 256 - top],
            'common/nodraw',
            `test/${name}`,
        );
    });
    const light = entity('light', { origin: '0 96 128', light: 200, _color: '1 0.8 0.6' });
    return [entity('worldspawn', { _minlight: 20 }, room() + brushes.join('')), START, light];
}

test('the clock scrolls, waves and changes frames', async () => {
    await load('panels', panels());
    assert.equal(await page.evaluate(() => window.level.moves), true);
    const [start, second, later] = [await drawAt(0), await drawAt(1), await drawAt(3.6)];
    // The ramp's red rises by 256 over one repeat, and a quarter of a repeat passes each second.
    assert.ok(Math.abs(((middleOf(second, 'scroll')[0] - middleOf(start, 'scroll')[0] + 256) % 256) - 64) <= 2);
    assertNear(middleOf(start, 'wave'), [128, 128, 128]);
    assertNear(middleOf(second, 'wave'), [191, 191, 191]);
    assertNear(middleOf(start, 'frames'), [128, 128, 128]);
    assertNear(middleOf(second, 'frames'), [0, 0, 200]);
    assertNear(middleOf(later, 'frames'), [200, 0, 0]);
    assert.equal(difference(await drawAt(0), start), 0);
});

test('every kind of stage matches q3kiln render --time', async () => {
    for (const [range, ...flags] of [['clamped'], ['overbright', '--overbright']]) {
        await load('panels', panels(), '--range', range);
        for (const time of [0.4, 7.3]) {
            const [drawn, expected] = [await drawAt(time), renderAt('panels', time, FACING_PANELS, ...flags)];
            Object.keys(PANELS).forEach((name, i) =>
                assertAlike(drawn, expected, `${name} at ${time}, ${range}`, [...panelCorner(i), PANEL, PANEL], 3),
            );
        }
        const aside = [-20, 150, 100, -45, 10];
        assertAlike(await drawAt(2, aside), renderAt('panels', 2, aside, ...flags), 'the view from aside');
    }
    assert.deepEqual(page.problems, []);
});

test('only a surface that both tints and adds takes two passes', async () => {
    await load('panels', panels());
    const twice = await page.evaluate(() => {
        const names = [...window.level.materials].map((material) => material.name);
        return names.filter((name, i) => names.indexOf(name) !== i);
    });
    assert.deepEqual(twice, ['test_tinted']);
});

test('a named light is switched, and a torch flickers', async () => {
    const lights = [
        entity('light', { origin: '200 120 128', light: 200, _color: '1 0 0', targetname: 'alarm', spawnflags: 1 }),
        entity('light', { origin: '200 -120 128', light: 200, _color: '0 0 1', style: 4 }),
        entity('light', { origin: '200 0 128', light: 200, _color: '0 1 0' }),
    ];
    for (const range of ['clamped', 'hdr']) {
        await load(
            'styles',
            [entity('worldspawn', {}, room()), START, ...lights],
            '--dialect',
            'quake',
            '--range',
            range,
        );
        const wall = async (time) => pixelAt(await drawAt(time), 128, 128);
        const [, green, blue] = await wall(0.05);
        assert.ok(green > 50 && blue > 10, `${green} ${blue}`);
        assertNear(await wall(0.05), [0, green, blue]);
        // Style 4 is on and off for a tenth of a second each.
        assertNear(await wall(0.15), [0, green, 0]);
        await page.evaluate(() => window.level.setLight('alarm', true));
        assertNear(await wall(0.15), [blue, green, 0]);
        await page.evaluate(() => window.level.setLight(4, 0.5));
        assertNear(await wall(0.25), [blue, green, blue / 2]);
    }
    await assert.rejects(
        page.evaluate(() => window.level.setLight('lamp', 1)),
        /no light "lamp"/,
    );
});

test("q3map2's flicker and a wave of the map's own match q3kiln render --time", async () => {
    const lights = [1, 2].map((style) =>
        entity('light', { origin: `150 ${240 * style - 360} 128`, light: 150, style }),
    );
    const world = entity('worldspawn', { _style2rgbgen: 'wave sin 0.5 0.5 0 1' }, room());
    await load('waves', [world, START, ...lights], '--script-styles');
    for (const time of [0.25, 0.75])
        assertAlike(await drawAt(time), renderAt('waves', time, FACING_PANELS), `${time}`, undefined, 1);
    assert.ok(pixelAt(await drawAt(0.25), 68, 128)[0] > pixelAt(await drawAt(0.75), 68, 128)[0] + 50);
});

test('clouds drift, the sky hides the room behind it, and scenery shows through it', async () => {
    const shell = (min, max) =>
        [0, 1, 2].flatMap((axis) => [
            box(
                min.map((at) => at - 8),
                max.map((at, i) => (i === axis ? min[i] : at + 8)),
                'test/clouds',
            ),
            box(
                min.map((at, i) => (i === axis ? max[i] : at - 8)),
                max.map((at) => at + 8),
                'test/clouds',
            ),
        ]);
    const behind = shell([600, -100, 0], [800, 100, 200]).join('') + box([690, -50, 50], [710, 50, 150], 'test/red');
    const tower = box([64, -1016, 0], [72, -1008, 40], 'test/blue');
    const brushes =
        room({ walls: 'test/clouds' }) + behind + shell([-100, -1100, -100], [100, -900, 100]).join('') + tower;
    const keepRoom = entity('info_player_deathmatch', { origin: '640 0 32' });
    const scenery = entity('_skybox', { origin: '0 -1000 0' });
    await load('sky', [entity('worldspawn', { _minlight: 64 }, brushes), START, keepRoom, scenery]);
    const [start, later] = [await drawAt(0), await drawAt(3)];
    assert.ok(difference(start, later, [0, 0, 100, 100]) > 5);
    assertAlike(later, renderAt('sky', 3, FACING_PANELS), 'the sky');
    assert.notEqual(pixelAt(later, 128, 130)[1], 0);
    assertNear(pixelAt(later, 152, 100), [0, 0, 200]);
});

test('fog matches q3kiln render from above and from inside, and stays with a level that is moved', async () => {
    const fog = box([-256, -256, 0], [256, 256, 100], 'test/fog');
    const pane = box([100, -60, 10], [102, 60, 80], 'common/nodraw', 'test/noise');
    await load('fog', [entity('worldspawn', { _minlight: 64 }, room() + fog + pane), START]);
    const [above, inside] = [
        [-200, 0, 200, 0, 25],
        [-144, 0, 50, 0, 0],
    ];
    for (const pose of [above, inside])
        assertAlike(await drawAt(1, pose), renderAt('fog', 1, pose), `the view ${pose}`);
    // The far wall is the fog's whole depth away.
    assertNear(pixelAt(await drawAt(1, inside), 70, 128), [26, 153, 77]);
    const atRest = await drawAt(1, above);
    await page.evaluate(() => window.gltf.scene.translateY(9).rotateZ(1).scale.setScalar(2));
    assertAlike(await drawAt(1, above), atRest, 'the moved level', undefined, 0.5);
});
