import { expect, test } from 'vitest';
import { Pace } from './pace.ts';

let now = 0;
const clock = {
  now: () => now,
  pause: async (milliseconds) => {
    now += milliseconds;
  },
};

/** On a made-up clock, takes a turn that runs over by this much. */
async function turn(pace, overrun = 0) {
  const asked = now;
  let taken = null;
  await pace.takeTurn((allowed) => {
    taken = { waited: now - asked, allowed };
    now += allowed + overrun;
  });
  return taken;
}

test('work that is alone takes long turns without a break', async () => {
  const pace = new Pace(clock);
  await turn(pace, 20);
  expect(await turn(pace)).toEqual({ waited: 0, allowed: 100 });
});

test('beside a rater it waits for a lull, takes short turns, and rests after an overrun', async () => {
  const pace = new Pace(clock);
  pace.noteCall('labeling');
  expect(await turn(pace)).toEqual({ waited: 50, allowed: 6 });
  expect((await turn(pace, 20)).waited).toBe(0);
  expect((await turn(pace, 5000)).waited).toBe(120);
  expect((await turn(pace)).waited).toBe(250);
  now += 300_000;
  expect(await turn(pace)).toEqual({ waited: 0, allowed: 100 });
});

test('a job that was started since the last label does not rest until the next', async () => {
  const pace = new Pace(clock);
  pace.noteCall('labeling');
  pace.noteJobStart();
  await turn(pace, 20);
  expect((await turn(pace, 20)).waited).toBe(0);
  pace.noteCall('labeling');
  expect((await turn(pace)).waited).toBe(120);
});
