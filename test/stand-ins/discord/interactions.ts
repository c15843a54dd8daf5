import { randomUUID } from 'node:crypto';
import { ACKNOWLEDGE_WITHIN_MS, INTERACTION } from './application-routes.ts';
import { filePayload, interactionPayload } from './payloads.ts';
import { CHANNEL, type World } from './world.ts';

const OPTION = { text: 3, file: 11 };

/** What a person can do that makes an interaction. Whatever Discord's app would not let them do throws. */
export function createInteractor(world: World, gateway) {
  /** Resolves once the bot has acknowledged, or the time for that is up. */
  async function interact(fields) {
    const socket = gateway.liveSocket();
    if (!socket) throw new Error('The application did not respond: the bot is not connected');
    const interaction = { id: world.nextId(), token: randomUUID(), at: Date.now(), ...fields };
    world.interactions.set(interaction.token, interaction);
    let deadline;
    await new Promise((resolve) => {
      interaction.settle = resolve;
      deadline = setTimeout(resolve, ACKNOWLEDGE_WITHIN_MS);
      world.dispatch('INTERACTION_CREATE', interactionPayload(world, interaction));
    });
    clearTimeout(deadline);
    if (!interaction.acknowledged && gateway.liveSocket() === socket) {
      world.violations.push(`An interaction was not acknowledged within 3 s: ${JSON.stringify(fields.data)}`);
    }
    return {
      id: interaction.id as string,
      acknowledged: Boolean(interaction.acknowledged),
      /** The modal that the bot answered with. */
      form: interaction.modal && formOf(interaction),
      /** As after 15 minutes. */
      expire() {
        interaction.expired = true;
      },
    };
  }

  function formOf({ modal, channel, user, message }) {
    const inputs = modal.components.map(({ label, component }) => ({ label, ...component }));
    return {
      title: modal.title as string,
      /** By label. */
      values: Object.fromEntries(inputs.map((input) => [input.label, input.value ?? ''])),
      /** Takes changes by label or by name. Other inputs keep their values. */
      submit(changes: Record<string, string> = {}) {
        const unknown = Object.keys(changes).find(
          (key) => !inputs.some((input) => [input.label, input.custom_id].includes(key)),
        );
        if (unknown) throw new Error(`The form has no input "${unknown}"`);
        const components = inputs.map(
          ({ label, custom_id, required = true, max_length = 4000, ...input }, index) => {
            const value = changes[label] ?? changes[custom_id] ?? input.value ?? '';
            if ((required && !value) || value.length > max_length)
              throw new Error(`"${label}" does not take that value`);
            return {
              type: 18,
              id: index * 2 + 1,
              component: { type: 4, id: index * 2 + 2, custom_id, value },
            };
          },
        );
        return interact({
          type: INTERACTION.submit,
          channel,
          user,
          message,
          data: { custom_id: modal.custom_id, components },
        });
      },
    };
  }

  return {
    command(channel, user, name: string, values) {
      const command = world.commands.find((candidate) => candidate.name === name);
      if (!command?.contexts?.includes(channel.type === CHANNEL.dm ? 1 : 0))
        throw new Error(`/${name} is not registered here`);
      if (channel.archived) throw new Error('Commands cannot be used in an archived thread');
      const attachments = {};
      const options = Object.entries(values).map(([option, value]) => {
        const type = typeof value === 'string' ? OPTION.text : OPTION.file;
        if (!command.options?.some((known) => known.name === option && known.type === type)) {
          throw new Error(`/${name} has no such option: ${option}`);
        }
        if (type === OPTION.text) return { name: option, type, value };
        const file = world.addFile(value);
        attachments[file.id] = filePayload(world, file);
        return { name: option, type, value: file.id };
      });
      const data = {
        id: command.id,
        type: 1,
        name,
        ...(options.length > 0 && { options, resolved: { attachments } }),
      };
      return interact({ type: INTERACTION.command, channel, user, data });
    },

    click: (message, user, { custom_id }) =>
      interact({
        type: INTERACTION.click,
        channel: message.channel,
        user,
        message,
        data: { component_type: 2, custom_id },
      }),
  };
}
