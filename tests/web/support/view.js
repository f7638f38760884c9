import { spawn } from 'node:child_process';
import { once } from 'node:events';
import readline from 'node:readline';
import { program } from './game.js';

/** Starts `q3kiln view`, and waits until it has printed its address. */
export async function startView(words, env = process.env) {
    const child = spawn(program, ['view', ...words.map(String)], { env, stdio: ['ignore', 'pipe', 'ignore'] });
    const exited = once(child, 'exit');
    const lines = readline.createInterface(child.stdout)[Symbol.asyncIterator]();
    const nextLine = async () => (await lines.next()).value;
    const firstLine = await nextLine();
    const address = firstLine?.match(/http:\/\/127\.0\.0\.1:\d+\//)?.[0];
    if (!address) throw new Error(`q3kiln view printed no address, but ${firstLine}`);
    return { address, port: Number(new URL(address).port), firstLine, nextLine, stop: () => child.kill() && exited };
}
