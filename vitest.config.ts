import { defineConfig } from 'vitest/config';

const shared = {
  // No test mocks a module, so a worker need not load the libraries again for each file.
  isolate: false,
  execArgv: ['--liftoff-only'],
  testTimeout: 60_000,
  hookTimeout: 60_000,
  expect: { poll: { timeout: 20_000, interval: 25 } },
};

export default defineConfig({
  test: {
    globalSetup: ['test/global-setup.ts'],
    maxWorkers: 3,
    projects: [
      {
        test: {
          ...shared,
          name: 'tests',
          include: ['{src,test}/**/*.test.ts'],
          exclude: ['**/*.data.test.ts'],
        },
      },
      // These read public evaluation data, which is not part of the repository.
      { test: { ...shared, name: 'data', include: ['{src,test}/**/*.data.test.ts'] } },
    ],
  },
});
