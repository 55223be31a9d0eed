import { Worker } from 'node:worker_threads';
import type * as vscode from 'vscode';
import type { Host } from '../core/system/host';
import type { Core, CoreCalls, EditorCalls } from './calls';
import { connect } from './rpc';

export interface CoreThread {
  core: Core;
  stop(): Promise<void>;
}

/** The core reads sessions of any size, so it never runs on the event loop that all extensions share. */
export function startCore(
  context: vscode.ExtensionContext,
  calls: () => EditorCalls,
  onCrash: (error: Error) => void,
): CoreThread {
  const cli: Host['cli'] = { runtime: process.execPath, script: context.asAbsolutePath('dist/cli.cjs') };
  const worker = new Worker(context.asAbsolutePath('dist/worker.cjs'), { workerData: cli, name: 'Relay' });
  const core = connect<CoreCalls, EditorCalls>(worker, calls);
  worker.on('error', (error: Error) => {
    core.$close(error);
    onCrash(error);
  });
  return {
    core,
    async stop() {
      try {
        if (!core.$closed) await core.close();
      } finally {
        await worker.terminate();
      }
    },
  };
}
