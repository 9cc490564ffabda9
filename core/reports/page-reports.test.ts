import { expect, test } from 'vitest';
import { messyDataset } from '../../fixtures/datasets.ts';
import { buildReport, ReportBuilder } from './build-report.ts';
import { populationOf } from './data/population.ts';
import { questionContextOf } from './document/document.ts';
import { viewSchema } from './document/model.ts';
import { presentPage } from './document/pages.ts';
import { PAGE_IDS } from './page-reports.ts';

const shown = (figures) => JSON.stringify(presentPage(figures, viewSchema.parse({})));

test('a page that is built alone shows just what the whole report would', () => {
  const dataset = messyDataset(5, 50);
  const options = { groupBy: { kind: 'run' }, importedSelection: 'random' };
  const whole = buildReport(dataset, options);
  for (const question of [null, 'severity']) {
    for (const page of PAGE_IDS) {
      const alone = new ReportBuilder(populationOf(dataset, options)).page(page, question);
      expect(shown(alone), page).toBe(shown({ ...questionContextOf(whole, question), page }));
    }
  }
});
