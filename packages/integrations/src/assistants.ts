import { type Settings, SOURCES } from '@vibe-replay/discovery';
import { type Host, statOf } from '@vibe-replay/platform';

export interface Assistant {
  client: string;
  name: string;
  isPresent: boolean;
}

/** The assistants that vibe-replay can add itself to. */
export function assistantsWithSettings(host: Host): { assistant: Assistant; settings: Settings }[] {
  return SOURCES.flatMap((source) => {
    const settings = source.settings?.(host);
    if (!settings) return [];
    const isPresent = settings.signs.some((path) => statOf(path));
    return { assistant: { client: source.name, name: source.assistant, isPresent }, settings };
  });
}
