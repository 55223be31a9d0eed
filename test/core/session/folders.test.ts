import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { SOURCES } from '../../../src/core/agents/registry';
import { projectSessions } from '../../../src/core/session/find';
import { openProject } from '../../../src/core/system/project';
import { scene } from '../../rig/scene.mjs';

test("other folders' sessions are opened once, but for the one that shows the cache to be needed", () => {
  const s = scene();
  for (let count = 0; count < 150; count++) {
    const payload = { id: crypto.randomUUID(), cwd: join(s.root, 'elsewhere') };
    const file = join(s.home, `.codex/sessions/2027/01/04/rollout-${payload.id}.jsonl`);
    s.write(file, `${JSON.stringify({ type: 'session_meta', payload })}\n`);
  }
  const codex = SOURCES.find(({ agent }) => agent === 'codex');
  const opened = () => {
    const header = vi.fn(codex.header);
    expect([...projectSessions(s.host, [{ ...codex, header }], openProject(s.project))]).toEqual([]);
    return header.mock.calls.length;
  };
  expect([opened(), opened()]).toEqual([150, 1]);
});
