import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Redactor } from '../../server/src/ingest/redaction/redactor.ts';
import { withStandIns } from '../../server/src/ingest/redaction/stand-ins.ts';

const redactor = new Redactor(Buffer.from('one project'));
const kinds = (text) => redactor.text(text).replace(/\[(\w+):[a-z\d]{12}\]/g, '<$1>');
// Built here, so that no scanner takes this file for a leak.
const fakeKey = (prefix) => `${prefix}${'Ab3'.repeat(10)}`;

test.for([
  ["Write to 'lan.o'neil+shop@mail.example.org'.", "Write to '<email>'."],
  ['Пишите на иван@пример.рф, δοκιμή@παράδειγμα.ελ या राम@डाटा.भारत', 'Пишите на <email>, <email> या <email>'],
  ['我的邮箱是lan@example.com谢谢', '我的邮箱是<email>谢谢'],
  ['/reset?to=lan%40example.com&x=1', '/reset?to=<email>&x=1'],
  ['Card 4111 1111 1111 1111 2028, or 378282246310005.', 'Card <card> 2028, or <card>.'],
  ['In 2026 5555-5555-5555-4444 4111111111111111', 'In 2026 <card> <card>'],
  ['Pay DE89 3704 0044 0532 0130 00 by Monday', 'Pay <iban> by Monday'],
  ['Call +84 91 234 56 78 or (212) 555-0147.', 'Call <phone> or <phone>.'],
  ['Số điện thoại của em là 0912 345 678 ạ', 'Số điện thoại của em là <phone> ạ'],
  [`key=${fakeKey('sk-proj-')} and Bearer ${fakeKey('')}`, 'key=<secret> and Bearer <secret>'],
  ['1042,4111111111111111,5555555555554444', '1042,<card>,<card>'],
  ['Error: {"m":"card:\\n4111111111111111\\nlan@example.com"}', 'Error: {"m":"card:\\n<card>\\n<email>"}'],
  [
    'Phone: 4155550147, or call me on 415 555 0147. Tel (020) 7946 0958',
    'Phone: <phone>, or call me on <phone>. Tel <phone>',
  ],
  [
    'redis://:s3cret@cache Authorization: Basic YXBwOmEtbG9uZy1wYXNzd29yZA==',
    'redis://:<secret>@cache Authorization: Basic <secret>',
  ],
  ['{"password": "correct horse"} api_key=9f8e7d6c&x=1', '{"password": "<secret>"} api_key=<secret>&x=1'],
  ['postgres://app:hunter2@db.example.com/shop', 'postgres://app:<secret>@db.example.com/shop'],
  ['カード４１１１１１１１１１１１１１１１、電話０９０ー１２３４ー５６７８', 'カード<card>、電話<phone>'],
  ['手机号13812345678，ｋｉｍ＠ｅｘａｍｐｌｅ．ｃｏｍ', '手机号<phone>，<email>'],
  ['٤١١١ ١١١١ ١١١١ ١١١١ or 4111.1111.1111.1111 or 4111  1111  1111  1111', '<card> or <card> or <card>'],
  [
    '+33\u202f6\u202f12\u202f34\u202f56\u202f78, 212\u2011555\u20110147, To=%2B14155550147',
    '<phone>, <phone>, To=<phone>',
  ],
  ['Cookie: sid=a1b2; theme="dark" was sent', 'Cookie: <secret> was sent'],
  [`Authorization: Token ${fakeKey('')}`, 'Authorization: Token <secret>'],
  [`/a?token=${fakeKey('')}&v=2&X-Amz-Signature=${fakeKey('')}`, '/a?token=<secret>&v=2&X-Amz-Signature=<secret>'],
  [
    `AWS_SECRET_ACCESS_KEY=${fakeKey('x/')} ${fakeKey('gsk_')} ${fakeKey('ya29.')}.`,
    'AWS_SECRET_ACCESS_KEY=<secret> <secret> <secret>.',
  ],
  [
    String.raw`Failed: {"body":"{\"password\":\"it's mine\"}"}`,
    String.raw`Failed: {"body":"{\"password\":\"<secret>\"}"}`,
  ],
  ['{"phones": ["0912345678"], "password" :  "abcdefg"}', '{"phones": ["<phone>"], "password" :  "<secret>"}'],
  ['Hi, my password is hunter2, please help', 'Hi, my password is <secret>, please help'],
  ['The password for my work account was Tr0ub4dor&3.', 'The password for my work account was <secret>.'],
  ['my password is "correct horse battery" ok', 'my password is "<secret>" ok'],
  [
    'My new password is sunshine. I changed my password to blueSky',
    'My new password is <secret>. I changed my password to <secret>',
  ],
  [
    'Mật khẩu của em là abc12345 ạ, 我的密码是qwer1234，谢谢',
    'Mật khẩu của em là <secret> ạ, 我的密码是<secret>，谢谢',
  ],
  [String.raw`{"m":"my password is hunter2\nthanks"}`, String.raw`{"m":"my password is <secret>\nthanks"}`],
  [
    'CVV 123, cvc: 4567, the security code on the back is 321.',
    'CVV <secret>, cvc: <secret>, the security code on the back is <secret>.',
  ],
  ['My PIN is 4821 (CVV2=999)', 'My PIN is <secret> (CVV2=<secret>)'],
  ['4111 1111 1111 1111 12/28 123', '<card> 12/28 <secret>'],
  [
    '{"cvv":123,"cardCvc":"012","security_code":"4567","spin":720}',
    '{"cvv":"<secret>","cardCvc":"<secret>","security_code":"<secret>","spin":720}',
  ],
])('redacts %s', ([text, expected]) => {
  expect(kinds(text)).toBe(expected);
});

test.for([
  'Order 0912345678 of 2026-11-03 cost 1.349.000₫, up +1.349.000',
  'Build 10.2.3.4567 failed at 1767225600000, 2027-01-02T09:30:00+07:00',
  'npm i svelte@5.64.0 sk-learn-pipeline-for-beginners icon@2x.png',
  `data:image/png;base64,AAAA/${fakeKey('AIza')}+AAA=`,
  'Order 412-555-0147: my phone broke on 03.02.2027 12 days ago, and cost 112.349.000',
  'summary@v2.final forgot my password: please help',
  'pi is 3.4111111111111111 and the id is 41111111-1111-1111-1111-111111111111',
  '{ "spaced" : "JSON\\nwith an escape", "n": 1.0 }',
  `{"token": "Hello", "max_tokens": 4096, "nextPageToken": "${fakeKey('')}"} /get?key=reports/2026/summary-01.pdf`,
  'Prior authorization: PA-2026-0001234. Authorization: Basic training. My cookie: chocolate',
  'password = os.environ["DB_PASSWORD2"]',
  '手机订单号：2026110312，４１１１円',
  'My password is incorrect. My password is expired, my password is not working, and the password is wrong!',
  'The password is case-sensitive. A password is 8 characters, or a password is 12-character. My password is secure.',
  'Your password was reset on 2026-01-03. The password is [REDACTED], or the password is ********. It says my password is "invalid".',
  'The CVV is 3 digits. Shipping 1200 units, pin 13 is high, PIN code 560001, pin 1000 messages',
])('leaves %s', (text) => {
  expect(redactor.text(text)).toBe(text);
});

test('one value gets one placeholder in a project, however it is spelled', () => {
  expect(redactor.text('LAN@Example.com 4111-1111-1111-1111 +1 212 555 0147')).toBe(
    redactor.text('lan@example.com 4111111111111111 (212) 555-0147'),
  );
  expect(redactor.text('lan@example.com')).not.toBe(redactor.text('mai@example.com'));
  expect(redactor.text('lan@example.com')).not.toBe(new Redactor(Buffer.from('another')).text('lan@example.com'));
});

test('keys, numbers and JSON inside strings are redacted, and that JSON stays valid', () => {
  const [email, card] = [redactor.text('lan@example.com'), redactor.text('4111111111111111')];
  const value = redactor.value({
    'lan@example.com': 4111111111111111,
    args: '{"to":"Hi\\nlan\\u0040example.com","card":4111111111111111}',
  });
  expect(value[email]).toBe(card);
  expect(JSON.parse(value.args)).toEqual({ to: `Hi\n${email}`, card });
});

test("an object's key tells what its value is", () => {
  const given = {
    mobile: '0912345678',
    homePhoneNumber: '020 7946 0958',
    password: 'correct horse',
    apiKey: 'lan@example.com',
    hotel: '0912345678',
    order: '0912345678',
  };
  const once = redactor.value(given);
  expect(Object.values(once).map(kinds)).toEqual([
    '<phone>',
    '<phone>',
    '<secret>',
    '<email>',
    given.hotel,
    given.order,
  ]);
  expect(redactor.value(once)).toEqual(once);
});

test('headers and credentials are hidden whole, however long or odd', () => {
  const once = redactor.value({
    'http.request.header.cookie': ['sid=abc; theme=dark'],
    authorization: 'Basic dXNlcjpwdw==',
    Authorization: fakeKey(''),
    access_token: fakeKey('').repeat(100),
    secretKey: 'open sesame',
    token: fakeKey(''),
    password: `[a'b"c`,
  });
  expect(Object.values(once).flat().map(kinds)).toEqual(['<secret>', 'Basic <secret>', ...Array(5).fill('<secret>')]);
  expect(redactor.value(once)).toEqual(once);
});

test('a text file in base64 is redacted, and any other file keeps its bytes', () => {
  const [file, redacted] = ['name,mail\nLan,lan@example.com', `name,mail\nLan,${redactor.text('lan@example.com')}`];
  const forms = (text) => [btoa(text), `data:text/csv;base64,${btoa(text)}`, `{"url":"data:;base64,${btoa(text)}"}`];
  expect(redactor.value(forms(file))).toEqual(forms(redacted));
  const bytes = `${'/'.repeat(1024)}${fakeKey('AIza')}AA`;
  const files = [bytes, `data:application/pdf;base64,${bytes}`];
  expect(redactor.value(files)).toEqual(files);
});

test('a stand-in has the form of what it stands for', () => {
  const text = `lan@example.com, +84912345678, 5555555555554444, DE89370400440532013000, ${fakeKey('sk-')}`;
  const replaced = withStandIns(redactor.text(text));
  expect(kinds(replaced)).toBe('<email>, <phone>, <card>, <iban>, <secret>');
  for (const original of text.split(', ')) expect(replaced).not.toContain(original);
});

test('an address is removed whatever stands around it, and a second pass changes nothing', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), fc.string(), (before, after) => {
      const redacted = redactor.text(`${before} lan.pham@example.com ${after}`);
      expect(redacted).not.toContain('lan.pham');
      expect(redactor.text(redacted)).toBe(redacted);
    }),
    { seed: 1, numRuns: 500 },
  );
});
