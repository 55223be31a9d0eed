import { messageOf } from '../../system/errors';
import { memberLabel, PAIR } from '../pair/agents';
import { readLaunched } from '../pair/launched';
import { occupantsOf, type Place } from '../place';
import { isActive } from '../rules/activation';
import { readPolicy } from '../rules/policy';
import { PERMISSIONS } from '../rules/switches';
import { permissionsOf, rulesFor } from '../rules/wording';
import { coordinatorBinds } from './coordinator';

/** What an agent is told of the rules as it starts. Nothing where none binds it, or where the team is silent. */
export async function rulesAtStart(place: Place, agent: string): Promise<string | undefined> {
  try {
    if (!PAIR.includes(agent) || !isActive(place, agent)) return undefined;
    const policy = readPolicy(place);
    const isBound = await coordinatorBinds(place, agent);
    const isLimited = policy.read_only || permissionsOf(policy, agent).length < PERMISSIONS.length;
    // The first of a pair starts before its peer.
    if (!isBound && !isLimited && (await readLaunched(place)).length === 0) return undefined;
    return `Relay's rules, as they stand now (task_state has any later change): ${rulesFor(policy, agent, isBound)}`;
  } catch (error) {
    return `Relay cannot read the user's rules. Tell the user: ${messageOf(error)}`;
  }
}

/** Silence must not hide from the user that two agents can edit one tree. */
export function sharedTreeNotice(place: Place, agent: string): string | undefined {
  const other = occupantsOf(place).find((occupant) => occupant.agent !== agent);
  return other && `Relay is silent here, but ${memberLabel(other.agent)} is also running in this working tree.`;
}
