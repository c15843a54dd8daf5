import { expect, test } from 'vitest';
import { flattenTables } from './tables.ts';

test.each([
  [
    'a narrow table becomes columns, with numbers to the right',
    'Before\n| Model | BLEU |\n|---|--:|\n| **Base** | 7.3 |\n| a\\|b | 28.4 |\nAfter',
    'Before\n```\nModel  BLEU\n─────  ────\nBase    7.3\na|b    28.4\n```\nAfter',
  ],
  [
    'a wide one becomes an entry for each row',
    'Layer | Cost | Path\n-|-|-\nAttention | grows with the square | short\nRecurrent | | long | extra',
    '**Layer: Attention**\n- Cost: grows with the square\n- Path: short\n\n**Layer: Recurrent**\n- Cost: –\n- Path: long\n- extra\n',
  ],
  [
    'links and wide letters stay out of a code block',
    '| A | B |\n|-|-|\n| 注 | [x](https://a.org) |',
    '**A · B**\n- **注**: [x](https://a.org)\n',
  ],
])('%s', (_, markdown, flattened) => {
  expect(flattenTables(markdown)).toBe(flattened);
});

test.each(['```\na | b\n-|-\n```', 'a | b\n---', 'a \\| b\n\\- \\| -'])('%j is no table', (markdown) => {
  expect(flattenTables(markdown)).toBe(markdown);
});
