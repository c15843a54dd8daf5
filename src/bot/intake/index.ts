import { HUMAN } from '../../core/context.ts';
import { UserError } from '../../core/errors.ts';
import {
  failureCard,
  followedConversations,
  updateConversation,
} from '../../features/conversations/index.ts';
import { ensureOwner, userOf } from '../../features/users/index.ts';
import type { Runtime } from '../../jobs/runtime.ts';
import { findButton } from '../buttons.ts';
import { placeOf } from '../places.ts';
import type { Intake, Sender, Surface } from '../platform.ts';
import { guardedDoor } from './access.ts';
import { amend } from './amend.ts';
import { commandSpecs } from './commands.ts';
import { dashboard } from './dashboard.ts';
import { type Door, enter } from './door.ts';
import { NOT_YOURS } from './plan.ts';
import { createReceiver, refusalFor } from './receive.ts';

async function openForm(door: Door, sender: Sender, buttonId: string): ReturnType<Intake['openForm']> {
  const { env, catalog } = door.runtime;
  try {
    const admitted = await door.admit(sender);
    if (!admitted) return { refusal: refusalFor(door, sender) };
    const clicked = await findButton(env.db, admitted.user.id, buttonId);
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

function intakeThrough(
  door: Door,
  options: { welcomes: boolean },
): Pick<Intake, 'commands' | 'receive' | 'openForm'> {
  return {
    commands: commandSpecs(door.runtime.catalog),
    receive: createReceiver(door, options),
    openForm: (sender, buttonId) => openForm(door, sender, buttonId),
  };
}

/** Routing, access and deduplication for one platform. */
export function createIntake(runtime: Runtime, surface: Surface, queue: string): Intake {
  const { db } = runtime.env;
  const { platform } = surface;
  const door = guardedDoor(runtime, surface, queue);
  const { owners, setDefaultOwner, offerPairing } = door;

  return {
    ...intakeThrough(door, { welcomes: true }),
    owners,
    setDefaultOwner,
    offerPairing,
    amend: (amendment) => amend(door, amendment),
    dashboard: (sender, place) => dashboard(door, sender, place),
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

/** For a terminal, where access to the shell is the owner's access, and the time zone is the machine's. */
export function createOwnersIntake(runtime: Runtime, surface: Surface, queue: string) {
  const { db } = runtime.env;
  const admit = async () => ({ user: await userOf(db, await ensureOwner(db)), keptApart: false });
  return intakeThrough({ runtime, surface, queue, admit }, { welcomes: false });
}
