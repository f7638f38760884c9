// The cost report's page. Only the rows and the pages that are in view are drawn, so a large level opens at once.

/**
 * @typedef {object} Surface As in docs/costs.md.
 * @property {number} surface
 * @property {string} shader
 * @property {number} model
 * @property {?number} entity
 * @property {?number} brush
 * @property {?number} line
 * @property {?string} layer
 * @property {?string} group
 * @property {number[]} min
 * @property {number[]} max
 * @property {boolean} lightmapped
 * @property {?number} luxelSize
 * @property {number} luxels
 * @property {number} unusedTexels
 * @property {?number} lightmappedBytes
 * @property {number} vertexLitBytes
 * @property {?number} timeShare
 * @property {string[]} errors
 * @property {boolean} sky
 *
 * @typedef {number[]} Runs The first texel and the length of each run along a row.
 *
 * @typedef {object} Page
 * @property {number} width
 * @property {number} height
 * @property {string} picture
 * @property {number[][]} charts Each as x, y, width and height.
 * @property {{surface: number, runs: Runs}[]} footprints
 * @property {Runs} overlapping
 * @property {Runs} unmapped
 *
 * @typedef {object} Costs
 * @property {string} name
 * @property {boolean} lit
 * @property {number} pageBytes
 * @property {number} luxels
 * @property {number} unusedTexels
 * @property {number} freeTexels
 * @property {?{total: number, surfaces: number, grid: number, other: number}} cpuSeconds
 * @property {Surface[]} surfaces
 * @property {Page[]} pages
 *
 * @typedef {object} Column
 * @property {string} title
 * @property {(surface: Surface) => string} text
 * @property {(surface: Surface) => number | string} key
 * @property {boolean} [ascending] Which way the first click sorts.
 */

const ROW_HEIGHT = 22;
const NONE = -1;
const KEYS = {
    light: 'Charts are outlined. Texels that nothing reads are dark.',
    time: 'Green is the mean, blue a quarter of it or less, red four times or more.',
    errors: 'Orange: overlapping. Green: out of range. Magenta: unmapped.',
};

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const costs = /** @type {Costs} */ (JSON.parse(byId('data').textContent ?? ''));
const filter = /** @type {HTMLInputElement} */ (byId('filter'));
const colouring = /** @type {HTMLSelectElement} */ (byId('colouring'));
const table = byId('table');

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
function element(tag, properties = {}, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
}

const penOf = (/** @type {HTMLCanvasElement} */ canvas) =>
    /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
const whole = new Intl.NumberFormat('en', { maximumFractionDigits: 0 }).format;
const percent = (/** @type {number} */ share, digits = 0) => `${(100 * share).toFixed(digits)}%`;
const centreOf = (/** @type {Surface} */ { min, max }) => min.map((low, axis) => (low + max[axis]) / 2);

/** @param {Surface} surface */
function placeOf({ entity, brush, line, layer, group, model }) {
    const numbers = Object.entries({ line, entity, brush }).filter(([, value]) => value !== null);
    if (entity === null) numbers.unshift(['model', model]);
    return [...numbers.map((pair) => pair.join(' ')), layer, group].filter(Boolean).join(', ');
}

/**
 * @param {string} title
 * @param {(surface: Surface) => ?number} value
 * @param {(value: number, surface: Surface) => string} format
 * @returns {Column}
 */
function numeric(title, value, format = whole) {
    const text = (/** @type {Surface} */ surface) => {
        const number = value(surface);
        return number === null ? '–' : format(number, surface);
    };
    return { title, text, key: (surface) => value(surface) ?? -1 };
}

/** @type {Column[]} */
const COLUMNS = [
    { ...numeric('Surface', (s) => s.surface, String), ascending: true },
    numeric('Time', (s) => s.timeShare, (share) => percent(share, 2)),
    numeric('Luxels', (s) => s.luxels),
    numeric('Unused', (s) => s.unusedTexels),
    numeric('Size', (s) => s.luxelSize, (size) => size.toFixed(1)),
    numeric('Lightmapped B', (s) => s.lightmappedBytes, (bytes, s) => (s.lightmapped ? '' : '~') + whole(bytes)),
    numeric('Vertex-lit B', (s) => s.vertexLitBytes),
    { title: 'Shader', text: (s) => s.shader.replace(/^textures\//, ''), key: (s) => s.shader, ascending: true },
    { title: 'Place', text: placeOf, key: (s) => s.line ?? s.model, ascending: true },
];

let sortedBy = COLUMNS[costs.cpuSeconds ? 1 : costs.pages.length > 0 ? 2 : 5];
let ascending = false;
/** @type {Surface[]} */
let listed = [];
let selected = NONE;
let hovered = NONE;

/**
 * @param {string} heading
 * @param {Record<string, number>} parts
 */
function total(heading, parts) {
    const sum = Object.values(parts).reduce((a, b) => a + b, 0);
    const bar = element('div', { className: 'bar' });
    const names = element('div', { className: 'parts' });
    for (const [name, value] of sum > 0 ? Object.entries(parts) : []) {
        bar.appendChild(element('span')).style.width = percent(value / sum, 2);
        names.append(element('span', {}, `${name} ${percent(value / sum)}`), ' ');
    }
    return element('div', {}, heading, bar, names);
}

function showTotals() {
    document.title = `Costs of ${costs.name}`;
    byId('name').textContent = costs.name;
    const { pages, pageBytes, luxels, unusedTexels, freeTexels, cpuSeconds: time } = costs;
    const heading = `${pages.length} ${pages.length === 1 ? 'page' : 'pages'}, ${whole(pageBytes)} bytes`;
    byId('totals').append(
        total(`${heading}, ${whole(luxels)} luxels`, { luxels, 'unused in charts': unusedTexels, free: freeTexels }),
        time
            ? total(`Baked in ${time.total.toFixed(2)} s of CPU`, {
                  surfaces: time.surfaces,
                  lightgrid: time.grid,
                  other: time.other,
              })
            : total('The bake was not timed: add --time to q3kiln info', {}),
    );
}

let pointerPlace = '';

/** @param {PointerEvent} event */
function hasMoved({ clientX, clientY }) {
    const before = pointerPlace;
    pointerPlace = `${clientX} ${clientY}`;
    return pointerPlace !== before;
}

function showRows() {
    const first = Math.min(Math.floor(table.scrollTop / ROW_HEIGHT), listed.length);
    const rows = listed.slice(first, first + Math.ceil(table.clientHeight / ROW_HEIGHT) + 1).map((surface) => {
        const cells = COLUMNS.map(({ text }) => element('span', { role: 'cell' }, text(surface)));
        const row = element('div', { className: 'row', role: 'row' }, ...cells);
        row.dataset.surface = String(surface.surface);
        row.classList.toggle('faulty', surface.errors.length > 0);
        // Rows that scroll under a resting pointer must not take the details from the selected one.
        row.onpointermove = (event) => hasMoved(event) && hover(surface.surface);
        row.onclick = () => select(surface.surface, { revealPage: true });
        return row;
    });
    Object.assign(byId('rows').style, {
        height: `${listed.length * ROW_HEIGHT}px`,
        paddingTop: `${first * ROW_HEIGHT}px`,
    });
    byId('rows').replaceChildren(...rows);
    markRows();
}

function markRows() {
    for (const row of byId('rows').querySelectorAll('div')) {
        row.classList.toggle('selected', Number(row.dataset.surface) === selected);
        row.classList.toggle('hovered', Number(row.dataset.surface) === hovered);
    }
}

/**
 * A number alone finds a surface or a brush, and one after a word finds only that kind.
 * @param {string} wanted In lower case.
 * @returns {(surface: Surface) => boolean}
 */
function finderOf(wanted) {
    const [, kind, number] = wanted.match(/^(surface|brush|entity|line|)\s*(\d+)$/) ?? [];
    const fields = /** @type {('surface' | 'brush' | 'entity' | 'line')[]} */ (kind ? [kind] : ['surface', 'brush']);
    if (number) return (s) => fields.some((field) => s[field] === Number(number));
    return (s) => [s.shader, s.layer, s.group, ...s.errors].some((text) => text?.toLowerCase().includes(wanted));
}

function list() {
    const wanted = filter.value.trim().toLowerCase();
    const { key } = sortedBy;
    listed = costs.surfaces
        .filter(finderOf(wanted))
        .sort((a, b) => (ascending ? 1 : -1) * (Number(key(a) > key(b)) - Number(key(a) < key(b))));
    const sum = (/** @type {'luxels' | 'timeShare'} */ field) => listed.reduce((all, s) => all + (s[field] ?? 0), 0);
    const found = `${whole(listed.length)} found, with ${whole(sum('luxels'))} luxels`;
    const time = costs.cpuSeconds ? ` and ${percent(sum('timeShare'), 1)} of the time` : '';
    byId('listed').textContent = wanted ? found + time : `${whole(listed.length)} surfaces`;
    COLUMNS.forEach((column, index) => {
        byId('head').children[index].ariaSort = column !== sortedBy ? null : ascending ? 'ascending' : 'descending';
    });
    table.scrollTop = 0;
    showRows();
}

/** @param {Column} column */
function heading(column) {
    const onclick = () => {
        ascending = column === sortedBy ? !ascending : Boolean(column.ascending);
        sortedBy = column;
        list();
    };
    return element('span', { role: 'columnheader' }, element('button', { onclick }, column.title));
}

const meanTime = costs.surfaces.reduce((sum, s) => sum + (s.lightmapped ? (s.timeShare ?? 0) : 0), 0) / costs.luxels;

/** @param {Surface} surface */
function falseColour({ timeShare, luxels, errors }) {
    if (colouring.value === 'errors') return errors.includes('outOfRange') ? '#0f0' : '#777';
    const doublings = Math.log2((timeShare ?? 0) / Math.max(luxels, 1) / meanTime);
    return `hsl(${120 - 60 * Math.max(-2, Math.min(2, doublings))} 75% 50%)`;
}

/** A lightmap page on its canvas. */
class PageView {
    canvas = element('canvas', { width: 1, height: 1 });
    picture = new Image();
    inView = false;

    /** @param {Page} page */
    constructor(page) {
        this.page = page;
        this.runs = new Map(page.footprints.map(({ surface, runs }) => [surface, runs]));
        this.picture.onload = () => this.draw();
        this.canvas.onpointermove = (event) => hover(this.surfaceAt(event));
        this.canvas.onpointerleave = () => hover(NONE);
        this.canvas.onclick = (event) => select(this.surfaceAt(event), { revealRow: true });
    }

    /** @param {MouseEvent} event */
    surfaceAt({ offsetX, offsetY }) {
        const { width, height, footprints } = this.page;
        const row = Math.floor((offsetY / this.canvas.clientHeight) * height);
        const texel = row * width + Math.floor((offsetX / this.canvas.clientWidth) * width);
        const holds = (/** @type {Runs} */ runs) =>
            runs.some((first, i) => i % 2 === 0 && texel >= first && texel < first + runs[i + 1]);
        return footprints.find(({ runs }) => holds(runs))?.surface ?? NONE;
    }

    /** @param {Runs} runs */
    shapeOf(runs) {
        const shape = new Path2D();
        for (let i = 0; i < runs.length; i += 2)
            shape.rect(runs[i] % this.page.width, Math.floor(runs[i] / this.page.width), runs[i + 1], 1);
        return shape;
    }

    draw() {
        if (!this.inView) return;
        if (!this.picture.src) this.picture.src = this.page.picture;
        if (!this.picture.complete) return;
        const { width, height, charts, footprints, overlapping, unmapped } = this.page;
        const scale = Math.max(1, Math.ceil((this.canvas.clientWidth * devicePixelRatio) / width));
        Object.assign(this.canvas, { width: width * scale, height: height * scale });
        const pen = penOf(this.canvas);
        pen.scale(scale, scale);
        pen.imageSmoothingEnabled = false;
        const fill = (/** @type {Runs} */ runs, /** @type {string} */ colour) => {
            pen.fillStyle = colour;
            pen.fill(this.shapeOf(runs));
        };
        if (colouring.value === 'light') {
            for (const { runs } of footprints) fill(runs, '#000');
            pen.globalCompositeOperation = 'source-in';
            pen.drawImage(this.picture, 0, 0);
        } else {
            for (const { surface, runs } of footprints) fill(runs, falseColour(costs.surfaces[surface]));
        }
        pen.globalCompositeOperation = 'destination-over';
        pen.fillStyle = '#1d1430';
        pen.fillRect(0, 0, width, height);
        pen.globalCompositeOperation = 'source-over';
        if (colouring.value === 'errors') {
            fill(unmapped, '#f0f');
            fill(overlapping, '#ff8000');
        }
        pen.lineWidth = 1 / scale;
        pen.strokeStyle = '#5b9bd5';
        const half = pen.lineWidth / 2;
        for (const [x, y, w, h] of charts) pen.strokeRect(x - half, y - half, w + 2 * half, h + 2 * half);
        fill(this.runs.get(hovered) ?? [], '#ffffffa0');
        pen.shadowColor = '#ff7a1a';
        pen.shadowBlur = 12;
        fill(this.runs.get(selected) ?? [], colouring.value === 'light' ? '#ff7a1ad0' : '#fff');
    }
}

const views = costs.pages.map((page) => new PageView(page));
const pagesOf = (/** @type {number} */ surface) => views.filter((view) => view.runs.has(surface));

function showPages() {
    const watcher = new IntersectionObserver((changes) => {
        for (const { target, isIntersecting } of changes) {
            const view = /** @type {PageView} */ (views.find(({ canvas }) => canvas === target));
            view.inView = isIntersecting;
            view.draw();
        }
    });
    views.forEach(({ canvas, page }, number) => {
        const caption = `Page ${number}: ${page.charts.length} ${page.charts.length === 1 ? 'chart' : 'charts'}`;
        byId('pages').append(element('figure', {}, canvas, element('figcaption', {}, caption)));
        watcher.observe(canvas);
    });
    if (costs.pages[0]?.width > 256) byId('pages').style.setProperty('--page-width', '100%');
}

/** The level from above. Returns a function that marks a surface on it. */
function drawPlan() {
    const canvas = /** @type {HTMLCanvasElement} */ (byId('plan'));
    const pen = penOf(canvas);
    const mapped = costs.surfaces.filter((s) => s.lightmappedBytes !== null);
    const low = [0, 1].map((axis) => mapped.reduce((least, s) => Math.min(least, s.min[axis]), Infinity));
    const high = [0, 1].map((axis) => mapped.reduce((most, s) => Math.max(most, s.max[axis]), -Infinity));
    const scale = (canvas.width - 32) / Math.max(high[0] - low[0], high[1] - low[1], 1);
    /** @type {(surface: Surface, margin: number) => [number, number, number, number]} */
    const boxOf = ({ min, max }, margin) => [
        canvas.width / 2 + (min[0] - (low[0] + high[0]) / 2) * scale - margin,
        canvas.height / 2 - (max[1] - (low[1] + high[1]) / 2) * scale - margin,
        (max[0] - min[0]) * scale + 2 * margin,
        (max[1] - min[1]) * scale + 2 * margin,
    ];
    const ground = element('canvas', { width: canvas.width, height: canvas.height });
    const groundPen = penOf(ground);
    groundPen.fillStyle = '#a3a7b018';
    for (const surface of mapped) groundPen.fillRect(...boxOf(surface, 0.5));
    return (/** @type {Surface | undefined} */ surface) => {
        pen.clearRect(0, 0, canvas.width, canvas.height);
        pen.drawImage(ground, 0, 0);
        pen.strokeStyle = '#ff7a1a';
        pen.lineWidth = 4;
        if (surface) pen.strokeRect(...boxOf(surface, 4));
    };
}

const markOnPlan = drawPlan();

/** @param {Surface} surface */
function whyNoPage({ sky }) {
    if (sky) return 'none: the sky takes no light';
    return costs.lit ? 'none: it is vertex-lit' : 'none: the level is not lit';
}

function showDetails() {
    const surface = costs.surfaces[hovered] ?? costs.surfaces[selected];
    markOnPlan(surface);
    const facts = surface
        ? {
              Surface: String(surface.surface),
              Shader: surface.shader,
              Place: placeOf(surface),
              Centre: centreOf(surface).map(Math.round).join(' '),
              Extent: surface.max.map((most, axis) => Math.round(most - surface.min[axis])).join(' × '),
              Pages: pagesOf(surface.surface).map((view) => views.indexOf(view)).join(', ') || whyNoPage(surface),
              Errors: surface.errors.join(', ') || 'none',
          }
        : { Surface: 'Point at a row or a chart' };
    byId('details').replaceChildren(
        ...Object.entries(facts).flatMap(([name, text]) => [element('dt', {}, name), element('dd', {}, text)]),
    );
}

/** @param {number[]} surfaces Those whose marks have changed. */
function refresh(...surfaces) {
    for (const view of new Set(surfaces.flatMap(pagesOf))) view.draw();
    markRows();
    showDetails();
}

/** @param {number} surface */
function hover(surface) {
    const before = hovered;
    hovered = surface;
    if (surface !== before) refresh(before, surface);
}

/** Scrolls the list of pages alone: in a small window, the table would go with the rest. @param {PageView} [view] */
function scrollToPage(view) {
    if (!view) return;
    const [page, frame] = [view.canvas.getBoundingClientRect(), byId('pages').getBoundingClientRect()];
    byId('pages').scrollTop += Math.min(page.top - frame.top, Math.max(page.bottom - frame.bottom, 0));
}

/** @param {number} surface */
function select(surface, { revealRow = false, revealPage = false }) {
    const before = selected;
    selected = surface;
    if (revealPage) scrollToPage(pagesOf(surface)[0]);
    if (revealRow && surface !== NONE) {
        if (!listed.includes(costs.surfaces[surface])) {
            filter.value = '';
            list();
        }
        const top = listed.indexOf(costs.surfaces[surface]) * ROW_HEIGHT;
        table.scrollTop = Math.min(top, Math.max(table.scrollTop, top + 2 * ROW_HEIGHT - table.clientHeight));
    }
    refresh(before, surface);
}

function recolour() {
    byId('key').textContent = KEYS[/** @type {keyof KEYS} */ (colouring.value)];
    for (const view of views) view.draw();
}

table.onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const step = Number(event.key === 'ArrowDown') - Number(event.key === 'ArrowUp');
    const next = listed[listed.indexOf(costs.surfaces[selected]) + step];
    if (step === 0 || !next) return;
    event.preventDefault();
    hover(NONE);
    select(next.surface, { revealRow: true, revealPage: true });
};
table.onscroll = showRows;
byId('rows').onpointerleave = () => hover(NONE);
filter.oninput = () => {
    pointerPlace = '';
    hover(NONE);
    list();
};
colouring.onchange = recolour;
colouring.options[1].disabled = !costs.cpuSeconds;
window.onresize = () => {
    showRows();
    recolour();
};

showTotals();
byId('head').append(...COLUMNS.map(heading));
list();
showPages();
recolour();
showDetails();
