import { expect, test } from 'vitest';
import { cutRange } from '../../server/src/overview/periods.ts';

const hoursBetween = ({ breaks }) =>
  breaks.slice(1).map((at, index) => (Date.parse(at) - Date.parse(breaks[index])) / 3.6e6);

test.each([
  ['Europe/Berlin', '2026-03-27', [24, 23, 24]],
  ['America/New_York', '2026-10-31', [24, 25, 24]],
  ['Australia/Lord_Howe', '2026-10-02', [24, 23.5, 24]],
  // Here the change skips midnight, and there it repeats it.
  ['America/Havana', '2026-03-07', [24, 23, 24]],
  ['America/Havana', '2026-10-31', [24, 25, 24]],
])('days in %s from %s last %j hours', (zone, day, hours) => {
  const to = new Date(Date.parse(day) + 4 * 86_400_000).toISOString();
  expect(hoursBetween(cutRange(`${day}T00:00:00Z`, to, zone))).toEqual(hours);
});

test.each([
  'Asia/Kathmandu',
  'Pacific/Chatham',
  'America/Santiago',
  'America/St_Johns',
  'Africa/Cairo',
  'Pacific/Apia',
])('in %s each break is the first instant of a day', (timeZone) => {
  const dayOf = new Intl.DateTimeFormat('en-CA', { timeZone }).format;
  for (const year of [2011, 2026])
    for (const month of [0, 3, 6, 9]) {
      const [from, to] = [Date.UTC(year, month), Date.UTC(year, month + 3, 3)];
      const { breaks } = cutRange(new Date(from).toISOString(), new Date(to).toISOString(), timeZone);
      const days = new Set();
      for (let at = from; at < to; at += 1_800_000) days.add(dayOf(at));
      expect([dayOf(from), ...breaks.map((at) => dayOf(Date.parse(at)))]).toEqual([...days]);
      for (const at of breaks.map(Date.parse)) expect(dayOf(at - 1) < dayOf(at)).toBe(true);
    }
});

test('hours begin on the local hour, and a repeated one counts twice', () => {
  expect(cutRange('2026-06-01T00:00:00Z', '2026-06-01T02:00:00Z', 'Asia/Kathmandu')).toEqual({
    step: 'hour',
    breaks: ['2026-06-01T00:15:00.000Z', '2026-06-01T01:15:00.000Z'],
  });
  expect(hoursBetween(cutRange('2026-10-24T22:00:00Z', '2026-10-25T04:00:00Z', 'Europe/Berlin'))).toEqual([1, 1, 1, 1]);
});

test('longer ranges take longer steps', () => {
  const first = (to) => {
    const { step, breaks } = cutRange('2026-01-01T00:00:00Z', `${to}T00:00:00Z`, 'Asia/Kolkata');
    return [step, breaks[0]];
  };
  expect(['2026-12-01', '2030-01-01', '2199-01-01'].map(first)).toEqual([
    ['week', '2026-01-04T18:30:00.000Z'],
    ['month', '2026-01-31T18:30:00.000Z'],
    ['year', '2026-12-31T18:30:00.000Z'],
  ]);
});
