/** The value that most of the text has. */
export function commonest<Item extends { text: string }, Value>(
  items: Iterable<Item>,
  propertyOf: (item: Item) => Value,
): Value | undefined {
  const weights = new Map<Value, number>();
  for (const item of items) {
    const value = propertyOf(item);
    weights.set(value, (weights.get(value) ?? 0) + item.text.length);
  }
  return [...weights].sort((a, b) => b[1] - a[1])[0]?.[0];
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Item[][] {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()];
}

export const median = (numbers: number[]) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1] ?? 0;

interface Span {
  left: number;
  right: number;
}

export const overlap = (a: Span, b: Span) => Math.min(a.right, b.right) - Math.max(a.left, b.left);

export const spanOf = (spans: readonly Span[]): Span => ({
  left: spans.reduce((least, { left }) => Math.min(least, left), Infinity),
  right: spans.reduce((most, { right }) => Math.max(most, right), -Infinity),
});

export const sameSize = (a: { size: number }, b: { size: number }) =>
  Math.abs(a.size - b.size) <= 0.06 * Math.max(a.size, b.size);
