import { homedir } from 'node:os';
import { parentPort, workerData } from 'node:worker_threads';
import type { Host } from '../../core/system/host';
import { clock } from '../../protocol/time';
import type { CoreCalls, EditorCalls } from '../calls';
import { connect } from '../rpc';
import { coreCalls } from './core-calls';
import { Workspace } from './workspace';

if (!parentPort) throw new Error("This is the extension's worker, and cannot run alone.");

const host: Host = {
  home: homedir(),
  env: process.env,
  platform: process.platform,
  now: () => new Date(),
  cli: workerData as Host['cli'],
};

// A process's first date takes 20 ms to format, which would otherwise block the extension host at the first limit.
clock(host.now().toISOString(), Date.now());

// Each side needs the other, so the calls are filled in once the connection exists.
const calls = {} as CoreCalls;
const editor = connect<EditorCalls, CoreCalls>(parentPort, calls);
Object.assign(calls, coreCalls(host, new Workspace(host, editor)));

// One stray failure must not end the watch on every folder.
process.on('uncaughtException', (error) => void editor.log('error', error.stack ?? error.message));
