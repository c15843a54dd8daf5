import { randomUUID } from 'node:crypto';
import type { Form } from '../../core/card.ts';
import { recentDeliveries } from '../../features/conversations/index.ts';
import { toOutgoing } from '../buttons.ts';
import type { Attachment, Intake, OutgoingButton } from '../platform.ts';
import { localFile } from './files.ts';
import { commandFor } from './render.ts';
import type { Screen } from './screen.ts';
import { RECENT_CARDS, type Seat } from './seat.ts';

const OWNER = { id: 'owner', name: 'You', roles: [] };

/** The newest button of that name, short of those in a task that the conversation has moved on from. */
async function findTyped({ ctx }: Seat, typed: string): Promise<OutgoingButton | undefined> {
  const recent = await recentDeliveries(ctx.db, ctx.conversationId, RECENT_CARDS);
  const latestTask = recent.find(({ taskId }) => taskId)?.taskId;
  return recent
    .filter(({ taskId }) => !taskId || taskId === latestTask)
    .flatMap(({ id, card }) => toOutgoing(id, card).buttons ?? [])
    .find(({ label }) => commandFor(label) === typed);
}

/** Text after the button's name answers a form of one field. Null if the input ends first. */
async function fillIn(
  screen: Screen,
  { fields }: Form,
  given: string,
): Promise<Record<string, string> | null> {
  const values: Record<string, string> = {};
  for (const field of fields) {
    const value = given && fields.length === 1 ? given : await screen.readLine(field);
    if (value === null) return null;
    values[field.name] = value;
  }
  return values;
}

/** Hands a typed line over as what it stands for: a click, a file, or a message. */
export function createLineTaker(
  seat: Seat,
  screen: Screen,
  intake: Pick<Intake, 'commands' | 'receive' | 'openForm'>,
) {
  const origin = () => ({ key: randomUUID(), place: seat.place, sender: OWNER });
  const say = (text: string, attachments: Attachment[] = []) =>
    intake.receive({
      ...origin(),
      type: 'message',
      messageId: randomUUID(),
      text,
      attachments,
      mentionsBot: true,
    });

  async function press({ id: buttonId, opensForm }: OutgoingButton, rest: string): Promise<void> {
    const opened = opensForm ? await intake.openForm(OWNER, buttonId) : undefined;
    if (opened && 'refusal' in opened) return screen.print(opened.refusal);
    const formValues = opened && (await fillIn(screen, opened.form, rest));
    if (formValues !== null) await intake.receive({ ...origin(), type: 'click', buttonId, formValues });
  }

  return async (line: string): Promise<void> => {
    const [, word = '', rest = ''] = /^(\S+)\s*(.*)$/s.exec(line) ?? [];
    const typed = word.toLowerCase().replace(/^!/, '/');
    const command = intake.commands.find(({ name }) => typed === `/${name}`);
    const button = !command && typed.startsWith('/') && (await findTyped(seat, typed));
    if (button) return press(button, rest);
    if (!command && /^\/\d+$/.test(line))
      return screen.print({ body: `⚠️ No list here has an entry ${line.slice(1)}.` });

    const takesFile = command?.options.some(({ type }) => type === 'file');
    // A word that happens to be a file's name is still a word.
    const file = takesFile ? await localFile(rest) : /[./\\]/.test(line) && (await localFile(line));
    return file ? say(takesFile ? word : '', [file]) : say(line);
  };
}
