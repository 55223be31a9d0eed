import { existsSync, realpathSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { findRoot } from '../../core/baton/root';
import type { BatonCalls, FoundBaton } from '../baton/calls';
import type * as UseCases from './baton-use-cases';
import type { Workspace } from './workspace';

/** A window without a relay.json never loads the baton's code. */
const load = (): Promise<typeof UseCases> => import('./baton-use-cases');

/** All that writes takes a trusted context. */
export function batonCalls(workspace: Workspace): BatonCalls {
  return {
    async readBatons(dirs) {
      const byRoot = new Map<string, string[]>();
      for (const dir of dirs) {
        const root = rootAbove(dir);
        if (root !== undefined) byRoot.set(root, [...(byRoot.get(root) ?? []), dir]);
      }
      const found: FoundBaton[] = [];
      for (const [root, within] of byRoot) {
        const reading = await (await load()).batonReading((dir) => workspace.context(dir), root, within);
        if (reading) found.push({ root, dirs: within, reading });
      }
      return found;
    },
    async initBaton(dir, options) {
      await (await load()).initBaton(await workspace.trustedContext(dir), options);
    },
    saveBaton: async (dir, options) => (await load()).save(await workspace.trustedContext(dir), options),
    switchBaton: async (root, repo) => (await load()).switchTo(await workspace.trustedContext(root), repo),
    addToBaton: async (root, file, repo) => (await load()).add(await workspace.trustedContext(root), file, repo),
    resumeBaton: async (root, repo) =>
      (await (await load()).resumeBaton(await workspace.context(root), { repo })).resume,
    specAtLastClose: async (root, file) => (await load()).specAtLastClose(await workspace.context(root), file),
    closeBaton: (root, options, work) =>
      workspace.works.run(work, async (signal) =>
        (await load()).close(await workspace.trustedContext(root), { ...options, signal }),
      ),
  };
}

/** VS Code takes a file by its real path for another than the one that it has open through a link. */
function rootAbove(dir: string): string | undefined {
  if (!existsSync(dir)) return undefined;
  const real = realpathSync.native(dir);
  const root = findRoot(real);
  if (root === undefined) return undefined;
  const spelled = resolve(dir, relative(real, root));
  return realpathSync.native(spelled) === root ? spelled : root;
}
