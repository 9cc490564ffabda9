import type { BundleContents, BundleOptions } from '../../core/contract/publish.ts';
import { BUILT_IN_MASKS, MASK_IDS } from '../../core/packets/settings.ts';
import { describeExamples, describeField } from '../../core/publish/describe.ts';
import { NewPattern } from '../packets/mask-fields.tsx';

interface ChoiceProps {
  options: BundleOptions;
  onChange: (changes: Partial<BundleOptions>) => void;
}

const PARTS = [
  {
    id: 'transcripts',
    name: 'Include the transcripts',
    description: 'With their images, quoted evidence and the judges’ rationales.',
  },
  {
    id: 'notes',
    name: 'Include notes',
    description:
      'Notes, reasons, answers in free text and the names of queues. They can tell who wrote them.',
  },
  {
    id: 'prompts',
    name: 'Include the judges’ prompts',
    description: 'With their models and rules, and any examples pasted into them.',
  },
] as const;

function toggled<Member>(list: Member[], member: Member, isOn: boolean): Member[] {
  return isOn ? [...list, member] : list.filter((each) => each !== member);
}

export function Parts({ options, onChange }: ChoiceProps) {
  return (
    <fieldset className="field choices" aria-label="What to include">
      {PARTS.map(({ id, name, description }) => (
        <label key={id}>
          <input
            type="checkbox"
            checked={options[id]}
            onChange={({ target }) => onChange({ [id]: target.checked })}
          />
          <span>{name}</span>
          <small>{description}</small>
        </label>
      ))}
    </fieldset>
  );
}

export function MaskChoices({ options: { masks, patterns }, onChange }: ChoiceProps) {
  return (
    <section className="field" aria-label="Masks">
      <span>Mask in that text</span>
      <div className="publish-masks">
        {MASK_IDS.map((id) => (
          <label key={id} title={BUILT_IN_MASKS[id].description}>
            <input
              type="checkbox"
              checked={masks.includes(id)}
              onChange={({ target }) => onChange({ masks: toggled(masks, id, target.checked) })}
            />
            {BUILT_IN_MASKS[id].name}
          </label>
        ))}
        {patterns.map((pattern) => (
          <label key={pattern}>
            <input
              type="checkbox"
              checked
              onChange={() => onChange({ patterns: toggled(patterns, pattern, false) })}
            />
            <code className="truncate" dir="auto">
              {pattern}
            </code>
          </label>
        ))}
      </div>
      <NewPattern onAdd={(added) => onChange({ patterns: [...new Set([...patterns, added])] })} />
    </section>
  );
}

function Shown({ text }: { text: string }) {
  return (
    <small className="truncate" title={text} dir="ltr">
      {text}
    </small>
  );
}

interface FieldsProps {
  fields: BundleContents['fields'];
  chosen: string[];
  onChange: (chosen: string[]) => void;
}

export function FieldChoices({ fields, chosen, onChange }: FieldsProps) {
  return (
    <section className="field" aria-label="Fields">
      <span>
        Fields: {chosen.length} of {fields.length} leave
      </span>
      <small>Readers can group and filter only by these. Their values are not masked.</small>
      <ul className="tally publish-list">
        {fields
          .toSorted((a, b) => Number(b.isIncluded) - Number(a.isIncluded))
          .map((field) => (
            <li key={field.name}>
              <label title={field.name}>
                <input
                  type="checkbox"
                  checked={chosen.includes(field.name)}
                  onChange={({ target }) => onChange(toggled(chosen, field.name, target.checked))}
                />
                <bdi className="truncate">{field.name}</bdi>
              </label>
              <Shown text={describeField(field)} />
            </li>
          ))}
      </ul>
    </section>
  );
}

export function Names({ names }: Pick<BundleContents, 'names'>) {
  return (
    <section className="field" aria-label="Names">
      <span>Names that always leave</span>
      <ul className="tally publish-list">
        {names.map((each) => (
          <li key={each.what}>
            <span>{each.what}</span>
            <Shown text={describeExamples(each)} />
          </li>
        ))}
      </ul>
    </section>
  );
}
