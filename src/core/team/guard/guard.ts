import type { ToolUse } from '../../agents/tool-use';
import { messageOf } from '../../system/errors';
import type { Place } from '../place';
import { readPolicy } from '../rules/policy';
import { PERMISSIONS } from '../rules/switches';
import { permissionRule, permissionsOf, READ_ONLY_RULE, roleRule } from '../rules/wording';
import { coordinatorBinds } from './coordinator';
import { COMMITS, secretsIn, WRITES, type Need } from './need';
import { shellNeeds } from './shell-needs';

/** Why a tool call must not go ahead, if it must not. It never throws, since a hook that fails lets the call through. */
export async function objectionTo(place: Place, agent: string, use: ToolUse): Promise<string | undefined> {
  let needs: Need[];
  let unread = '';
  try {
    needs = needsOf(use);
  } catch (error) {
    needs = [...PERMISSIONS, ...COMMITS];
    unread = `It cannot be checked, since ${messageOf(error)}. `;
  }
  if (needs.length === 0) return undefined;
  try {
    const rule = await brokenRule(place, agent, needs);
    return rule && `Relay blocked this call. ${unread}${rule} Do not look for a way round it.`;
  } catch (error) {
    return `Relay blocked this call, since it cannot read the user's rules. Stop, and tell the user: ${messageOf(error)}`;
  }
}

async function brokenRule(place: Place, agent: string, needs: Need[]): Promise<string | undefined> {
  if (needs.includes('user')) return "That command speaks as the user. Use Relay's tools.";
  const policy = readPolicy(place);
  if (policy.read_only && needs.includes('change')) return `${READ_ONLY_RULE} Only what is known just to read may run.`;
  const granted = permissionsOf(policy, agent);
  const lacking = PERMISSIONS.filter((permission) => needs.includes(permission) && !granted.includes(permission));
  if (lacking.length > 0) return permissionRule(lacking);
  const oversteps = needs.includes('coordinator') && policy.coordinator !== agent;
  return oversteps && (await coordinatorBinds(place, agent)) ? roleRule(policy, agent) : undefined;
}

function needsOf(use: ToolUse): Need[] {
  switch (use.kind) {
    case 'shell':
      return ['shell', ...shellNeeds(use.command)];
    case 'read':
      return ['read', ...secretsIn(use.paths)];
    case 'write':
      return [...WRITES, ...secretsIn(use.paths)];
    case 'web':
      return ['network'];
    case 'branch':
      return COMMITS;
    case 'talk':
      return [];
    case 'external':
      return use.server === 'relay' ? ownToolNeeds(use.tool) : externalNeeds(use.server, use.tool);
  }
}

/** The team's own tools always work, so that a blocked agent can say so. */
function ownToolNeeds(tool: string): Need[] {
  if (tool === 'baton_close') return [...COMMITS, ...WRITES];
  return /^baton_(?:init|save|switch|add)$/.test(tool) ? WRITES : [];
}

/** Another server's tool shows only its name. */
function externalNeeds(server: string, tool: string): Need[] {
  if (!server) return ['change'];
  if (/playwright|puppeteer|chrome|browser/i.test(server + tool)) return ['browser', 'network', 'change'];
  const commits =
    /^git_(?:commit|push|merge|checkout|reset|create_branch)|^(?:create|merge)_(?:pull|merge)_request$|^push_files$/;
  return ['external_api', ...(commits.test(tool) ? COMMITS : (['change'] as const))];
}
