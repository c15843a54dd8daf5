/** A failure whose message is written for the user: it names the cause and, where there is one, the fix. */
export class UserError extends Error {
  override name = 'UserError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For rows that the schema or the statement guarantees, such as the result of `INSERT … RETURNING`. */
export function one<Row>(rows: readonly Row[]): Row {
  const [row] = rows;
  if (row === undefined) throw new Error('Expected a row and found none');
  return row;
}

/** The other side did not answer, so trying again later may work. */
export class UnreachableError extends UserError {}
