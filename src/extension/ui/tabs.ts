import * as vscode from 'vscode';

export function allTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs);
}

/** Undefined unless the tab is a text editor. */
export function uriOfTab({ input }: vscode.Tab): vscode.Uri | undefined {
  return input instanceof vscode.TabInputText ? input.uri : undefined;
}

export async function closeTabs(wanted: (tab: vscode.Tab) => boolean): Promise<void> {
  const tabs = allTabs().filter(wanted);
  if (tabs.length > 0) await vscode.window.tabGroups.close(tabs, true);
}
