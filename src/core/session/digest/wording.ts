/** What the wording of an agent's prose gives away. `.` stands for an apostrophe of either shape. */
import { compiled } from '../../system/patterns';

const CHOICE =
  /^(?:using|picked|keeping) |\b(?:decid(?:ed|ing)|decision(?=[:*]| is\b)|cho(?:se|sen|osing)|I(?:'ll| will) (?:use|go|keep|pick|choose|store|stick|put|leave)|go(?:ing)? with|went with|settl(?:ed|ing) (?:on|for)|opt(?:ed|ing)? (?:for|to)|stick(?:ing)? (?:with|to)|instead|rather than|in favou?r of|(?:better|best|right|simplest|simpler|safer|safest|cleaner|cleanest) (?:fit|choice|option|approach|way|fix|solution)|trade-?off|deliberately|on purpose|switch(?:ed|ing) to|(?:does|wo|would)(?:n.t| not) (?:work|help))\b/i;
const REASON =
  /\b(?:because|since|so that|otherwise|due to|to avoid|that way|this way|which (?:means|avoids|keeps|lets)|root cause|the (?:real |actual )?(?:cause|problem|issue|bug|reason) (?:is|was)|turn(?:s|ed) out)\b|, (?:so|as) |因为|由于|ため|ので|때문|\b(?:weil|porque|parce qu)|потому что/i;
const RETREAT =
  /^dropped |\b(?:(?<!\bif [^.]{0,40})did(?:n.t| not) (?:work|help|fix|pan out)|dead end|no luck|revert(?:ed|ing)|roll(?:ed|ing) (?:\w+ )?back|back(?:ed|ing) (?:\w+ )?out|undoing|undid|abandoning|I(?:.ve)? abandoned|scrapp(?:ed|ing)|g[ai]v(?:e|ing) up on|ruled? out|wrong approach|made no difference|tried\b.{1,200}\bbut)\b/i;
/** Announces looking at something, whatever reason it gives. */
const LOOKING =
  /^(?:\w+[,!:—-]? ){0,2}(?:let me|let.s|I.ll|I will|I need to|I.m going to) (?:\w+ )?(?:look|check|read|see|run|re-?run|search|find|verify|examine|inspect|explore|review|start|begin|investigate|confirm|open|grep|wait|take a|analy[sz]e|compare)\b/i;
/** The same in the present tense, in which a design is told too: "I'm reading it in chunks, because…". */
const BUSY =
  /^(?:I.m|I am|now) (?:now |also |just )?(?:check|read|look|runn|search|verify|inspect|review|confirm|refresh|wait|compar)ing\b/i;
/** Announces the next step, reports the last, or asks. Worth keeping only with a choice or a reason in it. */
const SMALL_TALK =
  /^(?:now|then|finally|let me|good|great|perfect|excellent|done|you.re \w+ing|(?:as )?expected(?= ?[,:—–])|I(?:.ve| have)? (?:found and )?fixed)\b|^(?:next|first)(?:[,:]| (?:I|let|up|step)\b)|^all (?:\S+ ){0,2}(?:tests?|checks?|pass|done|set|good|clean|green|right)|[:?]\W*$|^[!-~]+(?: [!-~]+)?$/i;
/** Advice to the user, or the lead-in to a list. */
const NO_CLAIM = /^\W*consider\b|^if\b.*:$|\b(?:because|that|which):\W*$/i;

/** Short, and says only what comes next or that a step went well. */
const ANNOUNCES =
  /^(?:let me|now|(?:start|work|mov|carry)ing on|I.ll (?:split|start|begin|create|write|add|update|apply|do))\b.{0,90}$|^.{0,60}\b(?:successfully|cleanly|succeeded|pass(?:es|ed)?|looks good)(?: now)?\W*$/i;

/** How the work is shipped, which the brief reads from git and which is soon out of date. */
const HOUSEKEEPING = /\b(?:PRs?|pull requests?|untracked|uncommitted|mergeable|stash(?:ed)?|worktree)\b|#\d{2}/;
/** Describes what is there, so an "instead" in it is no choice. */
const OBSERVES = /^\W*(?:I (?:can )?see\b|(?:the )?(?:root cause|bug|problem|issue)\W*(?::|is\b))[^]*?(?:[.!?] |$)/i;

export function isChoice(text: string): boolean {
  if (!compiled(CHOICE).test(text)) return false;
  return compiled(CHOICE).test(text.replace(OBSERVES, (sentence) => sentence.replace(/instead|rather than/gi, '')));
}

export function isReason(text: string): boolean {
  return compiled(REASON).test(text);
}

export function isRetreat(text: string): boolean {
  return compiled(RETREAT).test(text);
}

export function isNarration(sentence: string): boolean {
  if (compiled(LOOKING).test(sentence)) return !/\bstart (?:from|with) .*\bbecause\b/.test(sentence);
  if (NO_CLAIM.test(sentence)) return true;
  if (compiled(BUSY).test(sentence)) return !isChoice(sentence) && !/\bbecause\b/.test(sentence);
  return compiled(SMALL_TALK).test(sentence) && !isChoice(sentence) && !isReason(sentence) && !isRetreat(sentence);
}

/** For a line that is worded as no choice or retreat. */
export function isRoutine(line: string): boolean {
  if (/\bbecause\b/.test(line)) return false;
  return HOUSEKEEPING.test(line) || (compiled(ANNOUNCES).test(line) && !/since|[:;] /.test(line));
}
