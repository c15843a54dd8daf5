export const LIMITS = {
  /** Slack allows 4,000 in `text`, which only notifications and screen readers use. */
  fallbackText: 3000,
  /** Slack is reported to refuse blocks near 13,200 characters. We count their JSON. */
  blocksJson: 12_000,
  messageBlocks: 50,
  viewBlocks: 100,
  header: 150,
  buttonsPerBlock: 25,
  buttonLabel: 75,
  url: 3000,
  formTitle: 24,
  formLabel: 2000,
  formValue: 3000,
  altText: 500,
} as const;
