import type { JSX } from 'preact';

const PATHS = {
  shell: 'M3 4.5 6.5 8 3 11.5M8.5 12H13',
  read: 'M4 2h5l3.5 3.5V14H4zM9 2v3.5h3.5M6.5 8.5h3.5M6.5 11h3.5',
  edit: 'M2.5 13.5l.75-3L11 2.75 13.25 5 5.5 12.75zM9.5 4.25l2.25 2.25',
  search: 'M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0zM10.3 10.3 14 14',
  web: 'M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0zM2 8h12M8 2c-3 3.3-3 8.7 0 12 3-3.3 3-8.7 0-12',
  agent: 'M4 2v5a3 3 0 0 0 3 3h6M10 7l3 3-3 3',
  todo: 'M2 4.5l1.5 1.5L6 3M2 11l1.5 1.5L6 9.5M8.5 4.5H14M8.5 11H14',
  plan: 'M3 2.5h10v11H3zM5.5 5.5h5M5.5 8h5M5.5 10.5h3',
  question: 'M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0zM6.2 6.5a1.8 1.8 0 1 1 2.7 1.55C8.3 8.4 8 8.7 8 9.2M8 11.2v.1',
  mcp: 'M6 2v3M10 2v3M4 5h8v2.5a4 4 0 0 1-8 0zM8 11.5V14',
  other: 'M8 2l5.2 3v6L8 14l-5.2-3V5zM8 8v.1',
  thinking: 'M6 11.5c0-1.5-2-2.3-2-5a4 4 0 0 1 8 0c0 2.7-2 3.5-2 5zM6.5 14h3',
  compaction: 'M2 8h12M8 1.5v4M6 3.5l2 2 2-2M8 14.5v-4M6 12.5l2-2 2 2',
  abandoned: 'M5.5 3 2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7',
  info: 'M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0zM8 7.5V11M8 5.2v.1',
  warning: 'M8 2.2l6.2 11H1.8zM8 6.5v3M8 11.3v.1',
  stopped: 'M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0zM5.5 8h5',
  cross: 'M4 4l8 8M12 4l-8 8',
  check: 'M3 8.5 6.5 12 13 4.5',
  circle: 'M13 8A5 5 0 1 1 3 8a5 5 0 0 1 10 0z',
  next: 'M6 3.5 10.5 8 6 12.5',
  previous: 'M10 3.5 5.5 8 10 12.5',
  up: 'M3.5 10 8 5.5 12.5 10',
  down: 'M3.5 6 8 10.5 12.5 6',
  play: 'M4.5 2.8v10.4L13 8z',
  pause: 'M5.5 3v10M10.5 3v10',
  copy: 'M5.5 5.5h8v8h-8zM10.5 5.5v-3h-8v8h3',
  theme: 'M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0zM8 2v12M8 5l2.3-2.3M8 8.5l4.4-4.4M8 12l5.7-5.7',
  overview: 'M2.5 3.5h11M2.5 8h11M2.5 12.5h6',
  replay: 'M4.5 2.8v10.4L13 8z',
  changes: 'M8 2.5v7M4.5 6h7M4.5 13h7',
  insights: 'M3.5 13.5V9M8 13.5v-11M12.5 13.5V6',
  download: 'M8 2.5v8M4.5 7 8 10.5 11.5 7M3 13.5h10',
  print: 'M4.5 5.5v-3h7v3M4.5 11.5H2v-6h12v6h-2.5M4.5 9h7v4.5h-7z',
  share: 'M8 10V2M5 4.8 8 2l3 2.8M3 8v5.5h10V8',
  comment: 'M2.5 3h11v8H7.5l-3 2.5V11h-2z',
  hide: 'M1.5 8C3 5.3 5.2 4 8 4s5 1.3 6.5 4C13 10.7 10.8 12 8 12S3 10.7 1.5 8zM3 13.5l10-11',
  lock: 'M3.5 7h9v6.5h-9zM5.5 7V5a2.5 2.5 0 0 1 5 0v2',
  keys: 'M1.5 4h13v8h-13zM4.5 6.7v.1M8 6.7v.1M11.5 6.7v.1M5 9.5h6',
};

export type IconName = keyof typeof PATHS;

export const Icon = ({ name }: { name: IconName }): JSX.Element => (
  <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
);

interface ButtonProps {
  icon: IconName;
  label: string;
  onClick(): void;
  class?: string;
  tabIndex?: number;
  disabled?: boolean;
}

export const IconButton = ({ icon, label, class: className = '', ...rest }: ButtonProps): JSX.Element => (
  <button type="button" class={`icon-button ${className}`} aria-label={label} title={label} {...rest}>
    <Icon name={icon} />
  </button>
);
