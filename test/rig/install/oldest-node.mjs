import { cachedInstall, checkStarts, condaInstall } from './cached.mjs';

const VERSION = '20';

/** The Node inside VS Code 1.99, which runs the extension and the hooks that it installs. */
export const oldestNode = [
  cachedInstall(`node-${VERSION}`, 'bin/node', async (folder, program) => {
    await condaInstall(folder, `nodejs=${VERSION}`);
    await checkStarts(program);
  }),
];
