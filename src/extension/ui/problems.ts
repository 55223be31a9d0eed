import * as vscode from 'vscode';

export interface Problem {
  /** An absolute path, and a line counted from 1. */
  file: string;
  line: number;
  message: string;
  severity: keyof typeof vscode.DiagnosticSeverity;
  source: string;
  code?: string;
}

/** VS Code shortens a range to its line. */
const LINE_END = 10_000;

/** Replaces what the collection shows in the Problems panel. */
export function showProblems(collection: vscode.DiagnosticCollection, problems: Problem[]): void {
  collection.clear();
  // Entries for one file are merged.
  collection.set(problems.map((problem) => [vscode.Uri.file(problem.file), [diagnosticOf(problem)]]));
}

function diagnosticOf({ line, message, severity, source, code }: Problem): vscode.Diagnostic {
  const range = new vscode.Range(line - 1, 0, line - 1, LINE_END);
  return Object.assign(new vscode.Diagnostic(range, message, vscode.DiagnosticSeverity[severity]), { source, code });
}
