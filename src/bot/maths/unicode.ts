import { parseFragment, type DefaultTreeAdapterTypes as Tree } from 'parse5';
import temml from 'temml';

const MAX_EXPANSIONS = 200;
/** A macro can double its argument with each expansion. */
const DEFINES = /\\(?:[gex]?def|(?:future)?let|(?:new|renew|provide)command)(?![a-z])/;
/** Temml makes as many columns as `alignat` asks for, so that must be one digit, and its name undisguised. */
const MANY_COLUMNS = /\\begin(?!\s*\{[a-z]+\*?\})|\\begin\s*\{align(?:ed)?at\*?\}(?!\{\d\})/i;
const MAX_MATHML = 100_000;
/** Stands for the end of a row until the white space is tidied. */
const ROW_END = '\u2029';

const pairs = (from: string, to: string) => new Map([...from].map((key, at) => [key, [...to][at] ?? key]));
const RAISED = pairs(
  '0123456789+−=()abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVW⊤𝖳βγδθφχ′″∗*†∘',
  '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂᵀᵀᵝᵞᵟᶿᵠᵡ′″**†°',
);
const LOWERED = pairs('0123456789+−=()aehijklmnoprstuvxβγρφχ,', '₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓᵦᵧᵨᵩᵪ,');
const ACCENTS = pairs(
  '^ˆ~˜‾¯ˉ→\u20d7˙¨ˇ',
  '\u0302\u0302\u0303\u0303\u0304\u0304\u0304\u20d7\u20d7\u0307\u0308\u030c',
);
const ROOTS: Record<string, string> = { '': '√', 3: '∛', 4: '∜' };
const SPACED = /^(?:[=<>≤≥≠≈≡∼≃≅∝≪≫≔∈∉⊂⊆⊃⊇→←↔⇒⇐⇔⟹⟺⟶↦+−±∓×÷⋅∘⊗⊕⊙∪∩∧∨∣]|:=)$/;
const BIG_OPERATOR = /^[∑∏∫∬∮⋃⋂]/;

/** TeX as plain text, a line for each row of a display. Undefined if the TeX is broken or defines macros. */
export function toUnicode(tex: string, isDisplay = false): string | undefined {
  if (DEFINES.test(tex) || MANY_COLUMNS.test(tex)) return undefined;
  try {
    const options = { displayMode: isDisplay, throwOnError: true, maxExpand: MAX_EXPANSIONS };
    const mathml = temml.renderToString(withRows(tex), options);
    if (mathml.length > MAX_MATHML) return undefined;
    const rows = row(parseFragment(mathml).childNodes).split(ROW_END).map(tidy);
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

const attribute = (element: Tree.Element, name: string) =>
  element.attrs.find((candidate) => candidate.name === name)?.value;

function row(nodes: Tree.ChildNode[]): string {
  const texts = nodes.map(read);
  let line = '';
  for (const [at, text] of texts.entries()) {
    const next = texts.slice(at + 1).find((other) => other.trim()) ?? '';
    const isFactor = /^[\p{L}\p{N}(√∑∏∫]/u.test(next);
    if (/^ [+−±] $/.test(text) && /(?:^|[([{,=<>≤≥≈] *)$/.test(line)) line += text.trim();
    // Without the brackets, a/b c would read as a/(bc).
    else if (nodes[at]?.nodeName === 'mfrac' && isFactor && text.includes('/')) line += `(${text})`;
    else
      line += BIG_OPERATOR.test(text) || (isFactor && /[_^√][\p{L}\p{N}]+$/u.test(text)) ? `${text} ` : text;
  }
  return line;
}

function read(node: Tree.ChildNode): string {
  if (!('tagName' in node)) return 'value' in node ? node.value : '';
  if (node.tagName === 'mtable') return table(node);
  if (!/^m(?:su[bp]|under|over|frac|root)/.test(node.tagName)) return simple(node);
  const [base = '', first = '', second = ''] = node.childNodes.map(read).map(tidy);
  switch (node.tagName) {
    case 'mfrac':
      return attribute(node, 'linethickness') === '0px'
        ? `${base} choose ${first}`
        : `${grouped(base)}/${grouped(first, true)}`;
    case 'mroot':
      return (ROOTS[first] ?? `${script(first, RAISED, '^')}√`) + grouped(base, true);
    case 'msub':
    case 'munder':
      return first === '⏟' ? base : base + script(first, LOWERED, '_');
    case 'msup':
      return (base.includes('/') ? grouped(base) : base) + script(first, RAISED, '^');
    case 'mover':
      if (ACCENTS.has(first)) return base.replace(/[\p{L}\p{N}]/gu, `$&${ACCENTS.get(first)}`);
      return first === '⏞' ? base : base + script(first, RAISED, '^');
    default:
      return base + script(first, LOWERED, '_') + script(second, RAISED, '^');
  }
}

function simple(element: Tree.Element): string {
  const text = row(element.childNodes);
  switch (element.tagName) {
    case 'mo':
      if (SPACED.test(text)) return ` ${text} `;
      return /^[,;]$/.test(text) ? `${text} ` : text;
    case 'mspace':
      if (attribute(element, 'linebreak')) return ROW_END;
      return Number.parseFloat(attribute(element, 'width') ?? '') > 0 ? ' ' : '';
    case 'msqrt':
      return `√${grouped(tidy(text), true)}`;
    case 'menclose':
      return attribute(element, 'notation') === 'top' ? text.replace(/[\p{L}\p{N}]/gu, '$&\u0305') : text;
    case 'mphantom':
      return '';
    default:
      return text;
  }
}

/** Aligned equations go a row to a line. A matrix or a list of cases stays on one. */
function table(element: Tree.Element): string {
  const rows = element.childNodes.map((line) => ('childNodes' in line ? line.childNodes.map(read) : []));
  const isBracketed = element.parentNode?.childNodes.some(({ nodeName }) => nodeName === 'mo');
  if (!isBracketed) return rows.map((cells) => cells.join(' ')).join(ROW_END);
  const items = rows.map((cells) => cells.map((cell) => tidy(cell).replace(/,$/, '')).filter(Boolean));
  return items.map((cells) => cells.join(', ')).join('; ');
}

/** Brackets what is more than one term, or with `isTight` more than one factor. */
function grouped(text: string, isTight = false): string {
  let outer = text;
  for (let before = ''; before !== outer; ) [before, outer] = [outer, outer.replace(/\([^()]*\)/g, '\0')];
  const factors = outer.replace(/_\p{L}+|[\p{Lm}\p{M}]|(?<=.)\0/gu, '').match(/[\d.]+|[\p{L}\0]/gu) ?? [];
  return /[ /]/.test(outer) || (isTight && factors.length > 1) ? `(${text})` : text;
}

function script(text: string, letters: Map<string, string>, sign: string): string {
  const tight = text.replace(/ ?([^\p{L}\p{N} ]) ?/gu, '$1');
  const small = [...tight].map((letter) => letters.get(letter));
  if (small.every(Boolean)) return small.join('');
  const isOneWord = small.length === 1 || (sign === '_' && /^[\p{L}\p{N}]+$/u.test(tight));
  return isOneWord ? sign + tight : `${sign}(${tight})`;
}
