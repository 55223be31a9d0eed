import * as vscode from 'vscode';
import type { Core } from '../calls';
import { withoutLinks } from './plain-text';

const underWay = new Map<number, vscode.Progress<{ message: string }>>();
let lastWork = 0;

/** Shows a long call of the worker's, with a button that cancels it. */
export async function showWork<Result>(
  core: Core,
  title: string,
  run: (work: number, token: vscode.CancellationToken) => Promise<Result>,
): Promise<Result> {
  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  return vscode.window.withProgress(options, async (progress, token) => {
    const work = ++lastWork;
    underWay.set(work, progress);
    const cancelling = token.onCancellationRequested(() => core.cancelWork(work));
    try {
      return await run(work, token);
    } finally {
      cancelling.dispose();
      underWay.delete(work);
    }
  });
}

/** The same, but undefined once the button was pressed, however the work then ended. */
export function withCancel<Result>(
  core: Core,
  title: string,
  run: (work: number) => Promise<Result>,
): Promise<Result | undefined> {
  return showWork(core, title, async (work, token) => {
    const running = run(work);
    await Promise.allSettled([running]);
    return token.isCancellationRequested ? undefined : running;
  });
}

export function reportProgress(work: number, message: string): void {
  underWay.get(work)?.report({ message: withoutLinks(message) });
}
