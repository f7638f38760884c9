// The forms that an export can take, and Khronos' validator.
import fs from 'node:fs';
import path from 'node:path';
import validator from 'gltf-validator';
import { q3kiln } from './game.js';

const SCRIPTED = ['unreal', 'godot', 'blender'].map((engine) => ['--engine', engine]);
const IN_EITHER_FILE = [[], ['--engine', 'three'], ['--lightmap-uvs', 'colour'], ['--preview']];
const RANGES = ['clamped', 'overbright', 'hdr'];
const OTHERS = [[], ['--no-udim'], ['--udim', '1010', '--max-atlas-size', '128'], ['--no-textures', '--no-lightgrid']];

function formsOf(extension, kinds) {
    const ranged = kinds.flatMap((kind) => RANGES.map((range) => [...kind, '--range', range]));
    const allowed = ranged.filter((flags) => !(flags.includes('--preview') && flags.includes('hdr')));
    const all = [...allowed.map((flags) => [...flags, '--collision', '--lights']), ...OTHERS];
    return all.map((flags) => [extension, ...flags]);
}

/** Each is a file's extension, then the flags. */
export const FORMS = [...formsOf('.gltf', [...IN_EITHER_FILE, ...SCRIPTED]), ...formsOf('.glb', IN_EITHER_FILE)];

/** Exports `bsp` to `folder`, and gives the validator's errors and warnings about it and the files that it names. */
export async function faultsOfExport(bsp, folder, [extension, ...flags]) {
    const file = path.join(folder, `level${extension}`);
    fs.rmSync(folder, { recursive: true, force: true });
    q3kiln('export', bsp, '-o', file, ...flags);
    const { issues } = await validator.validateBytes(fs.readFileSync(file), {
        maxIssues: 0,
        externalResourceFunction: (uri) => fs.promises.readFile(path.join(folder, decodeURIComponent(uri))),
    });
    const faults = issues.messages.filter(({ severity }) => severity <= 1);
    return faults.map(({ code, pointer, message }) => `${code} at ${pointer}: ${message}`);
}
