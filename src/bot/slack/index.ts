import type { Adapter } from '../platform.ts';
import { connectSlack } from './connect.ts';
import { createSlackSurface } from './surface.ts';

export const adapter: Adapter = { createSurface: createSlackSurface, connect: connectSlack };
