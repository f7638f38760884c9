import { MathUtils, PerspectiveCamera, Vector2, Vector3 } from 'three';
import { fromMap, toMap } from './space.js';

const FIELD_OF_VIEW = 90; // horizontal, as in q3kiln render
const UNITS_PER_SECOND = 400;
const SHIFT_FACTOR = 4;
const UNITS_PER_WHEEL_PIXEL = 0.5;
const DEGREES_PER_PIXEL = 0.2;
/** A press that moves less than this many pixels is a click. */
const CLICK_SLACK = 4;
/** After a stall, the camera must not leap. */
const LONGEST_STEP = 0.25;

/**
 * Right, up and forward, by the key's place on the keyboard, so that any layout works.
 * @type {Record<string, [number, number, number]>}
 */
const MOVES = {
    KeyW: [0, 0, 1],
    KeyS: [0, 0, -1],
    KeyA: [-1, 0, 0],
    KeyD: [1, 0, 0],
    ArrowUp: [0, 0, 1],
    ArrowDown: [0, 0, -1],
    ArrowLeft: [-1, 0, 0],
    ArrowRight: [1, 0, 0],
    KeyE: [0, 1, 0],
    KeyQ: [0, -1, 0],
};

/** Whether a key is meant for the browser. @param {KeyboardEvent} event */
export const isShortcut = (event) => event.ctrlKey || event.metaKey || event.altKey;

/** A camera that the mouse and keys fly. */
export class Flight {
    camera = new PerspectiveCamera(FIELD_OF_VIEW, 1, 4, 2 ** 18);
    #yaw = 0;
    #pitch = 0;
    /** @type {Set<string>} */
    #held = new Set();
    #speedFactor = 1;
    #lastStep = 0;
    #onMove;

    /**
     * @param {HTMLCanvasElement} canvas
     * @param {() => void} onMove
     * @param {(at: Vector2) => void} onClick Gets the place in the picture, from -1 to 1.
     */
    constructor(canvas, onMove, onClick) {
        this.#onMove = onMove;
        this.#listenToKeys();
        this.#listenToMouse(canvas, onClick);
    }

    /** X, Y, Z, yaw and pitch, as `q3kiln render --camera` takes them. */
    get pose() {
        return [...toMap(this.camera.position), this.#yaw, this.#pitch];
    }

    set pose(pose) {
        this.camera.position.copy(fromMap(pose)[0]);
        this.#face(pose[3], pose[4]);
    }

    /** @param {number} aspect */
    setAspect(aspect) {
        const halfHeight = Math.tan(MathUtils.degToRad(FIELD_OF_VIEW / 2)) / aspect;
        this.camera.aspect = aspect;
        this.camera.fov = 2 * MathUtils.radToDeg(Math.atan(halfHeight));
        this.camera.updateProjectionMatrix();
    }

    /** Moves as far as the held keys have asked since the last call. */
    step() {
        const now = performance.now();
        const seconds = Math.min((now - this.#lastStep) / 1000, LONGEST_STEP);
        this.#lastStep = now;
        if (this.#held.size === 0) return;
        const move = new Vector3();
        for (const code of this.#held) move.add(new Vector3(...MOVES[code]));
        move.setLength(UNITS_PER_SECOND * this.#speedFactor * seconds);
        this.camera.translateX(move.x).translateZ(-move.z).position.y += move.y;
        this.#onMove();
    }

    /** @param {number} yaw @param {number} pitch */
    #face(yaw, pitch) {
        this.#yaw = MathUtils.euclideanModulo(yaw, 360);
        this.#pitch = MathUtils.clamp(pitch, -90, 90);
        this.camera.rotation.set(MathUtils.degToRad(-this.#pitch), MathUtils.degToRad(this.#yaw - 90), 0, 'YXZ');
        this.#onMove();
    }

    #listenToKeys() {
        const onKey = (/** @type {KeyboardEvent} */ event) => {
            this.step();
            this.#speedFactor = event.shiftKey ? SHIFT_FACTOR : 1;
            if (event.type === 'keyup') {
                this.#held.delete(event.code);
            } else if (event.code in MOVES && !isShortcut(event)) {
                event.preventDefault();
                this.#held.add(event.code);
                this.#onMove();
            }
        };
        addEventListener('keydown', onKey);
        addEventListener('keyup', onKey);
        addEventListener('blur', () => this.#held.clear());
    }

    /** @param {HTMLCanvasElement} canvas @param {(at: Vector2) => void} onClick */
    #listenToMouse(canvas, onClick) {
        const last = new Vector2();
        let dragging = false;
        canvas.addEventListener('contextmenu', (event) => event.preventDefault());
        canvas.addEventListener('pointerdown', (event) => {
            canvas.setPointerCapture(event.pointerId);
            last.set(event.clientX, event.clientY);
            dragging = false;
        });
        canvas.addEventListener('pointermove', (event) => {
            if (!canvas.hasPointerCapture(event.pointerId)) return;
            const moved = new Vector2(event.clientX, event.clientY).sub(last);
            dragging ||= moved.length() >= CLICK_SLACK;
            if (!dragging) return;
            last.add(moved);
            this.#face(this.#yaw - moved.x * DEGREES_PER_PIXEL, this.#pitch + moved.y * DEGREES_PER_PIXEL);
        });
        canvas.addEventListener('pointerup', (event) => {
            if (dragging || event.button !== 0 || !canvas.hasPointerCapture(event.pointerId)) return;
            onClick(new Vector2((2 * last.x) / canvas.clientWidth - 1, 1 - (2 * last.y) / canvas.clientHeight));
        });
        const onWheel = (/** @type {WheelEvent} */ event) => {
            if (event.ctrlKey) return;
            this.camera.translateZ(event.deltaY * UNITS_PER_WHEEL_PIXEL);
            this.#onMove();
        };
        canvas.addEventListener('wheel', onWheel, { passive: true });
    }
}
