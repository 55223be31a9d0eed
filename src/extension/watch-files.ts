import * as vscode from 'vscode';

/** Tells of each file that is made, changed or deleted. */
export function watchFiles(pattern: vscode.GlobPattern, note: (uri: vscode.Uri) => void): vscode.Disposable {
  const watcher = vscode.workspace.createFileSystemWatcher(pattern);
  return vscode.Disposable.from(
    watcher,
    watcher.onDidCreate(note),
    watcher.onDidChange(note),
    watcher.onDidDelete(note),
  );
}
