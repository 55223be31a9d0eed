<script lang="ts">
  import type { MemberView, NextStep, TeamView } from '../../src/protocol/team';
  import { span } from '../../src/protocol/time';
  import { now } from '../clock';
  import Button from '../controls/Button.svelte';
  import Icon, { type Tone } from '../controls/Icon.svelte';
  import { inEditor, send } from '../host.svelte';

  const STATES: Record<MemberView['state'], { word: string; icon: string; tone?: Tone }> = {
    offline: { word: 'Not running', icon: 'circle-large', tone: 'muted' },
    connected: { word: 'Connected', icon: 'plug' },
    idle: { word: 'Idle', icon: 'circle-large-filled', tone: 'good' },
    busy: { word: 'Working', icon: 'loading' },
    limited: { word: 'Limited', icon: 'watch', tone: 'caution' },
  };

  let { team, next, trusted, title }: { team: TeamView; next: NextStep; trusted: boolean; title?: string } = $props();

  function detailOf({ resetsAt, openTasks, unread }: MemberView): string {
    const left = Date.parse(resetsAt ?? '') - now();
    return [left > 0 && `Resets in ${span(left)}`, openTasks > 1 && `${openTasks} tasks`, unread && `${unread} unread`]
      .filter(Boolean)
      .join(' · ');
  }
</script>

<div class="origin small muted">
  <button
    disabled={!inEditor}
    title={inEditor ? 'Pick a named session' : undefined}
    aria-label="Named session {team.name}"
    onclick={() => send('team.session')}
  >
    <Icon name="organization" />{[title, team.name].filter(Boolean).join(' · ')}
  </button>
  {#if team.spend}<p title="What workers have spent today (UTC)">Today: {team.spend}</p>{/if}
</div>
<section class="card stack" aria-label="Agents">
  {#each team.members as member (member.agent)}
    {const { word, icon, tone } = $derived(STATES[member.state])}
    <div class="item" role="group" aria-label={member.label}>
      <Icon name={icon} {tone} />
      <div>
        <div class="spread">
          <h2>{member.label}</h2>
          <span class="small muted">{word}</span>
        </div>
        {#if member.task}<p class="clamped task" title={member.task}>{member.task}</p>{/if}
        <p class="small muted">{detailOf(member)}</p>
      </div>
    </div>
  {/each}
  <div class="buttons">
    {#if !trusted}
      <Button action="manageTrust" label="Trust to work with the team" />
    {:else if next.kind === 'hand-over'}
      <Button primary action="team.handOver" argument={next.from.agent} label="Hand tasks to {next.to.label}" />
    {:else if team.members.some(({ state }) => state === 'offline')}
      {const running = $derived(team.members.some(({ state }) => state !== 'offline'))}
      {const absent = $derived(team.members.find(({ state }) => state === 'offline'))}
      <Button primary={next.kind === 'start'} action="team.start" label="Start {running ? absent?.label : 'pair'}" />
    {/if}
  </div>
</section>

<style>
  .origin {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: space-between;
    gap: 2px 12px;
    padding: 2px var(--gutter) 4px;
  }

  .origin button {
    display: flex;
    align-items: center;
    gap: 4px;
  }

  .origin button:enabled:hover {
    color: var(--vscode-textLink-activeForeground);
  }

  .spread {
    flex-wrap: wrap;
    row-gap: 0;
  }

  .task {
    --lines: 2;
  }
</style>
