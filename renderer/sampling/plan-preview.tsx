import type { PlanOutline } from '../../core/contract/sampling.ts';
import {
  describeExtras,
  describeOutline,
  describeSelection,
} from '../../core/sampling/describe.ts';
import { counted } from '../../core/util/plural.ts';
import { Banner } from '../ui/banner.tsx';
import { ForecastTable } from './forecast-table.tsx';

export function PlanPreview({ outline }: { outline: PlanOutline }) {
  return (
    <>
      <div aria-live="polite">
        <h3>{describeSelection(outline)}</h3>
        <p className="muted">{describeOutline(outline).join(' ')}</p>
      </div>
      {outline.warnings.map((warning) => (
        <Banner tone="warning" key={warning}>
          {warning}
        </Banner>
      ))}
      {!outline.discover && <ForecastTable design={outline} />}
      <dl className="facts">
        {outline.parts.map((part) => (
          <div key={part.rater}>
            <dt>
              <bdi>{part.rater}</bdi>
            </dt>
            <dd>
              {[counted(part.ratings, 'trajectory'), describeExtras(part)]
                .filter(Boolean)
                .join(', plus ')}
            </dd>
          </div>
        ))}
      </dl>
    </>
  );
}
