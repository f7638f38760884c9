// The running program, without a browser. tests/apps/view_test.cpp has the rules for each request.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import net from 'node:net';
import { text } from 'node:stream/consumers';
import { after, before, test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { entity, Game, program, room } from './support/game.js';
import { startView } from './support/view.js';

const game = new Game();
const map = game.add('maps/$(a b); c.map', entity('worldspawn', {}, room()) + entity('light', { origin: '0 0 64' }));
let view;

before(async () => {
    view = await startView([map, '--no-open', '--json', '--quality', 'draft']);
});

after(async () => {
    await view?.stop();
    game.remove();
});

function send(line, headers = [`Host: 127.0.0.1:${view.port}`], body = '') {
    const socket = net.connect(view.port, '127.0.0.1');
    socket.write([`${line} HTTP/1.1`, ...headers, '', body].join('\r\n'));
    return text(socket);
}

test('--json gives the address, then a line for each load, and no file is written', async () => {
    assert.equal(JSON.parse(view.firstLine).address, view.address);
    const load = JSON.parse(await view.nextLine());
    assert.deepEqual([load.ok, load.command, load.level.lit], [true, 'view', true]);
    assert.equal(fs.readdirSync(game.at('maps')).length, 1);
});

test('it listens on 127.0.0.1 alone', { skip: process.platform !== 'linux' }, () => {
    const port = view.port.toString(16).toUpperCase().padStart(4, '0');
    const tables = ['/proc/net/tcp', '/proc/net/tcp6'].filter(fs.existsSync).map((file) => fs.readFileSync(file));
    const listening = [...tables.join('').matchAll(new RegExp(` (\\w+):${port} \\w+:0000 0A `, 'g'))];
    assert.deepEqual(
        listening.map((match) => match[1]),
        ['0100007F'],
    );
});

test('it answers only its own name, and only from memory', async () => {
    const page = await send('GET /');
    assert.match(page, /^HTTP\/1.1 200[^]*Content-Security-Policy: default-src 'self'[^]*<canvas/);
    assert.doesNotMatch(page, /Access-Control-Allow/i);
    assert.match(await send('GET /level.glb', [`Host: other.test:${view.port}`]), /^HTTP\/1.1 403/);
    assert.match(await send('GET /level.glb', []), /^HTTP\/1.1 403/);
    for (const target of ['/../textures/test/grey.png', '/%2e%2e/textures/test/grey.png', encodeURI(map)])
        assert.match(await send(`GET ${target}`), /^HTTP\/1.1 404/);
});

test('a range past the end gets the whole body, and a body is never taken for a request', async () => {
    assert.equal(await send('GET /leak', ['Host: localhost', 'Range: bytes=5-99999']), await send('GET /leak'));
    const inner = 'GET /status HTTP/1.1\r\nHost: localhost\r\n\r\n';
    const replies = await send('POST /', ['Host: other.test', `Content-Length: ${inner.length}`], inner).catch(String);
    assert.doesNotMatch(replies, /200 OK/);
});

test('a port that is in use is an error', () => {
    const second = spawnSync(program, ['view', map, '--no-open', '--port', String(view.port)], { timeout: 10000 });
    assert.equal(second.status, 1);
    assert.match(String(second.stderr), new RegExp(`port ${view.port} is in use`));
});

test('the browser gets the address, unless --no-open', { skip: process.platform !== 'linux' }, async () => {
    const log = game.add('opened', '');
    fs.chmodSync(game.add('bin/xdg-open', '#!/bin/sh\necho "$# $1" >> "$OPENED"\n'), 0o755);
    const env = { ...process.env, PATH: game.at('bin'), OPENED: log };
    const silent = await startView([map, '--no-open', '--quality', 'draft'], env);
    assert.match(await silent.nextLine(), /^Loaded /);
    await silent.stop();
    const opening = await startView([map, '--quality', 'draft'], env);
    for (let tries = 0; tries < 500 && fs.statSync(log).size === 0; ++tries) await setTimeout(20);
    await opening.stop();
    assert.equal(fs.readFileSync(log, 'utf8'), `1 ${opening.address}\n`);
});
