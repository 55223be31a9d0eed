<script lang="ts">
  import type { BatonState } from '../../src/protocol/baton';
  import Button from '../controls/Button.svelte';
  import Command from '../controls/Command.svelte';
  import Problem from '../controls/Problem.svelte';
  import Progress from '../controls/Progress.svelte';
  import Section from '../controls/Section.svelte';
  import Welcome from '../controls/Welcome.svelte';
  import { connect } from '../host.svelte';
  import Broken from './Broken.svelte';
  import Check from './Check.svelte';
  import Drift from './Drift.svelte';
  import Holder from './Holder.svelte';
  import Repo from './Repo.svelte';

  const state = connect<'baton'>();
  const { reading, trusted, title } = $derived<BatonState>(
    state.current ?? { reading: { kind: 'loading' }, trusted: false },
  );
</script>

<main>
  {#if reading.kind === 'loading'}
    <Progress label="Reading the baton…" />
  {:else if reading.kind === 'ready'}
    {const { baton } = $derived(reading)}
    <Holder {baton} {trusted} {title} />
    {#if baton.problems.length > 0}
      <Section title="Check" badge={baton.problems.length}><Check problems={baton.problems} /></Section>
    {/if}
    {#if baton.repos.length > 0}
      <Section title="Repositories" badge={baton.repos.length}>
        <ul>
          {#each baton.repos as repo, index (index)}<Repo {repo} {trusted} />{/each}
        </ul>
      </Section>
    {/if}
    <Section title="Spec drift" badge={baton.drift.length || undefined}>
      <Drift drift={baton.drift} specCount={baton.specCount} />
    </Section>
  {:else if reading.kind === 'broken'}
    <Broken fault={reading.fault} />
  {:else if reading.kind === 'failed'}
    <Problem failure={reading.failure} />
  {:else}
    <Welcome>
      {#if reading.kind === 'unlisted'}
        <p>A folder above this one has a baton, which does not list this repository.</p>
      {:else}
        <p>A baton carries your next step and spec changes across sessions and repositories.</p>
      {/if}
      {#if reading.kind === 'no-folder'}
        <Button primary action="openFolder" label="Open folder" />
      {:else if !trusted}
        <Button primary action="manageTrust" label="Trust to use a baton" />
      {:else if reading.kind === 'unlisted'}
        <Button primary action="baton.join" label="Add this repository" />
      {:else}
        <Button primary action="baton.init" label="Init baton" />
      {/if}
      <p class="muted">It lives in files that you commit, where your agents can read it.</p>
      <Command to="start one" line="relay baton init" />
    </Welcome>
  {/if}
</main>
