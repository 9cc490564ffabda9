import { useVirtualizer } from '@tanstack/react-virtual';
import { Film } from 'lucide-react';
import { useEffect, useRef } from 'react';
import { isVideo, Picture, type Shot } from './picture.tsx';

const FRAME_WIDTH = 92;

interface FilmstripProps {
  shots: Shot[];
  current: number;
  onPick: (shot: Shot) => void;
}

export function Filmstrip({ shots, current, onPick }: FilmstripProps) {
  const scroller = useRef<HTMLElement>(null);
  const virtualizer = useVirtualizer({
    horizontal: true,
    count: shots.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => FRAME_WIDTH,
    paddingStart: 8,
    paddingEnd: 8,
  });
  const latest = shots.findLastIndex(({ step }) => step <= current);
  useEffect(() => virtualizer.scrollToIndex(Math.max(latest, 0)), [virtualizer, latest]);

  return (
    <nav className="filmstrip" aria-label="Filmstrip" ref={scroller}>
      <div style={{ width: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ index, start, size }) => {
          const shot = shots[index];
          return (
            shot && (
              <button
                key={index}
                type="button"
                tabIndex={-1}
                aria-label={`Step ${shot.step}`}
                aria-current={shot.step === current}
                style={{ left: start, width: size }}
                onClick={() => onPick(shot)}
              >
                {isVideo(shot) ? <Film /> : <Picture shot={shot} />}
                <span className="step-number">{shot.step}</span>
              </button>
            )
          );
        })}
      </div>
    </nav>
  );
}
