import { HUMAN } from '../../core/context.ts';
import { UserError } from '../../core/errors.ts';
import {
  failureCard,
  followedConversations,
  updateConversation,
} from '../../features/conversations/index.ts';
import { identify, mayUse } from '../../features/users/index.ts';
import type { Runtime } from '../../jobs/runtime.ts';
import { findButton } from '../buttons.ts';
import { placeOf } from '../places.ts';
import type { Intake, Sender, Surface } from '../platform.ts';
import { commandSpecs } from './commands.ts';
import { type Door, enter } from './door.ts';
import { NOT_YOURS } from './plan.ts';
import { createReceiver, refusalFor } from './receive.ts';

async function openForm(door: Door, sender: Sender, buttonId: string): ReturnType<Intake['openForm']> {
  const { env, catalog } = door.runtime;
  try {
    const admitted = await door.admit(sender);
    if (!admitted) return { refusal: refusalFor(door, sender) };
    const clicked = await findButton(env.db, admitted.userId, buttonId);
    if (!clicked) throw new UserError(NOT_YOURS);
    const { delivery, button } = clicked;
    const { userId, conversationId, taskId } = delivery;
    const ctx = { ...env, userId, actor: HUMAN, conversationId, taskId };
    const form = button && (await catalog.operation(button.operation).form?.(ctx, button.input));
    if (!form) throw new UserError('That card has changed since. Use the buttons that it has now.');
    return { form };
  } catch (error) {
    return { refusal: { body: failureCard(error, env.log).body } };
  }
}

function intakeThrough(door: Door): Pick<Intake, 'commands' | 'receive' | 'openForm'> {
  return {
    commands: commandSpecs(door.runtime.catalog),
    receive: createReceiver(door),
    openForm: (sender, buttonId) => openForm(door, sender, buttonId),
  };
}

/** Routing, access and deduplication for one platform. */
export function createIntake(runtime: Runtime, surface: Surface, queue: string): Intake {
  const { db, config } = runtime.env;
  const { platform } = surface;
  const prefix = `${platform}:`;
  const named = config.CODDE_OWNER.filter((entry) => entry.startsWith(prefix));
  let owners = named;

  const door: Door = {
    runtime,
    surface,
    queue,
    async admit(sender) {
      const account = { ...sender, platform };
      const rules = { owners: [...config.CODDE_OWNER, ...owners], allowed: config.CODDE_ALLOWED_USERS };
      return mayUse(account, rules) ? identify(db, account, rules) : null;
    },
  };

  return {
    ...intakeThrough(door),
    setDefaultOwner(accountId) {
      if (named.length === 0) owners = [prefix + accountId];
    },
    owners: () => owners.map((entry) => entry.slice(prefix.length)),
    async follow(place, sender, cursor) {
      const visit = await enter(door, sender, place);
      if (visit && !visit.conversation.cursor)
        await updateConversation(db, visit.conversation.id, { cursor });
    },
    async followed() {
      const followed = await followedConversations(db, platform);
      return followed.map((conversation) => ({
        place: placeOf(conversation),
        cursor: conversation.cursor ?? '',
      }));
    },
  };
}

/** For a terminal, where access to the shell is the owner's access. */
export function createOwnersIntake(runtime: Runtime, surface: Surface, queue: string, userId: string) {
  return intakeThrough({ runtime, surface, queue, admit: async () => ({ userId, keptApart: false }) });
}
