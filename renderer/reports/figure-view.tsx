import { type KeyboardEvent, useLayoutEffect, useRef, useState } from 'react';
import { FONT_SIZE } from '../../core/reports/charts/marks.ts';
import { type Chart, visible } from '../../core/reports/document/model.ts';
import { useReportActions } from './actions.ts';
import { Marks } from './marks.tsx';
import { ThresholdHandle } from './threshold-handle.tsx';

const STEPS: Record<string, number> = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

function moveFocus(event: KeyboardEvent<SVGSVGElement>): void {
  const by = STEPS[event.key];
  if (by === undefined) return;
  event.preventDefault();
  const marks = [...event.currentTarget.querySelectorAll<SVGElement>('[role="button"]')];
  marks[marks.findIndex((mark) => mark.matches(':focus')) + by]?.focus();
}

/** Drawn at the width that it has, so that its text is never scaled. */
export function FigureView({ title, figure }: { title: string; figure: Chart }) {
  const { open } = useReportActions();
  const frame = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const element = frame.current;
    if (!element) return undefined;
    const measure = () => setWidth(element.clientWidth);
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);

  const scene = width > 0 ? figure.draw(width) : undefined;
  return (
    <div className="report-figure" ref={frame}>
      {scene && (
        <svg
          aria-label={visible(title)}
          width={scene.width}
          height={scene.height}
          fontSize={FONT_SIZE}
          onKeyDown={moveFocus}
        >
          <Marks marks={scene.marks} onOpen={open} />
          {scene.slider && <ThresholdHandle {...scene.slider} />}
        </svg>
      )}
    </div>
  );
}
