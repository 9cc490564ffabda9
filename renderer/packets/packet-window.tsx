import { Send, UserRound } from 'lucide-react';
import { useEffect } from 'react';
import { PREVIEW_TURNS } from '../../core/contract/packets.ts';
import { command } from '../app/commands.ts';
import { useApp, useStudy } from '../app/store.ts';
import { SharedTools, StudyMenu } from '../app/top-bar.tsx';
import { useCall } from '../client.ts';
import { ExchangeWarning } from '../exchange/exchange-warning.tsx';
import { LabelScreen } from '../labels/label-screen.tsx';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { LoadFailure } from '../ui/empty-state.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { showPacketPage, usePacketPage } from './actions.ts';
import { GuidelinesPage } from './guidelines-page.tsx';
import './packets.css';

const PAGES = [
  { id: 'guidelines', name: 'Guidelines' },
  { id: 'queue', name: 'Label' },
] as const;

/** All that a rater sees of Concord. */
export function PacketWindow({ rater }: { rater: string }) {
  const { path: study } = useStudy();
  const isPreview = useApp((state) => state.previewOf !== null);
  const { data: status, error, refetch, isFetchedAfterMount } = useCall('packet.status', { study });
  const page = usePacketPage((state) => state.page);

  const firstPage =
    isFetchedAfterMount && status && (status.hasReadGuidelines ? 'queue' : 'guidelines');
  useEffect(() => {
    if (page === null && firstPage) showPacketPage(firstPage);
  }, [page, firstPage]);
  useEffect(() => () => usePacketPage.setState({ page: null }), []);

  return (
    <>
      <header className="top-bar packet-bar">
        <StudyMenu commands={['open-study', 'close-study']} />
        <Tabs
          label="Screens"
          tabs={PAGES}
          current={page ?? 'guidelines'}
          onChange={showPacketPage}
        />
        <span className="spacer" />
        <SharedTools />
        <span className="rater-chip" title="This packet’s rater">
          <UserRound />
          <bdi className="truncate">{rater}</bdi>
        </span>
        <Button onClick={command('send-back')}>
          <Send /> Send back…
        </Button>
      </header>
      {isPreview ? (
        <Banner
          tone="warning"
          action={<Button onClick={command('end-preview')}>End preview</Button>}
        >
          <strong>Preview.</strong> This is what <bdi>{rater}</bdi> will see
          {status?.turns === PREVIEW_TURNS && `, up to trajectory ${PREVIEW_TURNS}`}. Nothing that
          you label here counts.
        </Banner>
      ) : (
        <ExchangeWarning />
      )}
      {status?.isSuperseded && (
        <Banner tone="warning">
          You have worked in a newer packet of this study. Open that one to carry on.
        </Banner>
      )}
      {page === 'queue' && <LabelScreen rater={rater} />}
      {page === 'guidelines' && status && <GuidelinesPage rater={rater} status={status} />}
      {!status && error && <LoadFailure message={error.message} retry={refetch} />}
    </>
  );
}
