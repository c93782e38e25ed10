// Green, red, green: a fault switch, or each new test at the gate.

import type { Job } from '@api/job_pb';
import type { VNode } from 'preact';
import { Card, Detail } from '../../parts/layout';
import { groupRuns, RunTile } from './runs';

const PHASES = [
  { title: 'Normal', should: 'Should pass', step: /^normal(\/\d+)?$/ },
  { title: 'Fault on', should: 'Should fail on an assertion', step: /^fault(-on$|\/)/ },
  { title: 'Normal again', should: 'Should pass', step: /^normal-again$/ },
];

export function Timelines({ job }: { job: Job }): VNode {
  const groups = groupRuns(job.runs, /^(.*?)(?:normal(?:\/\d+|-again)?|fault-on|fault\/.*)$/);
  return (
    <>
      {groups.map(([prefix, runs], index) => (
        <Card
          key={prefix}
          title="Green, red, green"
          lead={groups.length === job.parts.length && job.parts[index]?.name}
        >
          <ol class="timeline">
            {PHASES.map(({ title, should, step }) => {
              const phase = runs.filter((run) => step.test(run.step.slice(prefix.length)));
              return (
                <li key={title}>
                  <b>{title}</b>
                  <Detail>{should}</Detail>
                  {phase.map((run) => (
                    <RunTile key={run.step} run={run} />
                  ))}
                  {phase.length === 0 && <RunTile />}
                </li>
              );
            })}
          </ol>
        </Card>
      ))}
    </>
  );
}
