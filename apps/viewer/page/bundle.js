// Bundles the page, with three.js, into the folder that its argument names. cmake/viewer.cmake runs it.
import { build } from 'esbuild';
import { fileURLToPath } from 'node:url';

await build({
    absWorkingDir: fileURLToPath(new URL('.', import.meta.url)),
    entryPoints: ['index.html', 'viewer.css', 'viewer.js'],
    outdir: process.argv[2],
    loader: { '.html': 'copy' },
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
    logLevel: 'warning',
});
