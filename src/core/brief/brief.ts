import { placeholder, redact, type Finding } from '../secrets/finding';
import { DEFAULT_TURNS } from '../session/digest/digest';
import { redactedCache } from '../session/fold';
import { RelayError } from '../system/errors';
import { MIN_TOKENS } from '../system/limits';
import { cleanText, oneLine } from '../system/text';
import type { Capture } from './capture';
import type { Context } from './context';
import { changedFiles } from './facts';
import { fit, headingOf, type Fitted } from './fit';
import { closing, opening } from './frame';
import { OPTIONAL_PARTS, type BriefOptions } from './options';
import type { Material, Section } from './section';
import { decisionsSection, planSection, reportsSection, summarySection, todosSection } from './sections/claims';
import { conversationSection } from './sections/conversation';
import { checksSection, errorsSection, stopSection } from './sections/state';
import { choicesSection, taskSection, wordsSection } from './sections/words';
import { filesSection, gitSection } from './sections/workspace';
import { TokenCounts } from './token-counts';
import { estimateTokens } from './tokens';

export interface Brief {
  /** Redacted, unless the context lets secrets through. */
  text: string;
  tokens: number;
  /** The secrets that were taken out of `text`. */
  findings: LocatedFinding[];
  sections: SectionReport[];
  /** How long it took to build. */
  ms: number;
}

export interface LocatedFinding extends Finding {
  where: string;
}

export interface SectionReport {
  title: string;
  score: number;
  tokens: number;
  /** Counts of items. `shown` includes the shortened ones. */
  shown: number;
  shortened: number;
  leftOut: number;
}

const TERSE_UNDER = 1000;

export async function buildBrief(context: Context, capture: Capture, options: BriefOptions = {}): Promise<Brief> {
  const startedMs = Date.now();
  const budget = options.maxTokens ?? context.config.maxContextTokens;
  if (budget < MIN_TOKENS) throw new RelayError('usage', `A brief needs at least ${MIN_TOKENS} tokens, not ${budget}.`);
  const material = { context, capture, files: changedFiles(capture, context.project) };
  const deadline = await redact(context.scanner, oneLine(cleanText(options.deadline ?? '')));
  const terse = budget < TERSE_UNDER;
  const [head, foot] = [await opening(material, deadline.text, terse), closing(material, terse)];
  const extra = (options.template ?? 'full') === 'full' ? await context.extraSections(context) : [];
  const sections = sectionsFor(material, options, extra).filter(({ items }) => items.length > 0);

  const counts = new TokenCounts(redactedCache(context, 'tokens', context.project.dir));
  const brief = assemble(head, sections, foot, budget, counts);
  counts.save();
  const findings = [...deadline.findings.map((finding) => ({ ...finding, where: 'Deadline' })), ...brief.findings];
  return { ...brief, findings, ms: Date.now() - startedMs };
}

/** Fits the sections between a head and a foot that are never cut, and says what was left out. */
export function assemble(
  head: string,
  sections: Section[],
  foot: string,
  budget: number,
  counts = new TokenCounts(),
): Omit<Brief, 'ms'> {
  const frameTokens = counts.of(head) + counts.of(foot) + 2;
  let fitted: Fitted[] = [];
  let cuts = '';
  // The line that tells of the cuts needs room too, and making room can lengthen it.
  for (let reserved = 0, needed = 0; fitted.length < sections.length || needed > reserved;) {
    reserved = needed;
    fitted = fit(sections, budget - frameTokens - reserved, counts);
    cuts = cutsLine(fitted.map(reportOn), budget < TERSE_UNDER);
    needed = counts.of(cuts);
  }
  const shown = fitted.filter(({ tokens }) => tokens > 0);
  return {
    text: `${[head, ...shown.map(render), cuts, foot].filter(Boolean).join('\n\n')}\n`,
    tokens: shown.reduce((sum, { tokens }) => sum + tokens, frameTokens + counts.of(cuts)),
    findings: shown.flatMap(findingsIn),
    sections: fitted.map(reportOn),
  };
}

/** For text that did not come from a capture: an edited preview, or a saved brief. */
export async function briefFromText(context: Context, written: string): Promise<Brief> {
  const startedMs = Date.now();
  const plain = cleanText(written);
  const [{ text }, spans] = [await redact(context.scanner, plain), await context.scanner.scan(plain)];
  const findings = spans.map(({ kind, start, end }) => ({
    kind,
    length: end - start,
    where: `line ${plain.slice(0, start).split('\n').length}`,
  }));
  return { text, tokens: estimateTokens(text), findings, sections: [], ms: Date.now() - startedMs };
}

/** Holds no part of the value. */
export function describeFinding({ kind, length, where }: LocatedFinding): string {
  return `${kind}: ******** (${length} characters), in ${where}`;
}

function sectionsFor(material: Material, options: BriefOptions, extra: Section[]): Section[] {
  const { template = 'full', turns = DEFAULT_TURNS, include = OPTIONAL_PARTS } = options;
  if (template === 'raw') return [conversationSection(material, turns, true)];
  const git = include.includes('git') ? [gitSection(material)] : [];
  const core = [taskSection, wordsSection, choicesSection].map((section) => section(material));
  if (template === 'minimal') {
    return [...core, briefest(errorsSection(material), 1), ...git.map((section) => briefest(section, 2))];
  }
  return [
    ...core,
    ...[stopSection, errorsSection, checksSection, decisionsSection, planSection].map((section) => section(material)),
    ...(include.includes('todos') ? [todosSection(material)] : []),
    ...extra,
    ...git,
    ...[filesSection, reportsSection, summarySection].map((section) => section(material)),
    ...(include.includes('conversation') ? [conversationSection(material, turns, false)] : []),
  ];
}

function briefest(section: Section, count: number): Section {
  return {
    ...section,
    items: section.items.slice(0, count).map((item) => ({ ...item, forms: item.forms.slice(0, 2) })),
  };
}

function render({ section, levels }: Fitted): string {
  const items = section.items.flatMap(({ forms }, index) => forms[levels[index] ?? -1]?.text ?? []);
  return [headingOf(section), ...items].join('\n');
}

function reportOn({ section: { title, score, items, more = 0 }, levels, tokens }: Fitted): SectionReport {
  const shown = levels.filter((level) => level >= 0).length;
  const shortened = levels.filter((level, index) => level >= 0 && level < (items[index]?.forms.length ?? 0) - 1).length;
  return { title, score, tokens, shown, shortened, leftOut: items.length - shown + more };
}

function cutsLine(reports: SectionReport[], terse: boolean): string {
  const name = (title: string): string => title.replace(/ \(.*/, '').toLowerCase();
  const leftOut = reports.filter((report) => report.leftOut > 0);
  const shortened = reports.some((report) => report.shortened > 0);
  if (leftOut.length === 0) return shortened ? 'Some items were shortened to fit.' : '';
  if (terse) return `Left out to fit: ${leftOut.reduce((sum, report) => sum + report.leftOut, 0)} items.`;
  const counts = leftOut.map((report) => `${name(report.title)} ${report.leftOut}`);
  return `Items left out to fit: ${counts.join(', ')}.${shortened ? ' Others were shortened.' : ''}`;
}

/** Only a finding whose place is in the text that goes out can stop a handoff. */
function findingsIn({ section, levels }: Fitted): LocatedFinding[] {
  const found = section.items.flatMap(({ forms, sources }, index) =>
    sources
      .flatMap((source) => source?.findings ?? [])
      .filter(({ kind }) => forms[levels[index] ?? -1]?.text.includes(placeholder(kind))),
  );
  const distinct = new Map(found.map((finding) => [`${finding.kind} ${finding.length}`, finding]));
  return [...distinct.values()].map((finding) => ({ ...finding, where: section.title }));
}
