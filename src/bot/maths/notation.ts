/** Thrown where a line of text would say something else than the formula does. */
export class Unwritable extends Error {}

const pairs = (from: string, to: string) => new Map([...from].map((key, at) => [key, [...to][at] ?? key]));
const RAISED = pairs(
  '0123456789+−=()abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVW⊤𝖳βγδθφχ′″∗*†∘',
  '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂᵀᵀᵝᵞᵟᶿᵠᵡ′″**†°',
);
const LOWERED = pairs('0123456789+−=()aehijklmnoprstuvxβγρφχ,', '₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓᵦᵧᵨᵩᵪ,');
export const ACCENTS = pairs(
  '^ˆ~˜‾¯ˉ→\u20d7˙¨ˇ',
  '\u0302\u0302\u0303\u0303\u0304\u0304\u0304\u20d7\u20d7\u0307\u0308\u030c',
);
const ROOTS: Record<string, string> = { '': '√', 3: '∛', 4: '∜' };
const VULGAR = new Map([...'½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞'].map((one) => [one.normalize('NFKD').replace('⁄', '/'), one]));

// In these patterns, \0 stands for a pair of brackets with all that it holds.
const HIGH = `[${[...RAISED.values()].join('')}]`;
const LOW = `[${[...LOWERED.values()].join('')}]`;
const INDEX = String.raw`(?:${LOW}+|_[\p{Lu}\p{Ll}\d]+|_\0)?`;
const LETTER = String.raw`[\p{Lu}\p{Ll}∞]\p{M}*`;
const SYMBOL = String.raw`(?:[\d.,]+|${LETTER}|\0|\|[^|]+\||‖[^‖]+‖)${INDEX}`;
const ONE_LETTER = new RegExp(String.raw`^(${LETTER}|\d)${INDEX}$`, 'u');
const ONE_SYMBOL = new RegExp(`^${SYMBOL}$`, 'u');
const ONE_FACTOR = new RegExp(`^[√∂∇]?${SYMBOL}${HIGH}*!?$`, 'u');
const CALL = new RegExp(String.raw`^${LETTER}${INDEX}${HIGH}*\([^()+−]*\)$`, 'u');
const ENDS_HIGH = new RegExp(String.raw`(?:(?![′″*†])${HIGH}|\^.)$`, 'u');
const ENDS_LOW = new RegExp(String.raw`(?:${LOW}|_[\p{L}\d\0]+)$`, 'u');

function outline(text: string): string {
  let outer = text;
  for (let before = ''; before !== outer; ) {
    [before, outer] = [outer, outer.replace(/\([^()]*\)|\[[^[\]]*\]|⟨[^⟨⟩]*⟩|\{[^{}]*\}/g, '\0')];
  }
  return outer;
}

const bracketedIf = (isNeeded: boolean, text: string) => (isNeeded ? `(${text})` : text);

export function fraction(above: string, below: string): string {
  const isDerivative = /^d/.test(above) && /^d/.test(below);
  const isOneFactor = ONE_FACTOR.test(outline(below.slice(isDerivative ? 1 : 0))) || CALL.test(below);
  const isOneTerm = !/[\s/]/.test(outline(above).replace(/^\|[^|]+\||^‖[^‖]+‖/, '\0'));
  return `${bracketedIf(!isOneTerm, above)}/${bracketedIf(!isOneFactor, below)}`;
}

/** The fraction in 2½, where 2(1/2) would be a product. */
export function vulgar(text: string): string {
  const sign = VULGAR.get(text);
  if (!sign) throw new Unwritable();
  return sign;
}

export function root(base: string, degree = ''): string {
  return (ROOTS[degree] ?? `${raisedOnly(degree)}√`) + bracketedIf(!ONE_SYMBOL.test(outline(base)), base);
}

function raisedOnly(text: string): string {
  const raised = script(text, RAISED, '^');
  if (raised.startsWith('^')) throw new Unwritable();
  return raised;
}

/** A mark on each of several letters would be another formula than one mark over them all. */
export function accented(base: string, mark: string): string {
  const [, letter] = ONE_LETTER.exec(outline(base)) ?? [];
  if (!letter) throw new Unwritable();
  return letter + mark + base.slice(letter.length);
}

export function scripted(base: string, low: string, high: string): string {
  const outer = outline(base);
  const runsOn = (high !== '' && ENDS_HIGH.test(outer)) || (low !== '' && ENDS_LOW.test(outer));
  const isCompound = /[/√∛∜]/.test(outer) && !/[|‖]$/.test(outer);
  return bracketedIf(runsOn || isCompound, base) + script(low, LOWERED, '_') + script(high, RAISED, '^');
}

function script(text: string, letters: Map<string, string>, sign: string): string {
  const tight = text.replace(/ ?([^\p{L}\p{N} ]) ?/gu, '$1');
  const small = [...tight].map((letter) => letters.get(letter));
  // A lone ∘ is a degree sign, but among others it composes.
  if (small.every(Boolean) && !/.∘|∘./.test(tight)) return small.join('');
  const isOneWord = small.length === 1 || (sign === '_' && /^[\p{Lu}\p{Ll}\d]+$/u.test(tight));
  return isOneWord ? sign + tight : `${sign}(${tight})`;
}
