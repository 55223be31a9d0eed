import { homedir } from 'node:os';
import { parentPort, workerData } from 'node:worker_threads';
import type { Host } from '../../core/system/host';
import { clock } from '../../protocol/time';
import type { CoreCalls, EditorCalls } from '../calls';
import { connect, type Call } from '../rpc';
import type { TeamCalls } from '../team/calls';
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

const editor = connect<EditorCalls, CoreCalls>(parentPort, () => calls, teamCall);
const workspace = new Workspace(host, editor);
const calls = coreCalls(workspace);
let team: Promise<TeamCalls> | undefined;

// One stray failure must not end the watch on every folder.
process.on('uncaughtException', (error) => void editor.log('error', error.stack ?? error.message));

/** The team's code is loaded by the first call that needs it, so a window that only hands off never has it. */
function teamCall(name: string): Call {
  return async (...args) => {
    team ??= import('./team-calls').then(({ teamCalls }) => teamCalls(workspace));
    return ((await team)[name as keyof TeamCalls] as Call)(...args);
  };
}
