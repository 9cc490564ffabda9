// Every feature, completion among them. JSON's language mode would load the same file later.
import 'monaco-editor/internal/common/workers';
import { StandaloneServices } from 'monaco-editor/editor/standalone/browser/standaloneServices';
import { getSingletonServiceDescriptors } from 'monaco-editor/platform/instantiation/common/extensions';

// Monaco gathers its features' services once, as it starts. If the source viewer started it, those
// of the features above are missing, and it has no public or typed way to add them.
const services = StandaloneServices.initialize({})._services;
for (const [id, descriptor] of getSingletonServiceDescriptors()) {
  if (!services.get(id)) services.set(id, descriptor);
}
