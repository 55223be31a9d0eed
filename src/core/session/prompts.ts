import { HUMAN } from '../ledger/team-entries';
import { compiled } from '../system/patterns';
import type { SessionEvent } from './events';

/** What a typed message is for, as far as its form shows. */

const GO_ON_WORDS = new Set(
  `a again agreed ahead all alright and approved are awesome carry confirm confirmed continue cool correct do done
  excellent fine for from go going good got great hello hey hi is it just k keep left let's lets lgtm look looks makes me
  next nice now off ok okay on perfect pick please pls plz proceed ready resume retry right sense so sounds stopped sure
  thank thanks that that's the then there thx to try ty u up were where with work working y yea yeah yep yes you yup
  bitte danke gut ja mach weiter weitermachen continuer continuez merci oui vas-y bien continua continúa dale gracias
  sigue sí si vale sim obrigado да дальше продолжай спасибо ок 继续 请继续 好 好的 可以 谢谢 はい 続けて 続けてください
  ありがとう 계속 계속해 네`.split(/\s+/),
);

/** Marks the prompt that Relay gives an agent, so that it is never taken for the user's words. */
export function attemptMark(attempt: string): string {
  return `[relay attempt ${attempt}]`;
}

/** Opens a conversation that Relay gave an agent to import. The agent's own work starts at the attempt after it. */
export const IMPORT_MARK = '[relay import]';

export function attemptIn(prompt: string): string | undefined {
  return /^"?\[relay attempt ([a-z\d]+)\]/.exec(prompt)?.[1];
}

/** Opens the team's mail, which nobody typed there. */
export function mailMark(delivery: string): string {
  return `[relay mail ${delivery}]`;
}

export function deliveryIn(prompt: string): string | undefined {
  return /^\[relay mail ([a-z\d]+)\]/.exec(prompt)?.[1];
}

/**
 * What a prompt that is the team's mail says: the user's own messages as prompts, and the rest as reports. A fence
 * counts only if it names this delivery, which no sender could know.
 */
export function mailEvents(prompt: string, midTurn?: boolean): SessionEvent[] | undefined {
  const delivery = deliveryIn(prompt);
  if (!delivery) return undefined;
  const opening = new RegExp(`^<mail-${delivery} id="\\w+" from="([^"\\n]*)"(.*)>\\n([^]*)`, 'm');
  const mails = prompt.split(`\n</mail-${delivery}>`).slice(0, -1);
  if (mails.length === 0) return [{ kind: 'report', from: "The team's mail", text: prompt }];
  return mails.map((mail): SessionEvent => {
    const [, from = 'an agent', attributes = '', text = mail] = opening.exec(mail) ?? [];
    if (from !== HUMAN) return { kind: 'report', from: `The team's mail, from ${from}`, text };
    const cancelled = / answers="([^"]*)" outcome="cancelled"/.exec(attributes)?.[1];
    return { kind: 'prompt', text: cancelling(cancelled, text), midTurn };
  });
}

export function cancelling(tasks: string | undefined, text: string): string {
  return tasks ? `[Cancels task ${tasks}] ${text}` : text;
}

/** "continue", "ok thanks", an option's number: it moves the work on without saying what the work is. */
export function isNudge(prompt: string): boolean {
  if (prompt.length > 80) return false;
  const words = prompt
    .toLowerCase()
    .replace(/[\u2000-\u303f\uff00-\uff20\ud800-\udfff]|\ufe0f/g, (mark) => (mark === '’' ? "'" : ' '))
    .split(/[\s.,!?;:()+]+/)
    .filter(Boolean);
  return words.every((word) => GO_ON_WORDS.has(word) || /^(?:\d\d?|[a-z]|-+)$/.test(word));
}

const RULE =
  /\b(?:never|always|must|mustn.?t|don.?t|do not|should(?:n.?t)?|can.?t|cannot|avoid|only|without|unless|ha(?:s|ve) to|make sure|remember|important|prefer|rather|instead|keep|stay|leave|stop|no|not|nothing|off.limits|from now|going forward)\b/i;

export function isPlainRule(prompt: string): boolean {
  return /\b(?:never|always|must|don.?t|do not|avoid|from now)\b/i.test(prompt.slice(0, 2000));
}

/** Only ranks messages when they cannot all fit. A rule in other words still ranks above a question or a nudge. */
export function soundsLikeRule(prompt: string): boolean {
  return compiled(RULE).test(prompt.slice(0, 2000));
}
