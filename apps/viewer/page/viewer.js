import * as THREE from 'three';
import { addressOf, readAddress } from './address.js';
import { Flight, isShortcut } from './flight.js';
import { createSelection, discard } from './markers.js';
import { addButton, byId, messageText, setText } from './panels.js';
import { showError, showLeak, showPick, showProgress, showReport } from './panels.js';
import { Playback } from './playback.js';
import { getLeak, getLevel, getPick, getReport, getStatus } from './server.js';
import { fromMap, numbersText, toMap } from './space.js';
import { MODES, OVERLAYS, Stage } from './stage.js';

/** @import { Status } from './server.js' */

const POLL_MILLISECONDS = 200;
/** Browsers limit how often a page may change its address. */
const ADDRESS_DELAY_MILLISECONDS = 300;
const VOID_COLOUR = 0x23262e;

class Viewer {
    #canvas = /** @type {HTMLCanvasElement} */ (byId('view'));
    #renderer = new THREE.WebGLRenderer({ canvas: this.#canvas, antialias: true });
    #scene = new THREE.Scene();
    #flight = new Flight(
        this.#canvas,
        () => this.#redraw(),
        (at) => this.#pickAt(at),
    );
    /** @type {Stage | null} */
    #stage = null;
    #choices = readAddress('').choices;
    #leakStep = 0;
    /** @type {Map<string, HTMLButtonElement>} By the code of its key. */
    #buttons = new Map();
    /** @type {(() => void)[]} */
    #buttonUpdates = [];
    /** @type {number[] | null} */
    #pickRay = null;
    /** @type {THREE.Object3D | null} */
    #selection = null;
    #frame = 0;
    #address = '';
    #addressTimer = 0;
    #playback = new Playback();
    #seen = { input: '', load: 0, level: 0 };

    constructor() {
        this.#renderer.setClearColor(VOID_COLOUR);
        this.#addControls();
        this.#resize();
        addEventListener('resize', () => this.#resize());
        addEventListener('hashchange', () => this.#goToAddress() && this.#applyChoices());
        this.#canvas.addEventListener('webglcontextrestored', () => this.#redraw());
    }

    /** Keeps the page up with the server, for ever. */
    async follow() {
        for (;;) {
            try {
                await this.#update(await getStatus());
            } catch {
                this.#seen.load = -1;
                showProgress(null);
                showError({ title: 'q3kiln view has stopped', text: 'Start it again on the same port to go on.' });
            }
            await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
        }
    }

    /** @param {Status} status */
    async #update({ input, load, level, progress }) {
        setText('input', input);
        document.title = `${input} – q3kiln`;
        showProgress(progress);
        if (this.#seen.input && input !== this.#seen.input) this.#forgetLevel();
        this.#seen.input = input;
        // A server that has started again is still on its first build.
        if (load === 0) showError(null);
        if (load === 0 || load === this.#seen.load) return;
        const report = await getReport();
        let problem = report.error && messageText(report.error);
        if (level !== 0 && level !== this.#seen.level) {
            showProgress({ task: 'Loading', done: 0, total: 0 });
            const [glb, leak] = await Promise.all([getLevel(), getLeak()]);
            try {
                await this.#setStage(await Stage.load(glb, leak));
            } catch (error) {
                problem = String(error);
            }
            showProgress(progress);
        }
        if (!report.error) showReport(report);
        if (!report.error) showLeak(report, Boolean(this.#stage?.leak));
        const title = this.#stage ? 'Showing the last good level' : 'The level could not be loaded';
        showError(problem ? { title, text: problem } : null);
        this.#seen = { input, load, level };
        document.body.dataset.load = String(load);
    }

    /** The server shows another level now, in which the camera's place would mean nothing. */
    #forgetLevel() {
        this.#stage?.dispose();
        this.#stage = null;
        this.#address = '';
        clearTimeout(this.#addressTimer);
        history.replaceState(null, '', location.pathname);
        byId('leak').hidden = true;
        this.#pick(null);
    }

    /** @param {Stage} stage */
    async #setStage(stage) {
        if (!this.#stage && !this.#goToAddress()) this.#flight.pose = stage.start;
        this.#stage?.dispose();
        this.#stage = stage;
        this.#leakStep = 0;
        this.#scene.add(stage.level.root);
        await Promise.all([this.#applyChoices(), this.#pick(this.#pickRay)]);
    }

    #addControls() {
        MODES.forEach((mode, index) => {
            const button = this.#addButton('modes', mode.label, String(index + 1), () => {
                this.#choices.turn = this.#choices.mode === mode ? this.#choices.turn + 1 : 0;
                this.#choices.mode = mode;
            });
            this.#buttonUpdates.push(() => {
                button.disabled = !this.#stage?.has(mode);
                button.hidden = button.disabled && this.#stage !== null;
                button.setAttribute('aria-pressed', String(this.#choices.mode === mode));
            });
        });
        for (const overlay of OVERLAYS) {
            const toggle = () => this.#choices.overlays.delete(overlay) || this.#choices.overlays.add(overlay);
            const button = this.#addButton('overlays', overlay.label, overlay.key, toggle);
            this.#buttonUpdates.push(() => {
                button.disabled = !this.#stage || !overlay.find(this.#stage);
                button.setAttribute('aria-pressed', String(this.#choices.overlays.has(overlay)));
            });
        }
        const play = this.#addButton('overlays', 'Motion', 'M', () => this.#playback.toggle());
        this.#buttonUpdates.push(() => {
            play.disabled = !this.#stage?.level.moves;
            play.setAttribute('aria-pressed', String(this.#playback.playing));
        });
        this.#addButton('actions', 'Back to the start', 'R', () => {
            if (this.#stage) this.#flight.pose = this.#stage.start;
        });
        this.#addButton('actions', 'Hide the panels', 'H', () => byId('panels').classList.toggle('bare'));
        this.#addButton('leak-actions', 'Fly along the leak', 'F', () => {
            if (this.#stage?.leak) this.#flight.pose = this.#stage.poseOnLeak(this.#leakStep++);
        });
        byId('close').addEventListener('click', () => this.#pick(null));
        addEventListener('keydown', (event) => {
            if (event.repeat || isShortcut(event)) return;
            if (event.code === 'Escape') this.#pick(null);
            this.#buttons.get(event.code)?.click();
        });
        this.#applyChoices();
    }

    /** @param {string} group @param {string} label @param {string} key @param {() => unknown} change */
    #addButton(group, label, key, change) {
        const button = addButton(group, label, key, () => {
            change();
            this.#applyChoices();
        });
        this.#buttons.set(/\d/.test(key) ? `Digit${key}` : `Key${key}`, button);
        return button;
    }

    async #applyChoices() {
        if (this.#stage?.has(this.#choices.mode) === false) this.#choices.mode = MODES[0];
        for (const update of this.#buttonUpdates) update();
        const { mode, turn, overlays } = this.#choices;
        const layer = mode.layer?.endsWith('_') && this.#stage?.layerOf(mode, turn);
        setText('layer', layer || '');
        byId('layer').hidden = !layer;
        await this.#stage?.show(mode, turn, overlays);
        this.#redraw();
    }

    /** @param {THREE.Vector2} at */
    #pickAt(at) {
        if (!this.#stage) return;
        const caster = new THREE.Raycaster();
        caster.setFromCamera(at, this.#flight.camera);
        this.#pick([...toMap(caster.ray.origin), ...toMap(caster.ray.direction)]);
    }

    /** @param {number[] | null} ray */
    async #pick(ray) {
        this.#pickRay = ray;
        // If the server has gone, the next poll says so.
        const pick = ray && (await getPick(ray, !this.#choices.mode.textures).catch(() => null));
        if (ray !== this.#pickRay) return;
        discard(this.#selection);
        this.#selection = pick && createSelection(fromMap(pick.corners));
        if (this.#selection) this.#scene.add(this.#selection);
        showPick(pick);
        this.#redraw();
    }

    /** Shows what the address says, if it has a camera. A sixth number stops the clock at that time. */
    #goToAddress() {
        const { numbers, choices } = readAddress(location.hash);
        if (numbers.length === 0) return false;
        this.#flight.pose = numbers.slice(0, 5);
        this.#choices = choices;
        if (numbers.length === 6) this.#playback.stopAt(Math.max(numbers[5], 0));
        return true;
    }

    #resize() {
        this.#renderer.setPixelRatio(devicePixelRatio);
        this.#renderer.setSize(innerWidth, innerHeight, false);
        this.#flight.setAspect(innerWidth / innerHeight);
        this.#redraw();
    }

    /** The page draws only when something has changed, or moves. */
    #redraw() {
        if (this.#frame !== 0) return;
        this.#frame = requestAnimationFrame(() => {
            this.#frame = 0;
            this.#flight.step();
            this.#stage?.follow(this.#flight.camera);
            const level = this.#stage?.level;
            if (level) level.time = this.#playback.time;
            this.#renderer.render(this.#scene, this.#flight.camera);
            if (level) this.#showPose(level.moves && !this.#playback.playing ? [level.time] : []);
            if (level?.moves && this.#playback.playing) this.#redraw();
        });
    }

    /** @param {number[]} time Empty unless the clock has been stopped. */
    #showPose(time) {
        const pose = numbersText(this.#flight.pose);
        const others = this.#stage?.renderFlags(this.#choices.mode) ?? [];
        setText('camera', [`--camera ${pose}`, ...time.map((seconds) => `--time ${seconds}`), ...others].join(' '));
        const address = addressOf([...pose.split(' '), ...time], this.#choices);
        // A level that moves is drawn all the time, which must not put the address off for ever.
        if (address === this.#address) return;
        this.#address = address;
        clearTimeout(this.#addressTimer);
        this.#addressTimer = window.setTimeout(
            () => history.replaceState(null, '', address),
            ADDRESS_DELAY_MILLISECONDS,
        );
    }
}

try {
    new Viewer().follow();
} catch (error) {
    showError({ title: 'The viewer needs WebGL 2', text: String(error) });
}
