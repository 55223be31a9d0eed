<script lang="ts">
  import type { Snippet } from 'svelte';

  let { children }: { children: Snippet } = $props();
</script>

<div class="stack">{@render children()}</div>

<style>
  div {
    gap: 12px;
    max-width: 420px;
    padding: 8px var(--welcome-inset, 20px);
  }
</style>
