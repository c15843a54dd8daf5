import { describe, test } from 'vitest';
import { startRig } from '../../../test/stand-ins/discord/rig.ts';

const field = { name: 'insight', label: 'Core insight', value: 'Old words', maxLength: 500 };
const editCard = { title: 'Saved', buttons: [{ id: 'b:1', label: 'Edit', opensForm: true }] };
const saveCard = { body: 'Go on.', buttons: [{ id: 'b:2', label: 'Save' }] };

function gate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

describe.concurrent('commands', () => {
  test('carry their text and file options', async (t) => {
    const { dm, intake, connect, discord } = await startRig(t);
    await connect();
    await dm.command('spark', { url: 'https://example.org/a', file: { name: 'a.md', content: '# A' } });
    await t.expect.poll(() => intake.events).toHaveLength(1);
    const [event] = intake.events;
    t.expect(event).toMatchObject({
      type: 'command',
      name: 'spark',
      place: dm.place,
      sender: { id: discord.owner.id },
    });
    t.expect(event.options).toEqual({ url: 'https://example.org/a' });
    t.expect(String(await event.attachments[0].download())).toBe('# A');
  });

  test('are acknowledged while the intake hangs, and leave no placeholder', async (t) => {
    const { dm, intake, connect } = await startRig(t);
    const { open, opened } = gate();
    intake.onEvent = () => opened;
    await connect();
    dm.send('holds the lane');
    t.expect((await dm.command('help')).acknowledged).toBe(true);
    t.expect(dm.last().thinking).toBe(true);
    open();
    await t.expect.poll(dm.botMessages).toEqual([]);
  });

  test('an answer in a DM replaces the placeholder, and can be edited like any message', async (t) => {
    const { dm, intake, connect, surface } = await startRig(t);
    let answer;
    intake.onEvent = async (event) => {
      answer = await event.respond({ title: 'Help', body: 'Six commands' });
    };
    await connect();
    await dm.command('help');
    await t.expect.poll(() => intake.events).toHaveLength(1);
    t.expect(dm.botMessages()).toMatchObject([
      { id: answer.messageId, text: 'Help\nSix commands', ephemeral: false, thinking: false },
    ]);
    await surface.edit(dm.place, answer.messageId, { body: 'Newer' });
    t.expect(dm.text()).toBe('Newer');
  });

  test('a long answer in a server arrives whole, and only its sender sees it', async (t) => {
    const { discord, intake, connect } = await startRig(t);
    const channel = discord.addChannel();
    const body = Array.from({ length: 500 }, (_, index) => `Line ${index}`).join('\n');
    let answer;
    intake.onEvent = async (event) => {
      answer = await event.respond({ body });
    };
    await connect();
    await channel.command('help');
    await t.expect.poll(() => intake.events).toHaveLength(1);
    t.expect(channel.botMessages()).toHaveLength(3);
    t.expect(channel.text()).toBe(body);
    t.expect(channel.as(discord.addUser('Ada')).messages()).toEqual([]);
    t.expect(answer.messageId).toBeUndefined();
  });

  test('one delivered twice is taken once and keeps its answer', async (t) => {
    const { discord, dm, intake, connect } = await startRig(t);
    intake.onEvent = (event) => event.respond?.({ body: 'Once' });
    await connect();
    discord.deliverNextTwice();
    await dm.command('help');
    dm.send('after');
    await t.expect.poll(intake.texts).toEqual(['after']);
    t.expect(intake.events).toHaveLength(2);
    t.expect(dm.text()).toBe('Once');
  });

  test.for([500, 'drop-after'] as const)(
    'survive %s on the acknowledgement and on the answer',
    async (fault, t) => {
      const { discord, dm, intake, connect } = await startRig(t);
      intake.onEvent = (event) => event.respond({ body: 'Here' });
      await connect();
      discord.fail('acknowledge', fault);
      discord.fail('answer', fault);
      await dm.command('help');
      await t.expect.poll(() => intake.events).toHaveLength(1);
      t.expect(dm.botMessages()).toMatchObject([{ text: 'Here' }]);
    },
  );

  test('are acknowledged in time when the first try gets no answer', async (t) => {
    const { discord, dm, connect } = await startRig(t);
    await connect();
    discord.fail('acknowledge', 'hang');
    t.expect((await dm.command('help')).acknowledged).toBe(true);
  });

  test('with an expired token, the answer is posted in a DM and kept back in a server', async (t) => {
    const { discord, dm, intake, connect } = await startRig(t);
    const channel = discord.addChannel();
    const { open, opened } = gate();
    intake.onEvent = (event) => opened.then(() => event.respond({ body: 'Private' }));
    await connect();
    for (const chat of [dm, channel]) (await chat.command('help')).expire();
    open();
    await t.expect.poll(() => intake.events).toHaveLength(2);
    t.expect(dm.last().text).toBe('Private');
    t.expect(channel.text()).toBe('');
  });
});

describe.concurrent('buttons', () => {
  test('a click is answered in private and leaves its message alone', async (t) => {
    const { dm, intake, connect, surface } = await startRig(t);
    intake.onEvent = (event) => event.respond({ body: 'Saved already.' });
    await surface.post(dm.place, saveCard, 'k');
    await connect();
    await dm.click('Save');
    await t.expect
      .poll(() => intake.events)
      .toMatchObject([{ type: 'click', buttonId: 'b:2', formValues: undefined }]);
    t.expect(dm.botMessages()).toMatchObject([
      { text: 'Go on.' },
      { text: 'Saved already.', ephemeral: true },
    ]);
  });

  test('a click in an archived thread still counts', async (t) => {
    const { discord, intake, connect, surface } = await startRig(t);
    const channel = discord.addChannel();
    const place = await surface.threads.open(channel.place, { name: 'A', senderId: discord.owner.id });
    await surface.post(place, saveCard, 'k');
    const [thread] = channel.threads();
    thread.archive();
    intake.onEvent = (event) => event.respond({ body: 'Done' });
    await connect();
    await thread.click('Save');
    await t.expect.poll(() => intake.events).toMatchObject([{ type: 'click', place }]);
  });

  test('a form opens with its values and comes back as a click', async (t) => {
    const { dm, intake, connect, surface } = await startRig(t);
    const tags = { name: 'tags', label: 'T'.repeat(60), value: '', maxLength: 9000, optional: true };
    const title = { name: 'title', label: 'Title', value: 'Longer than its limit', maxLength: 5 };
    intake.openForm = async (_, buttonId) => ({
      form: { title: `${buttonId} ${'x'.repeat(60)}`, fields: [field, tags, title] },
    });
    await surface.post(dm.place, editCard, 'k');
    await connect();
    const { form } = await dm.click('Edit');
    t.expect(form.title).toMatch(/^b:1 x+…$/);
    t.expect(form.values['Core insight']).toBe('Old words');
    await form.submit({ 'Core insight': 'New words' });
    await t.expect
      .poll(() => intake.events)
      .toMatchObject([
        {
          type: 'click',
          buttonId: 'b:1',
          formValues: { insight: 'New words', tags: '', title: title.value },
        },
      ]);
  });

  test.for([
    ['is refused', async () => ({ refusal: { body: 'Not yours.' } }), 'Not yours.'],
    ['fails', () => Promise.reject(new Error('down')), 'click again'],
    ['never comes', () => new Promise(() => {}), 'click again'],
    [
      'would lose text',
      async () => ({ form: { title: 'Edit', fields: [{ ...field, value: 'x'.repeat(4001) }] } }),
      '4,000',
    ],
  ])('says why when a form %s', async ([, openForm, expected], t) => {
    const { dm, intake, connect, surface } = await startRig(t);
    intake.openForm = openForm;
    await surface.post(dm.place, editCard, 'k');
    await connect();
    t.expect(await dm.click('Edit')).toMatchObject({ acknowledged: true, form: undefined });
    await t.expect
      .poll(dm.last)
      .toMatchObject({ text: t.expect.stringContaining(expected), ephemeral: true });
  });
});
