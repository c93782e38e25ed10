// The JSON API and its guards, from curl.

import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import {
  cleanUp,
  Daemon,
  eventually,
  must,
  run,
  scratch,
  startCoordinator,
} from './support/programs';

const coordinator = await startCoordinator();
const origin = `http://127.0.0.1:${coordinator.webPort}`;
const bearer = ['--oauth2-bearer', coordinator.token];
const JOB = '{"spec": {"repository": {"url": "/shop"}, "timeTravel": {"fix": {"revision": "v2"}}}}';

/** The status line, the headers and the body. */
async function curl(url: string, ...flags: string[]): Promise<string> {
  return (await run(['curl', '--silent', '--include', '--header', 'Expect:', ...flags, url])).out;
}

function api(method: string, body: string, flags = bearer): Promise<string> {
  return curl(`${origin}/api/v1/${method}`, '--data-binary', body, ...flags);
}

function valueOf(field: string, answer: string): string {
  const value = new RegExp(`"${field}":"([^"]+)"`).exec(answer)?.[1];
  assert.ok(value, answer);
  return value;
}

async function newCertificate(name: string): Promise<void> {
  const request = 'openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes';
  const names = `-subj /CN=${name} -addext subjectAltName=IP:127.0.0.1`;
  await must(`${request} ${names} -keyout ${name}.key -out ${name}.pem`.split(' '));
}

await test('a bearer token calls a method, and is held to its role', async () => {
  assert.match(await api('GetProfile', ''), /200 OK.*"name":"default\/admin"/s);
  assert.match(await curl(`${origin}/api/v1/GetProfile`, '-X', 'POST', ...bearer), /200 OK/);
  assert.match(await api('GetProfile', '', []), /401.*"UNAUTHENTICATED"/s);

  await api('SetUser', '{"user": {"name": "reader", "role": "ROLE_VIEWER"}}');
  const viewer = [
    '--oauth2-bearer',
    valueOf('secret', await api('CreateToken', '{"user": "reader"}')),
  ];
  assert.match(await api('ListJobs', '{}', viewer), /200 OK/);
  assert.match(await api('CreateJob', JOB, viewer), /403.*needs the role member/s);

  await api('CreateTenant', '{"name": "other"}');
  const inOther = ['--header', 'Faultline-Tenant: other'];
  assert.match(await api('GetProfile', '', [...bearer, ...inOther]), /"tenant":"other"/);
  assert.match(await api('GetProfile', '', [...viewer, ...inOther]), /403/);
});

await test('bad input is refused with its cause', async () => {
  assert.match(await api('ListJobs', '{"pageSise": 1}'), /400.*pageSise/s);
  assert.match(await api('ListJobs', '{'), /400.*INVALID_ARGUMENT/s);
  assert.match(await api('GetJob', '{"id": "99"}'), /404.*NOT_FOUND/s);
  assert.match(await api('Exchange', '{}'), /404.*there is no method/s);
  assert.match(await curl(`${origin}/api/v1/ListJobs`, ...bearer), /400.*called with POST/s);

  writeFileSync(join(scratch, 'large'), `{"content": "${'A'.repeat(5 << 20)}"}`);
  assert.match(await api('Upload', '@large'), /200 OK.*digest/s);
  const announced = [...bearer, '--header', `Content-Length: ${5 << 20}`];
  assert.match(await api('ListJobs', '{}', announced), /413.*the body is over/s);
});

await test('a stream is a line for each answer, and a last one for an error', async () => {
  const id = JSON.stringify({ id: valueOf('id', await api('CreateJob', JOB)) });
  const watch = new Daemon(['curl', '-sN', ...bearer, '-d', id, `${origin}/api/v1/WatchJob`]);
  await watch.says(/^(\{"result":.*"no runner is connected".*\})\n/);
  assert.match(await api('GetLoad', ''), /"waiting":1\}\]/);
  assert.doesNotMatch(
    await api('GetLoad', '', [...bearer, '-H', 'Faultline-Tenant: other']),
    /waiting/,
  );
  await api('CancelJob', id);
  await watch.says(/(JOB_STATE_CANCELLED)/);
  assert.match(await api('WatchJob', '{"id": "99"}'), /\{"error":\{"code":"NOT_FOUND"/);
});

await test('a session needs both its cookie and its header, and ends with its token', async () => {
  const made = await api('CreateToken', '{}');
  const token = valueOf('secret', made);
  const start = `${origin}/session/start`;
  assert.match(await curl(start, '--data', `"${token}"`), /400.*Content-Type/s);
  assert.match(await curl(start, '--json', '"wrong"'), /401/);

  const answer = await curl(start, '--json', `"${token}"`, '--cookie-jar', 'jar');
  assert.match(answer, /Set-Cookie: .*; HttpOnly; SameSite=Strict/);
  assert.ok(!answer.includes(token));
  const cookie = ['--cookie', 'jar'];
  const header = ['--header', `Faultline-Csrf: ${valueOf('csrf', answer)}`];
  assert.match(await api('GetProfile', '', cookie), /401 Unauthorized/);
  assert.match(await api('GetProfile', '', header), /401 Unauthorized/);
  assert.match(await api('GetProfile', '', [...cookie, ...header]), /200 OK/);

  await api('RevokeToken', JSON.stringify({ id: valueOf('id', made) }));
  assert.match(await api('GetProfile', '', [...cookie, ...header]), /401.*revoked/s);
});

await test('pages carry a strict policy, and plain HTTP answers only to loopback names', async () => {
  assert.match(
    await curl(`${origin}/jobs/1`),
    /Content-Security-Policy: default-src 'none'.*<!doctype/s,
  );
  assert.match(await curl(origin, '--header', 'Host: localhost:8080'), /200 OK/);
  assert.match(await curl(origin, '--header', 'Host: rebound.example'), /403 Forbidden/);

  const flags = ['--data-dir=exposed', '--listen=127.0.0.1:0', '--web-listen=0.0.0.0:0'];
  const exposed = await run(['faultline-coordinator', ...flags]);
  assert.equal(exposed.exitCode, 2);
  assert.match(exposed.err, /without TLS would expose tokens/);
});

await test("TLS uses gRPC's certificates, and takes up a renewal", async () => {
  await Promise.all(['server', 'client', 'stranger'].map(newCertificate));
  const { webPort, token } = await startCoordinator([
    '--tls-cert=server.pem',
    '--tls-key=server.key',
    '--client-ca=client.pem',
  ]);
  const signIn = (...flags: string[]): Promise<string> =>
    curl(
      `https://127.0.0.1:${webPort}/session/start`,
      '--cacert',
      'server.pem',
      '--json',
      `"${token}"`,
      ...flags,
    );
  const client = ['--cert', 'client.pem', '--key', 'client.key'];
  assert.match(await signIn(...client), /Set-Cookie: __Host-.*; Secure/);
  assert.equal(await signIn(), '');
  assert.equal(await signIn('--cert', 'stranger.pem', '--key', 'stranger.key'), '');

  await newCertificate('server');
  await eventually('the new certificate', async () => (await signIn(...client)).includes('200 OK'));
});

await test('an open stream does not hold up a shutdown', async () => {
  const id = JSON.stringify({ id: valueOf('id', await api('CreateJob', JOB)) });
  const watch = new Daemon(['curl', '-sN', ...bearer, '-d', id, `${origin}/api/v1/WatchJob`]);
  await watch.says(/(JOB_STATE_OPEN)/);
  assert.equal(await coordinator.daemon.stop('SIGTERM'), 0);
});

await cleanUp();
