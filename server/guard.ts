import { timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

/** Any port will do, since an SSH tunnel may listen on another than ours. */
const loopbackHost = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?$/i;

type Admission = { refusal: string } | { redirect: string } | { url: URL };

/**
 * Says why a request may not pass, or gives the part of its address that follows the token.
 * The token is the first folder of every path. A cookie would be sent to every other local port.
 */
export function admit(request: IncomingMessage, token: string): Admission {
  const { host = '', origin } = request.headers;
  // A site that points its own name at 127.0.0.1 still sends that name.
  if (!loopbackHost.test(host)) {
    return { refusal: 'Concord answers only at 127.0.0.1 or localhost.' };
  }
  if (origin !== undefined && origin !== `http://${host}`) {
    return { refusal: 'Concord does not answer pages from other sites.' };
  }
  const [, offered = '', rest = ''] = /^\/([\w-]+)(\/.*)?$/.exec(request.url ?? '') ?? [];
  if (
    offered.length !== token.length ||
    !timingSafeEqual(Buffer.from(offered), Buffer.from(token))
  ) {
    return {
      refusal: 'Open the whole address that "concord serve" printed. It is new at each launch.',
    };
  }
  // The page's addresses are relative, so it needs the slash that copying often drops.
  if (!rest) return { redirect: `/${token}/` };
  return { url: new URL(`http://localhost${rest}`) };
}
