import { extentOf, reachOf, WHAT_IS_A_LESSON } from '@vibe-replay/history/lesson-wording';
import { grouped } from '@vibe-replay/model';
import { CopyButton, copyText } from '@vibe-replay/viewer/controls/copy.tsx';
import { Page } from '@vibe-replay/viewer/shell/page.tsx';
import type { JSX } from 'preact';
import type { Choices, ShownLesson } from '../../api.ts';
import { hrefOf, queryOf } from '../address.ts';
import { whenText } from '../dates.ts';
import { DialogButton } from '../dialog-button.tsx';
import { chosenFilters, FilterPanel } from '../filter-panel.tsx';
import { Blank, Unanswered } from '../notices.tsx';
import { projectNamer } from '../project-names.ts';
import { useAnswer } from '../use-answer.ts';

const stepHref = (session: string, step: string): string => `${hrefOf({ session })}#${queryOf({ step })}`;

function LessonRow(lesson: ShownLesson): JSX.Element {
  const { kind, text, command, fix, lastSeenAt, examples } = lesson;
  const isCorrection = kind === 'correction';
  return (
    <li class="lesson">
      <h3>{isCorrection ? `“${text}”` : <code>{text}</code>}</h3>
      <p class="caption">
        <span class="badge">{isCorrection ? 'Correction' : 'Failure'}</span>{' '}
        {[...extentOf(lesson), ...(lastSeenAt ? [`last seen ${whenText(lastSeenAt)}`] : [])]
          .map((part) => part.replaceAll(' ', '\u00a0'))
          .join(' · ')}
      </p>
      <dl>
        {command && (
          <div>
            <dt class="failed">Failed</dt>
            <dd>
              <code>{command}</code>
            </dd>
          </div>
        )}
        {fix && (
          <div>
            <dt class="passed">Worked</dt>
            <dd class="lesson-fix">
              <span>
                <code>{fix}</code> <span class="caption">{reachOf(lesson)}</span>
              </span>
              <CopyButton text={fix} />
            </dd>
          </div>
        )}
        <div>
          <dt>{isCorrection ? 'Said in' : 'Seen in'}</dt>
          {examples.map((example) => (
            <dd key={example.session} class="lesson-example">
              <a href={stepHref(example.session, example.step)}>Step {example.step}</a>
              {isCorrection && example.text !== text ? <q>{example.text}</q> : <span>{example.title}</span>}
              {example.fixStep && <a href={stepHref(example.session, example.fixStep)}>Fix at {example.fixStep}</a>}
            </dd>
          ))}
        </div>
      </dl>
    </li>
  );
}

/** The lines are shown before they are copied, since they are masked anew and will be read by others. */
function Lines({ project }: { project: string }): JSX.Element {
  const { answer, error } = useAnswer<string>('lessons/markdown', queryOf({ ...chosenFilters(), project }));
  if (answer === undefined) return <Unanswered error={error} />;
  return (
    <div class="lesson-lines">
      <p class="caption">These only quote. Secrets, home folders and login names are masked.</p>
      <pre>
        {answer.split('\n').map((line) => (
          <span key={line}>{line}</span>
        ))}
      </pre>
      <button type="button" class="button primary" onClick={() => copyText(answer)}>
        Copy the lines
      </button>
    </div>
  );
}

function ProjectLessons(props: { project: string | null; name: string; lessons: ShownLesson[] }): JSX.Element {
  const { project, name, lessons } = props;

  return (
    <section aria-label={name}>
      <div class="lessons-title">
        <h2 title={project ?? undefined}>{name}</h2>
        {project && (
          <DialogButton title="Lines for AGENTS.md">
            <Lines project={project} />
          </DialogButton>
        )}
      </div>
      <ol>
        {lessons.map((lesson) => (
          <LessonRow key={`${lesson.text} ${lesson.fix}`} {...lesson} />
        ))}
      </ol>
    </section>
  );
}

export function LessonsView({ choices }: { choices?: Choices }): JSX.Element {
  const { answer, error, isAwaited } = useAnswer<ShownLesson[]>('lessons', queryOf(chosenFilters()));
  const byProject = [...grouped(answer ?? [], ({ project }) => project)];
  const nameOf = projectNamer(byProject.flatMap(([project]) => project ?? []));
  return (
    <div class="workspace">
      <FilterPanel choices={choices} error={error} />
      <Page name="Lessons" id="lessons">
        {!answer ? (
          <Unanswered error={error} />
        ) : answer.length ? (
          <div class="lessons" aria-busy={isAwaited}>
            {byProject.map(([project, lessons]) => (
              <ProjectLessons
                key={project}
                project={project}
                name={project ? nameOf(project) : 'No project recorded'}
                lessons={lessons}
              />
            ))}
          </div>
        ) : (
          <Blank icon="check" title="No lessons in these sessions">
            <p>{WHAT_IS_A_LESSON}</p>
          </Blank>
        )}
      </Page>
    </div>
  );
}
