/** A rough split of a shell line: enough to tell what it ran. It is never used to run anything. */
export interface Step {
  /** The first program of a pipeline and its arguments, unquoted. */
  words: string[];
  /** Files that the pipeline's output is sent to. */
  outputs: string[];
  /** A pipe, or a later step that runs whatever happens, hides this step's exit code. */
  exitHidden: boolean;
}

const MAX_CHARACTERS = 4000;
const HERE_DOCUMENT = /<<-?\s*(['"]?)(\w+)\1([^\n]*)\n[^]*?(?:\n\s*\2\b|$)/g;
const TOKEN = /&&|\|\||\d?>&\d|&?\d?>>?|[;|\n&<]|#[^\n]*|(?:"(?:[^"\\]|\\[^])*"|'[^']*'|\\[^]|[^\s;|&<>"'()\\])+/g;
const OPERATOR_START = '&|;<>#\n';

export function splitCommand(command: string): Step[] {
  const line = command.slice(0, MAX_CHARACTERS).replace(HERE_DOCUMENT, '$3').replaceAll('\\\n', ' ');
  const steps: Step[] = [];
  let step: Step | undefined;
  let piped = false;
  let unconditional = false;
  let redirect: 'output' | 'other' | undefined;
  for (const token of line.match(TOKEN) ?? []) {
    const isWord = !OPERATOR_START.includes(token.charAt(0)) && token.charAt(1) !== '>';
    if (!isWord && /^(?:&&|\|\||[;\n&])$/.test(token)) {
      unconditional ||= token !== '&&' && step !== undefined;
      step = undefined;
      piped = false;
    } else if (token === '|') {
      piped = true;
      if (step) step.exitHidden = true;
    } else if ((!isWord && /^&?\d?>>?$|^<$/.test(token)) || (piped && token === 'tee')) {
      redirect = token === '<' ? 'other' : 'output';
    } else if (redirect) {
      if (token.startsWith('-')) continue;
      if (redirect === 'output') step?.outputs.push(unquote(token));
      redirect = undefined;
    } else if (!piped && (isWord || !/^#|>&/.test(token))) {
      if (unconditional) for (const earlier of steps) earlier.exitHidden = true;
      unconditional = false;
      if (!step) steps.push((step = { words: [], outputs: [], exitHidden: false }));
      step.words.push(unquote(token));
    }
  }
  return steps;
}

function unquote(token: string): string {
  if (!token.includes('"') && !token.includes("'")) return token;
  return token.replace(/"((?:[^"\\]|\\[^])*)"|'([^']*)'/g, '$1$2');
}
