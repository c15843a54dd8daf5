import { expect, test } from 'vitest';
import { mathsAsText } from './text.ts';
import { toUnicode } from './unicode.ts';

const tex = String.raw;

test.each([
  [tex`\log\frac{p}{q}`, 'log(p/q)'],
  [tex`x/\frac{1}{2}`, 'x/(1/2)'],
  [tex`\frac{a}{b}/\frac{c}{d}`, '(a/b)/(c/d)'],
  [tex`2\frac{1}{2}`, '2½'],
  [tex`\frac{1}{n(n+1)}`, '1/(n(n + 1))'],
  [tex`\frac{P(B|A)P(A)}{P(B)}`, 'P(B|A)P(A)/P(B)'],
  [tex`\frac{QK^T}{\sqrt{d_k}}`, 'QKᵀ/√dₖ'],
  [tex`\frac{|A \cap B|}{|A \cup B|}`, '|A ∩ B|/|A ∪ B|'],
  [tex`\frac{\partial^2 u}{\partial x^2}`, '∂²u/∂x²'],
  [tex`\left.\frac{df}{dx}\right|_0`, '(df/dx)|₀'],
  [tex`a\sqrt[n]{x}`, 'a(ⁿ√x)'],
  [tex`\sqrt{x}^2 + \sqrt{x^2}`, '(√x)² + √(x²)'],
  [tex`{x^2}^3`, '(x²)³'],
  [tex`\hat{\beta_1} + \overline{x}`, 'β\u0302₁ + x\u0305'],
  [tex`\binom{n+1}{k}`, '((n + 1) choose k)'],
  [tex`\sum_{\substack{i<j\\k}} x`, '∑_(i<j,k) x'],
  [tex`\underset{\theta}{\arg\max} f(\theta)`, 'arg max_θ f(θ)'],
  [tex`x \xrightarrow{d} y \overset{iid}{\sim} z`, 'x →ᵈ y ∼ⁱⁱᵈ z'],
  [tex`a = 1 \quad b = 2`, 'a = 1\u2003b = 2'],
  [tex`\begin{cases}1 & x>0\\0 & \text{else}\end{cases}`, '{1, x > 0; 0, else}'],
])('%s reads as %s', (source, shown) => {
  expect(toUnicode(source)).toBe(shown);
});

test.each([
  tex`\overline{A \cup B}`,
  tex`\overline{x^2}`,
  tex`\widehat{AB}`,
  tex`\underbrace{a+b}_{c}`,
  tex`\overbrace{ab}^{c}`,
  tex`\cancel{x}`,
  tex`2\frac{3}{11}`,
  tex`{n \brace k}`,
  tex`\begin{matrix}1&2\\3&4\end{matrix}`,
  tex`\begin{pmatrix}1&\\&1\end{pmatrix}`,
])('%s shows as code, since text would say something else', (source) => {
  expect(mathsAsText(`$${source}$`)).toBe(`\`${source}\``);
});
