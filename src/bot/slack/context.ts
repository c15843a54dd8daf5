import type { Log } from '../../core/log.ts';
import type { Lanes } from '../lanes.ts';
import type { Intake } from '../platform.ts';
import type { Api } from './api.ts';
import type { People } from './people.ts';
import type { Writer } from './writer.ts';

/** What the handlers of incoming events share. */
export interface Context {
  api: Api;
  writer: Writer;
  log: Log;
  intake: Intake;
  lanes: Lanes;
  people: People;
  botId: string;
}
