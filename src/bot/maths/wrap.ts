const OPENS = /^(?:[{(]|\\left|\\begin)$/;
const CLOSES = /^(?:[})]|\\right|\\end)$/;
const BREAKS = /^(?:[=+-]|\\(?:approx|leq?|geq?|equiv|propto|implies|Rightarrow|q?quad))$/;

/** Breaks an equation into about `lines` lines, before signs that stand outside all brackets. */
export function wrapEquation(tex: string, lines: number): string {
  const bare = tex.replace(/\\(?:begin|end)\{equation\*?\}/g, '');
  const breaks: number[] = [];
  let depth = 0;
  for (const { 0: token, index } of bare.matchAll(/[_^].|\\[a-z]+|\\.|./gis)) {
    if (OPENS.test(token) || /^[_^]\{/.test(token)) depth++;
    else if (CLOSES.test(token)) depth--;
    else if (depth === 0 && index > 0 && BREAKS.test(token)) breaks.push(index);
  }
  const cuts = Array.from({ length: lines - 1 }, (_, line) => {
    const ideal = (bare.length * (line + 1)) / lines;
    return breaks.toSorted((a, b) => Math.abs(a - ideal) - Math.abs(b - ideal)).slice(0, 1);
  });
  const starts = [0, ...new Set(cuts.flat())];
  const rows = starts.map((start, at) => bare.slice(start, starts[at + 1]));
  return `\\begin{aligned}&${rows.join('\\\\&\\quad{}')}\\end{aligned}`;
}
