import { asFields, asList, asText, type Fields } from '../../system/json';
import type { Setup } from '../agent';
import type { Verdict } from '../integration';
import { isOurCommand } from '../set-up/hooks-part';
import { askAppServer } from './questions';

export const REVIEW_STEPS = [
  'Start Codex once, now: until you trust the new hooks it stops at "Hooks need review", and a handoff would wait there.',
  'Choose "Review hooks". Relay has one under SessionStart and one under UserPromptSubmit, and for the team also under PreToolUse and Stop.',
  'On each press Enter, see that its command ends in "hook --managed --agent codex", and press t to trust it.',
  'Run "relay doctor" to confirm it.',
];

/** Trust is a hash that Codex keeps of each hook, so Codex is asked. */
export async function checkHookTrust(setup: Setup): Promise<Verdict> {
  const listed = await listHooks(setup);
  if (!listed) {
    const fix = 'Update Codex, and check that "codex app-server" starts.';
    return { level: 'warning', detail: 'Codex did not say whether it trusts the hooks.', fix };
  }
  const ours = listed.filter(({ command }) => isOurCommand(asText(command) ?? ''));
  if (ours.length === 0) {
    const fix = 'Start Codex in this folder and trust the folder. Check that its config.toml leaves features.hooks on.';
    return { level: 'fault', detail: "Codex does not load Relay's hooks here.", fix };
  }
  if (ours.some(({ trustStatus }) => trustStatus !== 'trusted' && trustStatus !== 'managed')) {
    const fix = 'Start Codex, and at "Hooks need review" trust those that end in "hook --managed --agent codex".';
    return { level: 'fault', detail: 'Codex does not trust the hooks yet, and skips them.', fix };
  }
  if (ours.some(({ enabled }) => enabled === false)) {
    return { level: 'fault', detail: "A hook of Relay's is turned off.", fix: 'Turn it on with /hooks in Codex.' };
  }
  if (new Set(ours.map(({ eventName }) => eventName)).size < ours.length) {
    const fix = 'Run: relay setup remove --agent codex --scope project';
    return { level: 'warning', detail: 'They are installed in both scopes, so each runs twice.', fix };
  }
  return { level: 'ok', detail: 'Codex trusts them.' };
}

function listHooks(setup: Setup): Promise<Fields[] | undefined> {
  return askAppServer(setup, async (request) => {
    const [folder] = asList((await request('hooks/list', { cwds: [setup.project.dir] })).data);
    return folder === undefined ? undefined : asList(asFields(folder).hooks).map(asFields);
  });
}
