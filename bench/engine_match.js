// @ts-check
// Compares the viewer with the real game, on views that are aimed at the surfaces with the most to get wrong.
//
//     node bench/engine_match.js SHOT_COMMAND GAME_FOLDER OUT_FOLDER [--views N] [MAP[:X,Y,Z,YAW]...]
//
// `SHOT_COMMAND MAP.bsp OUT.png X Y Z YAW` must photograph a BSP in the game, at 960 x 600 and without its pickups,
// as a player whose origin is there. The maps are those of the folder's pk3s, or the named ones. The views and the
// game's pictures are kept in OUT_FOLDER, and used again.
import { execFile, execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs, promisify } from 'node:util';
import { PNG } from 'pngjs';
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { launchBrowser, openPage } from '../tests/web/support/browser.js';
import { decode, viewerPicture } from '../tests/web/support/pictures.js';
import { startView } from '../tests/web/support/view.js';

/** @typedef {number[]} View X, Y, Z and yaw of the eye. */
/** @typedef {{width: number, height: number, data: Uint8Array}} Picture */

const SIZE = { width: 480, height: 300 };
const CELLS = { across: 8, down: 5 };
const EYE_HEIGHT = 35;
const LIMIT = 0.12;
const MOST_PLACES = 12;
/** The game does not say when it took its picture. A view that differs at the usual moment is tried at others. */
const [USUAL_MOMENT, LAST_MOMENT, MOMENT_STEP] = [2, 8, 1 / 8];
/** In degrees. Chromium's software renderer garbles a triangle that has a corner exactly in the plane of the eye. */
const NUDGE = 0.01;

/** The pk3 that has each map, by its name. A later pack wins, as in the game. @param {string} folder */
function mapsIn(folder) {
    /** @type {Map<string, string>} */
    const packs = new Map();
    for (const pack of fs.readdirSync(folder).sort())
        if (pack.endsWith('.pk3'))
            for (const entry of execFileSync('unzip', ['-Z1', path.join(folder, pack)], { encoding: 'utf8' }).split(
                '\n',
            ))
                if (/^maps\/[^/]+\.bsp$/.test(entry)) packs.set(path.basename(entry, '.bsp'), path.join(folder, pack));
    return packs;
}

/** The level's meshes, whose materials have only their extras. @param {ArrayBuffer} glb */
async function bareLevel(glb) {
    const loader = new GLTFLoader().register((parser) => ({
        name: 'bare',
        loadMaterial: async (index) => new THREE.MeshBasicMaterial({ userData: parser.json.materials[index].extras }),
    }));
    const { scene } = await loader.parseAsync(glb, '');
    scene.updateMatrixWorld();
    return scene;
}

/**
 * From where players start and pickups lie, the views in which most rays meet a surface whose likeness is not all that
 * the game shows of it. No two share a place.
 * @param {THREE.Object3D} level @param {number} count
 * @returns {View[]}
 */
function chooseViews(level, count) {
    /** @type {THREE.Vector3[]} */
    const places = [];
    level.traverse((node) => {
        if (/^(info_player_deathmatch|weapon_|item_armor|team_CTF_.*spawn)/.test(node.userData.classname ?? ''))
            places.push(
                node
                    .getWorldPosition(new THREE.Vector3())
                    .add(new THREE.Vector3(0, EYE_HEIGHT, 0))
                    .round(),
            );
    });
    const caster = new THREE.Raycaster();
    const bestFrom = (/** @type {THREE.Vector3} */ eye) => {
        const columns = Array.from({ length: 24 }, (_, column) => {
            const yaw = THREE.MathUtils.degToRad(15 * column + 7.5);
            return [-0.45, -0.15, 0.1, 0.4].filter((rise) => {
                caster.set(eye, new THREE.Vector3(Math.cos(yaw), rise, -Math.sin(yaw)).normalize());
                const hit = /** @type {any} */ (caster.intersectObject(level)[0]);
                return hit?.object.material.userData.script?.code;
            }).length;
        });
        const scores = columns.map((_, middle) =>
            [-3, -2, -1, 0, 1, 2].reduce((n, i) => n + columns[(middle + i + 24) % 24], 0),
        );
        const score = Math.max(...scores);
        return { score, view: [eye.x, -eye.z, eye.y, 15 * scores.indexOf(score)] };
    };
    const every = Math.ceil(places.length / MOST_PLACES);
    const candidates = places.filter((_, i) => i % every === 0).map(bestFrom);
    return candidates
        .sort((a, b) => b.score - a.score)
        .slice(0, count)
        .map(({ view }) => view);
}

/** The mean of each channel in each cell. @param {Picture} picture */
function shrunk({ width, height, data }) {
    const sums = new Array(3 * CELLS.across * CELLS.down).fill(0);
    for (let y = 0; y < height; ++y)
        for (let x = 0; x < width; ++x) {
            const cell = Math.floor((y * CELLS.down) / height) * CELLS.across + Math.floor((x * CELLS.across) / width);
            for (let channel = 0; channel < 3; ++channel)
                sums[3 * cell + channel] += data[4 * (y * width + x) + channel];
        }
    return sums.map((sum) => (sum * CELLS.across * CELLS.down) / (width * height));
}

/**
 * The mean difference of the shrunk pictures, over the game's mean level.
 * @param {Picture} game @param {Picture} ours
 */
function mismatch(game, ours) {
    const [expected, drawn] = [shrunk(game), shrunk(ours)];
    const sum = (/** @type {number[]} */ values) => values.reduce((a, b) => a + b);
    return sum(expected.map((value, i) => Math.abs(value - drawn[i]))) / sum(expected);
}

/** @param {import('playwright-core').Page} page @param {View} view @param {number} time */
async function pictureAt(page, [x, y, z, yaw], time) {
    await page.evaluate(
        (hash) => {
            history.replaceState(null, '', hash);
            dispatchEvent(new Event('hashchange'));
        },
        `#${[x, y, z, yaw + NUDGE, 0, time]}`,
    );
    return viewerPicture(page);
}

const percent = (/** @type {number} */ share) => `${(100 * share).toFixed(1)}%`;

const { values: options, positionals } = parseArgs({
    options: { views: { type: 'string', default: '2' } },
    allowPositionals: true,
});
const [shotCommand, gameFolder, out, ...named] = positionals;
const packs = mapsIn(gameFolder);
fs.mkdirSync(out, { recursive: true });

/** @param {string} map @param {View} view @param {string} file */
async function photograph(map, [x, y, z, yaw], file) {
    const bsp = path.join(out, `${map}.bsp`);
    fs.writeFileSync(
        bsp,
        execFileSync('unzip', ['-p', `${packs.get(map)}`, `maps/${map}.bsp`], { maxBuffer: 2 ** 30 }),
    );
    await promisify(execFile)(shotCommand, [bsp, file, ...[x, y, z - EYE_HEIGHT, yaw].map(String)]).finally(() =>
        fs.rmSync(bsp),
    );
}

const browser = await launchBrowser();
/** @type {{first: number, best: number}[]} */
const results = [];
for (const [map, asked] of (named.length > 0 ? named : [...packs.keys()]).map((word) => word.split(':'))) {
    const server = await startView([`${packs.get(map)}:maps/${map}.bsp`, '--assets', gameFolder, '--no-open']);
    const page = await openPage(browser, SIZE);
    await page.goto(`${server.address}#0,0,0,0,0,0`);
    await page.waitForSelector('body[data-load]', { state: 'attached', timeout: 120_000 });
    const viewsFile = path.join(out, `${map}.json`);
    if (!asked && !fs.existsSync(viewsFile)) {
        const level = await bareLevel(await (await fetch(`${server.address}level.glb`)).arrayBuffer());
        fs.writeFileSync(viewsFile, JSON.stringify(chooseViews(level, Number(options.views))));
    }
    for (const view of asked ? [asked.split(',').map(Number)] : JSON.parse(fs.readFileSync(viewsFile, 'utf8'))) {
        const name = `${map}:${view}`;
        const stem = path.join(out, name.replace(':', '_'));
        if (!fs.existsSync(`${stem}_game.png`)) await photograph(map, view, `${stem}_game.png`);
        const game = decode(fs.readFileSync(`${stem}_game.png`));
        const at = async (/** @type {number} */ time) => {
            const picture = await pictureAt(page, view, time);
            return { time, picture, share: mismatch(game, picture) };
        };
        const first = await at(USUAL_MOMENT);
        let best = first;
        for (let time = 0; time < LAST_MOMENT && first.share > LIMIT; time += MOMENT_STEP) {
            const other = await at(time);
            if (other.share < best.share) best = other;
        }
        fs.writeFileSync(`${stem}_viewer.png`, PNG.sync.write(best.picture));
        results.push({ first: first.share, best: best.share });
        const other = best === first ? '' : `at ${best.time} s; ${percent(first.share)} at ${USUAL_MOMENT} s`;
        console.log(`${percent(best.share).padStart(7)}  ${name} ${other} ${page.problems}`);
    }
    await Promise.all([page.close(), server.stop()]);
}
await browser.close();
for (const kind of /** @type {const} */ (['first', 'best'])) {
    const shares = results.map((result) => result[kind]).sort((a, b) => a - b);
    const passed = shares.filter((share) => share <= LIMIT).length;
    const within = `${passed} of ${shares.length} views are within ${percent(LIMIT)}`;
    console.log(`At the ${kind} moment, ${within}; the median is ${percent(shares[shares.length >> 1])}`);
}
