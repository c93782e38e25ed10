// Lists the test memory: the stored regression tests that are proven to catch a bug. A test's
// strength is the share of mutants that it catches, and its epicenter is the commit that introduced
// its bug. An incident is the record of one bug. A test is still guarding if it fails when its fix
// is undone, weak if it passes, drifted if the fix can no longer be undone, and unproven if a newer
// version of Faultline does not accept its proof.

import type { MemoryTest } from '@api/memory_pb';
import { Guarding } from '@api/memory_pb';
import { MemoryService } from '@api/memory_service_pb';
import { OverviewService } from '@api/overview_service_pb';
import type { VNode } from 'preact';
import { Link } from 'wouter-preact';
import { enumIn, useAddress } from '../address';
import { useQuery } from '../api/hooks';
import { Filter, RepositoryFilter, Search } from '../parts/filters';
import { EpicenterName, TestStatus, StrengthMeter, Weeks } from '../parts/findings';
import { Detail, Figures, Loaded, Name, Page, Pager, Problem } from '../parts/layout';
import { Table } from '../parts/table';
import { repositoryName } from '../words';

const STATUSES = {
  '': 'Any status',
  still_guarding: 'Still guarding',
  weak: 'Weak',
  drifted: 'Drifted',
  unproven: 'Unproven',
};
const WEEKS_SHOWN_PER_TEST = 6;

export function Tests({ tests, empty }: { tests: MemoryTest[]; empty: VNode | string }): VNode {
  // The API gives the history of at most 100 tests. Each trial in it is one weekly check of a test.
  const testIds = tests.map(({ test }) => test?.id ?? '').slice(0, 100);
  const history = useQuery(OverviewService.method.getWeeklyHistory, { testIds });
  const weeksOf = (id?: string): VNode | undefined => {
    const trials = history.data?.trials.filter(({ testId }) => testId === id);
    return trials && <Weeks trials={trials.slice(0, WEEKS_SHOWN_PER_TEST)} />;
  };
  return (
    <>
      <Problem error={history.error} />
      <Table
        rows={tests}
        empty={empty}
        columns={{
          Test: ({ test, title, repository }) => (
            <>
              <Link href={`/tests/${test?.id ?? ''}`}>
                <Name of={test?.name ?? ''} />
              </Link>
              <Detail>
                <Link href={`/incidents/${test?.incidentId ?? ''}`}>{title}</Link> ·{' '}
                {repositoryName(repository)}
              </Detail>
            </>
          ),
          Status: (test) => <TestStatus test={test} />,
          Strength: ({ strength }) => (
            <>
              <StrengthMeter strength={strength} />
              {strength?.firstMiss && (
                <Detail>
                  First surviving mutant: {strength.firstMiss.path}:{strength.firstMiss.line}
                </Detail>
              )}
            </>
          ),
          Epicenter: ({ epicenter }) => <EpicenterName epicenter={epicenter} />,
          Weekly: ({ test }) => weeksOf(test?.id),
        }}
      />
    </>
  );
}

export function MemoryPage(): VNode {
  const address = useAddress();
  const filters = {
    search: address.get('search'),
    repository: address.get('repository'),
    guarding: enumIn(Guarding, address.get('status')),
  };
  const counts = useQuery(OverviewService.method.countTests, {}).data;
  const page = useQuery(MemoryService.method.listTests, {
    ...filters,
    pageToken: address.get('page'),
  });
  const empty = Object.values(filters).some(Boolean) ? (
    'No test matches these filters.'
  ) : (
    <>
      The memory is empty. <Link href="/incidents">Report an incident</Link>, or learn from past
      fixes with <code>faultline backfill</code>.
    </>
  );
  return (
    <Page title="Memory" lead="Tests that are proven to catch a bug that you have had.">
      <Figures
        figures={{
          Tests: counts?.total ?? '…',
          'Still guarding': counts?.stillGuarding ?? '…',
          Weak: counts?.weak ?? '…',
          Drifted: counts?.drifted ?? '…',
          Unproven: counts?.unproven ?? '…',
          Quarantined: counts?.quarantined ?? '…',
        }}
      />
      <div class="card">
        <div class="filters" role="search">
          <Search label="Search tests, incidents and files" />
          <Filter name="status" label="Status" options={STATUSES} />
          <RepositoryFilter />
        </div>
        <Loaded query={page}>
          {({ tests, nextPageToken }) => (
            <>
              <Tests tests={tests} empty={empty} />
              <Pager next={nextPageToken} />
            </>
          )}
        </Loaded>
      </div>
    </Page>
  );
}
