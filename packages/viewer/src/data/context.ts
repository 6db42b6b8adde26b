import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { SessionData } from './session-data.ts';

export const SessionContext = createContext<SessionData | null>(null);

export function useSession(): SessionData {
  const session = useContext(SessionContext);
  if (!session) throw new Error('No session is open.');
  return session;
}

/** The step list is one tab stop, so only the controls of its current step are in the tab order. */
export const TabIndex = createContext<0 | -1>(0);

/** The text being searched for, inside the step that search has led to. Folds that hide it open. */
export const Sought = createContext<RegExp | null>(null);

/** Names the step or file being rendered. */
export const Place = createContext('');

/** On paper nothing is folded, paged or left for later. */
export const Printing = createContext(false);
