// Shows a mutation job's mutants (small changes to a fix), and the test's strength (the share of
// the mutants that made the test fail).

import { MutantResult_State as State, type Strength } from '@api/findings_pb';
import type { Job } from '@api/job_pb';
import type { VNode } from 'preact';
import { Badge, StateBadge } from '../../parts/badges';
import { MutantDiff, StrengthMeter } from '../../parts/findings';
import { Card, Detail } from '../../parts/layout';
import { LogLink } from './runs';

const TONES = { [State.CAUGHT]: 'good', [State.SURVIVED]: 'bad', [State.NOT_RUN]: 'warn' } as const;

export function Mutants({ job, strength }: { job: Job; strength: Strength }): VNode {
  return (
    <Card
      title="Mutants"
      lead="Small changes to the fix, which the test should notice."
      actions={<StrengthMeter strength={strength} />}
    >
      <ul class="mutants">
        {strength.mutants.map(({ mutant, state, note, step }, index) => {
          const run = job.runs.find((one) => one.step === step);
          return (
            <li key={index}>
              <div class="actions">
                {state === State.UNSPECIFIED ? (
                  <Badge tone={job.endTime ? 'plain' : 'busy'}>Open</Badge>
                ) : (
                  <StateBadge of={State} state={state} tones={TONES} />
                )}
                <code>
                  {mutant?.path}:{mutant?.line}
                </code>
                <Detail>{[mutant?.mutator, note].filter(Boolean).join(' · ')}</Detail>
                {run && <LogLink run={run}>Log</LogLink>}
              </div>
              {mutant && <MutantDiff mutant={mutant} />}
            </li>
          );
        })}
      </ul>
    </Card>
  );
}
