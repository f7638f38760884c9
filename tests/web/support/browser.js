import fs from 'node:fs';
import path from 'node:path';
import { chromium } from 'playwright-core';

/** Headless Chromium from the PATH, drawing in software. */
export function launchBrowser() {
    const candidates = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, 'chromium'));
    const executablePath = process.env.CHROMIUM ?? candidates.find((file) => fs.existsSync(file));
    if (!executablePath) throw new Error('chromium is not on the PATH: install it, or name it in CHROMIUM');
    const offline = ['background-networking', 'component-update', 'sync', 'quic'].map((part) => `--disable-${part}`);
    return chromium.launch({ executablePath, args: [...offline, '--use-angle=swiftshader'] });
}

/** A page whose `problems` lists its exceptions and the errors on its console, where shaders' faults go too. */
export async function openPage(browser, viewport) {
    const page = await browser.newPage({ viewport });
    page.problems = [];
    page.on('pageerror', (error) => page.problems.push(String(error)));
    page.on('console', (message) => message.type() === 'error' && page.problems.push(message.text()));
    return page;
}
