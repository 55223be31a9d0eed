import type { Agent } from '../../core/agents/agent';
import type { Editor } from '../calls';

/** The editor's own chat. It tells extensions nothing of its replies, so a pick-up cannot be confirmed. */
export function chatAgent(editor: Editor): Agent {
  return {
    id: 'vscode',
    label: 'VS Code Chat',
    targets: [
      {
        proof: 'none',
        interactive: true,
        check: async () =>
          (await editor.hasChatModel())
            ? { available: true }
            : { available: false, reason: 'VS Code Chat has no model. Open the Chat view and sign in.' },
        async start(job) {
          job.takeHold?.();
          await editor.openChat(job.prompt, job.brief.files);
          return { ended: Promise.resolve({ ok: true, reason: 'it was opened' }), stop: () => Promise.resolve() };
        },
      },
    ],
  };
}
