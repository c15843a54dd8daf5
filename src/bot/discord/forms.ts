import { setTimeout as sleep } from 'node:timers/promises';
import {
  type APIModalInteractionResponseCallbackData,
  ComponentType,
  InteractionResponseType,
  TextInputStyle,
} from 'discord.js';
import type { Form } from '../../core/card.ts';
import { messageOf } from '../../core/errors.ts';
import { oneLine, shorten } from '../../core/text.ts';
import type { Sender } from '../platform.ts';
import { acknowledge, defer } from './answers.ts';
import type { Context } from './context.ts';
import { LIMITS } from './limits.ts';
import type { Interaction } from './payloads.ts';
import { BUTTON_PREFIX } from './render.ts';

/** A form cannot be deferred, and must reach Discord within three seconds of the click. */
const FORM_WAIT_MS = 1800;
const NOT_READY = { refusal: { body: 'I couldn’t get the form ready in time. Please click again.' } };
const TOO_LONG = {
  body: `This text is too long for a Discord form, which holds ${LIMITS.formValue.toLocaleString('en')} characters.`,
};

export async function showForm(context: Context, interaction: Interaction, sender: Sender, buttonId: string) {
  const opening = context.intake.openForm(sender, buttonId).catch((error) => {
    context.log.warn({ reason: messageOf(error) }, 'Could not open a form');
    return NOT_READY;
  });
  const opened = await Promise.race([opening, sleep(FORM_WAIT_MS, NOT_READY, { ref: false })]);
  if ('refusal' in opened) {
    await defer(context, interaction).respond(opened.refusal);
  } else if (opened.form.fields.some(({ value }) => value.length > LIMITS.formValue)) {
    // Submitting a shortened text would lose the rest.
    await defer(context, interaction).respond(TOO_LONG);
  } else {
    const data = renderForm(opened.form, buttonId);
    await acknowledge(context, interaction, { type: InteractionResponseType.Modal, data });
  }
}

function renderForm({ title, fields }: Form, buttonId: string): APIModalInteractionResponseCallbackData {
  return {
    custom_id: BUTTON_PREFIX.click + buttonId,
    title: shorten(oneLine(title), LIMITS.formLabel),
    components: fields.map(({ name, label, value, maxLength, multiline, optional }) => ({
      type: ComponentType.Label,
      label: shorten(oneLine(label), LIMITS.formLabel),
      component: {
        type: ComponentType.TextInput,
        custom_id: name,
        style: multiline || value.includes('\n') ? TextInputStyle.Paragraph : TextInputStyle.Short,
        value: value || undefined,
        required: !optional,
        max_length: Math.min(Math.max(maxLength, value.length), LIMITS.formValue),
      },
    })),
  };
}
