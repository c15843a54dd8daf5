import type { Adapter } from '../platform.ts';
import { connectDiscord } from './connect.ts';
import { createDiscordSurface } from './surface.ts';

export const adapter: Adapter = { createSurface: createDiscordSurface, connect: connectDiscord };
