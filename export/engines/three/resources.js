import * as THREE from 'three';
import { EXRLoader } from 'three/addons/loaders/EXRLoader.js';

/** @import { GLTFParser } from 'three/addons/loaders/GLTFLoader.js' */
/** @import { Resource } from './description.js' */

/**
 * The bytes of a file that lies beside a glTF, or inside a GLB.
 * @param {GLTFParser} parser
 * @param {Resource} resource
 * @returns {Promise<ArrayBuffer>}
 */
export async function loadBytes(parser, { file, bufferView }) {
    if (bufferView !== undefined) return parser.getDependency('bufferView', bufferView);
    const uri = file.split('/').map(encodeURIComponent).join('/');
    const url = THREE.LoaderUtils.resolveURL(uri, parser.options.path);
    return /** @type {ArrayBuffer} */ (await parser.fileLoader.loadAsync(url));
}

/**
 * @param {GLTFParser} parser
 * @param {Resource} resource
 * @returns {Promise<THREE.Texture>}
 */
export async function loadImage(parser, resource) {
    if (resource.texture !== undefined) {
        const texture = await parser.getDependency('texture', resource.texture);
        if (!texture) throw new Error(`${resource.file} could not be loaded`);
        return texture;
    }
    const { data, width, height } = new EXRLoader().parse(await loadBytes(parser, resource));
    const texture = new THREE.DataTexture(data, width, height, THREE.RGBAFormat, THREE.HalfFloatType);
    texture.colorSpace = THREE.LinearSRGBColorSpace;
    texture.minFilter = texture.magFilter = THREE.LinearFilter;
    // Repeating undoes a tile's UDIM offset. EXRLoader puts the bottom row first.
    texture.wrapS = texture.wrapT = THREE.RepeatWrapping;
    texture.repeat.y = -1;
    texture.needsUpdate = true;
    return texture;
}
