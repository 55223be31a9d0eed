import * as vscode from 'vscode';
import { RelayError } from '../../core/system/errors';
import type { TeamReading, TeamState, TeamView } from '../../protocol/team';
import { failureOf } from '../../views/failure';
import type { Core } from '../calls';
import type { Folders } from '../folders';
import { setContext } from '../ui/context-keys';
import { Page } from '../ui/page';
import { showProblems, type Problem } from '../ui/problems';

/** The Team view. The worker follows a team only while the view can be seen. */
export class Teams implements vscode.Disposable {
  private readonly page: Page<'team'>;
  private readonly parts: vscode.Disposable;
  private readonly findings = vscode.languages.createDiagnosticCollection('relay-review');
  private followed?: string;
  private reading?: TeamReading;

  constructor(
    extensionUri: vscode.Uri,
    private readonly core: Core,
    private readonly folders: Folders,
  ) {
    const dir = (): string => folders.require().dir;
    this.page = new Page('team', extensionUri, () => this.state, {
      onVisibilityChange: () => this.follow(),
      answers: {
        timeline: (query) => core.teamTimeline(dir(), query),
        send(query) {
          const { to = '', text = '', kind } = Object.fromEntries(new URLSearchParams(query));
          return core.sendMail(dir(), { to, text, isTask: kind === 'task' });
        },
      },
    });
    this.parts = vscode.Disposable.from(
      this.findings,
      this.page.register(),
      folders.onDidChange(() => this.follow()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.page.refresh()),
    );
  }

  update(dir: string, reading: TeamReading): void {
    if (dir !== this.followed) return;
    this.reading = reading;
    void this.page.refresh();
    const members = reading.kind === 'ready' ? reading.team.members : [];
    void setContext(
      'pairRunning',
      members.some(({ state }) => state !== 'offline'),
    );
  }

  /** Puts this view in place of its collapsed introduction. A collapsed page would open only a few lines tall. */
  offer(): Promise<void> {
    return setContext('hasTeam', true);
  }

  async show(): Promise<void> {
    await this.offer();
    await vscode.commands.executeCommand('relay.team.focus');
  }

  showFindings(findings: Problem[]): void {
    showProblems(this.findings, findings);
    void setContext('hasFindings', findings.length > 0);
  }

  refresh(): void {
    this.follow(true);
  }

  /** As of now, for a command. */
  async require(dir: string): Promise<TeamView> {
    const reading = await this.core.readTeam(dir);
    if (reading.kind === 'ready') return reading.team;
    throw new RelayError('refused', reading.kind === 'failed' ? reading.failure.message : 'There is no team here.');
  }

  dispose(): void {
    this.parts.dispose();
  }

  private get state(): TeamState {
    const { current, all } = this.folders;
    return {
      trusted: vscode.workspace.isTrusted,
      title: all.length > 1 ? current?.name : undefined,
      reading: this.reading ?? { kind: current ? 'loading' : 'no-folder' },
    };
  }

  private follow(afresh = false): void {
    const dir = this.page.visible ? this.folders.current?.dir : undefined;
    if (dir === this.followed && !(afresh && dir)) return;
    if (dir !== this.followed) this.reading = undefined;
    this.followed = dir;
    void this.page.refresh();
    this.core
      .followTeam(dir)
      .catch((error: unknown) => dir && this.update(dir, { kind: 'failed', failure: failureOf(error) }));
  }
}
