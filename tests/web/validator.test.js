import assert from 'node:assert/strict';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { faultsOfExport, FORMS } from './support/forms.js';
import { Game, q3kiln, repository } from './support/game.js';

const game = new Game();
const maps = path.join(repository, 'maps');
const faultsOf = (bsp, form) => faultsOfExport(game.at(bsp), game.at('out'), [...form, '--assets', maps]);

before(() => {
    q3kiln('bsp', path.join(maps, 'demo.map'), '-o', game.at('unlit.bsp'));
    q3kiln('light', game.at('unlit.bsp'), '-o', game.at('demo.bsp'), '--quality', 'draft', '--assets', maps);
});

after(() => game.remove());

test("Khronos' validator has no error or warning for any form of the demo", async () => {
    for (const form of FORMS) assert.deepEqual(await faultsOf('demo.bsp', form), [], form.join(' '));
});

test('nor for a level that was never lit', async () => {
    for (const form of [['.gltf'], ['.glb', '--range', 'hdr'], ['.glb', '--preview']])
        assert.deepEqual(await faultsOf('unlit.bsp', form), [], form.join(' '));
});
