import { expect, test } from 'vitest';
import { emojiOf, toMarkdown } from './text.ts';

const names = new Map([['U2', 'Grace']]);

test.for([
  ['a &lt; b &amp;&amp; c &gt; d, &amp;lt;', 'a < b && c > d, &lt;'],
  ['<https://a.org/p?x=1&amp;y=2>', 'https://a.org/p?x=1&y=2'],
  ['<https://a.org/p|the [first] paper>', '[the \\[first\\] paper](https://a.org/p)'],
  ['<http://arxiv.org/abs/1706.03762|arxiv.org/abs/1706.03762>', 'http://arxiv.org/abs/1706.03762'],
  ['<https://a.org/long/path/end|a.org/long/…/end>', 'https://a.org/long/path/end'],
  ['run <http://train.py|train.py>, mail <mailto:a@b.org|a@b.org>', 'run train.py, mail a@b.org'],
  ['<@U1>: ask <@U2> or <@U3> in <#C1|papers>', 'ask @Grace or @U3 in #papers'],
  ['<!here> <!subteam^S1|@ml> &lt;@U1&gt;', '@here @ml <@U1>'],
  [
    ':white_check_mark: :+1::skin-tone-3: :partyparrot: 10:30:15 :constructor:',
    '✅ 👍 :partyparrot: 10:30:15 :constructor:',
  ],
  [
    '`a[:x:]` <https://a.org/:x:/b> ```curl <https://a.org>```',
    '`a[:x:]` https://a.org/:x:/b ```curl https://a.org```',
  ],
  ['a*b*c costs $5', 'a*b*c costs $5'],
])('reads %s', ([text, expected]) => {
  expect(toMarkdown(text, { botId: 'U1', names })).toBe(expected);
});

test('takes the characters of other emoji from the blocks', () => {
  const elements = [{ type: 'emoji', name: 'flag-se', unicode: '1f1f8-1f1ea' }];
  const blocks = [{ type: 'rich_text', elements: [{ type: 'rich_text_section', elements }] }];
  expect(toMarkdown('hej :flag-se:', { botId: 'U1', blocks })).toBe('hej 🇸🇪');
});

test('names reactions by their characters', () => {
  expect(['white_check_mark', '+1::skin-tone-2', 'parrot'].map(emojiOf)).toEqual(['✅', '👍', ':parrot:']);
});
