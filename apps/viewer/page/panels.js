// The page's text. Names come from maps, so all of it is set as text, never as markup.
import { numbersText } from './space.js';

/** @import { Message, Pick, Report, Status } from './server.js' */

/** @param {string} id */
export function byId(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} text
 */
function element(tag, text) {
    return Object.assign(document.createElement(tag), { textContent: text });
}

/** Leaves text that has not changed alone, so that the user can select it. @param {string} id @param {string} text */
export function setText(id, text) {
    if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
    return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/**
 * @param {string} group The id of the element that gets it.
 * @param {string} label
 * @param {string} key
 * @param {() => void} onClick
 */
export function addButton(group, label, key, onClick) {
    const button = element('button', label);
    const hint = button.appendChild(element('kbd', key));
    hint.setAttribute('aria-hidden', 'true');
    button.setAttribute('aria-keyshortcuts', key);
    button.addEventListener('click', onClick);
    return byId(group).appendChild(button);
}

/** @param {Message} message */
export function messageText({ text, file, line, entity, brush }) {
    const inFile = [file, line].filter((part) => part !== null).join(':');
    const inMap = [entity !== null && `entity ${entity}`, brush !== null && `brush ${brush}`].filter(Boolean);
    return [inFile, inMap.join(', '), text].filter(Boolean).join(': ');
}

/** @param {{title: string, text: string} | null} error */
export function showError(error) {
    byId('error').hidden = error === null;
    setText('error-title', error?.title ?? '');
    setText('error-text', error?.text ?? '');
}

/** @param {Status['progress']} progress */
export function showProgress(progress) {
    byId('busy').hidden = progress === null;
    setText('task', progress?.task ?? '');
    if (progress?.total) byId('progress').setAttribute('value', String(progress.done / progress.total));
    else byId('progress').removeAttribute('value');
}

/** @param {Report} report Of a load that succeeded. */
export function showReport({ level, counts, seconds, warnings }) {
    const facts = [counted(counts.surfaces, 'surface'), `${seconds.total.toFixed(1)} s`];
    if (!level?.lit) facts.push('not lit');
    if (level?.sealed === false) facts.push('not sealed');
    setText('facts', facts.join(' · '));
    byId('warnings').hidden = warnings.length === 0;
    setText('warning-count', counted(warnings.length, 'warning'));
    byId('warning-list').replaceChildren(...warnings.map((warning) => element('li', messageText(warning))));
}

/** @param {Report} report Of a load that succeeded. @param {boolean} hasPath */
export function showLeak({ warnings }, hasPath) {
    const warning = warnings.find(({ text }) => text.startsWith('LEAK'));
    byId('leak').hidden = !warning && !hasPath;
    byId('leak-actions').hidden = !hasPath;
    setText('leak-text', warning ? messageText(warning) : 'The red line leads from an entity to the void.');
}

/** @param {Pick} pick */
function placeRows({ place, classname, model }) {
    if (!place) return [['Entity', classname]];
    const rows = [
        ['File', place.file],
        ['Line', String(place.line)],
        ['Entity', `${place.entity} (${classname})`],
    ];
    if (model) rows.push(['Model', model]);
    if (place.brush >= 0) rows.push(['Brush', `${place.brush}${place.exactBrush ? '' : ', or one merged with it'}`]);
    if (!place.groups[0]?.isLayer) rows.push(['Layer', 'Default Layer']);
    return [...rows, ...place.groups.map(({ name, isLayer }) => [isLayer ? 'Layer' : 'Group', name])];
}

/** @param {Pick | null} pick */
export function showPick(pick) {
    byId('surface').hidden = pick === null;
    if (!pick) return;
    setText('shader', pick.shader);
    const rows = placeRows(pick);
    rows.push(['Lightmap', pick.lightmapped ? 'yes' : 'no'], ['Point', numbersText(pick.point)]);
    byId('place').replaceChildren(...rows.flatMap(([name, value]) => [element('dt', name), element('dd', value)]));
}
