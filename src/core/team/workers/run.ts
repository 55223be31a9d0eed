import { realpathSync } from 'node:fs';
import { HUMAN, RELAY, type ArtifactEntry, type JobEntry } from '../../ledger/team-entries';
import { untilLedger } from '../../ledger/watch';
import { safeText } from '../../secrets/finding';
import { messageOf, RelayError } from '../../system/errors';
import { writePrivateFile } from '../../system/files';
import { randomId } from '../../system/ids';
import { announce, withdraw } from '../../system/presence';
import { keepHead, oneLine } from '../../system/text';
import { Refusal, requireGates, type Gate } from '../gate';
import { ledgerOf, teamOf, type TeamContext } from '../place';
import { recordFact } from '../record';
import { readPolicy } from '../rules/policy';
import { answerPath, type JobResult } from './answers';
import { callerGates, outerGates, policyGates, queueGate, workerNamed, type WorkerAgent } from './gates';
import { prepare, type Ending } from './launch';
import { changePool, readPool, ticketFolder } from './pool';
import { assumedBill, type Bill } from './spend';
import { watchForStop } from './stop';

export interface JobRequest {
  agent: string;
  prompt: string;
  /** An agent's id, `human` or `relay`. All but `human` need an agent that the user has chosen. */
  by: string;
  /** Only `write` may change files, and only inside `cwd`. */
  purpose: JobEntry['purpose'];
  label?: string;
  /** From its start, not from its wait. Default: the policy's, which only the user may exceed. */
  timeoutMs?: number;
  /** Default: the project's folder. */
  cwd?: string;
  signal?: AbortSignal;
  /** The caller's own gates, asked while no other job can join the pool. */
  gates?: () => Gate[];
}

/** One agent's part of a fan-out: a job's result, or why there was no job. */
export type Outcome = { agent: string } & (JobResult | { job?: undefined; error: string; gates: Gate[] });

export const MAX_PROMPT_CHARS = 500_000;
export const MAX_TIMEOUT_MS = 3_600_000;
const LABEL_CHARS = 80;
const PREVIEW_CHARS = 400;

const READ_ONLY = `You are a read-only worker, and nobody can answer a question of yours. You may read this project's files. \
You cannot change anything, so never claim an edit or a test run. Your last message is your whole answer.`;

const STATUSES: Partial<Record<JobEntry['state'], ArtifactEntry['status']>> = {
  done: 'passed',
  timed_out: 'timed_out',
  cancelled: 'skipped',
};

/** Throws a `Refusal` when a gate is closed. Once queued, a job that fails is a result, not an error. */
export async function runJob(given: TeamContext, request: JobRequest): Promise<JobResult> {
  requireGates(outerGates(given));
  // All of a job's entries stay in one named session, whatever is bound meanwhile.
  const context = { ...given, team: teamOf(given) };
  const { by, purpose } = request;
  const agent = workerNamed(request.agent);
  checkRequest(request);
  requireGates([
    ...(await callerGates(context, agent, by)),
    ...policyGates(context, agent),
    ...(request.gates?.() ?? []),
  ]);
  const asked = await safeText(context, request.prompt);
  const label = keepHead(oneLine(await safeText(context, request.label ?? '')) || oneLine(asked), LABEL_CHARS);
  const write = purpose === 'write';
  const prompt = write ? asked : `${READ_ONLY}\n\n${asked}`;
  const allowedMs = readPolicy(context).worker_timeout_seconds * 1000;
  const timeoutMs = Math.min(request.timeoutMs ?? allowedMs, by === HUMAN ? Infinity : allowedMs);
  const cwd = realpathSync.native(request.cwd ?? context.project.dir);
  const launch = await prepare(context, agent, { prompt, cwd, write, timeoutMs });

  const job = { type: 'job', id: randomId(), by, purpose, agent: agent.id, label, pid: process.pid } as const;
  const ticket = announce(ticketFolder(context), job.id);
  const stop = watchForStop(context, job, request.signal);
  try {
    await changePool(context, () => {
      requireGates([...policyGates(context, agent), queueGate(context), ...(request.gates?.() ?? [])]);
      recordFact(context, { ...job, state: 'queued' });
    });
    const queued = { job, agent, launch, assumed: assumedBill(prompt), signal: stop.signal };
    const { answer, ...ending } = await runInTurn(context, queued).catch((error: unknown) => failure(context, error));
    return await changePool(context, () => finish(context, { ...job, ...ending }, answer));
  } finally {
    stop.close();
    withdraw(ticket);
  }
}

/** Asks several agents at once. One that is refused does not stop the others. */
export async function runJobs(
  context: TeamContext,
  agents: readonly string[],
  request: Omit<JobRequest, 'agent'>,
): Promise<Outcome[]> {
  const ids = [...new Set(agents.map((name) => workerNamed(name).id))];
  if (ids.length === 0) throw new RelayError('usage', 'Name at least one agent.');
  checkRequest(request);
  return Promise.all(
    ids.map((agent) =>
      runJob(context, { ...request, agent }).then(
        (result) => ({ agent, ...result }),
        (error: unknown) => ({ agent, error: messageOf(error), gates: error instanceof Refusal ? error.gates : [] }),
      ),
    ),
  );
}

function checkRequest({ prompt, label = '', timeoutMs = 1, purpose, cwd }: Omit<JobRequest, 'agent'>): void {
  const length = Math.max(prompt.length, label.length);
  const fault =
    (!prompt.trim() && 'The prompt is empty.') ||
    (length > MAX_PROMPT_CHARS &&
      `The prompt has ${length} characters, and the limit is ${MAX_PROMPT_CHARS}. Name the files for the worker to read.`) ||
    (!(timeoutMs >= 1 && timeoutMs <= MAX_TIMEOUT_MS) && 'The timeout must be from 1 ms to 1 hour.') ||
    (purpose === 'write' && !cwd && 'A worker that writes needs a folder of its own.');
  if (fault) throw new RelayError('usage', fault);
}

interface Queued {
  job: Omit<JobEntry, 'at' | 'team' | 'state'>;
  agent: WorkerAgent;
  launch: (signal: AbortSignal) => Promise<Ending>;
  assumed: Bill;
  signal: AbortSignal;
}

async function runInTurn(context: TeamContext, { job, agent, launch, assumed, signal }: Queued): Promise<Ending> {
  const isDue = await untilLedger(ledgerOf(context), () => hasTurn(context, job.id) || undefined, signal);
  if (!isDue) return { state: 'cancelled', reason: String(signal.reason), answer: '' };
  await changePool(context, () => {
    requireGates(policyGates(context, agent));
    recordFact(context, { ...job, state: 'running', held: { tokens: assumed.tokens, usd: assumed.usd } });
  });
  return launch(signal).catch(async (error: unknown) => ({ ...(await failure(context, error)), ...assumed }));
}

function hasTurn(context: TeamContext, id: string): boolean {
  const { jobs } = readPool(context);
  const ahead = jobs.slice(
    0,
    jobs.findIndex((job) => job.id === id),
  );
  // Waiting for those ahead to start keeps the order even when several slots free at once.
  return ahead.length < readPolicy(context).worker_concurrency && ahead.every(({ state }) => state === 'running');
}

async function failure(context: TeamContext, error: unknown): Promise<Ending> {
  return { state: 'failed', reason: await safeText(context, messageOf(error)), answer: '' };
}

function finish(context: TeamContext, ended: Omit<JobEntry, 'at' | 'team'>, answer: string): JobResult {
  if (answer) writePrivateFile(answerPath(context, ended.id), answer);
  const job = recordFact(context, ended);
  const { id, agent, purpose, state, reason, label, ms, tokens, usd } = job;
  recordFact(context, {
    type: 'artifact',
    by: RELAY,
    kind: 'headless_result',
    // The label is the asker's own, and must not read as something that Relay saw pass.
    title: `${workerNamed(agent).label} was asked: ${label ?? purpose}`,
    text: reason ?? keepHead(answer, PREVIEW_CHARS),
    status: STATUSES[state] ?? 'failed',
    data: { job: id, agent, purpose, ms, tokens, usd },
  });
  return { job, answer };
}
