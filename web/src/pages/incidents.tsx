// Lists incidents (reported bugs), and creates new ones.

import { Role } from '@api/account_service_pb';
import type { IncidentReport } from '@api/change_pb';
import { Incident_State as State, type Incident } from '@api/memory_pb';
import { MemoryService } from '@api/memory_service_pb';
import type { VNode } from 'preact';
import { Link } from 'wouter-preact';
import { navigate } from 'wouter-preact/use-browser-location';
import { enumIn, useAddress } from '../address';
import { call } from '../api/client';
import { useQuery } from '../api/hooks';
import { useRole } from '../api/profile';
import { useRepositories } from '../api/repositories';
import { StateBadge } from '../parts/badges';
import { Filter, RepositoryFilter } from '../parts/filters';
import { Field, FormButton, type Entries } from '../parts/forms';
import { CommitName, Detail, Loaded, Page, Pager, Time } from '../parts/layout';
import { Table } from '../parts/table';
import { repositoryName } from '../words';

const STATES = {
  '': 'Any state',
  awaiting_fix: 'Awaiting fix',
  awaiting_test: 'Awaiting test',
  guarded: 'Guarded',
};

export function IncidentBadge({ state }: { state: State }): VNode {
  return (
    <StateBadge
      of={State}
      state={state}
      tones={{ [State.AWAITING_TEST]: 'warn', [State.GUARDED]: 'good' }}
    />
  );
}

export function FixName({ incident: { fix } }: { incident: Incident }): VNode {
  if (fix?.revision) return <CommitName id={fix.revision} />;
  return fix?.pullRequest ? <>Pull request #{fix.pullRequest}</> : <Detail>None yet</Detail>;
}

export function ReportFields({ report }: { report?: IncidentReport }): VNode {
  return (
    <>
      <Field name="title" label="Title" required initial={report?.title} />
      <Field name="trigger" label="Trigger" long initial={report?.trigger} />
      <Field name="happened" label="What happened" long initial={report?.whatHappened} />
      <Field
        name="expected"
        label="What should have happened"
        long
        initial={report?.whatShouldHaveHappened}
      />
    </>
  );
}

export function reportIn({ text }: Entries): Omit<IncidentReport, '$typeName'> {
  return {
    title: text('title'),
    trigger: text('trigger'),
    whatHappened: text('happened'),
    whatShouldHaveHappened: text('expected'),
  };
}

function NewIncident(): VNode {
  const urls = useRepositories().data?.map(({ url }) => url);
  const submit = async (entries: Entries): Promise<void> => {
    const incident = await call(MemoryService.method.createIncident, {
      requestId: entries.requestId,
      repository: entries.text('repository'),
      report: reportIn(entries),
    });
    navigate(`/incidents/${incident.id}`);
  };
  return (
    <FormButton primary label="New incident" title="New incident" confirm="Create" submit={submit}>
      <Field
        name="repository"
        label="Repository"
        required
        suggestions={urls}
        hint="An address or an absolute path that runners can clone."
      />
      <ReportFields />
    </FormButton>
  );
}

export function IncidentsPage(): VNode {
  const address = useAddress();
  const filters = {
    repository: address.get('repository'),
    state: enumIn(State, address.get('state')),
  };
  const page = useQuery(MemoryService.method.listIncidents, {
    ...filters,
    pageToken: address.get('page'),
  });
  const filtered = Object.values(filters).some(Boolean);
  return (
    <Page
      title="Incidents"
      lead="Each is guarded once it has a fix and a proven test."
      actions={useRole(Role.MEMBER) && <NewIncident />}
    >
      <div class="card">
        <div class="filters">
          <Filter name="state" label="State" options={STATES} />
          <RepositoryFilter />
        </div>
        <Loaded query={page}>
          {({ incidents, nextPageToken }) => (
            <>
              <Table
                rows={incidents}
                empty={
                  filtered ? 'No incident matches these filters.' : 'No incident has been reported.'
                }
                columns={{
                  Incident: ({ id, report, repository }) => (
                    <>
                      <Link href={`/incidents/${id}`}>{report?.title}</Link>
                      <Detail>{repositoryName(repository)}</Detail>
                    </>
                  ),
                  State: ({ state }) => <IncidentBadge state={state} />,
                  Fix: (incident) => <FixName incident={incident} />,
                  Tests: ({ testIds }) => testIds.length,
                  Reported: ({ createTime }) => <Time at={createTime} />,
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
