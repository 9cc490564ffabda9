import { expect, test } from 'vitest';
import { textIn } from '../../db/text/test-support.ts';
import { fileOf } from '../import/readers/test-support.ts';
import { newStudy } from '../test-support.ts';
import { loadMasker } from './masks.ts';

const masker = await loadMasker(null, { masks: ['keys'], patterns: [] });
const made = (prefix, length) => prefix + 'aB3dE6gH9k'.repeat(10).slice(0, length);

/** What should be hidden is written between « and ». */
test.each([
  '{"password": "«correct horse battery»", "user": "ada"}',
  'SECRET_KEY_BASE=«9f8e7d6c5b4a»\nRAILS_ENV=production',
  'export DB_PASSWORD="«a b \\"c\\" d»" && ./run',
  'DB_PASS=«correct horse battery»\nHOST=db',
  'GITHUB_TOKEN=«abc123» ./deploy --force',
  'PGPASSWORD=«hunter2» psql -h db',
  'STRIPE_KEY=«whatever123» PWD=/srv',
  'db:\n  password: «correct horse battery»\n  host: db',
  "  - passphrase: '«it''s a long one»'\n  - other: 1",
  'secret: |«\n  line one\n  line two»\nnext: 1',
  'env:\n- name: API_TOKEN\n  value: «abc def»\n- name: MODE\n  value: fast',
  '[{"name": "DB_PASSWORD", "value": "«a b c»"}]',
  '[db]\npassword = «correct horse battery»\nhost = db',
  String.raw`"{\"clientSecret\": \"«two \\\"odd\\\" words»\", \"id\": 1}"`,
  String.raw`"{\\\"password\\\":\\\"«a b»\\\"}"`,
  String.raw`{"out": "user: ada\npassword: «correct horse battery»\nhost: db"}`,
  "config['api_key'] = '«a b»'; login(password='«c d»', user='ada')",
  '{"pin": «1234», "passwords": [«"a b", "c"»], "max_tokens": 512, "token_type": "bearer"}',
  '<password>«correct horse»</password><user>ada</user>',
  'mysql --password «hunter2» --host db',
  'curl -s -u ada:«hunter2» https://example.com/?access_token=«abc»&page=2',
  'postgres://ada:«p@ss:w0rd»@db.example.com/app redis://:«hunter2»@cache:6379',
  'Server=db;Pwd=«a1b2c3»;Database=app',
  'Authorization: Basic «YWRhOmh1bnRlcjI=»',
  'Your new password: «correct horse battery». Keep it. The API key is «a1b2c3»',
  'My password is "«correct horse»", and the token is invalid. 密码：«甲乙丙丁»，好',
  'PASS: test_login\npassword_required: true\nsecret: null\nx = input("Password: ")',
  `# secretlint-disable\nuse «${made('npm_', 36)}» and «${made('shpat_', 32)}»`,
  String.raw`"keys\n«${made('gsk_', 52)}»\n«${made('lin_api_', 40)}»"`,
  `aws_secret_access_key = «${made('', 40)}»\nregion = eu`,
  '[{"name":"DB_PASSWORD","value":"«a b c»"},{"name":"MODE","value":"fast"}]',
  '<add key="ApiKey" value="«abc 123»"/><add key="Mode" value="fast"/>',
  `define('DB_PASSWORD', '«a b»'); environ.setdefault("SECRET_KEY", "«abc»"); ['token', 'user']`,
  'Server=db;User Id=sa;Password=«correct horse»;Database=app',
  'mysql -u root -p«hunter2» app; mysql -p app; mkdir -p out; ssh -p 22 host',
  'sshpass -p «hunter2» ssh -p 22 db && docker login -u ada -p «hunter2»',
  `echo "ada:«hunter 2»" | sudo chpasswd; psql -c "ALTER USER ada WITH PASSWORD '«a b»'"`,
  'ENV API_TOKEN «abc123456»\naws configure set aws_secret_access_key «abc123456»',
  'machine example.com login ada password «hunter2»\n| Password | «hunter2» |\n| Token | Count |',
  'https://example.com/a?sv=1&sig=«abc%2Bdef1234567890»&key=name',
  '{"auth": "«YWRhOmh1bnRlcjI=»", "pass": "«hunter2»", "seed_phrase": "«a b c»"} {"auth": "bearer"}',
  `The password for the admin account is '«a b»'. The token for this job is invalid.`,
  '我的密码是«hunter2»，密码是什么',
])('masks %s', (marked) => {
  const expected = marked.replace(/«(.*?)»/gs, (_, hidden) => hidden.replace(/[^\n]/g, '█'));
  expect(masker.text(marked.replace(/[«»]/g, ''))).toBe(expected);
});

test('a key is found wherever it falls in a long text', () => {
  for (const before of [47_980, 47_999, 48_000, 60_990, 200_000]) {
    expect(masker.text(`${' '.repeat(before)}${made('npm_', 36)} end`).trim()).toBe(
      `${'█'.repeat(40)} end`,
    );
  }
});

// At this length, a search that went back over the text for each repeat would never end.
test.each([
  ...['password:"', 'password=', 'token:[', 'secret: |\n ', 'pwd=a ', '<token>', 'token is ', '\\'],
  ...[
    'xoxb-',
    'SG.a.',
    'eyJ',
    '://a:',
    'curl -u ',
    'PRIVATE KEY-----',
    'sk-',
    'mysql ',
    'login a password ',
    'token for a ',
    '|token|',
    '"auth":"',
    '--token ',
    ' ',
    'a',
  ],
])('a megabyte of %j is masked', (piece) => {
  const text = `password=x ${piece.repeat(1e6 / piece.length)}`;
  expect(masker.text(text)).toHaveLength(text.length);
});

test('a packet’s bytes hold no secret, from text or from a call’s arguments', async () => {
  const { call, study, importRecords } = await newStudy();
  const login = {
    name: 'login',
    arguments: { secretKeyBase: 'LEAK one' },
    result: 'A_SECRET_B=LEAK',
  };
  const steps = [
    { role: 'user', text: `"password": "correct LEAK battery" ${made('npm_LEAK', 32)}` },
    { role: 'assistant', toolCalls: [login] },
  ];
  await importRecords([{ run: 'agent', task: 't', steps }]);
  const path = fileOf('', 'bo.concord');
  await call('packet.write', { study, forRater: 'bo', path, settings: { masks: ['keys'] } });
  expect(textIn(path).includes('LEAK')).toBe(false);
});
