import { and, eq, sql } from 'drizzle-orm';
import type { Db } from '../../core/db.ts';
import { one } from '../../core/errors.ts';
import { accounts, users } from '../../db/schema/users.ts';
import { ensureOwner, type User } from './users.ts';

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
  /** The account's platform has no owner in `CODDE_OWNER`, so any that `owners` has for it is its default. */
  isByDefault: boolean;
}

export function mayUse({ platform, id, roles }: Account, { owners, allowed }: AccessRules): boolean {
  const names = [id, '*', ...roles.map((role) => `role:${role}`)].map((name) => `${platform}:${name}`);
  return owners.includes(`${platform}:${id}`) || names.some((name) => allowed.includes(name));
}

export async function findUser(db: Db, account: Pick<Account, 'platform' | 'id'>): Promise<User | undefined> {
  const [row] = await db
    .select({ user: users })
    .from(accounts)
    .innerJoin(users, eq(users.id, accounts.userId))
    .where(and(eq(accounts.platform, account.platform), eq(accounts.accountId, account.id)));
  return row?.user;
}

export function accountsOf(db: Db, userId: string) {
  return db.select().from(accounts).where(eq(accounts.userId, userId)).orderBy(accounts.createdAt);
}

export async function findDefaultOwner(db: Db, platform: string): Promise<string | undefined> {
  const [owner] = await db
    .select()
    .from(accounts)
    .where(and(eq(accounts.platform, platform), eq(accounts.ownsByDefault, true)));
  return owner?.accountId;
}

export async function markDefaultOwner(db: Db, platform: string, accountId: string): Promise<void> {
  await db
    .update(accounts)
    .set({ ownsByDefault: sql`${accounts.accountId} = ${accountId}` })
    .where(eq(accounts.platform, platform));
}

export async function addAccount(
  db: Db,
  { platform, id, name }: Account,
  userId: string,
  ownsByDefault: boolean,
) {
  await db.insert(accounts).values({ platform, accountId: id, name, userId, ownsByDefault });
}

/**
 * The user behind an account that `mayUse` codde, made on first sight. An owner's account adopts the owner's
 * history, unless that belongs to accounts that are owners no longer: then it is `keptApart`.
 */
export async function identify(
  db: Db,
  account: Account,
  rules: AccessRules,
): Promise<{ user: User; keptApart: boolean }> {
  const known = await findUser(db, account);
  if (known) return { user: known, keptApart: false };

  const ownerId = await ensureOwner(db);
  return db.transaction(async (tx) => {
    // One newcomer at a time, so that two events from one account make one user.
    const owner = one(await tx.select().from(users).where(eq(users.id, ownerId)).for('no key update'));
    const raced = await findUser(tx, account);
    if (raced) return { user: raced, keptApart: false };

    const holders = await accountsOf(tx, ownerId);
    const isStillOwner = ({ platform, accountId, ownsByDefault }: (typeof holders)[number]) => {
      const named = rules.owners.filter((entry) => entry.startsWith(`${platform}:`));
      return named.length > 0 ? named.includes(`${platform}:${accountId}`) : ownsByDefault;
    };
    const claims = rules.owners.includes(`${account.platform}:${account.id}`);
    const adopts = claims && (holders.length === 0 || holders.some(isStillOwner));
    const user = adopts ? owner : one(await tx.insert(users).values({}).returning());
    await addAccount(tx, account, user.id, claims && rules.isByDefault);
    return { user, keptApart: claims && !adopts };
  });
}
