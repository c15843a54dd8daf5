import { eq } from 'drizzle-orm';
import type { Db } from '../../core/db.ts';
import { one } from '../../core/errors.ts';
import { users } from '../../db/schema/users.ts';

export type User = typeof users.$inferSelect;

/** The user that the terminal acts as. */
export async function ensureOwner(db: Db): Promise<string> {
  const find = () => db.select({ id: users.id }).from(users).where(eq(users.isOwner, true));
  const [owner] = await find();
  if (owner) return owner.id;
  await db.insert(users).values({ isOwner: true }).onConflictDoNothing();
  return one(await find()).id;
}

export async function userOf(db: Db, userId: string): Promise<User> {
  return one(await db.select().from(users).where(eq(users.id, userId)));
}

export async function timeZoneOf(db: Db, userId: string): Promise<string | null> {
  return (await userOf(db, userId)).timeZone;
}

export async function updateUser(db: Db, userId: string, changes: Partial<Omit<User, 'id'>>): Promise<User> {
  return one(await db.update(users).set(changes).where(eq(users.id, userId)).returning());
}
