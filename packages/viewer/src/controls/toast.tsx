import { signal } from '@preact/signals';
import type { JSX } from 'preact';

const SHOWN_MS = 2500;
const message = signal('');
let timer: number | undefined;

export function toast(text: string): void {
  message.value = text;
  clearTimeout(timer);
  timer = window.setTimeout(() => {
    message.value = '';
  }, SHOWN_MS);
}

export const Toast = (): JSX.Element => (
  <div class="toast" role="status">
    {message.value && <p>{message.value}</p>}
  </div>
);
