import { lessonJson, lessonsOf } from '@vibe-replay/history';
import { WHAT_IS_A_LESSON } from '@vibe-replay/history/lesson-wording';
import { pageOf } from '../reply.ts';
import { count, cursor, dates, defineTool, projectPath, source } from '../tool.ts';

export const lessonsTool = defineTool({
  name: 'lessons',
  title: 'Lessons',
  description:
    "What keeps going wrong in a project's past conversations, most useful first: failures of its set-up that recur, each with the command that then worked, " +
    'and corrections that the user keeps making, quoted. Each names steps, which read_steps shows. Use it before proposing rules for AGENTS.md or CLAUDE.md.',
  parameters: { projectPath, limit: count(10, 50), ...dates, source, cursor },
  async run(input, call) {
    await call.prepare(await call.select(input));
    const all = (await lessonsOf(call.library, call.filtersOf(input), call.current)).map(lessonJson).map((lesson) => ({
      ...lesson,
      examples: lesson.examples.map(({ sessionId, ...example }) => ({ conversationId: sessionId, ...example })),
    }));
    return {
      fields: { guidance: all.length ? undefined : `There are no lessons. ${WHAT_IS_A_LESSON}` },
      page: { name: 'lessons', ...pageOf(all, input.cursor, input.limit) },
    };
  },
});
