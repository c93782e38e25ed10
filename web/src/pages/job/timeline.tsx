// Shows a job's runs, grouped by phase. A fault-switch job expects a test to pass, fail under an
// injected fault, and pass again. A re-proof checks that a stored regression test still catches its
// bug: it expects the test to pass, and then to fail with the bug's fix undone.

import type { Job, Run } from '@api/job_pb';
import type { VNode } from 'preact';
import { Card, Detail } from '../../parts/layout';
import { caseName, groupRuns, RunTile } from './runs';

interface Phase {
  title: string;
  should: string;
  // Matches the `step` (the name within the job) of each run that belongs to this phase.
  step: RegExp;
}

const FAULT_PHASES: Phase[] = [
  { title: 'Normal', should: 'Should pass', step: /^normal(\/\d+)?$/ },
  { title: 'Fault on', should: 'Should fail on an assertion', step: /^fault(-on$|\/)/ },
  { title: 'Normal again', should: 'Should pass', step: /^normal-again$/ },
];

const REPROOF_PHASES: Phase[] = [
  { title: 'As it is', should: 'Should pass', step: /(^|\/)(control|undrafted)$/ },
  { title: 'Fix undone', should: 'Should fail', step: /(^|\/)undone\/\d+$/ },
];

function Timeline(props: { phases: Phase[]; runs: Run[]; prefix: string }): VNode {
  return (
    <ol class="timeline">
      {props.phases.map(({ title, should, step }) => {
        const runs = props.runs.filter((run) => step.test(run.step.slice(props.prefix.length)));
        return (
          <li key={title}>
            <b>{title}</b>
            <Detail>{should}</Detail>
            {runs.map((run) => (
              <RunTile key={run.step} run={run} />
            ))}
            {runs.length === 0 && <RunTile />}
          </li>
        );
      })}
    </ol>
  );
}

/** Shows one timeline for a fault switch, or one for each new test of a gate (merge check). */
export function Timelines({ job }: { job: Job }): VNode {
  const groups = groupRuns(job.runs, /^(.*?)(?:normal(?:\/\d+|-again)?|fault-on|fault\/.*)$/);
  return (
    <>
      {groups.map(([prefix, runs]) => (
        <Card key={prefix} title="Green, red, green" lead={caseName(job, prefix)}>
          <Timeline phases={FAULT_PHASES} runs={runs} prefix={prefix} />
        </Card>
      ))}
    </>
  );
}

export function Reproof({ job }: { job: Job }): VNode | null {
  if (job.runs.length === 0) return null;
  return (
    <Card title="With and without the fix">
      <Timeline phases={REPROOF_PHASES} runs={job.runs} prefix="" />
    </Card>
  );
}
