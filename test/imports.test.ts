import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { expect, test } from 'vitest';

const ROOMS = ['cli', 'bot', 'mcp', 'jobs', 'harness', 'features', 'services', 'db', 'core'];
const src = resolve(import.meta.dirname, '../src');

const files = readdirSync(src, { recursive: true, encoding: 'utf8' }).filter((file) =>
  /(?<!\.test)\.ts$/.test(file),
);
const imports = files.flatMap((from) =>
  [...readFileSync(join(src, from), 'utf8').matchAll(/(?:from |import\()'(\.[^']+)'/g)].map(([, path]) => ({
    from,
    to: relative(src, resolve(src, dirname(from), path)),
  })),
);

const folderOf = (file: string, depth: number) => file.split(sep).slice(0, depth).join('/');

function findCycle(edges: { from: string; to: string }[]): string[] | undefined {
  const cleared = new Set<string>();
  function walk(path: string[], node: string): string[] | undefined {
    if (path.includes(node)) return [...path.slice(path.indexOf(node)), node];
    if (cleared.has(node)) return;
    for (const { to } of edges.filter(({ from, to }) => from === node && to !== node)) {
      const cycle = walk([...path, node], to);
      if (cycle) return cycle;
    }
    cleared.add(node);
  }
  return edges.map(({ from }) => walk([], from)).find(Boolean);
}

test('imports point down the list of rooms, and never out of the source', () => {
  const floorOf = (file: string) => ROOMS.indexOf(folderOf(file, 1));
  expect(imports.length).toBeGreaterThan(files.length);
  expect(imports.filter(({ from, to }) => floorOf(from) < 0 || floorOf(to) < floorOf(from))).toEqual([]);
});

test('no files and no features form a cycle', () => {
  const ofFolders = imports.map(({ from, to }) => ({ from: folderOf(from, 2), to: folderOf(to, 2) }));
  expect(findCycle(imports)).toBeUndefined();
  expect(findCycle(ofFolders.filter(({ from }) => from.startsWith('features/')))).toBeUndefined();
});

test('a feature is reached through its entry file alone', () => {
  const intruders = imports.filter(
    ({ from, to }) =>
      folderOf(to, 1) === 'features' && folderOf(from, 2) !== folderOf(to, 2) && !to.endsWith('index.ts'),
  );
  expect(intruders).toEqual([]);
});
