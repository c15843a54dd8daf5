import type { REST } from 'discord.js';
import type { Log } from '../../core/log.ts';
import type { Lanes } from '../lanes.ts';
import type { Intake } from '../platform.ts';
import type { Channel } from './payloads.ts';

/** What the handlers of incoming events share. */
export interface Context {
  rest: REST;
  log: Log;
  intake: Intake;
  lanes: Lanes;
  botId: string;
  /** From what the gateway has told us, or else by asking. */
  findChannel(id: string): Promise<Channel>;
  findBotRole(guildId: string): string | undefined;
}
