// Run as a program: prints the percentage of a core that the extension's worker uses, alone and idle, on this folder.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { builtCli, repository } from '../rig/paths.mjs';
import { poll } from '../rig/poll.mjs';

const idleMs = Number(process.argv[2]);
const workerData = { runtime: process.execPath, script: builtCli };
const worker = new Worker(join(repository, 'dist/worker.cjs'), { workerData });
let view;
const editor = { folderChanged: (folder) => void (view = folder), log() {}, limitHit() {}, hasChatModel: () => false };
const core = createBirpc(editor, {
  post: (message) => worker.postMessage(message),
  on: (receive) => worker.on('message', receive),
});

await core.configure({ folders: [{ dir: process.cwd(), name: 'shop' }], trusted: true, apiKeys: {}, brief: {} });
await poll(
  () => view?.session,
  () => 'the worker to find a session.',
);
// V8 shrinks its heaps a few times in the first minute of quiet.
await sleep(60_000);
const before = process.cpuUsage();
await sleep(idleMs);
const { user, system } = process.cpuUsage(before);
console.log((user + system) / 10 / idleMs);
await core.close();
await worker.terminate();
