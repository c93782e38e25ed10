// The fixes that a backfill job found by searching the history for past bug fixes.

import type { Job } from '@api/job_pb';
import type { VNode } from 'preact';
import { Card, CommitName, Time } from '../../parts/layout';
import { Table } from '../../parts/table';

export function Fixes({ job }: { job: Job }): VNode | null {
  if (job.fixes.length === 0) return null;
  return (
    <Card title="Fixes" lead="Past fixes that changed both source and tests, newest first.">
      <Table
        rows={job.fixes}
        empty=""
        columns={{
          Fix: (fix) => <CommitName {...fix} />,
          Author: ({ author }) => author,
          Committed: ({ time }) => <Time at={time} />,
        }}
      />
    </Card>
  );
}
