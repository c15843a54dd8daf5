import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { Outgoing, Place } from '../platform.ts';
import { respondTo, tell } from './answers.ts';
import type { Context } from './context.ts';
import { reasonOf } from './failures.ts';
import { publishHome } from './home.ts';
import type { Inbox } from './inbox.ts';
import type { Click, Submission } from './payloads.ts';
import { placeAt, tsAt } from './places.ts';
import { ACTION_PREFIX, fitsForm, renderForm } from './render/index.ts';

/** Leaves a form most of its trigger's three seconds. */
const NAME_WAIT_MS = 500;
const TOO_LONG = {
  body: 'That text is too long for a form in Slack, and editing it here would lose a part.',
};
const NOT_OPENED = { body: 'The form did not open in time. Please click again.' };

/** Where a button was. A form carries it, since its submission names no place. No channel means the Home tab. */
const originSchema = z.object({
  buttonId: z.string(),
  channel: z.string().optional(),
  threadTs: z.string().optional(),
  at: z.string(),
});
type Origin = z.output<typeof originSchema>;

interface Press {
  key: string;
  userId: string;
  origin: Origin;
  responseUrl?: string;
  formValues?: Record<string, string>;
}

const directOf = ({ api, lanes }: Context, userId: string) =>
  lanes.persist('open a DM', () => api.openDirect(userId));

async function handOver(context: Context, inbox: Inbox, press: Press): Promise<void> {
  const { key, userId, origin, responseUrl, formValues } = press;
  const { channel, threadTs, buttonId, at: cursor } = origin;
  const place: Place = channel ? placeAt(channel, threadTs) : await directOf(context, userId);
  await inbox.inTurn(place, async () => {
    const sender = await context.people.find(userId);
    const respond = respondTo(context, { userId, place, responseUrl });
    await inbox.store({ type: 'click', key, cursor, place, sender, respond, buttonId, formValues });
  });
  if (!channel) await publishHome(context, userId);
}

/** Gives what to tell the person if no form opened. */
async function openForm(context: Context, click: Click, origin: Origin): Promise<Outgoing | undefined> {
  const { api, intake, people, log } = context;
  try {
    const late = sleep(NAME_WAIT_MS, people.known(click.user.id), { ref: false });
    const sender = await Promise.race([people.find(click.user.id), late]);
    const opened = await intake.openForm(sender, origin.buttonId);
    if ('refusal' in opened) return opened.refusal;
    if (!fitsForm(opened.form)) return TOO_LONG;
    const view = renderForm(opened.form, JSON.stringify(origin));
    await api.callIfSpare('views.open', { trigger_id: click.trigger_id, view });
  } catch (error) {
    log.warn({ reason: reasonOf(error) }, 'Could not open a form in Slack');
    return NOT_OPENED;
  }
}

export async function takeClick(context: Context, inbox: Inbox, click: Click): Promise<void> {
  const { user, container, message, response_url: responseUrl } = click;
  const [{ action_id, action_ts }] = click.actions;
  const prefix = Object.values(ACTION_PREFIX).find((start) => action_id.startsWith(start));
  if (!prefix) return;
  const thread = container.thread_ts ?? message?.thread_ts;
  const origin: Origin = {
    buttonId: action_id.slice(prefix.length),
    channel: container.channel_id,
    threadTs: thread === container.message_ts ? undefined : thread,
    at: tsAt(Number(action_ts) * 1000),
  };
  if (prefix === ACTION_PREFIX.click)
    return handOver(context, inbox, {
      key: `click:${user.id}:${action_ts}`,
      userId: user.id,
      origin,
      responseUrl,
    });

  // Outside the place's lane, which may be held up for longer than the trigger lasts.
  const excuse = await openForm(context, click, origin);
  if (!excuse) return;
  const place = origin.channel ? placeAt(origin.channel, origin.threadTs) : await directOf(context, user.id);
  await tell(context, { userId: user.id, place, responseUrl }, excuse);
}

export function takeSubmission(context: Context, inbox: Inbox, { user, view }: Submission): Promise<void> {
  const answers = Object.entries(view.state.values).map(([name, inputs]) => [
    name,
    inputs[name]?.value ?? '',
  ]);
  return handOver(context, inbox, {
    key: `form:${view.id}`,
    userId: user.id,
    origin: originSchema.parse(JSON.parse(view.private_metadata)),
    formValues: Object.fromEntries(answers),
  });
}
