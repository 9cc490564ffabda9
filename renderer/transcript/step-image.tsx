import type { Image } from '../../core/trajectory.ts';
import { useStudy } from '../app/store.ts';
import { useCall } from '../client.ts';
import { VisibleText } from './visible-text.tsx';

function StoredImage({ hash }: { hash: string }) {
  const { data, error } = useCall('library.image', { study: useStudy().path, hash });
  if (error) return <p className="muted">{error.message}</p>;
  return data ? <img className="step-image" src={data.dataUrl} alt="Shown to the agent" /> : null;
}

export function StepImage({ image }: { image: Image }) {
  if ('hash' in image) return <StoredImage hash={image.hash} />;
  return (
    <p className="muted">
      An image that Concord does not fetch:{' '}
      <code>
        <VisibleText text={image.url} />
      </code>
    </p>
  );
}
