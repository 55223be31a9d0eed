import { renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gitIn } from '../../handoff/checkpoint/repository';
import { HUMAN, RELAY, type ArtifactEntry } from '../../ledger/team-entries';
import { makePrivateFolder } from '../../system/files';
import { namesIn } from '../../system/git';
import { ownedName, sweepOrphans } from '../../system/presence';
import { keepHead, lines, plural } from '../../system/text';
import { postMessage } from '../mail/post';
import type { TeamContext } from '../place';
import { record } from '../record';
import { runJob } from '../workers/run';
import type { Find } from './finds';
import { describeFind } from './fleet';
import { writerOf } from './gates';
import { patchesFolder } from './patches';
import { withThrowaway } from './throwaway';

const ORDERS = `You work in a throwaway copy of the project, and nobody can answer a question of yours. Make the smallest \
edit that deals with this, or none if none is needed. Do not use git. Submodules, and ignored files such as installed \
dependencies, are absent. End by saying what you changed, and what you could not check.`;

const MAX_FILES_NAMED = 50;

/** The caller has passed `writeGates`. The user's files are never touched: the result is a patch for them to review. */
export function writeFor(context: TeamContext, find: Find, signal?: AbortSignal): Promise<ArtifactEntry> {
  return withThrowaway(context, async (tree) => {
    const prompt = lines(describeFind(find), ORDERS);
    const { job, answer } = await runJob(context, {
      agent: await writerOf(),
      by: RELAY,
      purpose: 'write',
      label: find.ask,
      cwd: tree.folder,
      prompt,
      signal,
    });
    const folder = patchesFolder(context.project);
    const [draft, file] = [join(folder, ownedName()), join(folder, `${job.id}.patch`)];
    makePrivateFolder(folder);
    sweepOrphans(folder);
    await tree.writePatch(draft);
    const isEmpty = statSync(draft).size === 0;
    if (isEmpty) rmSync(draft);
    else renameSync(draft, file);
    const files = isEmpty
      ? []
      : namesIn(await gitIn(context)(['apply', '--numstat', '-z', file])).map((row) => row.replace(/^\S+\t\S+\t/, ''));
    const isWhole = job.state === 'done';
    const title = `${isEmpty ? 'No edit' : `${isWhole ? 'A' : 'An unfinished'} patch to ${plural(files.length, 'file')}`} for: ${find.ask}`;
    const artifact = await record(context, {
      type: 'artifact',
      by: RELAY,
      kind: 'idle_write_result',
      title,
      text: keepHead(job.reason ?? answer, 4000),
      status: isWhole ? (isEmpty ? 'skipped' : 'unknown') : job.state === 'timed_out' ? 'timed_out' : 'failed',
      evidence: files.slice(0, MAX_FILES_NAMED),
      data: { find: find.kind, job: job.id, patch: isEmpty ? undefined : job.id },
    });
    if (!isEmpty) {
      const text = lines(title, `(Review it in the Team view, or with "relay team patch show ${job.id}".)`);
      await postMessage(context, { by: RELAY, to: HUMAN, text });
    }
    return artifact;
  });
}
