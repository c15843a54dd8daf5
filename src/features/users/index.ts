import { and, eq } from 'drizzle-orm';
import type { Db } from '../../core/db.ts';
import { one } from '../../core/errors.ts';
import { accounts, users } from '../../db/schema/users.ts';

export interface Account {
  platform: string;
  id: string;
  name: string;
  roles: string[];
}

/** Entries as in the settings, such as `discord:123`. */
export interface AccessRules {
  owners: string[];
  allowed: string[];
}

export function mayUse({ platform, id, roles }: Account, { owners, allowed }: AccessRules): boolean {
  const names = [id, '*', ...roles.map((role) => `role:${role}`)].map((name) => `${platform}:${name}`);
  return owners.includes(`${platform}:${id}`) || names.some((name) => allowed.includes(name));
}

/** The user that the terminal acts as. */
export async function ensureOwner(db: Db): Promise<string> {
  const find = () => db.select({ id: users.id }).from(users).where(eq(users.isOwner, true));
  const [owner] = await find();
  if (owner) return owner.id;
  await db.insert(users).values({ isOwner: true }).onConflictDoNothing();
  return one(await find()).id;
}

export async function timeZoneOf(db: Db, userId: string): Promise<string | null> {
  return one(await db.select({ timeZone: users.timeZone }).from(users).where(eq(users.id, userId))).timeZone;
}

export async function findUser(db: Db, account: Pick<Account, 'platform' | 'id'>): Promise<string | null> {
  const [row] = await db
    .select({ userId: accounts.userId })
    .from(accounts)
    .where(and(eq(accounts.platform, account.platform), eq(accounts.accountId, account.id)));
  return row?.userId ?? null;
}

/**
 * The user behind an account that `mayUse` codde, made on first sight. An owner's account adopts the owner's
 * history, unless that belongs to accounts that are owners no longer: then it is `keptApart`.
 */
export async function identify(
  db: Db,
  account: Account,
  rules: AccessRules,
): Promise<{ userId: string; keptApart: boolean }> {
  const known = await findUser(db, account);
  if (known) return { userId: known, keptApart: false };

  const ownerId = await ensureOwner(db);
  return db.transaction(async (tx) => {
    // One newcomer at a time, so that two events from one account make one user.
    await tx.select().from(users).where(eq(users.id, ownerId)).for('no key update');
    const raced = await findUser(tx, account);
    if (raced) return { userId: raced, keptApart: false };

    const isOwner = (platform: string, id: string) => rules.owners.includes(`${platform}:${id}`);
    const holders = await tx.select().from(accounts).where(eq(accounts.userId, ownerId));
    const historyIsFree =
      holders.length === 0 || holders.some((held) => isOwner(held.platform, held.accountId));
    const claims = isOwner(account.platform, account.id);
    const userId =
      claims && historyIsFree
        ? ownerId
        : one(await tx.insert(users).values({}).returning({ id: users.id })).id;
    await tx
      .insert(accounts)
      .values({ platform: account.platform, accountId: account.id, name: account.name, userId });
    return { userId, keptApart: claims && !historyIsFree };
  });
}
