import { findCode, newCode } from '../../core/codes.ts';
import { addDelivery } from '../../features/conversations/index.ts';
import {
  absorbUser,
  addAccount,
  ensureOwner,
  findDefaultOwner,
  findUser,
  identify,
  markDefaultOwner,
  mayUse,
} from '../../features/users/index.ts';
import type { Runtime } from '../../jobs/runtime.ts';
import type { Incoming, Intake, Surface } from '../platform.ts';
import { type Door, visitPlace } from './door.ts';
import { signFor } from './receipts.ts';

const PAIRED = {
  title: 'You are the owner',
  body: 'This account now shares the terminal’s library. Send me a link, a file or a topic to begin.',
  tone: 'success',
} as const;

type Ownership = Pick<Intake, 'setDefaultOwner' | 'offerPairing' | 'owners'>;

/** Decides who gets in on one platform, and who owns codde there. */
export function guardedDoor(runtime: Runtime, surface: Surface, queue: string): Door & Ownership {
  const { db, config } = runtime.env;
  const { platform } = surface;
  const prefix = `${platform}:`;
  const named = config.CODDE_OWNER.filter((entry) => entry.startsWith(prefix)).map((entry) =>
    entry.slice(prefix.length),
  );
  let defaultOwner: string | undefined;
  let pairingCode: string | undefined;

  const owners = () => (named.length > 0 || !defaultOwner ? named : [defaultOwner]);

  async function recallOwner(): Promise<void> {
    if (owners().length > 0) return;
    const stored = await findDefaultOwner(db, platform);
    defaultOwner ??= stored;
  }

  async function pair(event: Incoming): Promise<boolean> {
    if (
      !pairingCode ||
      event.type !== 'message' ||
      event.place.shared ||
      findCode(event.text) !== pairingCode
    )
      return false;
    const { sender, place } = event;
    const account = { ...sender, platform };
    const userId = await ensureOwner(db);
    const earlier = await findUser(db, account);
    const visit = await visitPlace(door, { userId, sender }, place);
    await runtime.outbox.transact(visit.ctx, async (tx) => {
      if (!earlier) await addAccount(tx.db, account, userId, true);
      else if (earlier.id !== userId) await absorbUser(tx, earlier.id, runtime.catalog.mergers);
      await markDefaultOwner(tx.db, platform, sender.id);
      await signFor(tx.db, visit, event, null);
      await addDelivery(tx, PAIRED);
    });
    [defaultOwner, pairingCode] = [sender.id, undefined];
    return true;
  }

  const door: Door & Ownership = {
    runtime,
    surface,
    queue,
    owners,
    pair,
    awaitsOwner: () => pairingCode !== undefined,

    async admit(sender) {
      await recallOwner();
      const account = { ...sender, platform };
      const rules = {
        owners: [...config.CODDE_OWNER, ...owners().map((id) => prefix + id)],
        allowed: config.CODDE_ALLOWED_USERS,
        isByDefault: named.length === 0,
      };
      return mayUse(account, rules) ? identify(db, account, rules) : null;
    },

    async setDefaultOwner(accountId) {
      defaultOwner = accountId;
      if (named.length === 0) await markDefaultOwner(db, platform, accountId);
    },

    async offerPairing() {
      await recallOwner();
      if (owners().length === 0) pairingCode ??= newCode();
      return pairingCode ?? null;
    },
  };
  return door;
}
