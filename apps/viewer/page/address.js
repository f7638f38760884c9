// What the page's address holds: #X,Y,Z,YAW,PITCH[,TIME], then any of &mode=NAME, &turn=N and &show=KEYS.
import { MODES, OVERLAYS } from './stage.js';

/**
 * @import { Mode, Overlay } from './stage.js'
 * @typedef {{mode: Mode, turn: number, overlays: Set<Overlay>}} Choices `turn` is how often the mode was chosen again.
 */

/** @param {Iterable<Overlay>} overlays */
const keysOf = (overlays) => Array.from(overlays, ({ key }) => key).sort();
const FIRST_OVERLAYS = OVERLAYS.filter((overlay) => overlay.startsOn);

/** `numbers` is empty unless the address has a camera. @param {string} hash */
export function readAddress(hash) {
    const [view, ...rest] = hash.slice(1).split('&');
    const numbers = view.split(',').map(Number);
    const valid = [5, 6].includes(numbers.length) && numbers.every((number) => Math.abs(number) <= 1e6);
    const values = new URLSearchParams(rest.join('&'));
    const shown = values.get('show');
    /** @type {Choices} */
    const choices = {
        mode: MODES.find(({ name }) => name === values.get('mode')) ?? MODES[0],
        turn: Math.max(Number(values.get('turn')) | 0, 0),
        overlays: new Set(shown === null ? FIRST_OVERLAYS : OVERLAYS.filter(({ key }) => shown.includes(key))),
    };
    return { numbers: valid ? numbers : [], choices };
}

/** Leaves out what is as at first. @param {(string | number)[]} numbers @param {Choices} choices */
export function addressOf(numbers, { mode, turn, overlays }) {
    const shown = keysOf(overlays).join('');
    const parts = [
        mode !== MODES[0] && `mode=${mode.name}`,
        turn > 0 && mode.layer?.endsWith('_') && `turn=${turn}`,
        shown !== keysOf(FIRST_OVERLAYS).join('') && `show=${shown}`,
    ];
    return [`#${numbers}`, ...parts.filter(Boolean)].join('&');
}
