// `faultline ui`, on embedded data.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { launch, Person } from './support/browser';
import { cleanUp, Daemon, must, scratch } from './support/programs';
import { makeShop, shop } from './support/shop';

const data = `--data-dir=${scratch}/embedded`;
const fix = await makeShop();
await must(
  ['faultline', 'incident', 'create', '--title=Charged at 100', `--fix=${fix}`, data],
  shop,
);
const ui = new Daemon(['faultline', 'ui', data]);
const link = await ui.says(/(http:\S+)\n/);
const { origin } = new URL(link);
const browser = await launch();
const owner = await Person.at(browser, origin);

await test('the link signs one browser in, and no one else gets in', async () => {
  await owner.open(link);
  await owner.sees('Embedded');
  assert.equal(owner.page.url(), `${origin}/`);

  const latecomer = await Person.at(browser, origin);
  await latecomer.open(link);
  await latecomer.sees(/This link has been used/);
  const answer = await fetch(`${origin}/api/v1/ListJobs`, { method: 'POST', body: '{}' });
  assert.equal(answer.status, 401);
});

await test('it runs the jobs that the console starts', async () => {
  await owner.open('/incidents/1');
  await owner.button("Prove the fix's test").click();
  await owner.answer('Prove');
  await owner.seesVerdict('Proven');
  await owner.follow('Test 1');
  await owner.button('Re-prove now').click();
  await owner.seesVerdict('Still guarding');
});

await test('Ctrl-C ends it, and the page says so', async () => {
  assert.equal(await ui.stop('SIGINT'), 0);
  await owner.follow('Jobs');
  await owner.sees('The coordinator cannot be reached.');
  await owner.inspect('unreachable');
});

await browser.close();
await cleanUp();
