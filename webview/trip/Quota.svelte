<script lang="ts">
  import { used, type QuotaView } from '../../src/protocol/quota';
  import { ago, countdown } from '../../src/protocol/time';
  import { now } from '../clock';
  import Icon from '../controls/Icon.svelte';
  import Section from '../controls/Section.svelte';

  let { quotas }: { quotas: QuotaView[] } = $props();
</script>

<Section title="Quota">
  {#each quotas as { label, readAt, windows } (label)}
    <p class="spread"><span>{label}</span> <span class="small muted">read {ago(readAt, now())}</span></p>
    {#each windows as quota, index (index)}
      <div class="small">
        <p class="spread">
          <span class="window">{quota.window}</span>
          <span class="figure">
            {#if quota.low}<Icon name="warning" tone="caution" label="Low" />{/if}{used(quota)}
          </span>
        </p>
        <div class="track" role="meter" aria-label="{label} {quota.window}" aria-valuenow={quota.usedPercent}>
          <div class={['bar', { low: quota.low }]} style:width="{Math.min(quota.usedPercent, 100)}%"></div>
        </div>
        <p class="muted">Resets in {countdown(quota.resetsAt, now())}</p>
      </div>
    {/each}
  {/each}
</Section>

<style>
  .window::first-letter {
    text-transform: uppercase;
  }

  .figure {
    display: flex;
    align-self: end;
    gap: 4px;
  }

  .track {
    height: 4px;
    margin: 3px 0;
    overflow: hidden;
    border-radius: 2px;
    outline: 1px solid var(--vscode-contrastBorder, transparent);
    background: color-mix(in srgb, var(--vscode-foreground) 15%, transparent);
  }

  .track > div {
    height: 100%;
    background: var(--vscode-charts-blue);
  }

  .track > .low {
    background: var(--caution);
  }
</style>
