import { ArrowLeft, ArrowRight } from 'lucide-react';
import { useState } from 'react';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Picture, type Shot } from './picture.tsx';

interface ZoomDialogProps {
  shots: Shot[];
  shot: Shot;
  onChange: (shot: Shot | null) => void;
}

export function ZoomDialog({ shots, shot, onChange }: ZoomDialogProps) {
  const [isEnlarged, setEnlarged] = useState(false);
  // An image that was decoded from text is not in `shots`, and is shown by itself.
  const place = shots.findIndex(({ image }) => image === shot.image);
  const moveBy = (step: number) => onChange((place >= 0 && shots[place + step]) || shot);
  const keys: Record<string, (() => void) | undefined> = {
    ArrowLeft: () => moveBy(-1),
    ArrowRight: () => moveBy(1),
    z: () => setEnlarged(!isEnlarged),
  };
  return (
    <Dialog title={`Step ${shot.step}`} onClose={() => onChange(null)}>
      <div
        role="toolbar"
        className="row"
        tabIndex={-1}
        data-autofocus
        onKeyDown={({ key }) => keys[key]?.()}
      >
        {place >= 0 && shots.length > 1 && (
          <>
            <Button aria-label="Previous image" onClick={keys.ArrowLeft}>
              <ArrowLeft />
            </Button>
            <Button aria-label="Next image" onClick={keys.ArrowRight}>
              <ArrowRight />
            </Button>
            <span className="muted">
              {place + 1} of {shots.length}
            </span>
          </>
        )}
        <span className="spacer" />
        <Button shortcut="Z" onClick={keys.z}>
          {isEnlarged ? 'Fit the window' : 'Twice actual size'}
        </Button>
      </div>
      <div className="zoomed" data-enlarged={isEnlarged}>
        <Picture key={place} shot={shot} />
      </div>
    </Dialog>
  );
}
