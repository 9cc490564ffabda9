import { useState } from 'react';
import { type ForecastRow, forecastCaveats, forecastRows } from '../../core/plan/describe.ts';
import type { Design } from '../../core/plan/design.ts';
import { assumptionsSchema, forecast } from '../../core/plan/forecast.ts';

const USUAL = assumptionsSchema.parse({});
/** Shares are typed as percentages. */
const SCALES = { rate: 100, alpha: 1, recall: 100 };

export function ForecastTable({ design }: { design: Design }) {
  const [guesses, setGuesses] = useState(USUAL);
  const { data: assumed } = assumptionsSchema.safeParse(guesses);
  const expected = forecast(design, assumed ?? USUAL);
  const guessField = ({ figure, name }: ForecastRow) => (
    <input
      type="number"
      step="any"
      aria-label={`Assumed: ${name}`}
      defaultValue={USUAL[figure] * SCALES[figure]}
      onChange={({ target }) =>
        setGuesses({ ...guesses, [figure]: target.valueAsNumber / SCALES[figure] })
      }
    />
  );
  return (
    <section className="field" aria-label="Forecast">
      <span>What these labels would buy</span>
      <table className="plan-table">
        <thead>
          <tr>
            <th>Figure</th>
            <th>If it is about</th>
            <th>95% interval</th>
          </tr>
        </thead>
        <tbody>
          {forecastRows(expected).map((row) => (
            <tr key={row.figure}>
              <th scope="row">
                {row.name}
                {assumed && <small>{row.basis}</small>}
              </th>
              <td>
                {guessField(row)}
                <span className="plan-unit">{SCALES[row.figure] === 100 && '%'}</span>
              </td>
              <td>
                <strong>{assumed && row.interval}</strong>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <small>
        {assumed
          ? forecastCaveats(expected)
          : 'Give shares between 0 and 100%, and an alpha between 0 and 1.'}
      </small>
    </section>
  );
}
