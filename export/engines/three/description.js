// What an export says about itself, as docs/export.md describes it.

/**
 * @typedef {[number, number, number]} Triple
 * @typedef {{file: string, texture?: number, bufferView?: number}} Resource
 * @typedef {Resource & {tile: number}} Tile
 * @typedef {'light' | 'occlusion' | 'direction' | 'distance'} Encoding
 * @typedef {{colourSpace: 'srgb' | 'linear' | 'none', encoding?: Encoding, gain: number, displayGain: number,
 *     tiles: Tile[]}} Layer
 * @typedef {{name: string, count: number, reach: Triple, weight: number}} ProbeSet
 * @typedef {Resource & {version: number, stride: number, wallFade: number, limit?: number, sets: ProbeSet[]}}
 *     ProbesDescription
 * @typedef {Resource & {right: Triple, up: Triple, box?: Resource}} SkyFace
 * @typedef {{style: number, names?: string[], levels: number[], levelsPerSecond: number, smooth: boolean,
 *     startsOn: boolean}} Style
 *
 * @typedef {object} Code A shader's stages as GLSL.
 * @property {string} head
 * @property {string} vertex
 * @property {string} fragment
 * @property {'zero' | 'one' | 'grey' | 'colour' | 'brighter'} factor
 * @property {boolean} adds
 * @property {boolean} moves
 *
 * @typedef {object} Script What the plug-in reads of a whole shader. docs/shaders.md has the rest.
 * @property {number} version
 * @property {number} sort
 * @property {'back' | 'front' | 'none'} cull
 * @property {boolean} polygonOffset
 * @property {boolean} cutOut
 * @property {boolean} [styled]
 * @property {boolean} [fogged]
 * @property {object[]} [deforms]
 * @property {{frames?: Resource[], framesPerSecond?: number, depthWrite: boolean}[]} [stages]
 * @property {Code} [code]
 *
 * @typedef {object} GridDescription
 * @property {Triple} origin
 * @property {Triple} spacing
 * @property {Triple} counts
 * @property {Triple} size
 * @property {{ambient: number, directed: number, direction: number}} firstSlice
 * @property {number} displayGain
 * @property {number} ambientScale
 * @property {Resource} ktx2
 *
 * @typedef {object} Description The `q3kiln` object in the extras of the glTF's scene.
 * @property {number} version
 * @property {string} name
 * @property {'lightmap' | 'preview'} form
 * @property {number} scale Metres for each map unit.
 * @property {'clamped' | 'overbright' | 'hdr'} range
 * @property {'TEXCOORD_1' | 'COLOR_0'} [lightmapUvs]
 * @property {Record<string, Layer>} [lightmaps]
 * @property {GridDescription} [lightgrid]
 * @property {ProbesDescription} [probes]
 * @property {{faces: Record<string, SkyFace>, script?: Script, triangles?: number}} [sky]
 * @property {Style[]} [styles]
 * @property {{position: Triple, rotation: [...Triple, number], fieldOfView: number, origin: Triple, yaw: number,
 *     pitch: number}} camera
 */

export const VERSION = 1;
export const PROBES_VERSION = 1;
export const SCRIPT_VERSION = 1;
