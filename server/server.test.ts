import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { ChangeFeed } from '../service/runtime/change-feed.ts';
import { type Server, type ServerOptions, startServer } from './server.ts';

const feed = new ChangeFeed();
let folder: string;
let options: ServerOptions;
let server: Server;
let address: URL;

beforeEach(async () => {
  folder = mkdtempSync(join(tmpdir(), 'concord-server-'));
  mkdirSync(join(folder, 'bundle'));
  writeFileSync(join(folder, 'bundle/index.html'), '<h1>Concord</h1>');
  writeFileSync(join(folder, 'private.js'), 'private');
  options = {
    dispatch: vi.fn(async (method, params) => ({ ok: true, value: { method, params } })),
    subscribe: (subscriber) => feed.subscribe(subscriber),
    bundleFolder: join(folder, 'bundle'),
    studiesFolder: join(folder, 'studies'),
  };
  server = await startServer(options);
  address = new URL(server.url);
});

afterEach(async () => {
  await server.close();
  rmSync(folder, { recursive: true });
});

/** Unlike fetch, this sends its path and Host header exactly as given. */
function begin(method, path, headers = {}) {
  const fullPath = path.startsWith('/') ? path : address.pathname + path;
  return request({ host: address.hostname, port: address.port, method, path: fullPath, headers });
}

async function send(method, path, { body = '', headers = {} } = {}) {
  const [response] = await once(begin(method, path, headers).end(body), 'response');
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

const call = (headers, path = 'api/call') =>
  send('POST', path, { body: '{"method":"echo","params":{"text":"日志"}}', headers });

const uploadAddress = (path, batch = 'one') => `api/upload?${new URLSearchParams({ batch, path })}`;

async function upload(path, body = 'content', batch = 'one') {
  return JSON.parse((await send('PUT', uploadAddress(path, batch), { body })).body);
}

describe('the guard', () => {
  test('lets its own page through, and a tunnel on another port', async () => {
    expect(address.hostname).toBe('127.0.0.1');
    for (const host of [address.host, 'localhost:9000', '[::1]:9000']) {
      const { body } = await call({ host, origin: `http://${host}` });
      expect(JSON.parse(body).value).toEqual({ method: 'echo', params: { text: '日志' } });
    }
  });

  test.each([
    { host: 'rebound.example' },
    { host: 'localhost.example' },
    { host: 'rebound.example', origin: 'http://rebound.example' },
    { origin: 'https://other.example' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
  ])('refuses %o', async (headers) => {
    expect((await call(headers)).status).toBe(403);
    expect(options.dispatch).not.toHaveBeenCalled();
  });

  test("refuses a missing token, a short one and another launch's", async () => {
    const other = await startServer(options);
    await other.close();
    for (const prefix of ['/', `${address.pathname.slice(0, -2)}/`, new URL(other.url).pathname]) {
      expect((await call({}, `${prefix}api/call`)).status).toBe(403);
      expect(await send('GET', prefix)).toMatchObject({
        status: 403,
        body: expect.stringContaining('Open the whole address'),
      });
    }
    expect(options.dispatch).not.toHaveBeenCalled();
  });

  test('takes an address that lost its last slash', async () => {
    const response = await fetch(server.url.slice(0, -1));
    expect([response.url, await response.text()]).toEqual([server.url, '<h1>Concord</h1>']);
  });
});

test('serves the bundle under the content security policy', async () => {
  const { body, headers } = await send('GET', '');
  expect(body).toBe('<h1>Concord</h1>');
  expect(headers['content-security-policy']).toContain("default-src 'none'; script-src 'self';");
  for (const refused of ['absent.js', '/']) {
    expect((await send('GET', refused)).headers).toMatchObject({
      'content-security-policy': headers['content-security-policy'],
      'cache-control': 'no-store',
    });
  }
});

test.each([
  ['../private.js', 404],
  ['..%2fprivate.js', 404],
  ['%2e%2e/private.js', 400],
  ['..\\private.js', 400],
  ['absent.js', 404],
])('has nothing at %s', async (path, status) =>
  expect((await send('GET', path)).status).toBe(status),
);

test.each(['', '{"method":', '{"method":7}', 'null'])('refuses the call %j', async (body) => {
  const response = await send('POST', 'api/call', { body });
  expect([response.status, JSON.parse(response.body).error.code]).toEqual([400, 'invalid-request']);
});

test('a call is cancelled when its request is, and not when it is answered', async () => {
  await call({});
  vi.mocked(options.dispatch).mockImplementation((_method, _params, signal) =>
    once(signal, 'abort'),
  );
  const slow = begin('POST', 'api/call').on('error', () => {});
  slow.end('{"method":"slow"}');
  await expect.poll(() => options.dispatch).toHaveBeenCalledTimes(2);
  slow.destroy();
  const aborted = () =>
    vi.mocked(options.dispatch).mock.calls.map(([, , signal]) => signal.aborted);
  await expect.poll(aborted).toEqual([false, true]);
});

describe('the socket for changes', () => {
  const connect = (base = server.url, headers = {}) =>
    new WebSocket(`${base.replace('http', 'ws')}api/changes`, { headers });

  test('carries them to every page, and does not keep the server from closing', async () => {
    const sockets = [connect(), connect()];
    await Promise.all(sockets.map((socket) => once(socket, 'open')));
    const change = { study: 'pilot.concord', topic: 'labels' };
    feed.publish(change);
    for (const [message] of await Promise.all(sockets.map((socket) => once(socket, 'message')))) {
      expect(JSON.parse(message)).toEqual([change]);
    }
    await Promise.all([server.close(), ...sockets.map((socket) => once(socket, 'close'))]);
  });

  test('is behind the guard', async () => {
    for (const attempt of [
      () => connect(server.url, { origin: 'https://other.example' }),
      () => connect(server.url, { host: 'rebound.example' }),
      () => connect(`${address.origin}/${'0'.repeat(32)}/`),
    ]) {
      await expect(once(attempt(), 'open')).rejects.toThrow('403');
    }
  });
});

test('names a port that is taken', async () => {
  await expect(startServer({ ...options, port: Number(address.port) })).rejects.toThrow(
    `Cannot listen on port ${address.port}`,
  );
});

describe('uploads', () => {
  test('keep their folders, and give a loose file the same folder name each time', async () => {
    const { value: picked } = await upload('model a/web/gen_res.json');
    expect(basename(picked)).toBe('model a');
    expect(readFileSync(join(picked, 'web/gen_res.json'), 'utf8')).toBe('content');

    const first = await upload('log.json', 'first', 'one');
    const second = await upload('log.json', 'second', 'two');
    expect(readFileSync(first.value, 'utf8')).toBe('first');
    expect(basename(dirname(first.value))).toBe(basename(dirname(second.value)));
  });

  test.each([
    ['../log.json', 'one'],
    ['a/../../log.json', 'one'],
    ['/log.json', 'one'],
    ['', 'one'],
    ['log.json', '..'],
  ])('refuse the path %j in batch %j', async (path, batch) => {
    expect((await upload(path, 'content', batch)).error.code).toBe('invalid-request');
  });

  test('never replace a study, and only studies outlive the server', async () => {
    const log = await upload('log.json');
    const studies = await Promise.all(['a', 'b'].map((id) => upload('pilot.concord', id, id)));
    await server.close();
    expect(existsSync(log.value)).toBe(false);
    expect(readdirSync(options.studiesFolder).sort()).toEqual(['pilot 2.concord', 'pilot.concord']);
    expect(studies.map(({ value }) => readFileSync(value, 'utf8'))).toEqual(['a', 'b']);
  });

  test('leave nothing of a file that was cut off', async () => {
    const partial = join(dirname((await upload('log.json')).value), 'pilot.concord');
    const cutOff = begin('PUT', uploadAddress('pilot.concord'), { 'content-length': 1000 });
    cutOff.on('error', () => {}).write('the first few bytes');
    await expect.poll(() => existsSync(partial)).toBe(true);
    cutOff.destroy();
    await expect.poll(() => existsSync(partial)).toBe(false);
    expect(existsSync(options.studiesFolder)).toBe(false);
  });
});

test('a download is fetched once, and then deleted', async () => {
  const { id, path } = JSON.parse((await send('POST', 'api/download?name=labels.csv')).body).value;
  expect(basename(path)).toBe('labels.csv');
  writeFileSync(path, 'item,rater,label');
  expect((await send('GET', `api/download?id=${id}`)).body).toBe('item,rater,label');
  await expect.poll(() => existsSync(path)).toBe(false);
  expect((await send('GET', `api/download?id=${id}`)).status).toBe(404);
  expect((await send('POST', 'api/download?name=../labels.csv')).status).toBe(400);
});
