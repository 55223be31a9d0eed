import type { EditorCalls } from './calls';
import { hasChatModel, openChat } from './chat';
import type { Notices } from './notices';
import type { Services } from './services';
import { tellOfTeam } from './team/notices';
import { offerHandBack, offerHooks, warnOfQuota } from './trip/notices';
import { reportProgress } from './ui/progress';

/** The worker does not wait for the user, so a notification's failure is reported here. */
export function editorCalls(services: Services, notices: Notices): EditorCalls {
  const { folders, reporter, sidebar, teams, terminals } = services;
  return {
    log: (level, message) => reporter.log[level](message),
    folderChanged: (folder) => folders.update(folder),
    quotaChanged: (quotas) => folders.updateQuotas(quotas),
    historyChanged: () => sidebar.refreshStats(),
    teamChanged: (dir, reading) => teams.update(dir, reading),
    teamFound: () => reporter.guard(teams.offer()),
    workProgressed: reportProgress,

    limitHit: (notice) => reporter.guard(notices.limitHit(notice)),
    agentWaiting: (dir) => reporter.guard(notices.agentWaiting(dir)),
    handedOffUnasked: (notice, sent) => reporter.guard(notices.handedOffUnasked(notice, sent)),
    handBackDue: (notice) => reporter.guard(offerHandBack(services, notice)),
    wakesUnheld: (dir, waking) => reporter.guard(offerHooks(services, dir, waking)),
    quotaLow: (warning) => reporter.guard(warnOfQuota(services, warning)),
    teamNeedsUser: (dir, notice) => reporter.guard(tellOfTeam(services, dir, notice)),

    runInTerminal: (place, program) => terminals.run(place, program),
    terminalProcess: (id) => terminals.processOf(id),
    closeTerminal: (id) => terminals.close(id),
    openOutput: (place, title) => terminals.openOutput(place, title),
    writeOutput: (id, text) => terminals.writeOutput(id, text),
    endOutput: (id) => terminals.endOutput(id),
    hasChatModel,
    openChat,
  };
}
