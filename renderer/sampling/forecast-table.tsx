import { useState } from 'react';
import type { PlanOutline } from '../../core/contract/sampling.ts';
import { type ForecastRow, forecastCaveats, forecastRows } from '../../core/sampling/describe.ts';
import {
  type Assumptions,
  forecast,
  guessSchema,
  usualAssumptions,
} from '../../core/sampling/forecast.ts';

/** Shares are typed as percentages. */
const SCALES = { rate: 100, alpha: 1, recall: 100 };

export function ForecastTable({ design }: { design: PlanOutline }) {
  const [guesses, setGuesses] = useState<Partial<Assumptions>>({});
  const usual = usualAssumptions(design);
  const isValid = Object.values(guesses).every((guess) => guessSchema.safeParse(guess).success);
  const expected = forecast(design, { ...usual, ...(isValid && guesses) });

  function guess(figure: keyof Assumptions, text: string): void {
    const { [figure]: _, ...others } = guesses;
    setGuesses(text === '' ? others : { ...others, [figure]: Number(text) / SCALES[figure] });
  }
  const guessField = ({ figure, name }: ForecastRow) => (
    <input
      type="number"
      step="any"
      aria-label={`Assumed: ${name}`}
      placeholder={(usual[figure] * SCALES[figure]).toLocaleString('en')}
      onChange={({ target }) => guess(figure, target.value)}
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
                {isValid && <small>{row.basis}</small>}
              </th>
              <td>
                {guessField(row)}
                <span className="plan-unit">{SCALES[row.figure] === 100 && '%'}</span>
              </td>
              <td>
                <strong>{isValid && row.interval}</strong>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <small>
        {isValid
          ? forecastCaveats(expected)
          : 'Give shares between 0 and 100%, and an alpha between 0 and 1.'}
      </small>
    </section>
  );
}
