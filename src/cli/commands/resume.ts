import { labelOf } from '../../core/agents/registry';
import type { Context } from '../../core/brief/context';
import { handBack, reviewTrip } from '../../core/handoff/trip/hand-back';
import { holderOf } from '../../core/handoff/trip/holder';
import { timelineOf } from '../../core/handoff/trip/timeline';
import { readTrips } from '../../core/handoff/trip/trips';
import { RelayError } from '../../core/system/errors';
import { EXIT, isAttended, type GlobalFlags, type Run } from '../invocation';
import { localTime, print, printJson, tell } from '../output';
import { Stage } from '../stage';
import { openSubject } from '../subject';

interface ResumeFlags extends GlobalFlags {
  handBack?: boolean;
  close?: boolean;
}

export const run: Run<ResumeFlags> = async (flags) => {
  if (flags.close && !flags.handBack) throw new RelayError('usage', '--close goes with --hand-back.');
  const { context } = await openSubject(flags);
  if (flags.handBack) return giveBack(flags, context);
  const { trip, holder, note } = await reviewTrip(context);
  const { home, returned } = trip;
  if (flags.json) {
    printJson({
      home: home && { agent: home.agent, session: home.session, resets_at: home.resetsAt },
      holder: holder && { agent: holder.step.agent, at_work: holder.atWork },
      agents: trip.stints.map(({ step }) => step.agent),
      timeline: await timelineOf(context, trip),
      returned_at: returned?.at,
      note,
    });
    return EXIT.done;
  }
  print(note);
  if (home && returned) tell(`The work is already back with ${labelOf(home.agent)}.`);
  else if (home) tell(`Run "relay resume --hand-back" to give the work back to ${labelOf(home.agent)}.`);
  return EXIT.done;
};

async function giveBack(flags: ResumeFlags, context: Context): Promise<number> {
  const trips = readTrips(context);
  const home = trips[0]?.home;
  // The user may have changed account or plan since, so this refuses nothing.
  if (home?.resetsAt && Date.parse(home.resetsAt) > context.host.now().getTime())
    tell(`${labelOf(home.agent)}'s limit lasts until ${localTime(home.resetsAt)}, so it may not answer before then.`);
  const holder = await holderOf(context, trips);
  const question = `${holder?.label ?? ''} is still ${holder?.atWork ? 'at work' : 'open'}. Close it?`;
  const asks = (holder?.pid !== undefined || holder?.atWork) && !flags.close && isAttended();
  const close = asks ? await (await import('../prompts')).agree(question, 'Close it', 'Leave it') : flags.close;
  const stage = new Stage(flags.json);
  const result = await handBack(context, { launcher: stage.request(stage.lend).launcher, close });
  if (result.outcome === 'busy') {
    throw new RelayError('busy', `${result.holder.label} is still at work. Let it finish, or add --close to end it.`);
  }
  const arrived = (await result.arrival) ?? result.outcome === 'delivered';
  if (flags.json) printJson({ outcome: result.outcome, arrived });
  await result.running?.ended;
  tell(arrived ? `The work is back with ${result.home}.` : unreached(result.home));
  return arrived ? EXIT.done : EXIT.failed;
}

function unreached(home: string): string {
  return `${home} did not take the note. With the hook from "relay setup" it comes with your next message there; else paste what "relay resume" prints.`;
}
