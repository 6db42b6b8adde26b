import { join } from 'node:path';
import { builtPage, scriptHashOf } from '@vibe-replay/export';

const allowed = (text: string): string => `'sha256-${scriptHashOf(text)}'`;

/** The one page, which holds no session data, and a policy that allows only its own script, styles and requests. */
export function dashboardPage(assets: string): { html: string; policy: string } {
  const { script, styles } = builtPage(join(assets, 'dashboard.html'));
  return {
    html: `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover">
<link rel="icon" href="data:,">
<title>vibe-replay</title>
<style>${styles}</style>
</head>
<body>
<noscript><p class="plain">The dashboard needs JavaScript.</p></noscript>
<div id="app"></div>
<script>${script}</script>
</body>
</html>
`,
    policy: [
      "default-src 'none'",
      `script-src ${allowed(script)}`,
      `style-src ${allowed(styles)}`,
      "connect-src 'self'",
      'img-src data: blob:',
      'worker-src blob:',
      "base-uri 'none'",
      "form-action 'none'",
      "frame-ancestors 'none'",
    ].join('; '),
  };
}
