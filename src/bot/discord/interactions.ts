import { ApplicationCommandOptionType, InteractionType } from 'discord.js';
import type { Incoming } from '../platform.ts';
import { defer } from './answers.ts';
import { toAttachment } from './attachments.ts';
import type { Context } from './context.ts';
import { showForm } from './forms.ts';
import type { Interaction } from './payloads.ts';
import { BUTTON_PREFIX } from './render.ts';
import { toPlace, toSender } from './translate.ts';

const HANDLED = [
  InteractionType.ApplicationCommand,
  InteractionType.MessageComponent,
  InteractionType.ModalSubmit,
];

/** Acknowledges outside the place's lane, which may be held up for longer than Discord waits. */
export async function takeInteraction(
  context: Context,
  interaction: Interaction,
  handOver: (event: Incoming) => Promise<void>,
): Promise<void> {
  const { id, type, data, member } = interaction;
  const user = member?.user ?? interaction.user;
  if (!user || !HANDLED.includes(type)) return;
  const sender = toSender(user, member?.roles);
  const buttonId = data.custom_id.slice(data.custom_id.indexOf(':') + 1);
  if (data.custom_id.startsWith(BUTTON_PREFIX.form)) return showForm(context, interaction, sender, buttonId);

  const { respond, settle } = defer(context, interaction);
  const common = {
    key: `interaction:${id}`,
    cursor: id,
    place: toPlace(interaction.channel),
    sender,
    respond,
  };
  if (type === InteractionType.ApplicationCommand) {
    const texts = data.options.filter((option) => option.type !== ApplicationCommandOptionType.Attachment);
    const options = Object.fromEntries(texts.map(({ name, value }) => [name, value]));
    const attachments = Object.values(data.resolved?.attachments ?? {}).map((file) => toAttachment(file));
    await handOver({ ...common, type: 'command', name: data.name, options, attachments });
  } else {
    const answers = data.components.map(({ component }) => [component.custom_id, component.value ?? '']);
    const formValues = type === InteractionType.ModalSubmit ? Object.fromEntries(answers) : undefined;
    await handOver({ ...common, type: 'click', buttonId, formValues });
  }
  await settle();
}
