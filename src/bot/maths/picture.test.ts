import sharp from 'sharp';
import { expect, test } from 'vitest';
import { drawEquation } from './picture.ts';
import { typesetInThread } from './thread.ts';

const tex = String.raw;
const pictureOf = async (source: string) => sharp((await drawEquation(source))?.png);

test('an equation is dark ink on an opaque light ground', async () => {
  const picture = await pictureOf(tex`\begin{align} E &= \frac{mc^2}{2} \tag{1} \end{align}`);
  const { isOpaque, channels } = await picture.stats();
  expect(isOpaque).toBe(true);
  expect(channels[0].min).toBeLessThan(40);
  expect(channels[0].mean).toBeGreaterThan(230);
});

test('a long sum goes over several lines, so that a phone does not shrink it', async () => {
  const short = await (await pictureOf('y = a')).metadata();
  const long = await (await pictureOf(`y = ${Array(14).fill('a_i x^2').join(' + ')}`)).metadata();
  expect(long.width).toBeLessThan(short.width * 1.2);
  expect(long.height).toBeGreaterThan(short.height * 2);
});

test.each([
  ['broken', tex`\frac{a}{`],
  ['unknown', tex`\nothing x`],
  ['recursive', tex`\def\a{\a\a}\a`],
  ['huge', tex`x\rule{9999em}{9999em}`],
  ['long', 'x+'.repeat(2000)],
  ['loading', tex`\require{html}x`],
  ['lasting', tex`\DeclareMathOperator{\sin}{cos}x`],
  ['empty', '{}'],
])('%s TeX gives no picture', async (_, source) => {
  expect(await drawEquation(source)).toBeNull();
});

test('an equation that takes too long is given up, and the next is drawn', async () => {
  const deep = tex`\sqrt{`.repeat(250) + '}'.repeat(250);
  const [slow, next] = await Promise.allSettled([typesetInThread(deep, 1), typesetInThread('x')]);
  expect(slow.status).toBe('rejected');
  expect(next).toMatchObject({ value: { shapes: expect.stringContaining('<path') } });
});
