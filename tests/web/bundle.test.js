import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, test } from 'node:test';
import ts from 'typescript';
import * as modules from '../../export/engines/three/q3kiln.js';
import { entity, Game, q3kiln, repository, room } from './support/game.js';

const game = new Game();
const bundle = game.at('site/q3kiln.js');

before(() => {
    q3kiln('bsp', game.add('maps/room.map', entity('worldspawn', {}, room())), '-o', game.at('maps/room.bsp'));
    q3kiln('export', game.at('maps/room.bsp'), '-o', game.at('site/room.glb'), '--engine', 'three');
    game.add('package.json', '{"type": "module"}');
    fs.symlinkSync(path.join(repository, 'node_modules'), game.at('node_modules'));
});

after(() => game.remove());

test('the exported plug-in is one file with the exports of its modules', async () => {
    assert.deepEqual(fs.readdirSync(game.at('site')).sort(), ['q3kiln.js', 'room.glb']);
    const names = ['Level', 'LightProbes', 'Lightgrid', 'Q3KilnPlugin', 'QuakeMaterial', 'levelOf'];
    assert.deepEqual(Object.keys(modules), names);
    assert.deepEqual(Object.keys(await import(bundle)), names);
});

test('it keeps its types', () => {
    const { config } = ts.readConfigFile(path.join(repository, 'tsconfig.json'), ts.sys.readFile);
    const { options } = ts.convertCompilerOptionsFromJson({ ...config.compilerOptions, types: [] }, repository);
    const faults = ts.getPreEmitDiagnostics(ts.createProgram([bundle], options));
    assert.deepEqual(faults.map((fault) => ts.flattenDiagnosticMessageText(fault.messageText, '\n')), []);
});
