import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { buttonsOf, findButton, readBlocks } from './blocks.ts';
import { payloadOf } from './messages.ts';
import { DEADLINE_MS } from './methods.ts';
import { manifest, type World } from './world.ts';

const HOME_WAIT_MS = 20_000;

/** What Slack makes of typed text: entities, and brackets around links. A typed `<@U…>` stands for a mention. */
export function encode(text: string): string {
  return text
    .replaceAll('&', '&amp;')
    .replace(/<@U\w+>|[<>]/g, (found) => ({ '<': '&lt;', '>': '&gt;' })[found] ?? found)
    .replace(/https?:\/\/(?:(?!&gt;)[^\s`])*[\w/=]/g, '<$&>')
    .replaceAll('✅', ':white_check_mark:');
}

/** What a person can do that makes an interaction. Whatever Slack's app would not let them do throws. */
export function createInteractor(world: World, socketMode) {
  const who = (user) => ({
    team: { id: world.teamId },
    user: { id: user.id, username: user.name.toLowerCase(), team_id: world.teamId },
  });

  /** Resolves once the bot has acknowledged, and has opened the form if the button is one that opens a form. */
  async function interact(type: string, payload, { opensForm = false, ...fields }) {
    if (!socketMode.liveSocket()) throw new Error('The app did not respond: the bot is not connected');
    const id = randomUUID();
    const interaction = { at: Date.now(), responses: 0, view: undefined, ...fields };
    const answered = new Promise((resolve) => Object.assign(interaction, { answered: resolve }));
    world.interactions.set(id, interaction);
    const responseUrl = fields.channel && { response_url: `${world.url}/response/${id}` };
    const acknowledged = await socketMode.send(type, { ...payload, ...responseUrl, trigger_id: id });
    if (opensForm) await Promise.race([answered, refused(fields), sleep(DEADLINE_MS, null, { ref: false })]);
    return {
      id,
      acknowledged: acknowledged as boolean,
      form: interaction.view && formOf(interaction.view, fields.user),
      /** As after 30 minutes. */
      expire: () => void Object.assign(interaction, { expired: true }),
    };
  }

  /** Resolves when the bot has written something in place of a form. */
  async function refused({ user, channel = world.directChannel(user) }: Record<string, never>) {
    const before = channel.messages.length;
    for (let waited = 0; waited < DEADLINE_MS && channel.messages.length === before; waited += 20)
      await sleep(20, null, { ref: false });
  }

  function formOf(view, user) {
    const inputs = view.blocks.filter((block) => block.type === 'input');
    return {
      title: view.title.text as string,
      /** By label. */
      values: Object.fromEntries(
        inputs.map(({ label, element }) => [label.text, element.initial_value ?? '']),
      ),
      /** Takes changes by label or by name. Other inputs keep their values. */
      submit(changes: Record<string, string> = {}) {
        const names = inputs.flatMap((input) => [input.label.text, input.block_id]);
        const unknown = Object.keys(changes).find((key) => !names.includes(key));
        if (unknown) throw new Error(`The form has no input "${unknown}"`);
        const answers = inputs.map(({ label, block_id, optional, element }) => {
          const value = changes[label.text] ?? changes[block_id] ?? element.initial_value ?? '';
          if (!(optional || value) || value.length > (element.max_length ?? 3000))
            throw new Error(`"${label.text}" does not take that value`);
          return [block_id, { [element.action_id]: { type: element.type, value: value || null } }];
        });
        const filled = { ...view, state: { values: Object.fromEntries(answers) } };
        return interact('interactive', { type: 'view_submission', ...who(user), view: filled }, { user });
      },
    };
  }

  function press(button, where, fields) {
    const actions = [{ ...button, action_ts: world.nextTs() }];
    const payload = { type: 'block_actions', ...who(fields.user), ...where, actions };
    return interact('interactive', payload, { ...fields, opensForm: button.action_id.startsWith('form:') });
  }

  return {
    command(channel, user, name: string, rest: string) {
      const isRegistered = manifest.features.slash_commands.some(({ command }) => command === `/${name}`);
      if (!world.options.scopes.includes('commands')) throw new Error(`/${name} is not a valid command`);
      const payload = {
        command: isRegistered ? `/${name}` : '/codde',
        text: encode(isRegistered ? rest : `${name} ${rest}`.trim()),
        team_id: world.teamId,
        channel_id: channel.id,
        channel_name: channel.name,
        user_id: user.id,
        user_name: user.name.toLowerCase(),
      };
      return interact('slash_commands', payload, { channel, user });
    },

    click(message, user, button) {
      const { channel, ts, threadTs, onlyFor } = message;
      const where = {
        channel: { id: channel.id, name: channel.name },
        container: {
          type: 'message',
          channel_id: channel.id,
          message_ts: ts,
          thread_ts: threadTs,
          is_ephemeral: Boolean(onlyFor),
        },
        ...(!onlyFor && { message: payloadOf(world, message) }),
      };
      return press(button, where, { channel, user, message });
    },

    /** Resolves once the bot has published the tab. What it gives stays up to date. */
    async openHome(user = world.owner) {
      const before = world.homes.get(user.id);
      const view = () => world.homes.get(user.id);
      const channel = world.directChannel(user).id;
      const event = {
        type: 'app_home_opened',
        user: user.id,
        channel,
        tab: 'home',
        event_ts: world.nextTs(),
      };
      world.dispatch('app_home_opened', event);
      for (const start = Date.now(); view() === before; await sleep(10)) {
        if (Date.now() - start > HOME_WAIT_MS) throw new Error('The bot published no Home tab');
      }
      return {
        get text(): string {
          return readBlocks(view().blocks);
        },
        get buttons(): string[] {
          return buttonsOf(view().blocks).map((button) => button.text.text);
        },
        get blocks() {
          return view().blocks;
        },
        click(label: string | RegExp) {
          const button = findButton(view().blocks, label);
          if (!button) throw new Error(`No button "${label}" on the Home tab`);
          return press(button, { container: { type: 'view', view_id: view().id }, view: view() }, { user });
        },
      };
    },
  };
}
