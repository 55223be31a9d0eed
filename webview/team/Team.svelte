<script lang="ts">
  import { nextStepOf, type TeamView } from '../../src/protocol/team';
  import Button from '../controls/Button.svelte';
  import Link from '../controls/Link.svelte';
  import Tabs from '../controls/Tabs.svelte';
  import { inEditor } from '../host.svelte';
  import Composer from './Composer.svelte';
  import Members from './Members.svelte';
  import Patch from './Patch.svelte';
  import Policy from './Policy.svelte';
  import Proposal from './Proposal.svelte';
  import Rows from './Rows.svelte';
  import Timeline from './Timeline.svelte';

  let { team, trusted, title }: { team: TeamView; trusted: boolean; title?: string } = $props();
  const next = $derived(nextStepOf(team));
  const mayAct = $derived(trusted && inEditor);
</script>

<div class="team">
  <div>
    <Members {team} {next} {trusted} {title} />
    {#each team.proposals as proposal, index (proposal.id)}
      <Proposal {proposal} blockers={team.blockers} {mayAct} primary={next.kind === 'decide' && index === 0} />
    {/each}
    {#each team.patches as patch, index (patch.id)}
      <Patch {patch} {mayAct} primary={next.kind === 'patch' && index === 0} />
    {/each}
    {#if team.mailCount > 0}
      <section class="stack" aria-label="Messages for you">
        <div class="spread">
          <h3>{team.mailCount === 1 ? 'A message' : `${team.mailCount} messages`} for you</h3>
          <span class="small"><Link action="team.markRead" label="Mark as read" /></span>
        </div>
        <Rows rows={team.mail} />
        {#if team.hasFind && mayAct}
          <p class="small muted">The idle scanner has a find that read-only workers can look into.</p>
          <Button action="team.investigate" label="Investigate" />
        {/if}
      </section>
    {/if}
    {#if mayAct}<Composer members={team.members} primary={next.kind === 'assign' || next.kind === 'read'} />{/if}
  </div>
  <Tabs label="Team" names={['Timeline', 'Board', 'Results', 'Policy']} counts={{ Board: team.openTasks.length }}>
    {#snippet panel(name)}
      {#if name === 'Timeline'}
        {#key team.name}<Timeline members={team.members} revision={team.revision} />{/key}
      {:else if name === 'Board'}
        <div class="spread">
          <h3>Open</h3>
          {#if team.hasFind && trusted}<span class="small">
              <Link action="team.investigate" label="Investigate" />
            </span>{/if}
        </div>
        <Rows rows={team.openTasks} cancellable={mayAct} empty="No task is open." />
        {#if team.closedTasks.length > 0}
          <h3>Closed</h3>
          <Rows rows={team.closedTasks} />
        {/if}
      {:else if name === 'Results'}
        <div class="spread">
          <h3>Workers</h3>
          {#if trusted}<span class="small"><Link action="team.review" label="Review my changes" /></span>{/if}
        </div>
        <Rows rows={team.workers} empty="No read-only worker has run yet." />
        <div class="spread">
          <h3>Artifacts</h3>
          {#if trusted}<span class="small"><Link action="team.releaseGate" label="Run release gate" /></span>{/if}
        </div>
        <Rows rows={team.artifacts} empty="Test reports and other evidence will show here." />
      {:else}
        <Policy switches={team.policy} />
      {/if}
    {/snippet}
  </Tabs>
</div>

<style>
  .team {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-items: start;
  }

  @media (min-width: 680px) {
    .team {
      grid-template-columns: minmax(280px, 2fr) minmax(0, 3fr);
    }
  }

  section {
    gap: 2px;
    padding: 2px var(--gutter) 8px;
  }

  h3 {
    font-weight: 600;
  }
</style>
