<script lang="ts">
  import type { TripView } from '../../src/protocol/trip';
  import Link from '../controls/Link.svelte';
  import Section from '../controls/Section.svelte';
  import { inEditor } from '../host.svelte';
  import Leg from './Leg.svelte';

  /** When the hand-back is `due`, the status above has the button for it. */
  let { trip, due }: { trip: TripView; due: boolean } = $props();
</script>

<Section title="Trip">
  <ol>
    {#each trip.legs as leg, index (index)}<Leg {leg} current={index === trip.legs.length - 1} />{/each}
  </ol>
  {#if inEditor}<p class="small">
      <Link action="showNote" label="Show the hand-back note" />
      {#if trip.undoable}<Link action="undo" label="Undo changes…" />{/if}
      {#if trip.redoable}<Link action="redo" label="Redo changes…" />{/if}
      {#if trip.returnsTo && !due}<Link action="handBack" label="Hand back" />{/if}
    </p>{/if}
</Section>

<style>
  p {
    display: flex;
    flex-wrap: wrap;
    gap: 2px 12px;
    padding-left: 22px;
  }
</style>
