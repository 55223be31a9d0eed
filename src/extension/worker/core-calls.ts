import { dirname, join, resolve } from 'node:path';
import { createPlugin } from '../../core/agents/plugins/create';
import { MANIFEST, nameFault } from '../../core/agents/plugins/names';
import { AGENTS, labelOf } from '../../core/agents/registry';
import { listAgents, validate } from '../../core/app/agents';
import { initConfig } from '../../core/app/init';
import { listSessions } from '../../core/app/sessions';
import { briefFromText, buildBrief } from '../../core/brief/brief';
import { changedFiles } from '../../core/brief/facts';
import { cleanHandoffs, DEFAULT_KEEP } from '../../core/handoff/clean';
import { grantConsent, revokeConsent } from '../../core/handoff/consent';
import { forecast } from '../../core/handoff/forecast';
import { clearBrief } from '../../core/handoff/handoff';
import { findBrief } from '../../core/handoff/replay';
import { readStats } from '../../core/handoff/stats';
import { RelayError } from '../../core/system/errors';
import { openProject } from '../../core/system/project';
import { refreshShim } from '../../core/system/shim';
import { historyOf, statsView } from '../../views/stats';
import type { CoreCalls } from '../calls';
import type { TeamCalls } from '../team/calls';
import { batonCalls } from './baton-calls';
import { stoppedBy } from './dispatcher';
import { tripCalls } from './trip-calls';
import type { Workspace } from './workspace';

const SESSIONS_LISTED = 50;

/** Each call gathers what a use case of the core needs, and gives its result as plain data. */
export function coreCalls(workspace: Workspace): Omit<CoreCalls, keyof TeamCalls> {
  const { host, editor } = workspace;
  return {
    ...batonCalls(workspace),
    ...tripCalls(workspace),
    configure: (window) => workspace.configure(window),
    close: () => workspace.close(),
    refresh: () => workspace.refresh(),
    cancelWork: (work) => workspace.works.cancel(work),
    filesChanged: (dir) => workspace.folder(dir).monitor.filesChanged(),
    installShim: () => dirname(refreshShim(host)),

    async send(order) {
      workspace.requireTrust();
      const folder = workspace.folder(order.dir);
      if (order.always) await allowingAutomatic(order.dir);
      const state = await (order.replay === undefined ? folder.capture(order.transcript) : folder.monitor.current());
      const result = await folder.dispatcher.send(state, order);
      // The work has moved on, so a picked session gives way to the newest.
      if (result.outcome === 'taken' && state.selected) await folder.select(undefined);
      return result;
    },
    steer: (dir, choice) => workspace.folder(dir).dispatcher.steer(choice),
    async draft({ dir, transcript, text }) {
      const folder = workspace.folder(dir);
      const { context, capture } = await folder.capture(transcript);
      const { findings, ...brief } = await (text === undefined
        ? buildBrief(context, capture, workspace.brief)
        : briefFromText(context, text));
      return { ...brief, redactions: findings.length, transcript: capture.session && folder.offer(capture.session) };
    },
    async clear({ dir, transcript, text, redact }) {
      const { context, capture } = await workspace.folder(dir).capture(transcript);
      const result = await clearBrief(context, {
        capture,
        options: workspace.brief,
        text,
        secrets: redact ? 'redact' : 'stop',
      });
      if (result.outcome === 'blocked') return stoppedBy(result);
      return { outcome: 'cleared', text: result.brief.text, tokens: result.brief.tokens };
    },
    async forecast({ dir, transcript }, text) {
      const { capture } = await workspace.folder(dir).capture(transcript);
      const { agent, line } = await forecast(
        await workspace.trustedContext(dir),
        undefined,
        capture.session?.source.agent,
        text,
      );
      return agent ? line : 'No agent is available.';
    },

    async sessions(dir) {
      const listed = await listSessions(await workspace.context(dir), { here: true, limit: SESSIONS_LISTED });
      for (const problem of listed.problems) void editor.log('error', problem);
      return listed.sessions.map(({ session, outline, summary }) => ({
        transcript: workspace.folder(dir).offer(session),
        id: session.id,
        agent: labelOf(session.source.agent),
        summary,
        at: outline.lastAt ?? new Date(session.modifiedMs).toISOString(),
        turns: outline.turns,
        limited: outline.limit !== undefined,
      }));
    },
    select: ({ dir, transcript }) => workspace.folder(dir).select(transcript),
    agents: async (dir) => listAgents(await workspace.trustedContext(dir)),
    keyHolders: () => AGENTS.map(({ id, label }) => ({ id, label })),
    validate: async (dir) => validate(await workspace.trustedContext(dir)),
    async consent(dir, agents) {
      const place = { host, project: openProject(dir) };
      if (agents.length > 0) {
        await allowingAutomatic(dir);
        grantConsent(place, agents);
      } else revokeConsent(place);
    },
    history: (dir) => historyOf(host, dir),
    async stats(dir) {
      const stats = await readStats(host);
      for (const problem of stats.problems) void editor.log('error', problem);
      return statsView(stats, dir === undefined ? [] : historyOf(host, dir));
    },
    async savedFiles(dir, id) {
      const { handoff } = findBrief(await workspace.context(dir), id);
      return [handoff?.briefFile, handoff?.answerFile].filter((file) => file !== undefined);
    },
    async clean(dir, options) {
      const cleaned = await cleanHandoffs(await workspace.context(dir), { keep: DEFAULT_KEEP, ...options });
      void editor.historyChanged();
      return cleaned;
    },
    changedFile(dir, path) {
      const { capture, context } = workspace.folder(dir).state ?? {};
      const listed = capture && context && changedFiles(capture, context.project).some((file) => file.path === path);
      return listed ? resolve(context.project.root, path) : undefined;
    },
    initConfig: () => initConfig(host).file,
    pluginNameFault(name) {
      const fault = nameFault(name);
      return fault && `This name ${fault}.`;
    },
    createPlugin: (name, interactive) => join(createPlugin(host, name, { interactive }), MANIFEST),
    async completions(shell) {
      const { execa } = await import('execa');
      const env = { ELECTRON_RUN_AS_NODE: '1' };
      return (await execa(host.cli.runtime, [host.cli.script, 'completions', shell], { env, cwd: host.home })).stdout;
    },
  };

  async function allowingAutomatic(dir: string): Promise<void> {
    if ((await workspace.trustedContext(dir)).config.autoHandoff) return;
    throw new RelayError('bad-config', 'The config has auto_handoff = false, which forbids automatic handoffs.');
  }
}
