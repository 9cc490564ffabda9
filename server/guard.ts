import { timingSafeEqual } from 'node:crypto';
import type { MiddlewareHandler } from 'hono';

/** Any port will do, since an SSH tunnel may listen on another than ours. */
const loopbackHost = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?$/i;

/** Refuses every page but Concord's own. */
export const ownPageOnly: MiddlewareHandler = async (c, next) => {
  const { host = '', origin } = c.req.header();
  // A site that points its own name at 127.0.0.1 still sends that name.
  if (!loopbackHost.test(host)) {
    return c.text('Concord answers only at 127.0.0.1 or localhost.\n', 403);
  }
  if (origin !== undefined && origin !== `http://${host}`) {
    return c.text('Concord does not answer pages from other sites.\n', 403);
  }
  return next();
};

/** The token is the first folder of every path. A cookie would be sent to every other local port. */
export function requireToken(token: string): MiddlewareHandler {
  const expected = Buffer.from(token);
  return async (c, next) => {
    const offered = Buffer.from(c.req.path.split('/')[1] ?? '');
    if (offered.length === expected.length && timingSafeEqual(offered, expected)) return next();
    const advice = 'Open the whole address that "concord serve" printed. It is new at each launch.';
    return c.text(`${advice}\n`, 403);
  };
}
