/** The viewer's clock, which runs with the browser's until it is stopped. */
export class Playback {
    #start = performance.now();
    /** @type {number | null} */
    #stoppedAt = null;

    get playing() {
        return this.#stoppedAt === null;
    }

    /** In seconds. */
    get time() {
        return this.#stoppedAt ?? (performance.now() - this.#start) / 1000;
    }

    /** @param {number} seconds */
    stopAt(seconds) {
        this.#stoppedAt = seconds;
    }

    toggle() {
        const { time, playing } = this;
        this.#start = performance.now() - 1000 * time;
        this.#stoppedAt = playing ? Number(time.toFixed(2)) : null;
    }
}
