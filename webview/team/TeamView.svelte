<script lang="ts">
  import type { TeamState } from '../../src/protocol/team';
  import Button from '../controls/Button.svelte';
  import Command from '../controls/Command.svelte';
  import Link from '../controls/Link.svelte';
  import Problem from '../controls/Problem.svelte';
  import Progress from '../controls/Progress.svelte';
  import Welcome from '../controls/Welcome.svelte';
  import { connect, inEditor } from '../host.svelte';
  import Team from './Team.svelte';

  const state = connect<'team'>();
  const { reading, trusted, title } = $derived<TeamState>(
    state.current ?? { reading: { kind: 'loading' }, trusted: false },
  );
</script>

<main>
  {#if reading.kind === 'loading'}
    <Progress label="Reading the ledger…" />
  {:else if reading.kind === 'failed'}
    <Problem failure={reading.failure} />
  {:else if reading.kind === 'ready' && reading.team.used}
    <Team team={reading.team} {trusted} {title} />
  {:else}
    <Welcome>
      <p>Run Claude Code and Codex side by side. They pass tasks to each other, and you say when the work is done.</p>
      {#if !inEditor}
        <Command to="start the pair" line="relay pair" />
      {:else if reading.kind === 'no-folder'}
        <Button primary action="openFolder" label="Open folder" />
      {:else if !trusted}
        <Button primary action="manageTrust" label="Trust to start a pair" />
      {:else}
        <Button primary action="team.start" label="Start pair" />
        <p class="muted">
          Or <Link action="team.review" label="review your changes" /> with read-only agents, or first
          <Link action="team.policy" label="set the policy" />.
        </p>
      {/if}
    </Welcome>
  {/if}
</main>
