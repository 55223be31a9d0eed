import MarkdownIt, { type Token } from 'markdown-it';

/** A Markdown document as a flat list. Lines count from 1. */
export interface Block {
  kind: 'heading' | 'item' | 'row' | 'text' | 'code' | 'front';
  /** A heading's level. For any other block, how many list items it is in. */
  level: number;
  line: number;
  /** The line after its last. */
  end: number;
  /** Its source, without the marks that make it a heading or an item. */
  text: string;
  /** A table row's cells, by the lower-case heading of their column. */
  cells?: Map<string, string>;
}

const FRONT_MATTER = /^---[ \t]*\n((?:[\w-]+:.*\n)(?:.*\n)*?)---[ \t]*$/m;

let parser: InstanceType<typeof MarkdownIt> | undefined;

export function blocksOf(markdown: string): Block[] {
  const front = markdown.startsWith('---') ? FRONT_MATTER.exec(markdown) : null;
  if (front?.index !== 0) return parse(markdown);
  const blank = front[0].replace(/[^\n]/g, '');
  const block: Block = { kind: 'front', level: 0, line: 1, end: blank.length + 2, text: front[1] ?? '' };
  return [block, ...parse(blank + markdown.slice(front[0].length))];
}

/** Without the marks of emphasis, code and links. */
export function plainWords(inline: string): string {
  // Most lines have no marks, and a test costs far less than a replacement.
  const bare = /[[*~`]/.test(inline)
    ? inline.replace(/!?\[([^[\]]*)\]\([^()]*\)/g, '$1').replace(/\*\*|~~|`/g, '')
    : inline;
  return singleSpaced(bare);
}

/** Like `oneLine`, but it leaves single spaces alone, which is several times faster on prose. */
export function singleSpaced(text: string): string {
  return text.replace(/\s{2,}|[^\S ]/g, ' ').trim();
}

function parse(markdown: string): Block[] {
  // Parsing inside paragraphs would take most of the time, and only the structure is needed.
  parser ??= new MarkdownIt({ html: true }).disable(['inline', 'linkify', 'replacements', 'smartquotes', 'text_join']);
  const tokens = parser.parse(markdown, {});
  const blocks: Block[] = [];
  let depth = 0;
  let columns: string[] = [];
  let row: string[] | undefined;
  let rowLine = 0;
  const add = (kind: Block['kind'], { map, content }: Token, level = depth): number =>
    blocks.push({ kind, level, line: (map?.[0] ?? 0) + 1, end: (map?.[1] ?? 0) + 1, text: content });
  tokens.forEach((token, index) => {
    const { type } = token;
    if (type === 'inline') {
      const opener = tokens[index - 1];
      if (row) row.push(token.content);
      else if (opener?.type === 'heading_open') add('heading', token, Number(opener.tag[1]));
      else add(tokens[index - 2]?.type === 'list_item_open' ? 'item' : 'text', token);
    } else if (type === 'list_item_open') depth++;
    else if (type === 'list_item_close') depth--;
    else if (type === 'fence' || type === 'code_block') add('code', token);
    else if (type === 'html_block') add('text', token);
    else if (type === 'table_open') columns = [];
    else if (type === 'tr_open') [row, rowLine] = [[], (token.map?.[0] ?? 0) + 1];
    else if (type === 'tr_close' && row) {
      const cells = new Map(row.map((cell, column) => [columns[column] ?? '', cell]));
      if (columns.length === 0) columns = row.map((cell) => plainWords(cell).toLowerCase());
      else blocks.push({ kind: 'row', level: depth, line: rowLine, end: rowLine + 1, text: row.join(' | '), cells });
      row = undefined;
    }
  });
  return blocks;
}
