<script lang="ts">
  import type { HistoryItem } from '../../src/protocol/stats';
  import { ago } from '../../src/protocol/time';
  import { now } from '../clock';
  import Icon from '../controls/Icon.svelte';
  import { inEditor, send } from '../host.svelte';

  let { history }: { history: HistoryItem[] } = $props();
</script>

<ul>
  {#each history as { id, at, agent, success, task, hasBrief }, index (index)}
    <li>
      <button
        class="row item"
        disabled={!hasBrief || !inEditor}
        title={!inEditor ? task : hasBrief ? 'Open the brief' : 'The brief was not kept'}
        onclick={() => send('openBrief', id)}
      >
        <Icon
          name={success ? 'pass' : 'error'}
          tone={success ? 'good' : 'bad'}
          label={success ? 'Succeeded' : 'Failed'}
        />
        <span>
          <span class="spread">
            <span class="one-line">{agent}</span>
            <time class="small muted" datetime={at}>{ago(at, now())}</time>
          </span>
          <span class="block one-line small muted">{task}</span>
        </span>
      </button>
    </li>
  {/each}
</ul>
