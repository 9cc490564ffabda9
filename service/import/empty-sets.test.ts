import { expect, test } from 'vitest';
import { newStudy } from '../test-support.ts';

test.each(['none', 'None', []])(
  'a set question that everyone answered with %j imports, and has no alpha',
  async (label) => {
    const made = await newStudy();
    const rows = ['t1', 't2'].flatMap((item) =>
      ['a', 'b'].map((rater) => ({ item, rater, label, question: 'modes', scale: 'set' })),
    );
    expect(await made.importRecords(rows)).toMatchObject({ labels: 4, rejected: [] });
    const { agreement } = (await made.report()).questions.modes;
    expect(agreement.alpha).toMatchObject({ value: null, reason: expect.stringMatching(/same/) });
    const copy = await newStudy();
    expect(await copy.importPaths([await made.exported('labels')])).toMatchObject({
      labels: 4,
      rejected: [],
    });
  },
);
