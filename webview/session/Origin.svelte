<script lang="ts">
  import type { FolderView } from '../../src/protocol/dashboard';
  import Icon from '../controls/Icon.svelte';
  import { inEditor, send } from '../host.svelte';

  let { folder, several }: { folder: FolderView; several: boolean } = $props();
  const session = $derived(folder.session);
</script>

<nav class="small muted" aria-label="Source">
  {#if several}
    <button title="Pick a folder" aria-label="Folder {folder.name}. Pick another" onclick={() => send('pickFolder')}>
      <Icon name="root-folder" /><span class="one-line">{folder.name}</span>
    </button>
  {/if}
  {#if session}
    {const id = $derived(session.id.slice(0, 8))}
    <button
      disabled={!inEditor}
      title={inEditor ? 'Pick a session' : undefined}
      aria-label="Session {id}{inEditor ? '. Pick another' : ''}"
      onclick={() => send('pickSession')}
    >
      <Icon name={session.pinned ? 'pinned' : 'comment-discussion'} /><span class="one-line">{id}</span>
    </button>
    {#if session.branch}
      <p title={session.branch}>
        <Icon name="git-branch" label="Branch" /><span class="one-line">{session.branch}</span>
      </p>
    {/if}
  {/if}
</nav>

<style>
  nav {
    display: flex;
    gap: 4px;
    padding: 0 calc(var(--gutter) - 4px);
  }

  nav > * {
    display: flex;
    align-items: center;
    gap: 4px;
    min-width: 0;
    padding: 2px 4px;
    border-radius: 4px;
  }

  button:enabled:hover {
    background: var(--vscode-toolbar-hoverBackground);
  }
</style>
