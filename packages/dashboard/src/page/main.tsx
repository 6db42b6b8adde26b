import { restoreTheme } from '@vibe-replay/viewer/shell/theme.ts';
import { render } from 'preact';
import { address } from './address.ts';
import { Dashboard } from './dashboard.tsx';
import { listen } from './server.ts';
import { showSession } from './session/session-page.tsx';
import '@vibe-replay/viewer/styles.ts';
import './dashboard.css';
import './browse/browse.css';
import './usage/usage.css';
import './lessons/lessons.css';
import './session/session.css';

// A session is a page load of its own, since the viewer keeps its state in the fragment and in its modules.
const { session } = address.value;
const root = document.getElementById('app');
restoreTheme();
listen(session);
if (root && session) showSession(session, root);
else if (root) render(<Dashboard />, root);
