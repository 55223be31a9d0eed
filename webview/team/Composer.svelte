<script lang="ts">
  import { untrack } from 'svelte';
  import type { MemberView } from '../../src/protocol/team';
  import Button from '../controls/Button.svelte';
  import { ask, kept } from '../host.svelte';

  type Draft = Record<'to' | 'kind' | 'text', string>;

  const OUTCOME_MS = 8000;

  let { members, primary }: { members: MemberView[]; primary: boolean } = $props();
  const draft = $state(
    untrack(() => kept.get<Draft>('draft') ?? { to: members[0]?.agent ?? '', kind: 'message', text: '' }),
  );
  let outcome = $state<{ text: string; failed?: boolean }>();
  let sending = false;
  const recipient = $derived(members.find(({ agent }) => agent === draft.to)?.label);
  $effect(() => kept.set('draft', $state.snapshot(draft)));

  // A delivery's state soon goes out of date, and the timeline keeps it current.
  $effect(() => {
    if (!outcome || outcome.failed) return;
    const timer = setTimeout(() => (outcome = undefined), OUTCOME_MS);
    return () => clearTimeout(timer);
  });

  /** The text stays in the box until the ledger has it. */
  async function submit(): Promise<void> {
    const sent = $state.snapshot(draft);
    if (sending || !sent.text.trim()) return;
    sending = true;
    outcome = { text: 'Sending…' };
    try {
      outcome = { text: await ask('send', sent) };
      if (draft.text.startsWith(sent.text)) draft.text = draft.text.slice(sent.text.length);
    } catch (error) {
      outcome = { text: (error as Error).message, failed: true };
    }
    sending = false;
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    void submit();
  }
</script>

<section class="stack" aria-label="Write to an agent">
  <textarea
    rows="1"
    aria-label="Text to send"
    title="Enter sends. Shift+Enter starts a new line."
    placeholder={draft.kind === 'task' ? `Give ${recipient} a task` : `Message ${recipient}`}
    bind:value={draft.text}
    oninput={() => (outcome = undefined)}
    {onkeydown}></textarea>
  <div>
    <select aria-label="Recipient" bind:value={draft.to}>
      {#each members as { agent, label } (agent)}<option value={agent}>{label}</option>{/each}
    </select>
    <select aria-label="Send as" bind:value={draft.kind}>
      <option value="message">Message</option>
      <option value="task">Task</option>
    </select>
    <Button {primary} action={submit} label="Send" />
  </div>
  <p class={['small', outcome?.failed ? 'failed' : 'muted']} role="status">{outcome?.text}</p>
</section>

<style>
  section {
    gap: 4px;
    padding: 2px var(--gutter) 4px;
  }

  textarea {
    max-height: 10lh;
    resize: none;
    field-sizing: content;
  }

  div {
    display: flex;
    flex-wrap: wrap;
    gap: 4px;
    font-size: 12px;
    --button-padding-horizontal: 7px;
  }

  select {
    flex: auto;
  }

  /* Both agents begin alike, so the row wraps before the recipient is cut to a letter. */
  select:first-child {
    flex: 100 1 80px;
  }

  .failed {
    color: var(--bad);
  }
</style>
