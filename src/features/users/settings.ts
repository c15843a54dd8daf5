import { z } from 'zod';
import type { Button, Card } from '../../core/card.ts';
import { localTime } from '../../core/clock.ts';
import type { Context } from '../../core/context.ts';
import { UserError } from '../../core/errors.ts';
import { defineOperation } from '../../core/operation.ts';
import { escapeMarkdown, oneLine, shorten } from '../../core/text.ts';
import { findTimeZone } from './time-zones.ts';
import { type User, updateUser, userOf } from './users.ts';

const SLOT = 'settings';
const INTERESTS = { most: 30, length: 100 };

const change: Button = { label: 'Change', operation: 'update_settings', opensForm: true };
const describeSettings = ({ timeZone, interests }: User) => ({ timeZone, interests });

function clockLine({ clock }: Context, { timeZone }: User): string {
  const time = localTime(clock.now(), timeZone);
  return timeZone
    ? `${escapeMarkdown(timeZone)}, where it is ${time}`
    : `Not set. By my own clock it is ${time}`;
}

export function settingsCard(ctx: Context, user: User): Card {
  const fields = [
    { name: 'Time zone', value: clockLine(ctx, user) },
    { name: 'Interests', value: escapeMarkdown(user.interests.join(', ')) || 'None yet' },
  ];
  return { title: 'Settings', fields, buttons: [change], slot: SLOT };
}

export function welcomeCard(ctx: Context, user: User): Card {
  const interests = 'what are you interested in? I draw my examples from it.';
  return {
    title: 'Welcome to codde',
    body: user.timeZone
      ? `I have your time zone as ${clockLine(ctx, user)}. And ${interests}`
      : `Which time zone are you in, and ${interests}`,
    note: 'This can wait. /settings has it too.',
    buttons: [
      { ...change, label: 'Answer', style: 'primary' },
      { label: 'Skip', operation: 'skip_welcome' },
    ],
    slot: SLOT,
    taskId: null,
  };
}

export const showSettings = defineOperation({
  name: 'get_settings',
  description: 'Your time zone and interests',
  command: { name: 'settings', leads: true },
  input: z.object({}),
  async run(ctx) {
    const user = await userOf(ctx.db, ctx.userId);
    return { result: describeSettings(user), card: settingsCard(ctx, user) };
  },
});

export const updateSettings = defineOperation({
  name: 'update_settings',
  description: 'Change your time zone or interests',
  input: z.object({
    timeZone: z.string().max(100).optional().describe('A zone, a city or an offset. Empty for none'),
    interests: z
      .union([z.array(z.string()), z.string().transform((line) => line.split(/[,;，、\n]/))])
      .transform((all) => [...new Set(all.map(oneLine).filter(Boolean))])
      .pipe(
        z
          .array(z.string().max(INTERESTS.length, `at most ${INTERESTS.length} characters each`))
          .max(INTERESTS.most, `at most ${INTERESTS.most}`),
      )
      .optional(),
  }),
  async form(ctx) {
    const { timeZone, interests } = await userOf(ctx.db, ctx.userId);
    const fields = [
      {
        name: 'timeZone',
        label: 'Time zone, or a large city near you',
        value: timeZone ?? '',
        maxLength: 100,
      },
      {
        name: 'interests',
        label: 'Interests, with commas between',
        value: interests.join(', '),
        maxLength: 3000,
        multiline: true,
      },
    ];
    return { title: 'Settings', fields: fields.map((field) => ({ ...field, optional: true })) };
  },
  async run(ctx, { timeZone: typed, interests }) {
    const timeZone = typed?.trim() === '' ? null : typed && findTimeZone(typed);
    const problem =
      typed && timeZone === undefined
        ? `I know no time zone “${shorten(typed, 60)}”. Give a large city near you, a name such as Europe/Berlin, or UTC+2.`
        : undefined;
    // A misspelt city should not cost the interests that came with it.
    if (problem && !interests?.length) throw new UserError(problem);
    const before = await userOf(ctx.db, ctx.userId);
    const user = await updateUser(ctx.db, ctx.userId, { timeZone, interests: interests ?? before.interests });
    const warning = problem && ({ body: `⚠️ ${escapeMarkdown(problem)}`, tone: 'warning' } as const);
    return {
      result: { ...describeSettings(user), problem },
      card: { ...settingsCard(ctx, user), ...warning },
    };
  },
});

export const skipWelcome = defineOperation({
  name: 'skip_welcome',
  description: 'Put the first questions away',
  input: z.object({}),
  run: async () => ({
    result: null,
    card: { note: 'Skipped. /settings is there when you want it.', slot: SLOT },
  }),
});
