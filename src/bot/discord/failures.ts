import { RESTJSONErrorCodes as Code } from 'discord.js';
import { messageOf } from '../../core/errors.ts';
import { SurfaceError } from '../platform.ts';
import { hasCode, isRefusal } from './api.ts';

const MESSAGE_GONE = [
  Code.UnknownMessage,
  Code.MaximumNumberOfEditsToMessagesOlderThanOneHourReached,
  Code.CannotEditMessageAuthoredByAnotherUser,
];

/** Runs a call to Discord, so that it can only reject with a `SurfaceError`. */
export async function asSurfaceCall<Result>(call: () => Promise<Result>): Promise<Result> {
  try {
    return await call();
  } catch (error) {
    if (error instanceof SurfaceError) throw error;
    // The original error is not kept as the cause: it holds the request, and so the user's text.
    if (!isRefusal(error))
      throw new SurfaceError('unknown', `The call to Discord failed: ${messageOf(error)}`);
    const code = hasCode(error, ...MESSAGE_GONE) ? 'message-gone' : 'refused';
    throw new SurfaceError(code, `Discord refused: ${error.message} (${error.code})`);
  }
}
