<script lang="ts">
  import { fellThrough, type FolderView } from '../../src/protocol/dashboard';
  import { headlineOf, type Headline } from '../../src/protocol/headline';
  import { now } from '../clock';
  import Button from '../controls/Button.svelte';
  import Command from '../controls/Command.svelte';
  import Icon, { type Tone } from '../controls/Icon.svelte';
  import Link from '../controls/Link.svelte';

  const TONES: Partial<Record<Headline['kind'], Tone>> = {
    limited: 'caution',
    waiting: 'caution',
    fault: 'bad',
    'handed-off': 'good',
  };

  let { folder, trusted }: { folder: FolderView; trusted: boolean } = $props();
  const headline = $derived(headlineOf(folder, now()));
</script>

{#if headline}
  <section class="card stack" aria-label="Status">
    <div class="item">
      <Icon name={headline.icon} tone={folder.holder?.standing === 'stopped' ? undefined : TONES[headline.kind]} />
      <div>
        <h2 aria-live="polite">{headline.title}</h2>
        <p class="muted">{headline.detail}</p>
      </div>
    </div>
    <div class="buttons">
      {#if !trusted}
        <Button
          primary={headline.kind === 'limited'}
          action="manageTrust"
          label="Trust to hand {headline.kind === 'hand-back' ? 'back' : 'off'}"
        />
        <Button action="preview" label="Preview" />
      {:else if headline.kind === 'waiting'}
        <Button primary action="keepWaiting" label="Keep waiting" />
        <Button action="tryNext" label="Try the next" />
        <Button action="cancel" label="Cancel" />
      {:else if headline.kind === 'handing-off'}
        <Button action="cancel" label="Cancel" />
      {:else if headline.kind === 'handing-back'}
        <Button action="showNote" label="Show the note" />
      {:else if headline.kind === 'hand-back'}
        <Button primary action="handBack" label="Hand back to {folder.holder?.home?.label}" />
        {#if folder.holder?.inTerminal}<Button action="showTerminal" label="Show terminal" />{/if}
      {:else if headline.kind === 'handed-off'}
        {#if folder.holder?.inTerminal}<Button action="showTerminal" label="Show terminal" />{/if}
        <Button action="handOffTo" label="Hand off to…" />
      {:else if folder.chain && fellThrough(folder.chain)}
        <Button primary action="retry" label="Retry" />
        <Button action="handOffTo" label="Hand off to…" />
      {:else}
        <Button
          primary={headline.kind !== 'normal'}
          action="handOff"
          label={folder.nextAgent ? `Hand off to ${folder.nextAgent}` : 'Hand off'}
        />
        <Button action="preview" label="Preview" />
      {/if}
    </div>
    {#if headline.kind === 'limited'}
      <Command to="hand the work off" line="relay handoff" />
    {:else if headline.kind === 'hand-back'}
      <Command to="hand the work back" line="relay resume --hand-back" />
    {/if}
    {#if folder.automatic.length > 0}
      <p class="small muted">
        Hands off to {folder.automatic.join(', ')} without asking. <Link action="stopAutomatic" label="Turn off" />
      </p>
    {/if}
  </section>
{/if}
