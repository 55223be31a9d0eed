<script lang="ts">
  import { inEditor } from '../host.svelte';

  /** The viewer has no buttons, so it names the command that does the same. */
  let { to, line }: { to: string; line: string } = $props();
</script>

{#if !inEditor}
  <p class="muted">To {to}, run <code>{line}</code></p>
{/if}

<style>
  code {
    display: inline-block;
    padding: 1px 4px;
    border-radius: 4px;
    background: var(--vscode-textCodeBlock-background);
    color: var(--vscode-foreground);
    font-family: var(--vscode-editor-font-family);
    font-size: 12px;
    user-select: all;
  }
</style>
