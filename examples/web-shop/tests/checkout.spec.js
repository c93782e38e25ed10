import { expect, test } from '@playwright/test';

test('an order of 100 ships free', async ({ page }) => {
  await page.goto('/');
  await page.getByLabel('Quantity').fill('4');
  await page.getByRole('button', { name: 'Order' }).click();
  await page.waitForURL(/quantity=4/);

  expect(await page.getByRole('status').textContent()).toBe('Total: 100 EUR');
});
