import { HUMAN } from '../../core/ledger/team-entries';
import { messageOf } from '../../core/system/errors';
import { capped, dollars } from '../../core/system/text';
import { listPatches, type Patch } from '../../core/team/autonomy/patches';
import { readOverview, type Overview } from '../../core/team/board/overview';
import { DEFAULT_TEAM, type Place } from '../../core/team/place';
import { isOpen, isPending, isUnfinished, type Proposal } from '../../core/team/state';
import { SWITCH_NAMES, SWITCHES, type Policy, type SwitchName } from '../../core/team/rules/switches';
import type { ProposalView, SwitchView, TeamReading, TeamView } from '../../protocol/team';
import { closedTaskRow, inWords, nameOf, preview, remarksOn, rowOf, tokenCount } from './rows';

const MAIL_SHOWN = 3;
const EVIDENCE_SHOWN = 5;

export async function teamReading(open: () => Place): Promise<TeamReading> {
  try {
    const place = open();
    return { kind: 'ready', team: teamView(await readOverview(place), listPatches(place.project)) };
  } catch (error) {
    // The team's files are not the config, and the message names the one at fault.
    return { kind: 'failed', failure: { message: messageOf(error), inConfig: false } };
  }
}

function teamView(overview: Overview, patches: Patch[]): TeamView {
  const { team, tasks, jobs, counts, lastAt } = overview;
  const members = overview.members.toSorted((a, b) => Number(a.label > b.label) - Number(a.label < b.label));
  const remarks = remarksOn(overview);
  const open = tasks.filter(isOpen);
  const mail = overview.inbox.filter((unread) => unread.mail.to === HUMAN);
  return {
    name: team,
    revision: JSON.stringify([team, lastAt, counts]),
    used: team !== DEFAULT_TEAM || lastAt !== undefined || members.some(({ state }) => state !== 'offline'),
    members: members.map(({ agent, label, state, resetsAt, unread }) => {
      const own = open.filter(({ to, kind }) => to === agent && kind !== 'opportunity');
      return {
        agent,
        label,
        state,
        resetsAt,
        unread,
        openTasks: own.filter(({ kind }) => kind === 'handoff').length,
        task: own[0] && preview(own[0].text),
      };
    }),
    mail: mail
      .slice(-MAIL_SHOWN)
      .map((unread) => rowOf(unread.mail))
      .reverse(),
    mailCount: mail.length,
    proposals: overview.proposals.filter(isPending).map(proposalView).reverse(),
    blockers: overview.blockers.length,
    patches: patches.map(({ id }) => ({
      id,
      title: preview(overview.artifacts.find(({ data }) => data?.patch === id)?.title ?? `Patch ${id}`),
    })),
    openTasks: open.map((task) => rowOf(task, remarks)).reverse(),
    hasFind: open.some(({ kind }) => kind === 'opportunity'),
    closedTasks: tasks
      .filter((task) => !isOpen(task))
      .map(closedTaskRow)
      .sort((a, b) => b.at.localeCompare(a.at)),
    workers: jobs.map((job) => ({ ...rowOf(job), ...(isUnfinished(job) && { icon: 'loading' }) })).reverse(),
    artifacts: overview.artifacts.map((artifact) => rowOf(artifact)).reverse(),
    spend: spendOf(overview),
    policy: SWITCH_NAMES.map((name) => switchView(name, overview.policy[name])),
  };
}

function proposalView({ id, by, text, evidence, risk }: Proposal): ProposalView {
  const shown = capped(evidence, EVIDENCE_SHOWN).map(preview);
  return { id, by: nameOf(by), text: preview(text), evidence: shown, risk: risk && preview(risk) };
}

function spendOf({ spentToday }: Overview): string | undefined {
  const spends = Object.values(spentToday);
  if (spends.length === 0) return undefined;
  const sum = (key: 'tokens' | 'usd' | 'unpriced'): number => spends.reduce((total, each) => total + each[key], 0);
  return `${tokenCount(sum('tokens'))}, ${sum('unpriced') > 0 ? 'about ' : ''}${dollars(sum('usd'))}`;
}

function switchView(name: SwitchName, value: Policy[SwitchName]): SwitchView {
  const { about, initial } = SWITCHES[name];
  return {
    name,
    label: inWords(name).replace(/ usd$/, ' dollars'),
    about: inWords(about),
    value: shown(name, value),
    on: typeof value === 'boolean' ? value : undefined,
    changed: shown(name, value) !== shown(name, initial),
  };
}

function shown(name: SwitchName, value: Policy[SwitchName]): string {
  const rule = SWITCHES[name];
  if (typeof value === 'boolean') return value ? 'on' : 'off';
  if (typeof value !== 'object') return value.toLocaleString('en-US');
  return rule.kind === 'list' && rule.choices.length === value.length ? 'all' : value.join(', ') || 'none';
}
