import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, before, test } from 'node:test';
import { launchBrowser, openPage } from './support/browser.js';
import { faultsOfExport } from './support/forms.js';
import { box, entity, Game, q3kiln, room } from './support/game.js';
import { difference, pictureAfter, pixelAt } from './support/pictures.js';
import { openPluginPage } from './support/plugin_page.js';
import { startView } from './support/view.js';

const SIZE = { width: 256, height: 256 };
const FLAGS = ['--quality', 'draft', '--bounces', 0, '--light-layers', 'all', '--probes'];
const LAYERS = ['direct', 'direction', 'indirect', 'light', 'occlusion', 'shadow_key', 'shadow_spare'];

// A thin wall at x = 100 shuts off a room with ambient light alone. The edge y = 50 of a shelf, half way from the
// floor's samples to the light, throws its shadow to y = 100.
const MAP = [
    entity(
        'worldspawn',
        { _ambient: 4 },
        room() + box([98, -256, 0], [102, 256, 256]) + box([-256, 50, 100.875], [-32, 256, 101]),
    ),
    entity('info_player_start', { origin: '-128 -128 24' }),
    entity('info_player_deathmatch', { origin: '200 0 24' }),
    entity('light', { origin: '0 0 201', light: 150, _shadowmap: 'key' }),
    entity('light', { origin: '200 200 200', light: 0.001, _shadowmap: 'spare' }),
].join('');

const game = new Game();
const map = game.add('maps/room.map', MAP);
const bsp = game.at('maps/room.bsp');
let browser;
let page;

before(async () => {
    q3kiln('bsp', map);
    q3kiln('light', bsp, ...FLAGS);
    browser = await launchBrowser();
    page = await openPluginPage(browser, game.at('out'), SIZE);
});

after(async () => {
    await browser?.close();
    game.remove();
});

function assertNear(actual, expected, most, what = '') {
    const off = [actual].flat().map((value, i) => Math.abs(value - ([expected].flat()[i] ?? expected)));
    assert.ok(Math.max(...off) <= most, `${what}: ${actual} is not within ${most} of ${expected}`);
}

async function load(file, ...flags) {
    q3kiln('export', bsp, '-o', game.at(`out/${file}`), '--engine', 'three', ...flags);
    await page.load(file);
}

/** The light, in levels of the screen, that three bands of harmonics give a normal at a point of the map. */
function expectedLight(point, normal) {
    const toLight = [0, 0, 201].map((value, i) => value - point[i]);
    const distance = Math.hypot(...toLight);
    const c = toLight.reduce((sum, value, i) => sum + value * normal[i], 0) / distance / Math.hypot(...normal);
    return 4 * (4 + (((7500 * 150) / distance ** 2) * (3 + 16 * c + 15 * c * c)) / 32);
}

const colourAt = (point, normal) =>
    page.evaluate(
        (vectors) => {
            const [p, n] = vectors.map(([x, y, z]) => new window.THREE.Vector3(x, z, -y));
            const { root, probes, description } = window.level;
            root.localToWorld(p.multiplyScalar(description.scale));
            return 255 * probes.colourAt(p, n.transformDirection(root.matrixWorld)).convertLinearToSRGB().r;
        },
        [point, normal],
    );

test('exports with layers and probes are valid, and name their files by tile', async () => {
    for (const form of [['.glb'], ['.glb', '--range', 'hdr'], ['.gltf', '--range', 'hdr'], ['.gltf', '--udim', 1002]])
        assert.deepEqual(await faultsOfExport(bsp, game.at('valid'), form), [], form.join(' '));
    const { lightmaps, probes } = JSON.parse(fs.readFileSync(game.at('valid/level.gltf'))).scenes[0].extras.q3kiln;
    assert.deepEqual(Object.keys(lightmaps), LAYERS);
    assert.equal(lightmaps.indirect.tiles[0].file, 'room_lightmap_indirect_1002.png');
    const { encoding, colourSpace, range, lightPosition } = lightmaps.shadow_key;
    assert.deepEqual([encoding, colourSpace, range], ['distance', 'none', 4]);
    assertNear(lightPosition, [0, 201 * 0.0254, 0], 1e-5);
    const count = probes.sets.reduce((sum, set) => sum + set.count, 0);
    assert.equal(fs.statSync(game.at(`valid/${probes.file}`)).size, count * probes.stride);
});

test('layers follow pages that a script draws, which come back from the BSP in another order', async () => {
    const scripted = game.at('maps/scripted.bsp');
    q3kiln('light', bsp, '-o', scripted, ...FLAGS, '--lightmap-size', 32, '--no-stitch');
    const drawn = [];
    for (const source of [bsp, scripted]) {
        q3kiln('export', source, '-o', game.at('out/level.glb'), '--engine', 'three');
        await page.load('level.glb');
        await page.evaluate(() => window.level.useLayer('occlusion'));
        drawn.push(await page.draw([-200, -200, 64, 60, 0]));
    }
    assertNear(difference(...drawn), 0, 0.5);
});

test('probes give the irradiance of the light, in any direction, and follow the level', async () => {
    await load('level.glb', '--range', 'overbright');
    await page.evaluate(() => {
        window.gltf.scene.position.set(30, -7, 12);
        window.gltf.scene.rotation.set(0.4, 2, -1);
        window.level.root.scale.setScalar(3);
    });
    // At a probe of the grid, where those that moved out of the floor and the ceiling also have a weight of about 2%,
    // and between those of the floor.
    for (const [point, most] of [
        [[-64, -128, 128], 4],
        [[-90, -70, 30], 3],
    ])
        for (const normal of [
            [0, 0, 1],
            [1, 0, 0],
            [0, 1, 0],
            [1, 2, 3],
            [-2, 3, 1],
        ])
            assertNear(await colourAt(point, normal), expectedLight(point, normal), most, `${point} ${normal}`);
    assert.ok((await colourAt([-5000, 0, 128], [1, 0, 0])) > 16, 'far outside, the nearest probe counts');
});

test('no light comes through a thin wall, in either direction', async () => {
    await load('level.gltf');
    for (const z of [10, 40, 90, 150]) {
        assertNear(await colourAt([104, -20, z], [-1, 0, 1]), 16, 0.5, `the dark side at ${z}`);
        assert.ok((await colourAt([96, -20, z], [-1, 0, 1])) > 100, `the lit side at ${z}`);
    }
});

test('objects that share a material each get their own light', async () => {
    await load('level.glb', '--range', 'hdr');
    const pose = [-192, -128, 128, 0, 0];
    await page.evaluate(() => {
        const { THREE, level } = window;
        const material = level.probes.createMaterial();
        for (const y of [64, -64]) {
            const card = new THREE.Mesh(new THREE.PlaneGeometry(1, 1).rotateX(-1).rotateY(-Math.PI / 2), material);
            level.root.add(card);
            card.position.set(-64, 128, 128 - y).multiplyScalar(0.0254);
        }
    });
    const normal = [-Math.cos(1), 0, Math.sin(1)];
    const [left, right] = [-64, -192].map((y) => expectedLight([-64, y, 128], normal));
    const drawn = await page.draw(pose);
    assertNear(pixelAt(drawn, 64, 128), left, 2, 'the left card');
    assertNear(pixelAt(drawn, 192, 128), right, 2, 'the right card');
    assert.deepEqual(page.problems, []);
});

test("the viewer's modes show each layer of a BSP, and its probe takes the probes' light", async (t) => {
    const view = await startView([bsp, '--no-open']);
    t.after(view.stop);
    const viewer = await openPage(browser, SIZE);
    const goTo = async (pose) => {
        await viewer.goto('about:blank');
        await viewer.goto(`${view.address}#${pose}`);
        await viewer.waitForSelector('body[data-load]', { state: 'attached' });
    };
    const press = (key) => pictureAfter(viewer, key);

    // Down at the shadow's edge, from so near that a luxel is 64 pixels. North is up.
    await goTo([-128, 100, 32, 90, 89.9]);
    const lit = [128, 240];
    const [whole, direct, indirect] = [await press('2'), await press('4'), await press('5')];
    assertNear(pixelAt(indirect, ...lit), 16, 0, 'ambient light');
    assertNear(pixelAt(direct, ...lit), pixelAt(whole, ...lit)[0] - 16, 1, 'direct light');
    assertNear(pixelAt(direct, 128, 8), 0, 0, 'the shadow');
    assertNear(pixelAt(await press('6'), 128, 8), 255 * (101 / 128) ** 2, 12, 'under the shelf');
    // In glTF's axes, the light gives 14.7 from (128, 200, 72) / 248, and ambient light 4 along the normal.
    const sum = [128, 200, 72].map((value, i) => (14.7 * value) / 248 + (i === 1 ? 4 : 0));
    const towards = sum.map((value) => 127.5 + (127.5 * value) / Math.hypot(...sum));
    assertNear(pixelAt(await press('7'), ...lit), towards, 2, 'the direction');

    const shadow = await press('8');
    const column = Array.from({ length: 256 }, (_, y) => pixelAt(shadow, 128, y)[0]);
    assert.ok(column.filter((value) => value > 0 && value < 255).length <= 2, 'the edge is sharp');
    assertNear(column.findIndex((value) => value > 127), 128, 2, 'the edge, in 64ths of a luxel');
    assert.equal(await viewer.textContent('#layer'), 'shadow_key');
    assertNear(pixelAt(await press('8'), ...lit), 0, 0, 'the next shadow map');
    assert.equal(await viewer.textContent('#layer'), 'shadow_spare');

    // The ball is 72 units ahead and 14 below, on a probe of the grid.
    await goTo([-64, -56, 142, 270, 0]);
    const ball = [128, 128 + Math.round((128 * 14) / 72)];
    assertNear(pixelAt(await press('p'), ...ball), expectedLight([-64, -128, 128], [0, 72, 14]), 6, 'the ball');
    await press('o');
    assert.deepEqual(viewer.problems, []);
});
