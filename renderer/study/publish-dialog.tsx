import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import type { BundleOptions, Published } from '../../core/contract/publishing.ts';
import { describeMention, describePublished } from '../../core/published.ts';
import { STUDY_EXTENSION } from '../../core/study.ts';
import { useStudy } from '../app/store.ts';
import { call } from '../client.ts';
import { host } from '../host/index.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { fileNameFor } from '../ui/file-name.ts';

const PARTS = [
  {
    id: 'transcripts',
    name: 'Include the transcripts',
    description:
      'With quoted evidence, the judges’ rationales and the logs’ free text, such as a dataset’s reasons for its labels, all unmasked. Check that you may share them.',
  },
  {
    id: 'notes',
    name: 'Include notes',
    description: 'Raters’ notes and adjudicators’ reasons. They can tell who wrote them.',
  },
] as const;

function Outcome({ published }: { published: Published }) {
  return (
    <>
      <p>The bundle holds {describePublished(published)}.</p>
      {published.mentions.map((mention) => (
        <Banner tone="warning" key={mention.rater + mention.place}>
          {describeMention(mention)}
        </Banner>
      ))}
      {published.raters.length > 0 && (
        <section className="field">
          <span>The key, which the bundle does not hold</span>
          <dl className="tally">
            {published.raters.map(({ name, pseudonym }) => (
              <div className="row" key={name}>
                <dt className="spacer">{pseudonym}</dt>
                <dd dir="auto">{name}</dd>
              </div>
            ))}
          </dl>
        </section>
      )}
    </>
  );
}

export function PublishDialog({ onClose }: { onClose: () => void }) {
  const { path: study, name } = useStudy();
  const [options, setOptions] = useState<BundleOptions>({ transcripts: false, notes: false });
  const publishing = useMutation({
    async mutationFn() {
      let published: Published | undefined;
      const request = {
        suggestedName: fileNameFor(`${name} published`, STUDY_EXTENSION),
        formats: [{ name: 'Concord study', extension: STUDY_EXTENSION.slice(1) }],
      };
      await host.saveFile(request, async (path) => {
        published = await call('publish.write', { study, path, ...options });
      });
      return published ?? null;
    },
  });
  const { data: published, error, isPending } = publishing;

  return (
    <Dialog title="Publish" onClose={onClose} onSubmit={published ? onClose : publishing.mutate}>
      {published ? (
        <Outcome published={published} />
      ) : (
        <>
          <p>
            One file with the labels under pseudonyms, the verdicts, the rubric, the sampling
            design, and each trajectory’s name and metadata. Anyone who opens it in Concord gets the
            same figures.
          </p>
          <fieldset className="field choices" aria-label="What to include">
            {PARTS.map(({ id, name, description }) => (
              <label key={id}>
                <input
                  type="checkbox"
                  checked={options[id]}
                  onChange={(event) => setOptions({ ...options, [id]: event.target.checked })}
                />
                <span>{name}</span>
                <small>{description}</small>
              </label>
            ))}
          </fieldset>
        </>
      )}
      {error && <Banner tone="danger">{error.message}</Banner>}
      <footer>
        <Button look="primary" type="submit" disabled={isPending} data-autofocus>
          {published ? 'Done' : isPending ? 'Writing…' : 'Save the bundle…'}
        </Button>
      </footer>
    </Dialog>
  );
}
