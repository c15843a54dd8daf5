// The format is a promise: see docs/storage.md before changing it.
import { z } from 'zod';

export const FORMAT = 'codde-backup';
export const FORMAT_VERSION = 1;

export const headerSchema = z.object({
  format: z.literal(FORMAT),
  version: z.literal(FORMAT_VERSION),
  migration: z.string(),
  takenAt: z.string(),
  sequences: z.record(z.string(), z.string()),
});
export const tableSchema = z.object({ table: z.string(), columns: z.array(z.string()) });
export const rowSchema = z.array(z.string().nullable());
export const trailerSchema = z.object({ rows: z.number(), sha256: z.string() });

export type Header = z.infer<typeof headerSchema>;
export type TableHeading = z.infer<typeof tableSchema>;
/** Each value in PostgreSQL's text form, which is exact for every type. */
export type Row = z.infer<typeof rowSchema>;
export type Trailer = z.infer<typeof trailerSchema>;

/** Rows move in batches of about this size, so that memory does not grow with the database. */
export const BATCH_BYTES = 4 * 1024 * 1024;
