import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, before, test } from 'node:test';
import { launchBrowser } from './support/browser.js';
import { box, entity, Game, q3kiln, repository, room } from './support/game.js';
import { difference, pixelAt, render } from './support/pictures.js';
import { openPluginPage } from './support/plugin_page.js';

const SIZE = { width: 256, height: 256 };
/** From here, a unit on the plane of the panels is a pixel. */
const FACING_PANELS = [0, 0, 128, 0, 0];

const LIGHTMAP = '{\nmap $lightmap\nblendFunc filter\nrgbGen identity\n}';
const stage = (...lines) => `{\nmap textures/test/pattern\n${lines.join('\n')}\n}`;
const SEE_THROUGH = 'surfaceparm trans\nsurfaceparm nolightmap';
const PANELS = {
    scaled: [stage('rgbGen identity', 'tcMod scale 2 0.5'), LIGHTMAP],
    masked: ['surfaceparm trans', stage('alphaFunc GE128', 'depthWrite', 'rgbGen identity'), LIGHTMAP],
    blended: [SEE_THROUGH, stage('blendFunc blend')],
    added: [SEE_THROUGH, stage('blendFunc add')],
    multiplied: [SEE_THROUGH, stage('blendFunc filter')],
    emissive: ['surfaceparm nolightmap', stage()],
    glowing: ['{\nmap textures/test/grey\nrgbGen identity\n}', LIGHTMAP, stage('blendFunc add')],
    vertex: ['surfaceparm nolightmap', stage('rgbGen exactVertex')],
};
const panelCorner = (index) => [8 + 62 * (index % 4), 66 + 62 * (index >> 2)];

const game = new Game();
const bsp = game.at('maps/a room #1.bsp');
let browser;
let page;

before(async () => {
    game.addImage('textures/test/pattern', (x, y) => [40 + 3 * x, 200 - 2 * y, x < 32 ? 60 : 180, 4 * y]);
    ['rt', 'lf', 'bk', 'ft', 'up', 'dn'].forEach((side, i) =>
        game.addImage(`env/test_${side}`, (x, y) => [4 * x, 4 * y, 50 * i]),
    );
    const shaders = { ...PANELS, sky: ['surfaceparm sky', 'surfaceparm nolightmap', 'skyparms env/test - -'] };
    const script = Object.entries(shaders).map(([name, body]) => `textures/test/${name}\n{\n${body.join('\n')}\n}\n`);
    game.add('scripts/test.shader', script.join(''));
    const panels = Object.keys(PANELS).map((name, index) => {
        const [left, top] = panelCorner(index);
        return box([128, 74 - left, 202 - top], [130, 128 - left, 256 - top], 'common/nodraw', `test/${name}`);
    });
    const backWall = box([240, -256, 0], [256, 256, 256]);
    const map = [
        entity('worldspawn', {}, room({ walls: 'test/sky' }) + backWall + panels.join('')),
        entity('info_player_start', { origin: '-128 32 32', angle: 20 }),
        entity('light', { origin: '0 96 128', light: 240, _color: '1 0.8 0.6' }),
        entity('light', { origin: '190 -100 64', light: 100, _color: '0.3 0.5 1' }),
    ];
    q3kiln('build', game.add('maps/a room #1.map', map.join('')), '--quality', 'draft', '--samplesize', 4);
    browser = await launchBrowser();
    page = await openPluginPage(browser, game.at('out'), SIZE);
});

after(async () => {
    await browser?.close();
    game.remove();
});

async function load(file, ...flags) {
    q3kiln('export', bsp, '-o', game.at(`out/${file}`), '--engine', 'three', ...flags);
    await page.load(file);
}

function assertAlike(drawn, expected, what, region, most = 2) {
    const levels = difference(drawn, expected, region);
    assert.ok(levels < most, `${what} differs by ${levels.toFixed(2)} levels; the page says: ${page.problems}`);
}

const rendered = (pose, ...flags) => render(bsp, game.at('render.png'), SIZE, pose, ...flags);

async function assertMatchesRender(...flags) {
    assertAlike(await page.draw(), rendered(null, ...flags), 'the view from the start');
    const [drawn, expected] = [await page.draw(FACING_PANELS), rendered(FACING_PANELS, ...flags)];
    Object.keys(PANELS).forEach((name, i) => assertAlike(drawn, expected, name, [...panelCorner(i), 54, 54]));
}

test('every kind of material matches q3kiln render: clamped', async () => {
    await load('level.gltf');
    await assertMatchesRender();
    assert.deepEqual(page.problems, []);
});

test('every kind of material matches q3kiln render: overbright, from a GLB with collision', async () => {
    await load('level.glb', '--range', 'overbright', '--collision');
    await assertMatchesRender('--overbright');
    assert.ok(difference(rendered(FACING_PANELS), rendered(FACING_PANELS, '--overbright')) > 5);
});

test('several UDIM tiles match, across the end of a row', async () => {
    await load('level.gltf', '--udim', 1010, '--max-atlas-size', 128);
    assert.ok(await page.evaluate(() => window.level.description.lightmaps.light.tiles.length > 1));
    await assertMatchesRender();
});

test('hdr comes from EXR, beside a glTF or inside a GLB', async () => {
    for (const file of ['level.gltf', 'level.glb']) {
        await load(file, '--range', 'hdr', '--udim', 1012);
        const types = await page.evaluate(() => [...window.level.materials].map((m) => m.lightMap?.type));
        assert.ok(types.includes(await page.evaluate(() => window.THREE.HalfFloatType)));
        // No light here passes twice the texture's brightness, so the two ranges look alike.
        await assertMatchesRender('--overbright');
    }
});

test('a file that release 0.1 exported still loads, and matches q3kiln render', async () => {
    await load('level.gltf');
    const released = `${repository}/tests/released/0.1`;
    fs.copyFileSync(`${released}/export/tiny.glb`, game.at('out/released.glb'));
    await page.load('released.glb');
    const expected = render(`${released}/tiny.pk3`, game.at('render.png'), SIZE, null, '--assets', `${released}/game`);
    assert.ok(new Set(expected.data).size > 20);
    assertAlike(await page.draw(), expected, 'the released level');
    assert.deepEqual(page.problems, []);
});

test('the preview form is lit in a loader without the plug-in', async () => {
    for (const [range, ...flags] of [['clamped'], ['overbright', '--overbright']]) {
        q3kiln('export', bsp, '-o', game.at('out/preview.glb'), '--preview', '--range', range);
        await page.loadStock('preview.glb');
        assertAlike(await page.draw(), rendered(null, ...flags), range, undefined, 5);
    }
});

test('each side of the sky box is the right way round', async () => {
    await load('level.gltf');
    for (const pose of [
        [-100, 0, 200, 135, -30],
        [-100, 0, 200, 300, -30],
        ...[45, 135, 225, 315].flatMap((yaw) => [0, -45].map((pitch) => [0, 0, 200, yaw, pitch])),
    ])
        assertAlike(await page.draw(pose), rendered(pose), `the view ${pose}`);
});

test('an orthographic camera has a sky, and a shrunken level is not cut off', async () => {
    await load('level.gltf');
    const pose = [-100, 0, 128, 180, -20];
    await page.evaluate(() => {
        window.perspective = window.camera;
        window.camera = new window.THREE.OrthographicCamera(-0.5, 0.5, 0.5, -0.5, 0.1, 100);
        window.level.root.add(window.camera);
    });
    assertAlike(await page.draw(pose), rendered(pose), 'the sky', [64, 32, 128, 128]);
    await page.evaluate(() => {
        window.camera = window.perspective;
        window.level.root.scale.setScalar(0.001);
    });
    assertAlike(await page.draw(FACING_PANELS), rendered(FACING_PANELS), 'the shrunken level');
});

test("a grid material takes an instance's colour and an occlusion map, and the level's tone mapping", async () => {
    await load('level.glb');
    const pose = [0, -64, 128, 270, 0];
    const middle = async () => pixelAt(await page.draw(pose), 128, 128);
    await page.evaluate(() => {
        const { THREE, level } = window;
        window.card = new THREE.InstancedMesh(new THREE.PlaneGeometry(9, 9), level.lightgrid.createMaterial(), 1);
        window.card.setColorAt(0, new THREE.Color(1, 0, 1));
        window.camera.add(window.card.translateZ(-0.2));
    });
    const [red, green] = await middle();
    assert.ok(red > 100 && green === 0, `${red} ${green}`);
    await page.evaluate(() => {
        const aoMap = Object.assign(new window.THREE.DataTexture(new Uint8Array(4).fill(55)), { needsUpdate: true });
        window.card.material = window.level.lightgrid.createMaterial({ aoMap });
    });
    assert.ok(Math.abs((await middle())[0] / red - 0.49) < 0.04);
    const isToneMapped = () => page.evaluate(() => window.level.lightgrid.createMaterial().toneMapped);
    assert.equal(await isToneMapped(), false);
    await page.evaluate(() => window.card.removeFromParent());
    await load('level.glb', '--range', 'hdr');
    assert.equal(await isToneMapped(), true);
});

test('the lightgrid agrees on CPU and GPU, and follows a level that is moved, turned and scaled', async () => {
    await load('level.glb', '--range', 'overbright');
    const pose = [-100, -64, 100, 10, 0];
    await page.evaluate(() => {
        const { THREE, level } = window;
        // Its face is turned half way to the warm light, and the middle of the picture looks at its centre.
        window.card = new THREE.Mesh(new THREE.PlaneGeometry(1, 1), level.lightgrid.createMaterial());
        window.camera.add(window.card.translateZ(-2).rotateY(-0.9));
        window.onCpu = () => {
            const position = window.card.getWorldPosition(new THREE.Vector3());
            const normal = new THREE.Vector3(0, 0, 1);
            normal.applyNormalMatrix(new THREE.Matrix3().getNormalMatrix(window.card.matrixWorld));
            const light = level.root.localToWorld(new THREE.Vector3(0, 128, -96).multiplyScalar(0.0254));
            return {
                colour: level.lightgrid.colourAt(position, normal).convertLinearToSRGB().toArray(),
                towardsLight: level.lightgrid.sample(position).direction.dot(light.sub(position).normalize()),
            };
        };
    });
    const check = async () => {
        const picture = await page.draw(pose);
        const { colour, towardsLight } = await page.evaluate(() => window.onCpu());
        pixelAt(picture, 128, 128).forEach((value, i) => assert.ok(Math.abs(value - 255 * colour[i]) < 3, `${colour}`));
        assert.ok(colour[0] > 0.2 && colour[0] < 1 && colour[0] > colour[2], `${colour} is the warm light`);
        assert.ok(towardsLight > 0.9, `the direction's cosine is ${towardsLight}`);
        return picture;
    };
    const atRest = await check();
    await page.evaluate(() => {
        window.gltf.scene.position.set(30, -7, 12);
        window.gltf.scene.rotation.set(0.4, 2, -1);
        window.level.root.scale.setScalar(3);
    });
    assertAlike(await check(), atRest, 'the moved level', undefined, 0.5);
});

test("a grid material takes a model's sRGB texture, and disposing frees the GPU", async () => {
    await load('level.glb');
    await page.evaluate(() => {
        const { THREE, level } = window;
        window.card = new THREE.Mesh(new THREE.PlaneGeometry(9, 9), level.lightgrid.createMaterial());
        window.camera.add(window.card.translateZ(-0.2));
    });
    const pose = [0, -64, 128, 270, 0];
    const white = pixelAt(await page.draw(pose), 128, 128);
    await page.evaluate(() => {
        const map = new window.THREE.DataTexture(new Uint8Array([128, 128, 128, 255]));
        Object.assign(map, { colorSpace: window.THREE.SRGBColorSpace, needsUpdate: true });
        window.card.material = window.level.lightgrid.createMaterial({ map });
    });
    assert.ok(white[0] > 100, `${white}`);
    pixelAt(await page.draw(pose), 128, 128).forEach((value, i) => assert.ok(Math.abs(value - white[i] / 2) < 2));

    const held = () => page.evaluate(() => ({ ...window.renderer.info.memory }));
    const before = await held();
    await load('level.glb');
    await page.draw(FACING_PANELS);
    await page.evaluate(() => window.level.dispose());
    assert.deepEqual(await held(), before);
});

test('what cannot be shown is refused by name', async () => {
    q3kiln('export', bsp, '-o', game.at('out/colours.glb'), '--lightmap-uvs', 'colour');
    await assert.rejects(page.load('colours.glb'), /lightmap UVs in vertex colours/);

    await load('level.gltf');
    const gltf = JSON.parse(fs.readFileSync(game.at('out/level.gltf')));
    fs.rmSync(game.at(`out/${gltf.scenes[0].extras.q3kiln.lightmaps.light.tiles[0].file}`));
    await assert.rejects(page.load('level.gltf'), /lightmap_1001.png could not be loaded/);

    gltf.scenes[0].extras.q3kiln.version = 2;
    game.add('out/newer.gltf', JSON.stringify(gltf));
    await assert.rejects(page.load('newer.gltf'), /version 2/);

    delete gltf.scenes[0].extras;
    game.add('out/other.gltf', JSON.stringify(gltf));
    await assert.rejects(page.load('other.gltf'), /not a lightmapped level/);
    const isOurs = () => 'lighting' in window.gltf.scene.getObjectByProperty('isMesh', true).material;
    assert.equal(await page.evaluate(isOurs), false);
});
