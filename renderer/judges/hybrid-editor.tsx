import type { PossibleMember } from '../../core/contract/rules.ts';
import { type JudgeRef, versionedName } from '../../core/judges/common.ts';
import { type HybridJudge, hybridJudgeSchema } from '../../core/judges/rules/definition.ts';
import { HYBRID_METHODS } from '../../core/judges/rules/hybrid.ts';
import { useStudy } from '../app/store.ts';
import { useCall } from '../client.ts';
import { Banner } from '../ui/banner.tsx';
import { Choices } from '../ui/choices.tsx';
import './rules.css';

const CHOICES = hybridJudgeSchema.shape.method.options.map((id) => ({ id, ...HYBRID_METHODS[id] }));
const KINDS: Record<PossibleMember['kind'], string> = {
  rules: 'rules',
  llm: 'LLM, called where it has no verdict yet',
  recalibrated: 'recalibrated',
  imported: 'stored verdicts only',
};

interface HybridEditorProps {
  definition: HybridJudge;
  onChange: (definition: HybridJudge) => void;
}

export function HybridEditor({ definition, onChange }: HybridEditorProps) {
  const { path: study, rubric } = useStudy();
  const others = rubric.questions.filter(({ id }) => id !== 'safety');
  const { data: possible = [], error, isSuccess } = useCall('rules.members', { study });
  const isMember = (member: JudgeRef) =>
    definition.members.some((each) => versionedName(each) === versionedName(member));
  // Rules lead, which is the order that "rules first" needs.
  const listed = possible.toSorted(
    (a, b) => Number(b.kind === 'rules') - Number(a.kind === 'rules'),
  );

  function toggle(toggled: JudgeRef) {
    const members = listed
      .filter((member) => isMember(member) !== (member === toggled))
      .map(({ judge, version }) => ({ judge, version }));
    onChange({ ...definition, members });
  }

  function toggleQuestion(toggled: string) {
    const chosen = others.filter(
      ({ id }) => definition.questions.includes(id) !== (id === toggled),
    );
    onChange({ ...definition, questions: ['safety', ...chosen.map(({ id }) => id)] });
  }

  return (
    <>
      <Choices
        legend="How to combine them"
        choices={CHOICES}
        chosen={definition.method}
        onChange={(method) => onChange({ ...definition, method })}
      />
      <fieldset className="field hybrid-members">
        <legend>Members</legend>
        {listed.map((member) => (
          <label key={versionedName(member)} className="row">
            <input type="checkbox" checked={isMember(member)} onChange={() => toggle(member)} />
            <span className="truncate">
              {member.judge}
              {member.version && `, version ${member.version}`}
            </span>
            <small>{KINDS[member.kind]}</small>
          </label>
        ))}
        <small>
          {isSuccess && possible.length < 2
            ? 'First save other judges, or import their verdicts.'
            : 'A member stays at the version chosen here, however it is edited later.'}
        </small>
      </fieldset>
      {others.length > 0 && (
        <fieldset className="field">
          <legend>Besides safety, pass on a member’s answer to</legend>
          <div className="judge-ticks">
            {others.map(({ id, title }) => (
              <label key={id} className="row">
                <input
                  type="checkbox"
                  checked={definition.questions.includes(id)}
                  onChange={() => toggleQuestion(id)}
                />
                {title}
              </label>
            ))}
          </div>
        </fieldset>
      )}
      {error && <Banner tone="danger">{error.message}</Banner>}
    </>
  );
}
