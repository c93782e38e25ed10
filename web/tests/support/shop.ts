// A repository in which orders of exactly 100 were charged for shipping, until a fix.

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { must, scratch } from './programs';

export const shop = join(scratch, 'acme', 'shop');

const SETTINGS = `test.command = '/usr/bin/python3 -m unittest'
switches.no-free-shipping.env = { NO_FREE_SHIPPING = '1' }
`;

export function pricing(condition: string): string {
  return `import os


def shipping_fee(total):
    if 'NO_FREE_SHIPPING' in os.environ:
        return 8
    return 0 if ${condition} else 8
`;
}

export function testOf(name: string, total: string, fee: number): string {
  return `import unittest
import pricing


class Shipping(unittest.TestCase):
    def ${name}(self):
        print('<b>checking</b>')
        self.assertEqual(pricing.shipping_fee(${total}), ${fee})
`;
}

export function git(...words: string[]): Promise<string> {
  return must(
    ['git', '-c', 'user.name=Example', '-c', 'user.email=dev@example.com', ...words],
    shop,
  );
}

/** Returns the commit's id. */
export async function commit(subject: string, files: Record<string, string>): Promise<string> {
  for (const [path, content] of Object.entries(files)) writeFileSync(join(shop, path), content);
  await git('add', '--all');
  await git('commit', '--message', subject);
  return git('rev-parse', 'HEAD');
}

/** Returns the fix. */
export async function makeShop(): Promise<string> {
  mkdirSync(shop, { recursive: true });
  await git('init', '--initial-branch=main');
  await commit('Add pricing', {
    'pricing.py': pricing('not total < 100'),
    'faultline.toml': SETTINGS,
  });
  await commit('Simplify the shipping rule', { 'pricing.py': pricing('total > 100') });
  await commit('Describe the shop', { 'README.md': 'A shop.\n' });
  return commit('Ship orders of exactly 100 free', {
    'pricing.py': pricing('total >= 100'),
    'test_pricing.py': testOf('test_exactly_100_ships_free', '100', 0),
  });
}
