// Monaco gathers its features' services once, as it starts, and a feature that is loaded later
// fails. JSON's language mode loads every feature through this file, so it must come first.
import 'monaco-editor/internal/common/workers';
import EditorWorker from 'monaco-editor/editor/editor.worker?worker';
import JsonWorker from 'monaco-editor/language/json/json.worker?worker';
import { jsonDefaults } from 'monaco-editor/languages/features/json/register';

/** Take Monaco from here, and lazily: it is larger than the rest of the window put together. */
export * as monaco from 'monaco-editor/editor';
export { jsonDefaults };

self.MonacoEnvironment = {
  getWorker: (_id, label) => (label === 'json' ? new JsonWorker() : new EditorWorker()),
};
// A log can name any `$schema`, which must not be fetched.
jsonDefaults.setDiagnosticsOptions({ validate: false, enableSchemaRequest: false });
