import { isTeamEntry } from '../../ledger/entries';
import { foldLedger, type Fold } from '../../ledger/fold';
import type { ArtifactEntry } from '../../ledger/team-entries';
import { hasFailed, isCheck } from '../board/evidence';
import { ledgerOf, teamOf, type Place } from '../place';
import { withPreview } from '../state';

/** The board keeps only the newest artifacts, since every hook reads it. The scanner must not forget a check. */

const CHECKS_KEPT = 500;

const CHECK_FOLD: Fold<ArtifactEntry[]> = {
  name: 'checks-1',
  start: () => [],
  apply(checks, entry) {
    if (!isTeamEntry(entry) || entry.type !== 'artifact' || !isCheck(entry)) return;
    const kept = [...checks.filter((check) => !replaces(entry, check)), withPreview(entry)];
    checks.splice(0, checks.length, ...kept.slice(-CHECKS_KEPT));
  },
};

/** Oldest first: each failure that was not run again, and the newest other check of each kind and status. */
export function readCheckHistory(place: Place): ArtifactEntry[] {
  const team = teamOf(place);
  return foldLedger(ledgerOf(place), CHECK_FOLD).filter((check) => check.team === team);
}

function replaces(later: ArtifactEntry, check: ArtifactEntry): boolean {
  if (later.team !== check.team) return false;
  return hasFailed(check) ? later.title === check.title : later.kind === check.kind && later.status === check.status;
}
