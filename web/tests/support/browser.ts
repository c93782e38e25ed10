// Drives the Chromium on PATH as a user would.

import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';
import { chromium, type Browser, type Locator, type Page } from 'playwright-core';
import { TIMEOUT_MS } from './programs';

const WIDE = { width: 1280, height: 800 };
const NARROW = { width: 375, height: 740 };

export function launch(): Promise<Browser> {
  const places = (process.env.PATH ?? '').split(':').map((folder) => join(folder, 'chromium'));
  const executablePath = places.find((place) => existsSync(place));
  assert.ok(executablePath, 'chromium is not on PATH');
  return chromium.launch({
    executablePath,
    args: ['--disable-gpu', '--disable-quic'],
    timeout: TIMEOUT_MS,
  });
}

export class Person {
  /** Script errors, violations of the content security policy, and requests to other origins. */
  private readonly problems: string[] = [];

  private constructor(
    readonly page: Page,
    origin: string,
  ) {
    page.on('pageerror', (error) => this.problems.push(error.message));
    page.on('console', (message) => {
      if (/Content Security Policy|Trusted/.test(message.text()))
        this.problems.push(message.text());
    });
    page.on('request', (request) => {
      if (new URL(request.url()).origin !== origin) this.problems.push(request.url());
    });
  }

  /** Opens a browser context with its own cookies and storage. */
  static async at(browser: Browser, origin: string): Promise<Person> {
    const context = await browser.newContext({ baseURL: origin, viewport: WIDE, locale: 'en-GB' });
    context.setDefaultTimeout(TIMEOUT_MS);
    return new Person(await context.newPage(), origin);
  }

  async open(path: string): Promise<void> {
    await this.page.goto(path);
  }

  async signIn(token: string): Promise<void> {
    await this.page.getByLabel('Token').fill(token);
    await this.page.keyboard.press('Enter');
  }

  button(name: string, within: Page | Locator = this.page): Locator {
    return within.getByRole('button', { name, exact: true });
  }

  card(name: string): Locator {
    return this.page.getByRole('region', { name, exact: true });
  }

  row(text: string): Locator {
    return this.page.getByRole('row').filter({ hasText: text });
  }

  get dialog(): Locator {
    return this.page.getByRole('dialog');
  }

  async follow(name: string | RegExp, within: Page | Locator = this.page): Promise<void> {
    await within.getByRole('link', { name, exact: true }).first().click();
  }

  async sees(text: string | RegExp, within: Page | Locator = this.page): Promise<void> {
    await within.getByText(text, { exact: true }).filter({ visible: true }).first().waitFor();
  }

  /** Fills in the open dialog by its labels, and confirms it. */
  async answer(confirm: string, fields: Record<string, string> = {}): Promise<void> {
    for (const [label, value] of Object.entries(fields)) {
      await this.dialog.getByLabel(label, { exact: true }).fill(value);
    }
    await this.button(confirm, this.dialog).click();
  }

  /** Waits for the job on the page to end, and checks its verdict or state. */
  async seesVerdict(expected: string): Promise<void> {
    const verdict = this.page.getByRole('status', { name: 'Verdict' });
    await verdict.locator('.badge:not(.busy)').waitFor();
    assert.equal(
      await verdict.locator('.badge > :last-child').innerText(),
      expected,
      await verdict.innerText(),
    );
  }

  /**
   * Checks the current view in the light theme on a wide screen, and in the dark theme on a narrow
   * one. If SCREENSHOTS names a folder, saves a screenshot of each there.
   */
  async inspect(name: string): Promise<void> {
    const { page } = this;
    await page.locator('.loading').first().waitFor({ state: 'detached' });
    if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
    for (const [colorScheme, size] of [
      ['dark', NARROW],
      ['light', WIDE],
    ] as const) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize(size);
      const folder = process.env.SCREENSHOTS;
      if (folder)
        await page.screenshot({ path: join(folder, `${name}-${colorScheme}.png`), fullPage: true });
      assert.deepEqual(await this.seriousFindings(), [], `${name}, ${colorScheme}`);
      const width = await page.evaluate(() => document.documentElement.scrollWidth);
      assert.ok(width <= size.width, `${name} is ${width} px wide on a screen of ${size.width}`);
    }
    assert.deepEqual(this.problems, []);
  }

  private async seriousFindings(): Promise<string[]> {
    const { violations } = await this.page.evaluate(() =>
      (window as unknown as { axe: typeof axe }).axe.run({
        resultTypes: ['violations'],
        preload: false,
      }),
    );
    return violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  }
}
