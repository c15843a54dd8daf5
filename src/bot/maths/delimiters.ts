/** What stands at a position: a formula, none, or a start that only more text can decide. */
export type Finding = { raw: string; tex: string; isDisplay: boolean } | 'none' | 'undecided';

const MAX_INLINE = 300;
const MAX_DISPLAY = 2000;
const ENVIRONMENTS = ['equation', 'align', 'alignat', 'aligned', 'gather', 'multline', 'eqnarray'];
const ENVIRONMENT_OPENERS = ENVIRONMENTS.flatMap((name) => [`\\begin{${name}}`, `\\begin{${name}*}`]);

const PRICE = /^\$\d[\d,.]*[kmb]?[,.;:*_)]* +\p{L}{2}/iu;
const RATE = /^\$\d[\d,.]*[kmb]?\/(?:1[km]|mo|month|yr|year|week|day|hr|hour|user|seat|m?tok(?:en)?)\b/i;
/** What lies between the signs in `$20/run, or 200$`: an amount at each end, and a word before the last. */
const TWO_PRICES = /^\d.*(?:\p{L}{2}|\/\p{L})[,.;:)*]* +[(~*]*\d[\d,.]*[kmb]?$/iu;
/** What comes before the second sign in `$SRC.$EXT` or `$a+$b`. */
const JOINS_VARIABLES = /[^_^\\][.+]$/;
/** What comes before the second sign in `$HOME/$USER` or `**$a** or **$b**`. No formula ends so. */
const DANGLING = /[^_^\\][/:(,*_=-]$/;
const WORD = /^\p{L}{3,}$/u;

interface Delimiters {
  opener: string;
  closer: string;
  isDisplay: boolean;
  accepts?(tex: string, next: string): boolean;
}

const PAIRS: Delimiters[] = [
  { opener: '$$', closer: '$$', isDisplay: true, accepts: (tex) => !isProse(tex) },
  { opener: '$', closer: '$', isDisplay: false, accepts: isDollarMaths },
  { opener: '\\(', closer: '\\)', isDisplay: false },
  { opener: '\\[', closer: '\\]', isDisplay: true, accepts: isBracketMaths },
  ...ENVIRONMENT_OPENERS.map((opener) => ({
    opener,
    closer: opener.replace('begin', 'end'),
    isDisplay: true,
  })),
];

/** Looks at a `$` or a backslash. A finding other than `undecided` stands however the text goes on. */
export function findFormula(text: string, at: number, isWhole: boolean): Finding {
  const ahead = text.slice(at, at + MAX_DISPLAY);
  if (!isWhole && PAIRS.some(({ opener }) => opener.startsWith(ahead))) return 'undecided';
  const pair = PAIRS.find(({ opener }) => ahead.startsWith(opener));
  if (!pair) return 'none';
  const { opener, closer, isDisplay, accepts } = pair;
  if (opener === '$' && (/[a-z\d]/i.test(text.charAt(at - 1)) || PRICE.test(ahead) || RATE.test(ahead)))
    return 'none';

  const reach = isDisplay ? MAX_DISPLAY : MAX_INLINE;
  const barrier = isDisplay ? /`|\n[ \t\r]*\n/ : /[`\n]/;
  const [stretch = ''] = ahead.slice(0, reach).split(barrier, 1);
  const isOpenEnded = !isWhole && at + stretch.length === text.length;
  const close = indexOfUnescaped(stretch, closer, opener.length);
  if (close < 0) return isOpenEnded ? 'undecided' : 'none';

  const raw = stretch.slice(0, close + closer.length);
  const next = text.charAt(at + raw.length);
  if (opener === '$' && !next && !isWhole) return 'undecided';
  const inner = raw.slice(opener.length, close);
  if (!inner.trim() || accepts?.(inner, next) === false) return 'none';
  return { raw, tex: ENVIRONMENT_OPENERS.includes(opener) ? raw : inner.trim(), isDisplay };
}

function indexOfUnescaped(text: string, wanted: string, from: number): number {
  for (let at = from; at < text.length; at += text[at] === '\\' ? 2 : 1) {
    if (text.startsWith(wanted, at)) return at;
  }
  return -1;
}

/** `\[1\]` is also how Markdown writes a literal [1]. `escapeMarkdown` writes no `\[` before a space. */
function isBracketMaths(tex: string): boolean {
  return /^\s/.test(tex) || hasTexSign(tex);
}

/** `escapeMarkdown` leaves none of these signs bare between escaped brackets. */
function hasTexSign(tex: string): boolean {
  return /\\[a-z]|[=^]|[\w})]_[\w{\\]/i.test(tex.replace(/\\[^a-z]/gi, ' '));
}

function isProse(tex: string): boolean {
  const words = tex.trim().split(/\s+/);
  return words.length > 1 && words.some((word) => WORD.test(word)) && !hasTexSign(tex);
}

/** Pandoc's rule, and padding on both sides where the content is clearly TeX. */
function isDollarMaths(tex: string, next: string): boolean {
  if (/\d/.test(next) || DANGLING.test(tex) || isProse(tex)) return false;
  if (TWO_PRICES.test(tex) && !hasTexSign(tex)) return false;
  if (JOINS_VARIABLES.test(tex) && /[a-z{]/i.test(next)) return false;
  return tex === tex.trim() || (/^ .* $/.test(tex) && hasTexSign(tex));
}
