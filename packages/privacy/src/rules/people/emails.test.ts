import { expect, test } from 'vitest';
import { findEmails } from './emails.ts';

function addressesIn(text) {
  const found = [];
  findEmails(text, found);
  return found.map(({ start, end }) => text.slice(start, end));
}

test.each([
  'y = x@W.T + b',
  'logits = hidden@embedding.weight',
  'out = x@self.fc',
  'return query@keys.transposed',
  'softmax(q@k.mT)',
  'h@layer.fc.T',
  'loss(pred@target.data)',
  'a@b.values',
  'z = x@p.wq',
  'scores@table.rows[0]',
  'self.w@batch.data',
  'tests/a.py-12-@pytest.mark.asyncio',
  '"import x\\n@pytest.mark.slow"',
  'go get golang.org/x/tools@v0.21.0',
  'cache/tools@v1.2.3-pre.mod',
  'npm i @scope/pkg@1.x.beta pkg@2.0.0-rc.next',
  'total = base+@order.id',
  'puts@user.name',
  'valueForKeyPath:@"items.@sum.price"',
  'this@MainActivity.id',
  'Icon@3x.png getty@tty1.service',
  'gitea@code.corp.com:team/shop.git',
  'git clone org-12@github.com:team/shop',
  'scp a.txt deploy@web.corp.com:/srv/www',
  'Ciphers aes256-gcm@openssh.com',
])('%s holds no address', (text) => {
  expect(addressesIn(text)).toEqual([]);
});

const ADDRESSES = ['jane@corp.com', 'j.roe+x@mail.co.uk', 'jane@roe.consulting', 'JANE@CORP.DE', '1234@163.com'];

test.each([
  '_',
  'Write to _.',
  'Jane (_) agreed',
  'Author: Jane <_>',
  'send("_")',
  'EMAIL = _',
  'mailto:_?subject=x',
  '| _ | admin |',
  '+_',
  'curl -u _:pass/word',
  '_: please look',
  'one\\n_\\ntwo',
])('finds the address in %s', (template) => {
  for (const address of ADDRESSES) expect(addressesIn(template.replace('_', address))).toEqual([address]);
});

test.each(['a@b.io', 'jane@self.com', 'jane@corp.com.json', 'me@x.dev'])('%s is an address', (address) => {
  expect(addressesIn(`see ${address}`)).toEqual([address]);
});
