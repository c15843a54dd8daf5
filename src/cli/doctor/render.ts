import wrapAnsi from 'wrap-ansi';
import type { Check } from '../../core/check.ts';

const MAX_WIDTH = 110;
const MIN_DETAIL_WIDTH = 30;

const markOf = ({ ok, warns }: Check) => (ok ? (warns ? '!' : '✓') : '✗');

/** A line a check, or with `columns`, wrapped beside the names. A link is never broken. */
export function renderChecks(checks: Check[], columns?: number): string {
  const nameWidth = Math.max(...checks.map(({ name }) => name.length));
  const rows = checks.map((check) => {
    const head = `${markOf(check)} ${check.name.padEnd(nameWidth)}  `;
    const room = Math.min(columns ?? 0, MAX_WIDTH) - head.length;
    if (room < MIN_DETAIL_WIDTH) return head + check.detail;
    return head + wrapAnsi(check.detail, room).replaceAll('\n', `\n${' '.repeat(head.length)}`);
  });
  return rows.join('\n');
}
