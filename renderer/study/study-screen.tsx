import { useStudy } from '../app/store.ts';
import { BackupsTab } from '../backups/backups-tab.tsx';
import { PacketsTab } from '../packets/packets-tab.tsx';
import { useActions } from '../palette/use-actions.ts';
import { RubricTab } from '../rubrics/rubric-tab.tsx';
import { PlanTab } from '../sampling/plan-tab.tsx';
import { ProgressTab } from '../sampling/progress-tab.tsx';
import { StatusBar } from '../ui/status-bar.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { OverviewTab } from './overview-tab.tsx';
import { STUDY_TABS, showStudyTab, useStudyTab } from './study-tabs.ts';
import './study.css';

const VIEWS = {
  overview: OverviewTab,
  rubric: RubricTab,
  plan: PlanTab,
  packets: PacketsTab,
  progress: ProgressTab,
  backups: BackupsTab,
};

export function StudyScreen() {
  const { path } = useStudy();
  const tab = useStudyTab((state) => state.tab);
  const View = VIEWS[tab];
  useActions(
    STUDY_TABS.map(({ id, name }) => ({ name: `Study: ${name}`, run: () => showStudyTab(id) })),
  );
  return (
    <>
      <main className="study">
        <header>
          <h1>Study</h1>
          <Tabs
            label="Parts of the study"
            tabs={STUDY_TABS}
            current={tab}
            onChange={showStudyTab}
          />
        </header>
        <div className="study-tab" key={tab}>
          <View />
        </div>
      </main>
      <StatusBar>
        <span className="truncate">Kept in {path}</span>
      </StatusBar>
    </>
  );
}
