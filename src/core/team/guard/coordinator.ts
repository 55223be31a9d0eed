import type { Place } from '../place';
import { isChosen } from '../rules/policy';

/** The default coordinator binds only a pair. One that the user chose binds every agent in the project. */
export async function coordinatorBinds(place: Place, agent: string): Promise<boolean> {
  return isChosen(place, 'coordinator') || (await import('./pairing')).isPaired(place, agent);
}
