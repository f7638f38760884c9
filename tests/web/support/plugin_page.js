// A page that uses the plug-in as docs/three.md says: the exported copy, unbundled, through an import map.
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { openPage } from './browser.js';
import { repository } from './game.js';
import { decode } from './pictures.js';

const INDEX = `<link rel="icon" href="data:,"><script type="importmap">
    {"imports": {"three": "/three/build/three.module.js", "three/addons/": "/three/examples/jsm/"}}
</script><script type="module" src="/support/in_page.js"></script>`;

const TYPES = { '.js': 'text/javascript', '.html': 'text/html' };

/** Serves each of the folders `roots` under its key, and gives the address. */
export async function serve(roots) {
    const server = http.createServer((request, response) => {
        if (request.url === '/') return response.setHeader('Content-Type', 'text/html').end(INDEX);
        const [, root, ...rest] = path.posix.normalize(decodeURIComponent(request.url)).split('/');
        const file = root in roots && path.join(roots[root], ...rest);
        if (!file || !fs.existsSync(file)) return response.writeHead(404).end();
        response.setHeader('Cache-Control', 'no-store');
        response.setHeader('Content-Type', TYPES[path.extname(file)] ?? 'application/octet-stream');
        response.end(fs.readFileSync(file));
    });
    await once(server.listen(0, '127.0.0.1').unref(), 'listening');
    return `http://127.0.0.1:${server.address().port}/`;
}

/** Serves the exports in `folder` to a new page, which has the globals of in_page.js. */
export async function openPluginPage(browser, folder, size) {
    const roots = {
        three: path.join(repository, 'node_modules/three'),
        support: path.join(repository, 'tests/web/support'),
        exports: folder,
    };
    const page = await openPage(browser, size);
    await page.goto(await serve(roots));
    page.load = (file) => page.evaluate((name) => window.load(name), file);
    page.loadStock = (file) => page.evaluate((name) => window.loadStock(name), file);
    page.draw = async (pose) => {
        const url = await page.evaluate((from) => window.draw(from), pose);
        return decode(Buffer.from(url.split(',')[1], 'base64'));
    };
    return page;
}
