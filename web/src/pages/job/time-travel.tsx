// Shows the runs of a time travel (a test run before its fix and on it) as a grid. A drafting job
// gets one grid for each draft (a test that a model wrote).

import type { Job, Run } from '@api/job_pb';
import type { VNode } from 'preact';
import { Badge } from '../../parts/badges';
import { Card, Detail } from '../../parts/layout';
import { shortId } from '../../words';
import { caseName, groupRuns, RunTile } from './runs';

const REPEATS = [1, 2, 3];
const SIDES = [
  { step: 'before', title: 'Before the fix', should: 'Should fail' },
  { step: 'fix', title: 'On the fix', should: 'Should pass' },
];

function Grid({ runs, prefix }: { runs: Run[]; prefix: string }): VNode {
  return (
    <div class="travel">
      {SIDES.map(({ step, title, should }) => {
        const side = REPEATS.map((number) =>
          runs.find((run) => run.step === `${prefix}${step}/${number}`),
        );
        return (
          <div key={step} role="group" aria-label={title}>
            <div>
              <b>{title}</b>
              <Detail>
                {should} <code>{shortId(side[0]?.commit ?? '')}</code>
              </Detail>
            </div>
            {side.map((run, index) => (
              <RunTile key={index} run={run} />
            ))}
          </div>
        );
      })}
    </div>
  );
}

export function TimeTravel({ job }: { job: Job }): VNode {
  const groups = groupRuns(job.runs, /^(.*?)(?:before|fix)\/\d+$/);
  return (
    <>
      {groups.map(([prefix, runs]) => (
        <Card key={prefix} title={caseName(job, prefix) ?? 'Before and after'}>
          <Grid runs={runs} prefix={prefix} />
        </Card>
      ))}
    </>
  );
}

export function Drafts({ job }: { job: Job }): VNode {
  return (
    <>
      {job.drafts.map(({ draft, feedback, proven }, index) => {
        const prefix = `draft-${index + 1}/`;
        let badge = job.endTime ? undefined : <Badge tone="busy">Being tried</Badge>;
        if (feedback) badge = <Badge tone="warn">Not proven</Badge>;
        if (proven) badge = <Badge tone="good">Proven</Badge>;
        return (
          <Card
            key={prefix}
            title={`Draft ${index + 1}`}
            lead={[draft?.name, draft?.model && `by ${draft.model}`].filter(Boolean).join(' ')}
            actions={badge}
          >
            {job.runs.some(({ step }) => step.startsWith(prefix)) && (
              <Grid runs={job.runs} prefix={prefix} />
            )}
            {feedback && <pre>{feedback}</pre>}
          </Card>
        );
      })}
    </>
  );
}
