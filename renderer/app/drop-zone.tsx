import { useEffect, useState } from 'react';
import { host } from '../host/index.ts';
import { receiveFiles } from './actions.ts';
import { attempt } from './store.ts';

/** Makes the whole window take dropped files. */
export function DropZone() {
  const [hovering, setHovering] = useState(false);

  useEffect(() => {
    const listeners = new AbortController();
    function onFiles(type: 'dragover' | 'dragleave' | 'drop', handle: (event: DragEvent) => void) {
      const listener = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        handle(event);
      };
      window.addEventListener(type, listener, { signal: listeners.signal });
    }
    onFiles('dragover', () => setHovering(true));
    onFiles('dragleave', (event) => setHovering(event.relatedTarget !== null));
    onFiles('drop', ({ dataTransfer }) => {
      setHovering(false);
      if (dataTransfer)
        void attempt(async () => receiveFiles(await host.receiveDrop(dataTransfer)));
    });
    return () => listeners.abort();
  }, []);

  return hovering ? <div className="drop-zone">Drop to open, import or merge</div> : null;
}
