import { setTimeout as sleep } from 'node:timers/promises';
import type { Line } from '../../agents/live';
import { builtInAgent } from '../../agents/registry';
import { setupFor } from '../../handoff/roster';
import { HUMAN, type Mail } from '../../ledger/team-entries';
import { watchLedger } from '../../ledger/watch';
import { openCandidate, type Candidate } from '../../session/find';
import { writePrivateFile } from '../../system/files';
import { randomId } from '../../system/ids';
import { announce, withdraw, type Presence } from '../../system/presence';
import { unreadOf } from '../inboxes';
import { SEAT_VERSION, seatsFolder, seatsOf, type Seat } from '../pair/members';
import { ledgerOf, type TeamContext } from '../place';
import { recordFact } from '../record';
import { isActive } from '../rules/activation';
import { readTeam } from '../state';
import { limitEndsMs, readActivity, transcriptOf, type Activity } from './activity';
import { renderEnvelope } from './envelope';
import { isHeldFrom } from './hold';
import { isQueued, settleMail, takeMail, type Taker } from './inbox';
import { tellOfLimit } from './takeover';

const LOOK_MS = { quiet: 500, withMail: 100 };
const SEARCH_MS = 2000;
const PUSH_BYTES = 60_000;

/** Runs in the MCP server of a session that has joined the team: shows what it is doing, and brings it its mail. */
export class Courier {
  /** Tool calls that are waiting for mail. They get it first. */
  waiting = 0;
  private readonly presence: Presence;
  private readonly stopped = new AbortController();
  /** Each goes once. If that fails, the hooks and the tools are left. */
  private readonly pushed = new Set<string>();
  private seat: Seat;
  private line?: Line;
  private caller?: string;
  private transcript?: Candidate;
  private searchedMs = 0;
  private activity: Activity = {};
  private promptedMs = Date.now();
  private toldOf?: string;
  private wake = (): void => undefined;

  constructor(
    private readonly context: TeamContext,
    private readonly agent: string,
  ) {
    const sinceMs = Date.now();
    this.seat = { v: SEAT_VERSION, agent, pid: process.pid, state: 'connected', sinceMs, usedMs: 0, steers: false };
    this.presence = announce(seatsFolder(context), JSON.stringify(this.seat));
  }

  /** Goes on until `stop`. A fault is reported, and the next round tries again. */
  async start(socket: string | undefined, onError: (error: unknown) => void): Promise<void> {
    const agent = builtInAgent(this.agent);
    this.line = agent?.live && (await agent.live()).connect(setupFor(this.context, agent), socket);
    if (this.line) this.run(this.line, onError).catch(onError);
  }

  private async run(line: Line, onError: (error: unknown) => void): Promise<void> {
    const unwatch = watchLedger(ledgerOf(this.context), () => this.wake());
    while (!this.stopped.signal.aborted) {
      const woken = new Promise<void>((resolve) => (this.wake = resolve));
      const hasMail = await this.round(line).catch(onError);
      await Promise.race([woken, sleep(hasMail ? LOOK_MS.withMail : LOOK_MS.quiet, undefined, { ref: false })]);
    }
    unwatch();
    line.close?.();
  }

  stop(): void {
    this.stopped.abort();
    withdraw(this.presence);
    this.wake();
  }

  /** The session was launched as one of the pair, or has called a team tool. */
  used(caller?: string): void {
    this.caller = caller ?? this.caller;
    this.publish({ usedMs: Date.now() });
    this.wake();
  }

  /** For a tool call. The result of one that is made outside any turn will show in no transcript. */
  async taker(): Promise<Taker> {
    if (this.line) await this.observe(this.line).catch(() => undefined);
    return { ...(this.seat.state === 'busy' ? this.address() : { agent: this.agent }), via: 'tool' };
  }

  private address(): Omit<Taker, 'via'> {
    return { agent: this.agent, session: this.seat.session, transcript: this.transcript?.path };
  }

  /** True while mail is on its way. */
  private async round(line: Line): Promise<boolean> {
    await this.observe(line);
    await this.report();
    if (unreadOf(this.context, this.agent).length === 0) return false;
    await settleMail(this.context, this.agent);
    await this.push(line);
    return unreadOf(this.context, this.agent).some((unread) => !isQueued(unread));
  }

  private async observe(line: Line): Promise<void> {
    const { session, busy } = (await line.look(this.caller)) ?? {};
    if (session !== this.seat.session) Object.assign(this, { transcript: undefined, searchedMs: 0 });
    if (session && !this.transcript && (busy || Date.now() - this.searchedMs > SEARCH_MS)) {
      this.searchedMs = Date.now();
      this.transcript = transcriptOf(this.context, this.agent, session);
    }
    this.activity = this.transcript ? await readActivity(this.context, this.transcript) : {};
    const { limit, turnIsOpen } = this.activity;
    const resetMs = limit ? limitEndsMs(limit) : 0;
    const isLimited = resetMs > Date.now();
    const isBusy = busy ?? turnIsOpen;
    const state = isLimited ? 'limited' : isBusy === undefined ? 'connected' : isBusy ? 'busy' : 'idle';
    const resetsAt = isLimited && limit?.resetsAt ? new Date(resetMs).toISOString() : undefined;
    const sinceMs = state === this.seat.state ? this.seat.sinceMs : Date.now();
    this.publish({ session, state, resetsAt, sinceMs, steers: line.steers });
  }

  private publish(change: Partial<Seat>): void {
    const before = JSON.stringify(this.seat);
    const now = JSON.stringify((this.seat = { ...this.seat, ...change }));
    if (now !== before && !this.stopped.signal.aborted) writePrivateFile(this.presence.file, now);
  }

  /** Tells the team of a typed prompt, which an agent with no hooks cannot, and of a limit. */
  private async report(): Promise<void> {
    const { promptedAt = '', limit } = this.activity;
    if (Date.parse(promptedAt) > this.promptedMs) {
      this.promptedMs = Date.parse(promptedAt);
      if (readTeam(this.context).exchanges > 0) recordFact(this.context, { type: 'prompted', by: HUMAN });
    }
    const key = limit && this.seat.state === 'limited' && `${this.seat.session ?? ''} ${limit.firstTurn}`;
    if (!key || key === this.toldOf) return;
    await tellOfLimit(this.context, { agent: this.agent, kind: limit.kind, resetsAt: this.seat.resetsAt, key });
    this.toldOf = key;
  }

  private async push(line: Line): Promise<void> {
    const { context, agent } = this;
    const { session, state } = this.seat;
    const keyOf = (mail: Mail): string => `${session ?? ''} ${mail.id}`;
    const only = (mail: Mail): boolean =>
      !this.pushed.has(keyOf(mail)) &&
      (state === 'idle' || (state === 'busy' && line.steers && mail.onBusy === 'steer'));
    const unread = unreadOf(context, agent);
    const due = unread.filter((each) => isQueued(each) && only(each.mail));
    // An idle session that has just been sent something is about to be busy.
    const isWaking = state === 'idle' && !unread.every(isQueued);
    if (!session || due.length === 0 || isWaking || !(await this.mayWake(session))) return;
    const room = line.maxBytes ?? PUSH_BYTES;
    const taker: Taker = { ...this.address(), via: 'push', lagMs: line.lagMs };
    const parcel = await takeMail(context, taker, { room, only, ifTooLong: line.maxBytes ? undefined : 'whole' });
    for (const mail of parcel?.mails ?? due.map((each) => each.mail)) this.pushed.add(keyOf(mail));
    parcel?.handed(await line.push(session, parcel.text).catch(() => false));
    if (parcel) return;
    // Too long to push, unless another has taken it meanwhile.
    const left = unreadOf(context, agent).filter(isQueued).length;
    if (left > 0) await line.push(session, renderEnvelope({ delivery: randomId(), mails: [], left, replyTool: '' }));
  }

  private async mayWake(session: string): Promise<boolean> {
    const { context, agent, transcript } = this;
    if (this.waiting > 0 || seatsOf(context, agent)[0]?.pid !== process.pid) return false;
    if (!isActive(context, agent)) return false;
    if (transcript && openCandidate(transcript)?.subagent) return false;
    return !(await isHeldFrom(context, session));
  }
}
