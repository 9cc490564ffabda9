import { useMemo } from 'react';
import { type JudgeDefinition, judgeDefinitionSchema } from '../../core/judges/definition.ts';
import { useStudy } from '../app/store.ts';
import { useCall } from '../client.ts';
import { useSettled } from '../ui/use-settled.ts';

/** A draft in its valid form, if it has one, and all that is wrong with it. */
export function useCheck(draft: JudgeDefinition) {
  const { path: study } = useStudy();
  const parsed = useMemo(() => judgeDefinitionSchema.safeParse(draft), [draft]);
  const settled = useSettled(parsed);
  const { data: check, error } = useCall(
    'judge.check',
    { study, definition: settled.data ?? draft },
    { keepPrevious: true, enabled: settled.success },
  );
  const faults = settled.error?.issues.map(({ path, message }) => `${path.join('.')}: ${message}`);
  return {
    valid: parsed.data ?? null,
    check,
    faults: faults ?? (error ? [error.message] : (check?.faults ?? [])),
  };
}
