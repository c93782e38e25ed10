import { JobService } from '@api/job_service_pb';
import type { VNode } from 'preact';
import { useAddress } from '../address';
import { useQuery } from '../api/hooks';
import { JobBadge } from '../parts/badges';
import { Filter } from '../parts/filters';
import { CommitName, Detail, JobLink, Loaded, Page, Pager, Time } from '../parts/layout';
import { Table } from '../parts/table';
import { kindOf, repositoryName, secondsOf, timeSpan } from '../words';

export function JobsPage(): VNode {
  const address = useAddress();
  const openOnly = address.get('show') === 'open';
  const page = useQuery(
    JobService.method.listJobs,
    { openOnly, pageToken: address.get('page') },
    5000,
  );
  const none = (
    <>
      No job has run yet. Start one with <code>faultline prove</code>, or from an incident.
    </>
  );
  return (
    <Page title="Jobs" lead="Each asks one question, and gets one verdict.">
      <div class="card">
        <div class="filters">
          <Filter name="show" label="Show" options={{ '': 'All jobs', open: 'Open jobs' }} />
        </div>
        <Loaded query={page}>
          {({ jobs, nextPageToken }) => (
            <>
              <Table
                rows={jobs}
                keyOf={({ id }) => id}
                empty={openOnly ? 'No job is open.' : none}
                columns={{
                  Job: (job) => (
                    <>
                      <JobLink id={job.id} />
                      <Detail>{kindOf(job)}</Detail>
                    </>
                  ),
                  Verdict: (job) => <JobBadge job={job} />,
                  Commit: ({ commit, spec }) => (
                    <>
                      {commit && <CommitName {...commit} />}
                      <Detail>{repositoryName(spec?.repository?.url ?? '')}</Detail>
                    </>
                  ),
                  'Sandbox time': ({ sandboxTime }) =>
                    sandboxTime && timeSpan(secondsOf(sandboxTime)),
                  Created: ({ createTime, submitter }) => (
                    <>
                      <Time at={createTime} />
                      <Detail>{submitter}</Detail>
                    </>
                  ),
                }}
              />
              <Pager next={nextPageToken} />
            </>
          )}
        </Loaded>
      </div>
    </Page>
  );
}
