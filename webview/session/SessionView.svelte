<script lang="ts">
  import Chain from '../chain/Chain.svelte';
  import Button from '../controls/Button.svelte';
  import Command from '../controls/Command.svelte';
  import Problem from '../controls/Problem.svelte';
  import Progress from '../controls/Progress.svelte';
  import Welcome from '../controls/Welcome.svelte';
  import { connect } from '../host.svelte';
  import Quota from '../trip/Quota.svelte';
  import Trip from '../trip/Trip.svelte';
  import Details from './Details.svelte';
  import Origin from './Origin.svelte';
  import Status from './Status.svelte';

  const state = connect<'session'>();
  const dashboard = $derived(state.current);
  const folder = $derived(dashboard?.folder);
  const tripSaysItAll = $derived(
    folder?.trip && folder.chain?.steps.every(({ state, reason }) => state === 'picked-up' && !reason),
  );
</script>

<main>
  {#if !dashboard}
    <Progress label="Starting…" />
  {:else if !folder}
    <Welcome>
      <p>Open the folder that your coding agent works in, and Relay will follow its session.</p>
      <Button primary action="openFolder" label="Open folder" />
    </Welcome>
  {:else}
    <Origin {folder} several={dashboard.folderCount > 1} />
    {#if folder.error}<Problem failure={folder.error} />{/if}
    {#if folder.progress !== undefined}
      <Progress label="Reading a long session…" fraction={folder.progress} />
    {:else if folder.loading}
      <Progress label="Looking for sessions…" />
    {:else if !folder.session && !folder.error}
      <Welcome>
        <p>No agent has worked in this folder yet.</p>
        <p>Start Claude Code or another agent here. When it hits a limit, Relay can hand the work on.</p>
        <Command to="see which agents are ready" line="relay agents" />
        <Button primary action="agents" label="Check agents" />
      </Welcome>
    {/if}
    <Status {folder} trusted={dashboard.trusted} />
    {#if folder.chain?.steps.length && !tripSaysItAll}<Chain chain={folder.chain} />{/if}
    {#if folder.trip}<Trip trip={folder.trip} due={!!folder.holder?.home?.due} />{/if}
    {#if dashboard.quotas.length > 0}<Quota quotas={dashboard.quotas} />{/if}
    {#if folder.session}<Details session={folder.session} />{/if}
  {/if}
</main>
