import { test } from 'vitest';
import { startRig } from '../../../test/stand-ins/slack/rig.ts';

const CARD = {
  body: 'A concept',
  buttons: [
    { id: 'card:save', label: 'Save' },
    { id: 'card:edit', label: 'Edit', opensForm: true },
  ],
};
const formWith = (value: string) => ({
  title: 'Edit the concept',
  fields: [
    { name: 'title', label: 'Title', value, maxLength: 200 },
    { name: 'tags', label: 'Tags', value: '', maxLength: 200, optional: true },
  ],
});

test.concurrent('slash commands keep the rest of their line', async (context) => {
  const { expect } = context;
  const { connect, slack, dm, intake } = await startRig(context);
  await connect();
  slack.deliverNextTwice();
  await dm.command('spark', { url: 'https://a.org/?x=1&y=2' });
  await dm.command('Concepts', 'a < b\nand more');
  await dm.command('codde');
  await expect
    .poll(() => intake.events)
    .toMatchObject([
      {
        type: 'command',
        name: 'spark',
        options: 'https://a.org/?x=1&y=2',
        place: dm.place,
        respond: undefined,
      },
      { name: 'concepts', options: 'a < b\nand more' },
      { name: 'help', options: '' },
    ]);
});

test.concurrent('a command is acknowledged while its place is held up', async (context) => {
  const { connect, dm, intake } = await startRig(context);
  await connect();
  let release;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  intake.onEvent = () => held;
  dm.send('slow');
  context.expect((await dm.command('tasks')).acknowledged).toBe(true);
  release();
  await context.expect.poll(() => intake.events.map(({ type }) => type)).toEqual(['message', 'command']);
});

test.concurrent('in a shared place only the sender sees an answer, with or without the bot in it', async (context) => {
  const { expect } = context;
  const { connect, slack, intake, startThread } = await startRig(context);
  await connect();
  intake.onEvent = (event) => event.text !== 'A paper' && event.respond({ body: 'Your goals' });
  const thread = startThread(slack.addChannel());
  const foreign = slack.addChannel();
  foreign.removeBot();
  thread.send('!goals');
  await foreign.command('goals');
  for (const chat of [thread, foreign]) {
    await expect.poll(chat.botMessages).toMatchObject([{ text: 'Your goals', ephemeral: true }]);
    expect(chat.as(slack.addUser('Eve')).text()).toBe('');
  }
});

test.concurrent('an answer that cannot be ephemeral goes to the DM', async (context) => {
  const { expect } = context;
  const { connect, slack, dm, intake } = await startRig(context);
  await connect();
  const channel = slack.addChannel();
  intake.onEvent = (event) => event.respond({ body: 'Notes', file: { name: 'notes.md', text: 'All of it' } });
  await channel.command('export');
  await expect.poll(channel.text).toContain('in a DM');
  expect(dm.last().files).toMatchObject([{ name: 'notes.md', text: 'All of it' }]);

  intake.onEvent = (event) => event.respond({ body: 'Your goals' });
  slack.fail('answer', 500, { times: 2 });
  await channel.command('goals');
  await expect.poll(() => dm.last().text).toBe('Your goals');
});

test.concurrent('a command in a DM with someone else moves to the DM with the bot', async (context) => {
  const { connect, slack, dm, intake } = await startRig(context);
  await connect();
  const other = slack.addChannel('directmessage', 'other-dm');
  await other.command('spark', 'entropy');
  await context.expect.poll(other.text).toContain('your DM with me');
  context.expect(intake.events).toMatchObject([{ name: 'spark', place: dm.place }]);
});

test.concurrent('a click is in the place of its message', async (context) => {
  const { connect, slack, dm, intake, surface } = await startRig(context);
  const root = await surface.post(dm.place, CARD, 'one');
  const thread = dm.threadOf({ id: root });
  await surface.post(thread.place, CARD, 'two');
  await connect();
  slack.deliverNextTwice();
  await thread.click('Save');
  await context.expect.poll(() => intake.events).toHaveLength(1);
  await dm.click('Save');
  await context.expect
    .poll(() => intake.events)
    .toMatchObject([
      { type: 'click', buttonId: 'card:save', place: thread.place },
      { type: 'click', buttonId: 'card:save', place: dm.place },
    ]);
});

test.concurrent('a form opens filled in, and its answers come back in its place', async (context) => {
  const { expect } = context;
  const { connect, slack, intake, surface, startThread } = await startRig(context);
  const thread = startThread(slack.addChannel());
  await surface.post(thread.place, CARD, 'key');
  await connect();
  intake.openForm = async () => ({ form: formWith('Entropy') });
  slack.deliverNextTwice();
  const { form } = await thread.click('Edit');
  expect(form.values).toEqual({ Title: 'Entropy', Tags: '' });
  await form.submit({ Title: 'a < b' });
  await expect
    .poll(() => intake.events)
    .toMatchObject([
      { type: 'click', buttonId: 'card:edit', place: thread.place, formValues: { title: 'a < b', tags: '' } },
    ]);
});

test.concurrent('a form that does not open says why', async (context) => {
  const { expect } = context;
  const { connect, slack, dm, intake, surface } = await startRig(context);
  await surface.post(dm.place, CARD, 'key');
  await connect();
  await dm.click('Edit');
  await expect.poll(() => dm.last().text).toBe('No form.');
  intake.openForm = async () => ({ form: formWith('x'.repeat(3001)) });
  await dm.click('Edit');
  await expect.poll(() => dm.last().text).toContain('too long');
  intake.openForm = async () => ({ form: formWith('Entropy') });
  slack.fail('views.open', { error: 'expired_trigger_id' });
  await dm.click('Edit');
  await expect.poll(() => dm.last().text).toContain('click again');
  expect(await surface.postedSince(dm.place, new Date(0))).toHaveLength(1);
});

test.concurrent('the Home tab is the dashboard, acts in the DM and is drawn again', async (context) => {
  const { expect } = context;
  const { connect, slack, dm, intake } = await startRig(context);
  await connect();
  intake.dashboard = async ({ name }, place) => [
    { ...CARD, title: `${name} in ${place.id}`, body: `Clicks: ${intake.events.length}` },
  ];
  intake.openForm = async () => ({ form: formWith('Entropy') });
  const home = await slack.openHome();
  expect(home.text).toBe(`Ada in ${dm.id}\nClicks: 0`);
  await home.click('Save');
  await expect.poll(() => home.text).toContain('Clicks: 1');
  await (await home.click('Edit')).form.submit();
  await expect.poll(() => home.text).toContain('Clicks: 2');
  expect(intake.events.map(({ place }) => place)).toEqual([dm.place, dm.place]);
});
