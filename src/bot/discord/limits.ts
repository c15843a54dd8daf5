/** Discord's limits. It counts code points; we count UTF-16 units, which is never less. */
export const LIMITS = {
  content: 2000,
  embedTotal: 6000,
  title: 256,
  url: 2048,
  description: 4096,
  fields: 25,
  fieldName: 256,
  fieldValue: 1024,
  rows: 5,
  buttonsPerRow: 5,
  buttonLabel: 80,
  formLabel: 45,
  formValue: 4000,
  commandDescription: 100,
  threadName: 100,
  historyPage: 100,
} as const;
