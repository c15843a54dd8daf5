import { parseFragment, type DefaultTreeAdapterTypes as Tree } from 'parse5';
import temml from 'temml';
import { ACCENTS, accented, fraction, root, scripted, Unwritable, vulgar } from './notation.ts';

const MAX_EXPANSIONS = 200;
/** A macro can double its argument with each expansion. */
const DEFINES = /\\(?:[gex]?def|(?:future)?let|(?:new|renew|provide)command)(?![a-z])/;
/** Temml makes as many columns as `alignat` asks for, so that must be one digit, and its name undisguised. */
const MANY_COLUMNS = /\\begin(?!\s*\{[a-z]+\*?\})|\\begin\s*\{align(?:ed)?at\*?\}(?!\{\d\})/i;
const MAX_MATHML = 100_000;
/** Stands for the end of a row until the white space is tidied. */
const ROW_END = '\u2029';
/** Stands for a wide space, which sets two statements apart. */
const GAP = '\ue000';
/** Without brackets, nothing in a line of text would show its columns. */
const BARE_GRID = /(?<!(?:[([|]|\\\{)\s*)\\begin\{(?:(?:small)?matrix|array)\}/;

const RELATIONS = '=<>≤≥≠≈≡∼≁≃≅∝≪≫≔≜≲≳≺≻⪯⪰∈∉⊂⊆⊃⊇→←↔⇒⇐⇔⟹⟺⟶↦∣⟂';
const RELATION = new RegExp(`^[${RELATIONS}]$`);
const SPACED = new RegExp(`^(?:[${RELATIONS}+−±∓×÷⋅∘⊗⊕⊙∪∩∖∧∨]|:=)\u0338?$`);
const BEFORE_SIGN = new RegExp(`(?:^|[([{⟨,;/×⋅${RELATIONS}${GAP}] *)$`);
/** What binds more loosely than a fraction's slash, on its left and on its right. */
const LOOSE_LEFT = new RegExp(`(?:^|[([{⟨⌊⌈,;:+−±∓×⋅${RELATIONS}${GAP}${ROW_END}])$`);
const LOOSE_RIGHT = new RegExp(`^(?:$|[)\\]}⟩⌋⌉,;:.+−±∓${RELATIONS}${GAP}])`);
const BIG_OPERATOR = /^[∑∏∐∫∬∭∮⋃⋂⨁⨂⋀⋁]/;
/** Words such as lim and arg max. */
const OPERATOR_NAME = /^(?:[a-z]{2,}[a-z \u2061]*|𝔼)$/iu;
const BRACES = /^[⏟⏞]$/;
const LINES: Record<string, string> = { top: '\u0305', bottom: '\u0332' };

/** TeX as plain text, a line for each row of a display. Undefined if text cannot say the same. */
export function toUnicode(tex: string, isDisplay = false): string | undefined {
  if (DEFINES.test(tex) || MANY_COLUMNS.test(tex) || BARE_GRID.test(tex)) return undefined;
  try {
    const options = { displayMode: isDisplay, throwOnError: true, maxExpand: MAX_EXPANSIONS };
    const mathml = temml.renderToString(withRows(tex), options);
    if (mathml.length > MAX_MATHML) return undefined;
    const rows = row(parseFragment(mathml).childNodes).split(ROW_END).map(tidy).map(withGaps);
    return rows.filter(Boolean).join('\n') || undefined;
  } catch {
    return undefined;
  }
}

/** TeX ignores `\\` outside an environment, but writers mean a new row by it. */
export function withRows(tex: string): string {
  if (!tex.includes('\\\\') || /\\(?:begin|substack)/.test(tex)) return tex;
  const environment = tex.includes('&') ? 'aligned' : 'gathered';
  return `\\begin{${environment}}${tex}\\end{${environment}}`;
}

function tidy(text: string): string {
  return text
    .replace(/\u2061 *(?=[([])/g, '')
    .replaceAll('\u2061', ' ')
    .replace(/[\u200b\u2061-\u2064]|\p{Variation_Selector}/gu, '')
    .replace(/\s+/g, ' ')
    .replace(/(?<=[([{]) | (?=[)\]},;])/g, '')
    .trim();
}

function withGaps(text: string): string {
  return text.replace(new RegExp(` ?${GAP}[ ${GAP}]*`, 'g'), '\u2003').trim();
}

const attribute = (element: Tree.Element, name: string) =>
  element.attrs.find((candidate) => candidate.name === name)?.value;

/** Groups show nothing themselves, so what is in them has its neighbours outside. */
function ungrouped(node: Tree.ChildNode): Tree.ChildNode[] {
  const isGroup = 'tagName' in node && /^m(?:row|style|padded)$/.test(node.tagName);
  return isGroup ? node.childNodes.flatMap(ungrouped) : [node];
}

function row(children: Tree.ChildNode[]): string {
  const nodes = children.flatMap(ungrouped);
  const texts = nodes.map(read);
  let line = '';
  for (const [at, text] of texts.entries()) {
    const name = nodes[at]?.nodeName;
    const next = texts.find((other, index) => index > at && other.trim())?.trim() ?? '';
    const isApart = LOOSE_LEFT.test(line.replace(/ +$/, ''));
    if (/^ [+−±] $/.test(text) && BEFORE_SIGN.test(line)) line += text.trim();
    else if (name === 'mfrac' && text.includes('/')) {
      const isMixed = nodes[at - 1]?.nodeName === 'mn' && /^\d+\/\d+$/.test(text);
      if (isMixed) line += vulgar(text);
      else line += isApart && LOOSE_RIGHT.test(next) ? text : `(${text})`;
    }
    // The degree of the root would read as a power of what stands before it.
    else if (name === 'mroot' && !isApart && !/^[∛∜]/.test(text)) line += `(${text})`;
    else if (name === 'msqrt' && next === '!') line += `(${text})`;
    else line += BIG_OPERATOR.test(text) || runsInto(text, next) ? `${text} ` : text;
  }
  return line;
}

/** Whether the next factor would seem to be part of an index, a power or a root. */
function runsInto(text: string, next: string): boolean {
  if (next.startsWith('(')) return /[\^√∛∜][\p{L}\p{N}\p{M}]+$/u.test(text);
  return /^[\p{L}\p{N}√∑∏∫∂∇]/u.test(next) && /[_^√∛∜][\p{L}\p{N}\p{M}.∞]+$/u.test(text);
}

function read(node: Tree.ChildNode): string {
  if (!('tagName' in node)) return 'value' in node ? node.value : '';
  if (node.tagName === 'mtable') return table(node);
  if (!/^m(?:su[bp]|under|over|frac|root)/.test(node.tagName)) return simple(node);
  const [base = '', first = '', second = ''] = node.childNodes.map((child) =>
    tidy(read(child).replaceAll(ROW_END, ', ')),
  );
  switch (node.tagName) {
    case 'mfrac':
      return attribute(node, 'linethickness') === '0px' ? binomial(node, base, first) : fraction(base, first);
    case 'mroot':
      return root(base, first);
    case 'msub':
      return withScripts(base, first, '');
    case 'msup':
      return withScripts(base, '', first);
    case 'msubsup':
      return withScripts(base, first, second);
    case 'munder':
      return stacked(node, base, first, '');
    case 'mover': {
      const accent = ACCENTS.get(first);
      return accent ? accented(base, accent) : stacked(node, base, '', first);
    }
    default:
      return stacked(node, base, first, second);
  }
}

function withScripts(base: string, low: string, high: string): string {
  const text = scripted(base, low, high);
  return SPACED.test(base) ? ` ${text} ` : text;
}

/** Only on an operator do marks above and below mean what scripts do. Elsewhere they are labels. */
function stacked(element: Tree.Element, base: string, low: string, high: string): string {
  // A long arrow's label stands on a wide space.
  if (!(low + high).replaceAll(GAP, '') || BRACES.test(low + high)) return base;
  const isOperator = BIG_OPERATOR.test(base) || RELATION.test(base) || OPERATOR_NAME.test(base);
  const [inner] = element.childNodes.flatMap(ungrouped);
  if (!isOperator || /^m(?:under|over)$/.test(inner?.nodeName ?? '')) throw new Unwritable();
  return withScripts(base, low, high) + (OPERATOR_NAME.test(base) ? '\u2061' : '');
}

function binomial(element: Tree.Element, above: string, below: string): string {
  const [opener] = element.parentNode?.childNodes ?? [];
  if (opener?.nodeName !== 'mo' || read(opener) !== '(') throw new Unwritable();
  return [above, below].map((part) => (part.includes(' ') ? `(${part})` : part)).join(' choose ');
}

function simple(element: Tree.Element): string {
  const text = row(element.childNodes);
  switch (element.tagName) {
    case 'mo':
      if (SPACED.test(text)) return ` ${text} `;
      return /^[,;]$/.test(text) ? `${text} ` : text;
    case 'mspace': {
      if (attribute(element, 'linebreak')) return ROW_END;
      const width = Number.parseFloat(attribute(element, 'width') ?? '');
      if (width >= 1) return GAP;
      return width > 0 ? ' ' : '';
    }
    case 'msqrt':
      return root(tidy(text));
    case 'menclose': {
      const mark = LINES[attribute(element, 'notation') ?? ''];
      if (!mark) throw new Unwritable();
      return accented(tidy(text), mark);
    }
    case 'mmultiscripts':
      throw new Unwritable();
    case 'mphantom':
      return '';
    default:
      return text;
  }
}

/** Aligned equations go a row to a line. A matrix or a list of cases stays on one. */
function table(element: Tree.Element): string {
  const rows = element.childNodes.map((line) => ('childNodes' in line ? line.childNodes.map(read) : []));
  const fences = element.parentNode?.childNodes.filter(({ nodeName }) => nodeName === 'mo').map(read) ?? [];
  if (fences.length === 0) return rows.map((cells) => cells.join(' ')).join(ROW_END);
  const isCases = fences[0] === '{' && fences.at(-1) === '';
  const items = rows.map((cells) => cells.map((cell) => tidy(cell).replace(/,$/, '')));
  // Without its empty cells, a matrix's other entries would change columns.
  if (!isCases && items.flat().includes('')) throw new Unwritable();
  return items.map((cells) => cells.filter(Boolean).join(', ')).join('; ') + (isCases ? '}' : '');
}
