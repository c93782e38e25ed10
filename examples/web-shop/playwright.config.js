import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { env } from 'node:process';

import { defineConfig } from '@playwright/test';

// If there is no chromium on PATH, Playwright uses the browser that it installed.
const chromium = env.PATH.split(delimiter)
  .map((folder) => join(folder, 'chromium'))
  .find(existsSync);

export default defineConfig({
  testDir: 'tests',
  timeout: 120_000,
  use: {
    baseURL: 'http://127.0.0.1:8080',
    launchOptions: { executablePath: chromium },
  },
});
