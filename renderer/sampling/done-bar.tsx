import { integer } from '../../core/reports/document/numbers.ts';

export function DoneBar({ name, done, total }: { name: string; done: number; total: number }) {
  return (
    <div className="done-bar">
      <progress aria-label={`Progress of ${name}`} value={done} max={Math.max(total, 1)} />
      <span>
        {integer(done)} of {integer(total)} labels
      </span>
    </div>
  );
}
