/** How the built interface is served. The desktop's scheme and the HTTP server share these rules. */

const contentSecurityPolicy = [
  "default-src 'none'",
  "script-src 'self'",
  "worker-src 'self'",
  "connect-src 'self'",
  // Monaco writes style elements as it runs.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data: blob:",
  'media-src data:',
  "font-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

export const securityHeaders = {
  'content-security-policy': contentSecurityPolicy,
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
};

const contentTypes = new Map([
  ['html', 'text/html; charset=utf-8'],
  ['js', 'text/javascript; charset=utf-8'],
  ['css', 'text/css; charset=utf-8'],
  ['svg', 'image/svg+xml'],
  ['png', 'image/png'],
  ['ttf', 'font/ttf'],
  ['woff2', 'font/woff2'],
]);

/** No escapes, backslashes or leading dots, so no path that matches can leave the bundle. */
const plainPath = /^(?:\/[\w-][\w.-]*)+\.(\w+)$/;

/** The file, relative to the bundle, that a URL's path names. Null if it can name none. */
export function bundleFile(pathname: string): { path: string; contentType: string } | null {
  const path = pathname === '/' ? '/index.html' : pathname;
  const contentType = contentTypes.get(plainPath.exec(path)?.[1] ?? '');
  return contentType ? { path: path.slice(1), contentType } : null;
}
