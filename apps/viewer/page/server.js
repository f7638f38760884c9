// What the page asks of apps/viewer/server/site.cpp.

/**
 * @typedef {object} Status
 * @property {string} input
 * @property {number} load Changes with every load; 0 before the first.
 * @property {number} level The last load that succeeded, or 0.
 * @property {{task: string, done: number, total: number} | null} progress
 *
 * @typedef {{text: string, file: string | null, line: number | null, entity: number | null,
 *     brush: number | null}} Message
 *
 * @typedef {object} Report Of the last load, as --json prints it.
 * @property {Message | null} error
 * @property {Message[]} warnings
 * @property {{lit: boolean, sealed: boolean | null} | null} level
 * @property {Record<string, number>} counts
 * @property {{total: number}} seconds
 *
 * @typedef {object} Pick
 * @property {string} shader
 * @property {string} classname
 * @property {string} model
 * @property {boolean} lightmapped
 * @property {number[]} point
 * @property {number[]} corners Of the surface's triangles.
 * @property {{file: string, line: number, entity: number, brush: number, exactBrush: boolean,
 *     groups: {name: string, isLayer: boolean}[]} | null} place
 */

/** @param {string} path */
async function get(path) {
    const response = await fetch(path);
    if (!response.ok) throw new Error(await response.text());
    return response;
}

/** @returns {Promise<Status>} */
export const getStatus = async () => (await get('status')).json();

/** @returns {Promise<Report>} */
export const getReport = async () => (await get('report')).json();

/** @returns {Promise<number[]>} */
export const getLeak = async () => (await get('leak')).json();

export const getLevel = async () => (await get('level.glb')).arrayBuffer();

/**
 * @param {number[]} ray A point and a direction, in the map's axes.
 * @param {boolean} opaque Whether it passes all that can be seen through.
 * @returns {Promise<Pick | null>}
 */
export const getPick = async (ray, opaque) =>
    (await get(`pick?ray=${encodeURIComponent(ray.join(' '))}${opaque ? '&opaque=1' : ''}`)).json();
