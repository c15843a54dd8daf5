export { connectDiscord, type DiscordConnection } from './connect.ts';
export { createDiscordSurface } from './surface.ts';
