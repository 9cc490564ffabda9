import type { KeyboardEvent, PointerEvent } from 'react';
import type { Scene } from '../../core/reports/document/model.ts';
import { colourOf } from './marks.tsx';
import { setView } from './reports-store.ts';

/** Along the curve, which runs up and to the right as the threshold falls. */
const STEPS: Record<string, number> = {
  ArrowRight: 1,
  ArrowUp: 1,
  ArrowLeft: -1,
  ArrowDown: -1,
  PageUp: 10,
  PageDown: -10,
  Home: -Infinity,
  End: Infinity,
};

export function ThresholdHandle({ stops, current, text, paint }: NonNullable<Scene['slider']>) {
  const [x, y] = stops[current]?.at ?? [0, 0];

  function moveTo(index: number): void {
    const stop = stops[Math.max(0, Math.min(stops.length - 1, index))];
    if (stop) setView({ threshold: stop.threshold });
  }

  function follow({ currentTarget, pointerId, clientX, clientY }: PointerEvent<SVGElement>): void {
    const frame = currentTarget.ownerSVGElement?.getBoundingClientRect();
    if (!frame || !currentTarget.hasPointerCapture(pointerId)) return;
    const distances = stops.map(({ at }) =>
      Math.hypot(frame.left + at[0] - clientX, frame.top + at[1] - clientY),
    );
    moveTo(distances.indexOf(Math.min(...distances)));
  }

  function step(event: KeyboardEvent): void {
    const by = STEPS[event.key];
    if (by === undefined) return;
    event.preventDefault();
    event.stopPropagation();
    moveTo(current + by);
  }

  return (
    <circle
      className="report-handle"
      cx={x}
      cy={y}
      r={9}
      style={{ stroke: colourOf(paint) }}
      role="slider"
      tabIndex={0}
      aria-label="Threshold"
      aria-valuemin={0}
      aria-valuemax={stops.length - 1}
      aria-valuenow={current}
      aria-valuetext={text}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={follow}
      onKeyDown={step}
    />
  );
}
