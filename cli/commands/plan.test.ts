import { Command } from 'commander';
import { expect, onTestFinished, test, vi } from 'vitest';
import { folderOf } from '../../service/import/readers/test-support.ts';
import { studyOf } from '../../service/sampling/test-support.ts';
import { logs } from '../../service/test-support.ts';
import { addPlanCommand } from './plan.ts';

test('concord plan rehearses, makes, reassigns, lists and removes a plan', async () => {
  const { study } = await studyOf([...logs(30, 'x'), ...logs(10, 'y')]);
  vi.stubEnv('CONCORD_HOME', folderOf({}));
  const written = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  onTestFinished(() => {
    written.mockRestore();
    vi.unstubAllEnvs();
  });
  async function plan(flags: string) {
    const program = new Command().exitOverride().configureOutput({ writeErr() {} });
    addPlanCommand(program);
    await program.parseAsync(['plan', study, ...flags.split(' ')], { from: 'user' });
    return String(written.mock.lastCall?.[0]);
  }

  const planRequest = '--raters a,b,c --sample 15 --overlap 2 --seed 3 --strata run --size y=10';
  const trial = await plan(`${planRequest} --dry-run`);
  expect(trial).toContain('y: 10 of 10, each with a chance of 100.0%');
  expect(trial).toContain('a: 10 trajectories');
  expect(JSON.parse(await plan('--json')).plans).toEqual([]);

  expect(JSON.parse(await plan(`${planRequest} --assume-rate 0.4 --json`))).toMatchObject({
    seed: 3,
    strata: [{ drawn: 5 }, { drawn: 10 }],
    forecast: { rate: { value: 0.4 } },
  });
  await expect(plan('--reassign a --sample 3')).rejects.toThrow('cannot be used with');
  expect(await plan('--reassign a --raters d')).toContain('10 to d');
  await plan(`--remove ${JSON.parse(await plan('--json')).plans[0].id}`);
  await expect(plan('--sample 3')).rejects.toThrow('Say who labels');
});
