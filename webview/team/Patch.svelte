<script lang="ts">
  import type { PatchView } from '../../src/protocol/team';
  import Button from '../controls/Button.svelte';
  import Command from '../controls/Command.svelte';
  import Icon from '../controls/Icon.svelte';
  import { inEditor, send } from '../host.svelte';

  let { patch, mayAct, primary }: { patch: PatchView; mayAct: boolean; primary: boolean } = $props();
</script>

<section class="card stack" aria-label="Patch">
  <div class="item">
    <Icon name="diff-multiple" />
    <div>
      <h2>A worker’s patch waits</h2>
      <p class="clamped" title={patch.title}>{patch.title}</p>
      {#if !inEditor}
        <p class="small">
          <button class="link" onclick={() => send('team.showPatch', patch.id)}>Read the patch</button>
        </p>
      {/if}
    </div>
  </div>
  {#if mayAct}
    <div class="buttons tight">
      <Button {primary} action="team.showPatch" argument={patch.id} label="Review" />
      <Button action="team.applyPatch" argument={patch.id} label="Apply" />
      <Button action="team.discardPatch" argument={patch.id} label="Discard…" />
    </div>
  {/if}
  <Command to="apply it" line="relay team patch apply {patch.id}" />
</section>
