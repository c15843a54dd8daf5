import fc from 'fast-check';
import { expect, test } from 'vitest';
import { escapeMarkdown } from '../../core/text.ts';
import { plain, renderMarkdown } from '../terminal/markdown.ts';
import { mathsAsText, splitAtEquations } from './text.ts';

const tex = String.raw;

test.each([
  [tex`Divide by $\sqrt{d_k}$.`, 'Divide by √dₖ.'],
  [tex`\( O(n^2 \cdot d) \)`, 'O(n² ⋅ d)'],
  [tex`$\frac{a+b}{2n}$ and $\frac{1}{n}\sum_{i=1}^n x_i$`, '(a + b)/(2n) and (1/n)∑ᵢ₌₁ⁿ xᵢ'],
  [tex`$\hat{y} = -\log p(x)$`, 'y\u0302 = −log p(x)'],
  [tex`$W \in \mathbb{R}^{d \times k}$, $d_{\text{model}}$`, 'W ∈ ℝ^(d×k), d_model'],
  [tex`$\begin{pmatrix}1&2\\3&4\end{pmatrix}$`, '(1, 2; 3, 4)'],
  ['$a*b*c$ and $|x|$', 'a∗b∗c and |x|'],
  ['$QKV$ in $log(n)$', 'QKV in log(n)'],
  ['the $n$th of $ x^2 $', 'the nth of x²'],
  ['It costs $5, and $x$ is free', 'It costs $5, and x is free'],
  ['$$\na = b \\\\ c = d\n$$', 'a = b\nc = d'],
  ['> $$\n> a^2\n> $$', '│ a²'],
  [tex`$\frac{a}{$`, tex`\frac{a}{`],
  [tex`$\def\a#1{\a{#1#1}}\a x$`, tex`\def\a#1{\a{#1#1}}\a x`],
  [tex`$\begin{alignat}{99999999}a\end{alignat}$`, tex`\begin{alignat}{99999999}a\end{alignat}`],
  [tex`\begin{alignat}{1}a&=b\end{alignat}`, 'a = b'],
  [`$${'\\hat{'.repeat(40)}x${'}'.repeat(40)}$`, `x${'\u0302'.repeat(40)}`],
])('%s reads as %s', (markdown, shown) => {
  expect(renderMarkdown(markdown, plain)).toBe(shown);
});

test.each([
  '$5 and $10',
  '**$0.04** of $5.00',
  '$5-$10, or $5/$6, or US$7 and CA$9',
  '5$ or 10$',
  'from $5 (in $)',
  '$$ for cheap and $$$ for dear',
  'Set $HOME/$USER and $PATH:$HOME',
  '`$a$` and ``$b$ ` $c$``',
  '```sh\necho $a$b\n\n$$x$$\n```',
  '> ```\n> $a$\n> ```',
  '~~~\n\\(x\\)',
  'https://example.org/?$a=1&b$',
  tex`As in \[1\] and \[2, 3\]`,
  '$a\nb$',
])('%j stays as it is', (markdown) => {
  expect(splitAtEquations(markdown, 8)).toEqual([{ body: markdown }]);
});

test('a user’s text is never mathematics', () => {
  const unit = fc.constantFrom(...'$[]()\\^_=x2 \n', '$$', tex`\begin{align}`, tex`\end{align}`, tex`\pi`);
  const check = (text: string) => {
    expect(mathsAsText(escapeMarkdown(text))).toBe(escapeMarkdown(text));
  };
  fc.assert(fc.property(fc.string({ unit, maxLength: 16 }), check), { seed: 1, numRuns: 1000 });
});

test('display equations are cut out in order, unless a sentence goes on after them', () => {
  const align = tex`\begin{align*}a&=b\end{align*}`;
  const markdown = `One: $$x^2$$.\nTwo $$y$$ here\n\\[\nz = 1\n\\]\n${align}\nEnd $$w_1$$`;
  expect(splitAtEquations(markdown, 3)).toEqual([
    { body: 'One: ', equation: 'x^2' },
    { body: '\nTwo y here\n', equation: 'z = 1' },
    { body: '\n', equation: align },
    { body: '\nEnd w₁' },
  ]);
});
