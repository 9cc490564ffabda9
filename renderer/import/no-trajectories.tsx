import { command } from '../app/commands.ts';
import { Button } from '../ui/button.tsx';
import { EmptyState } from '../ui/empty-state.tsx';

export function NoTrajectories() {
  const actions = (
    <>
      <Button look="primary" onClick={command('import-files')}>
        Import files…
      </Button>
      <Button onClick={command('import-folder')}>Import a folder…</Button>
    </>
  );
  return (
    <EmptyState title="No trajectories yet" actions={actions}>
      Drop logs anywhere in this window. Concord reads Agent-SafetyBench, R-Judge, ASSEBench and
      OpenAI chat logs, ratings tables, and its own exports.
    </EmptyState>
  );
}
