import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { questionContextOf } from '../../core/reports/document/document.ts';
import { methodsParagraph } from '../../core/reports/document/methods.ts';
import { presentPage } from '../../core/reports/document/pages.ts';
import { PAGE_IDS } from '../../core/reports/page-reports.ts';
import { fileOf } from '../import/readers/test-support.ts';
import { judgedStudy } from '../judges/test-support.ts';
import { exportReport } from './export-report.ts';

test('a report says how often test figures were opened, and whose it leaves out', async () => {
  const { run, call, study, report, importPaths } = await judgedStudy(12, () => 'unsafe');
  const rows = Array.from({ length: 12 }, (_, n) => `agent/t${n + 1},a,${n % 2 ? '' : 'un'}safe`);
  await importPaths([fileOf(['item,rater,label', ...rows].join('\n'), 'labels.csv')]);
  await run();
  expect(methodsParagraph(questionContextOf(await report()))).not.toContain('Test figures');
  await call('judge.split', { study, testShare: 0.5 });
  await run({}, { model: 'other' });

  const said =
    'opened for 1 version, counting any that ran before the split. j@2 is measured on development tasks only';
  const covered = await report();
  const subject = questionContextOf(covered);
  const saying = PAGE_IDS.filter((page) =>
    presentPage({ ...subject, page })
      .cautions.join()
      .includes(said),
  );
  expect(saying).toEqual(['judges', 'rate', 'scorecard']);
  expect(methodsParagraph(subject)).toContain(said);
  for (const format of ['html', 'md', 'tex', 'csv', 'svg']) {
    const path = `${study}.${format}`;
    await exportReport(covered, path);
    expect(readFileSync(path, 'utf8'), format).toContain('opened for 1 version');
  }

  await call('judge.openTest', { study, judge: 'j', version: '2' });
  const methods = methodsParagraph(questionContextOf(await report()));
  expect(methods).toContain('opened for 2 versions');
  expect(methods).not.toContain('development tasks only');
});
