/**
 * Every simple command of a POSIX shell line, wherever it stands. `splitCommand` may skip the rest of a pipeline, a
 * substitution or a long line's end, and a guard may not. Nothing is expanded, and nothing is ever run.
 */
export interface SimpleCommand {
  /** Unquoted. A substitution leaves a `$`. */
  words: string[];
  inputs: string[];
  outputs: string[];
  /** Its here-documents and here-strings. */
  fed: string[];
}

const MAX_DEPTH = 50;
const REDIRECT = /(?:\d{1,3}|&)?(?:<<<|<<-?|>>|>\||[<>]&|<>|[<>])/y;
const PLAIN = /[^\s;|&<>()"'`$\\]+/y;

/** Throws on nesting too deep to follow. */
export function everyCommand(line: string): SimpleCommand[] {
  const found: SimpleCommand[] = [];
  new Scanner(line, found, 0).list();
  return found.filter(({ words, inputs, outputs }) => words.length + inputs.length + outputs.length > 0);
}

class Scanner {
  private at = 0;
  /** One search in vain is enough, or the cost would grow with the square of the length. */
  private seeksEnds = true;
  private awaited: { end: string; expands: boolean; command: SimpleCommand }[] = [];

  constructor(
    private readonly text: string,
    private readonly found: SimpleCommand[],
    private depth: number,
  ) {}

  /** Up to the parenthesis that closes it, or to the end. */
  list(): void {
    if (++this.depth > MAX_DEPTH) throw new RangeError('the command is nested too deeply');
    let command = this.begin();
    while (this.at < this.text.length) {
      const char = this.text.charAt(this.at);
      if (this.skip('\\\n')) continue;
      if (this.skip('<(') || this.skip('>(')) this.list();
      else if (this.redirect(command)) continue;
      else if (char === '#') this.at = this.indexOf('\n');
      else if (!/[\s;|&()]/.test(char)) command.words.push(this.word());
      else {
        this.at++;
        if (char === ')' && this.depth > 1) break;
        if (char === '(') this.list();
        if (char === '\n') this.hereDocuments();
        if (/[\n;|&()]/.test(char)) command = this.begin();
      }
    }
    this.depth--;
  }

  private begin(): SimpleCommand {
    const command = { words: [], inputs: [], outputs: [], fed: [] };
    this.found.push(command);
    return command;
  }

  private redirect(command: SimpleCommand): boolean {
    const operator = this.match(REDIRECT);
    if (!operator) return false;
    while (this.skip(' ') || this.skip('\t'));
    const from = this.at;
    const target = this.word();
    const expands = this.text.slice(from, this.at) === target;
    if (operator.endsWith('<<<')) command.fed.push(target);
    else if (operator.includes('<<')) this.awaited.push({ end: target, expands, command });
    else if (operator.endsWith('&') && /^(?:\d+|-)$/.test(target)) return true;
    else if (target) (operator.includes('>') ? command.outputs : command.inputs).push(target);
    return true;
  }

  private hereDocuments(): void {
    for (const { end, expands, command } of this.awaited.splice(0)) {
      const start = this.at;
      let body: string | undefined;
      while (body === undefined && this.seeksEnds && this.at < this.text.length) {
        const lineEnd = this.indexOf('\n');
        if (this.text.slice(this.at, lineEnd).trim() === end) body = this.text.slice(start, this.at);
        this.at = lineEnd + 1;
      }
      // With no end it may have been a shift in arithmetic, and what follows it commands.
      if (body === undefined) {
        [this.at, this.seeksEnds] = [start, false];
        return;
      }
      command.fed.push(body);
      if (expands) new Scanner(body, this.found, this.depth).quoted('');
    }
  }

  private word(): string {
    let word = '';
    while (/[^\s;|&<>()]/.test(this.text.charAt(this.at))) {
      if (this.skip("$'")) word += this.escapedUpTo("'");
      else if (this.skip("'")) {
        const end = this.indexOf("'");
        word += this.text.slice(this.at, end);
        this.at = end + 1;
      } else if (this.skip('"')) word += this.quoted('"');
      else word += this.match(PLAIN) ?? this.piece();
    }
    return word;
  }

  private quoted(closer: string): string {
    let text = '';
    while (this.at < this.text.length && !(closer && this.skip(closer))) text += this.piece();
    return text;
  }

  private piece(): string {
    if (this.skip('\\\n')) return '';
    if (this.skip('\\')) return this.text.charAt(this.at++);
    if (this.skip('$(')) this.list();
    else if (this.skip('`')) new Scanner(this.escapedUpTo('`'), this.found, this.depth).list();
    else return this.text.charAt(this.at++);
    return '$';
  }

  private escapedUpTo(closer: string): string {
    const start = this.at;
    while (this.at < this.text.length && this.text[this.at] !== closer) this.at += this.text[this.at] === '\\' ? 2 : 1;
    return this.text.slice(start, this.at++);
  }

  private indexOf(char: string): number {
    const index = this.text.indexOf(char, this.at);
    return index < 0 ? this.text.length : index;
  }

  private match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const [text] = pattern.exec(this.text) ?? [];
    this.at += text?.length ?? 0;
    return text;
  }

  private skip(text: string): boolean {
    const isNext = this.text.startsWith(text, this.at);
    if (isNext) this.at += text.length;
    return isNext;
  }
}
