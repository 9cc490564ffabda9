import type { ReactNode } from 'react';
import { VisibleText } from '../transcript/visible-text.tsx';
import type { JudgeEntry } from './judge-entries.ts';
import { useJudgeEditor } from './judges-store.ts';

interface JudgeHeaderProps {
  entry: JudgeEntry;
  /** The version on screen. Undefined for a judge that is not saved, or is archived. */
  version?: string | undefined;
  children: ReactNode;
}

export function JudgeHeader({
  entry: { name, versions, draft },
  version,
  children,
}: JudgeHeaderProps) {
  return (
    <header className="row">
      <h2 className="truncate">
        <VisibleText text={name} />
      </h2>
      {version !== undefined && versions.some((each) => each.version !== '') && (
        <select
          aria-label="Version"
          disabled={draft !== undefined}
          value={version}
          onChange={({ target }) => useJudgeEditor.setState({ version: target.value })}
        >
          {versions.map(({ version }) => (
            <option key={version} value={version}>
              {version === '' ? 'No version' : `Version ${version}`}
            </option>
          ))}
        </select>
      )}
      {children}
    </header>
  );
}
