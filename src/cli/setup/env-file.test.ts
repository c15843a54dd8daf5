import { lstat, readdir, readFile, stat, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parse } from 'dotenv';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { emptyHome } from '../../../test/database.ts';
import { rewrite, updateEnvFile } from './env-file.ts';

async function fileWith(contents: string | Buffer) {
  const { home, remove } = await emptyHome();
  onTestFinished(remove);
  const path = join(home, '.env');
  await writeFile(path, contents, { mode: 0o644 });
  return { home, path };
}

test.each([
  ['in place', '# top\nA=old\nB=2\n', '# top\nA=new\nB=2\n'],
  ['keeping export and the comment', ' export A = "old" # mine\n', ' export A =new # mine\n'],
  ['where it is blank', 'A=\nB=2\n', 'A=new\nB=2\n'],
  ['where it is blank before a comment', 'A=# mine\n', 'A=new # mine\n'],
  ['each time that it appears', 'A=1\nA: 2\n', 'A=new\nA: new\n'],
  ['over all its lines', 'A="one\n#two"\nB=2\n', 'A=new\nB=2\n'],
  ['after a last line with no break', '# A=old\nAA=1', '# A=old\nAA=1\nA=new\n'],
  ['with the file’s own line breaks', 'B=2\r\n', 'B=2\r\nA=new\r\n'],
  ['outside another’s value', "B='x\nA=inner\n'\n", "B='x\nA=inner\n'\nA=new\n"],
])('a value is set %s', (_, before, after) => {
  expect(rewrite(before, { A: 'new' })).toBe(after);
});

test('what is switched off stays as a comment', () => {
  expect(rewrite('A="one\nB=two" # mine\nC=3\n', { A: null, D: null })).toBe(
    '# A="one\n# B=two" # mine\nC=3\n',
  );
});

test('any value is read back as it was given', () => {
  const values = fc.string({ unit: fc.constantFrom(...'an1 #$&\\=:é"\'') }).map((value) => value.trim());
  fc.assert(
    fc.property(values, (value) => {
      expect(parse(rewrite('A=old\nB=2\n', { A: value }))).toEqual({ A: value, B: '2' });
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  ['UTF-8 with a mark', (text: string) => Buffer.from(`\ufeff${text}`)],
  ['UTF-16', (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['big-endian UTF-16', (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
  ['a code page', (text: string) => Buffer.from(text, 'latin1')],
])('a file in %s stays so', async (_, encode) => {
  const { path } = await fileWith(encode('A=old\r\n# café\r\n'));
  updateEnvFile(path, { A: null, B: 'new' });
  expect(await readFile(path)).toEqual(encode('# A=old\r\n# café\r\nB=new\r\n'));
});

test('the file is replaced whole and made private, also behind a link', async () => {
  const { home, path } = await fileWith('B=2\n');
  const before = await stat(path);
  await symlink(path, join(home, 'link'));
  updateEnvFile(join(home, 'link'), { A: 'new' });
  const after = await stat(path);
  expect(await readFile(path, 'utf8')).toBe('B=2\nA=new\n');
  expect(after.mode & 0o777).toBe(0o600);
  expect(after.ino).not.toBe(before.ino);
  expect((await lstat(join(home, 'link'))).isSymbolicLink()).toBe(true);
  expect((await readdir(home)).toSorted()).toEqual(['.env', 'link']);
});

test('a change that would alter another entry is refused', async () => {
  const { path } = await fileWith("B='open\n");
  expect(() => updateEnvFile(path, { A: '#1' })).toThrow(/Cannot set A .*quotation marks/);
  expect(await readFile(path, 'utf8')).toBe("B='open\n");
});
