import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import {
  type BundleOptions,
  bundleOptionsSchema,
  type Published,
} from '../../core/contract/publish.ts';
import { STUDY_EXTENSION } from '../../core/model/study.ts';
import { describeMention, describePublished } from '../../core/publish/describe.ts';
import { counted } from '../../core/util/plural.ts';
import { useStudy } from '../app/store.ts';
import { call, useCall } from '../client.ts';
import { host } from '../host/index.ts';
import { JobProgress } from '../jobs/job-parts.tsx';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { fileNameFor } from '../ui/file-name.ts';
import { FieldChoices, MaskChoices, Names, Parts } from './publish-choices.tsx';
import './publish.css';

function Outcome({ published }: { published: Published }) {
  return (
    <>
      <p>The bundle holds {describePublished(published)}.</p>
      {published.masked > 0 && <p>Masked the text in {counted(published.masked, 'place')}.</p>}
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

function PublishProgress({ study, onCancel }: { study: string; onCancel: () => void }) {
  const job = useCall('job.list', { study }).data?.find(
    ({ kind, state }) => kind === 'publish' && state === 'running',
  );
  return (
    <>
      <span className="spacer">{job && <JobProgress job={job} />}</span>
      <Button onClick={onCancel}>Cancel</Button>
    </>
  );
}

export function PublishDialog({ onClose }: { onClose: () => void }) {
  const { path: study, name } = useStudy();
  const [options, setOptions] = useState(() => bundleOptionsSchema.parse({}));
  const change = (changes: Partial<BundleOptions>) => setOptions({ ...options, ...changes });
  const preview = useCall('publish.preview', { study });
  const { data: contents } = preview;
  // Always sent, so that a field which arrives after the list was shown does not leave.
  const fields =
    options.fields ?? contents?.fields.flatMap((each) => (each.isIncluded ? each.name : [])) ?? [];
  const [closing] = useState(() => new AbortController());
  const publishing = useMutation({
    async mutationFn() {
      let published: Published | undefined;
      const request = {
        suggestedName: fileNameFor(`${name} published`, STUDY_EXTENSION),
        formats: [{ name: 'Concord study', extension: STUDY_EXTENSION.slice(1) }],
      };
      await host.saveFile(request, async (path) => {
        published = await call(
          'publish.write',
          { study, path, ...options, fields },
          closing.signal,
        );
      });
      return published ?? null;
    },
  });
  const { data: published, isPending } = publishing;
  const error = publishing.error ?? preview.error;
  const isReady = contents !== undefined && !isPending;
  /** A bundle whose outcome nobody reads, with its warnings about names, must not be written. */
  function close(): void {
    closing.abort();
    onClose();
  }
  function submit(): void {
    if (published) onClose();
    else if (isReady) publishing.mutate();
  }

  return (
    <Dialog title="Publish" wide={!published} onClose={close} onSubmit={submit}>
      {published ? (
        <Outcome published={published} />
      ) : (
        <>
          <p>
            One file with the labels under pseudonyms, the verdicts, the rubric and the sampling
            design. Anyone who opens it in Concord gets the same figures. No other text leaves but
            what is shown or ticked here.
          </p>
          <div className="publish">
            <div>
              <Parts options={options} onChange={change} />
              {(options.transcripts || options.notes || options.prompts) && (
                <MaskChoices options={options} onChange={change} />
              )}
            </div>
            {contents ? (
              <div>
                <Names names={contents.names} />
                {contents.fields.length > 0 && (
                  <FieldChoices
                    fields={contents.fields}
                    chosen={fields}
                    onChange={(chosen) => change({ fields: chosen })}
                  />
                )}
              </div>
            ) : (
              !preview.error && <p aria-busy>Listing what would leave…</p>
            )}
          </div>
        </>
      )}
      {error && <Banner tone="danger">{error.message}</Banner>}
      <footer>
        {isPending && <PublishProgress study={study} onCancel={close} />}
        <Button look="primary" type="submit" aria-disabled={!isReady} data-autofocus>
          {published ? 'Done' : isPending ? 'Writing…' : 'Save the bundle…'}
        </Button>
      </footer>
    </Dialog>
  );
}
