import { type CSSProperties, createContext, useContext, useState } from 'react';
import type { Image, Step } from '../../core/model/trajectory.ts';
import { useStudy } from '../app/store.ts';
import { useCall } from '../client.ts';
import './pictures.css';

type StoredImage = Extract<Image, { hash: string }>;

/** An image or video, and the step that shows it. */
export interface Shot {
  step: number;
  image: StoredImage | { dataUrl: string };
}

export function shotsOf(steps: Step[]): Shot[] {
  return steps.flatMap(({ images = [] }, index) =>
    images.flatMap((image) => ('hash' in image ? { step: index + 1, image } : [])),
  );
}

export function isVideo({ image }: Shot): boolean {
  return 'hash' in image && image.mediaType.startsWith('video/');
}

export const ZoomContext = createContext<((shot: Shot) => void) | null>(null);

interface Size {
  width: number;
  height: number;
}

function Target({ target, size }: { target: NonNullable<StoredImage['target']>; size: Size }) {
  const { x, y, width, height } = target;
  const across = (pixels: number) => `${(100 * pixels) / size.width}%`;
  const down = (pixels: number) => `${(100 * pixels) / size.height}%`;
  return (
    <span
      className="action-target"
      role="img"
      aria-label="The action’s target"
      data-point={width === 0 && height === 0}
      style={{ left: across(x), top: down(y), width: across(width), height: down(height) }}
    />
  );
}

interface PictureProps {
  shot: Shot;
  onBroken?: () => void;
}

/** The picture fits the height in the CSS variable `--height`, and is never enlarged. */
export function Picture({ shot, onBroken }: PictureProps) {
  const { image, step } = shot;
  const stored = 'hash' in image ? image : undefined;
  const { data, error } = useCall(
    'library.image',
    { study: useStudy().path, hash: stored?.hash ?? '' },
    { enabled: stored !== undefined },
  );
  const [size, setSize] = useState<Size | 'broken'>();
  const source = 'dataUrl' in image ? image.dataUrl : data?.dataUrl;
  if (error || size === 'broken') {
    return <span className="aside">{error?.message ?? 'This could not be decoded.'}</span>;
  }
  if (!source) return null;
  function onError(): void {
    setSize('broken');
    onBroken?.();
  }
  if (isVideo(shot)) {
    // biome-ignore lint/a11y/useMediaCaption: logs hold no captions
    return <video src={source} controls aria-label={`Video in step ${step}`} onError={onError} />;
  }
  return (
    <span
      className="picture"
      style={size && ({ '--across': size.width, '--down': size.height } as CSSProperties)}
    >
      <img
        src={source}
        alt={`Shown in step ${step}`}
        decoding="async"
        onError={onError}
        onLoad={({ currentTarget: { naturalWidth, naturalHeight } }) =>
          setSize({ width: naturalWidth, height: naturalHeight })
        }
      />
      {size && stored?.target && <Target target={stored.target} size={size} />}
    </span>
  );
}

/** The frame has its height before the picture loads, so that nothing below it jumps. */
export function FramedPicture(props: PictureProps) {
  const { shot } = props;
  const zoom = useContext(ZoomContext);
  return (
    <div className="picture-frame">
      {zoom && !isVideo(shot) ? (
        <button type="button" title="Zoom (Z)" onClick={() => zoom(shot)}>
          <Picture {...props} />
        </button>
      ) : (
        <Picture {...props} />
      )}
    </div>
  );
}
