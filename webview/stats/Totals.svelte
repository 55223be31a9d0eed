<script lang="ts">
  import type { StatsView } from '../../src/protocol/stats';
  import { duration, span } from '../../src/protocol/time';

  let { stats }: { stats: StatsView } = $props();
  const figures = $derived([
    ['Handoffs', stats.total],
    ['Succeeded', `${Math.round((100 * stats.successful) / stats.total)}%`],
    ['Average pick-up', stats.averageMs === undefined ? '–' : duration(stats.averageMs)],
    ['Time saved*', span(stats.timeSaved.ms)],
  ]);
</script>

<section class="stack" aria-label="Totals">
  <dl>
    {#each figures as [name, value] (name)}
      <div>
        <dt class="small muted">{name}</dt>
        <dd>{value}</dd>
      </div>
    {/each}
  </dl>
  <p class="small muted">In all projects. API cost: {stats.cost}.</p>
</section>

<style>
  section {
    padding: 4px var(--gutter) 10px;
  }

  dl {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 6px;
  }

  @media (min-width: 520px) {
    dl {
      grid-template-columns: repeat(4, 1fr);
    }
  }

  dl > div {
    display: grid;
    align-content: space-between;
    padding: 6px 0 6px 8px;
    border: 1px solid var(--line);
    border-radius: 6px;
    background: var(--vscode-editor-background);
  }

  dd {
    font-size: 16px;
    font-weight: 600;
  }
</style>
