import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: { include: ['packages/**/*.test.ts', 'e2e/**/*.test.ts'], testTimeout: 120_000, maxWorkers: '100%' },
});
