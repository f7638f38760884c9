/** @import { Style } from './description.js' */

/** The moment that a level shows, and the lights that are switched on in it. */
export class Clock {
    /** In seconds. */
    time = 0;

    /** @param {Style[]} styles */
    constructor(styles) {
        this.styles = styles;
        /** For each style, a factor on its pattern. */
        this.dimmers = styles.map(({ startsOn }) => Number(startsOn));
    }

    /** Which of some frames shows. @param {number} count @param {number} perSecond */
    frame(count, perSecond) {
        return Math.floor(Math.max(this.time * perSecond, 0)) % count;
    }

    /** How bright each style is, after a 0 for the slots that have none. */
    styleLevels() {
        const levels = this.styles.map(({ levels, levelsPerSecond, smooth }, i) => {
            const step = this.frame(levels.length, levelsPerSecond);
            const fade = smooth ? Math.max(this.time * levelsPerSecond, 0) % 1 : 0;
            return this.dimmers[i] * (levels[step] * (1 - fade) + levels[(step + 1) % levels.length] * fade);
        });
        return [0, ...levels];
    }
}
