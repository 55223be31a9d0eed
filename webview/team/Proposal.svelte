<script lang="ts">
  import type { ProposalView } from '../../src/protocol/team';
  import Button from '../controls/Button.svelte';
  import Command from '../controls/Command.svelte';
  import Icon from '../controls/Icon.svelte';
  import { send } from '../host.svelte';

  interface Props {
    proposal: ProposalView;
    blockers: number;
    mayAct: boolean;
    primary: boolean;
  }

  let { proposal, blockers, mayAct, primary }: Props = $props();
  const { id, by, text, evidence, risk } = $derived(proposal);
</script>

<section class="card stack" aria-label="Proposal">
  <div class="item">
    <Icon name="verified" />
    <div class="stack">
      <h2 aria-live="polite">{by} proposes to finish</h2>
      <p class="clamped">{text}</p>
      <ul class="small muted">
        {#each evidence as claim, index (index)}
          <li class="clamped">Claims: {claim}</li>
        {:else}
          <li>It gives no evidence.</li>
        {/each}
        {#if risk}<li class="clamped">Risk: {risk}</li>{/if}
        <li><button class="link" onclick={() => send('team.open', id)}>Read it all</button></li>
      </ul>
    </div>
  </div>
  {#if blockers > 0}
    <p class="item small">
      <Icon name="warning" tone="caution" />
      {blockers === 1 ? 'A task or worker is' : `${blockers} tasks or workers are`} still open, so it cannot be accepted yet.
    </p>
  {/if}
  {#if mayAct}
    <div class="buttons">
      {#if blockers === 0}<Button {primary} action="team.accept" argument={id} label="Accept" />{/if}
      <Button action="team.reject" argument={id} label="Reject…" />
    </div>
  {/if}
  {#if blockers === 0}<Command to="accept it" line="relay team accept {id}" />{/if}
</section>

<style>
  .item .stack {
    gap: 2px;
  }

  li {
    --lines: 2;
  }
</style>
