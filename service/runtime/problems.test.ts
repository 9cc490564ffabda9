import { expect, onTestFinished, test, vi } from 'vitest';
import { problemOf } from './problems.ts';

test.each([
  ['win32', 'EPERM', 'rename', 'such as Excel'],
  ['win32', 'EBUSY', 'open', 'such as Excel'],
  ['win32', 'EPERM', 'open', 'permissions'],
  ['darwin', 'EPERM', 'rename', 'permissions'],
] as const)('on %s, %s from %s is explained with "%s"', (platform, code, syscall, advice) => {
  const stub = vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  onTestFinished(() => stub.mockRestore());
  const error = Object.assign(new Error(`${code}: ${syscall} 'labels.csv'`), { code, syscall });
  expect(problemOf(error).message).toMatch(new RegExp(`${advice}.*labels.csv`));
});
