<script lang="ts">
  import type { Tally } from '../../src/protocol/stats';

  let { tally, most, upright = false }: { tally: Tally; most: number; upright?: boolean } = $props();
</script>

<div class={['bar', { upright }]}>
  <span class="successful" style:flex-basis="{(100 * tally.successful) / most}%"></span>
  <span class="failed" style:flex-basis="{(100 * tally.failed) / most}%"></span>
</div>

<style>
  div {
    display: flex;
    height: 6px;
  }

  .upright {
    flex-direction: column-reverse;
    height: 100%;
  }

  .successful {
    background: var(--vscode-charts-blue);
  }

  /* Stripes tell the two apart without colour. */
  .failed {
    background: repeating-linear-gradient(135deg, var(--vscode-charts-red) 0 2px, transparent 2px 3px);
  }
</style>
