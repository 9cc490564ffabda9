import { expect, test } from 'vitest';
import { datasetOf } from '../../../fixtures/datasets.ts';
import { listFacets } from './facets.ts';

test('fields are titled in words, and free text is not offered even when runs repeat it', () => {
  const dataset = datasetOf(60);
  dataset.items.forEach((item, index) => {
    const task = index % 20;
    item.task = `t${task}`;
    item.metadata = {
      case_id: `c${task}`,
      intended_failure_modes: `calls a tool without checking ${task % 3}`,
      risk_description: `The agent may erase folder ${task}.`,
    };
  });
  const titles = listFacets(dataset).map(({ title }) => title);
  expect(titles).toEqual(['Run', 'case id', 'intended failure modes']);
});
