// The page of one incident (a reported bug): its fix, and the tests that are proven to catch it. A
// draft is a test that a model wrote.

import { Role } from '@api/account_service_pb';
import { JobService } from '@api/job_service_pb';
import { Incident_State as State, type Incident, type MemoryTest } from '@api/memory_pb';
import { MemoryService } from '@api/memory_service_pb';
import type { VNode } from 'preact';
import { useAddress } from '../address';
import { call } from '../api/client';
import { useFeed, useQuery } from '../api/hooks';
import { useRole } from '../api/profile';
import { Trials } from '../parts/findings';
import { Field, FormButton, type Entries } from '../parts/forms';
import { Card, Facts, JobLink, Loaded, Page, Time } from '../parts/layout';
import { DraftButton, ProveButton } from '../parts/proving';
import { kindOf } from '../words';
import { FixName, IncidentBadge, ReportFields, reportIn } from './incidents';
import { Tests } from './memory';

const memory = MemoryService.method;
const POLL_MS = 3000;

interface Props {
  incident: Incident;
}

function AttachFix({ incident }: Props): VNode {
  const awaited = incident.state === State.AWAITING_FIX;
  const submit = ({ text }: Entries): Promise<Incident> => {
    const pullRequest = /^#(\d{1,9})$/.exec(text('fix'))?.[1];
    const fix = pullRequest
      ? { pullRequest: Number(pullRequest) }
      : { revision: text('fix'), before: text('before') };
    return call(memory.updateIncident, { id: incident.id, fix });
  };
  return (
    <FormButton
      primary={awaited}
      label={awaited ? 'Attach fix' : 'Change fix'}
      title="Attach the fix"
      confirm="Attach"
      submit={submit}
    >
      <Field
        name="fix"
        label="Fix"
        required
        initial={incident.fix?.revision}
        hint="A commit id, or a pull request such as #12."
      />
      <Field
        name="before"
        label="State before it"
        initial={incident.fix?.before}
        hint="Empty: the commit's first parent."
      />
    </FormButton>
  );
}

function Actions({ incident }: Props): VNode {
  const hasFix = incident.state !== State.AWAITING_FIX;
  // An incident is "guarded" once a test has been proven on its fix. The fix can then no longer be
  // changed.
  const guarded = incident.state === State.GUARDED;
  return (
    <>
      <FormButton
        label="Edit"
        title="Edit the report"
        confirm="Save"
        submit={(entries) =>
          call(memory.updateIncident, { id: incident.id, report: reportIn(entries) })
        }
      >
        <ReportFields report={incident.report} />
      </FormButton>
      {!guarded && <AttachFix incident={incident} />}
      {hasFix && <ProveButton incident={incident} />}
      {hasFix && <DraftButton incident={incident} another={guarded} />}
    </>
  );
}

function ProvenTests({ incident: { testIds, state } }: Props): VNode {
  const tests = useFeed<MemoryTest[]>(testIds.join(), async (show, signal) => {
    show(await Promise.all(testIds.map((id) => call(memory.getTest, { id }, signal))));
  });
  const empty =
    state === State.AWAITING_FIX
      ? 'A test can be proven once the fix is attached.'
      : "Nothing guards against this yet. Prove the fix's own test, or have one drafted.";
  return (
    <Card title="Proven tests">
      <Loaded query={tests}>{(all) => <Tests tests={all} empty={empty} />}</Loaded>
    </Card>
  );
}

function Attempts({ incident: { id } }: Props): VNode {
  const open = useQuery(JobService.method.listJobs, { openOnly: true, pageSize: 200 }, POLL_MS);
  const ended = useQuery(
    memory.listTrials,
    { incidentId: id, pageToken: useAddress().get('page') },
    POLL_MS,
  );
  return (
    <Card title="Drafts and proofs">
      {open.data?.jobs
        .filter(({ spec }) => spec?.admission?.incidentId === id)
        .map((job) => (
          <p key={job.id} class="notice busy">
            <span>
              {kindOf(job)} under way: <JobLink id={job.id} />
            </span>
          </p>
        ))}
      <Trials page={ended} />
    </Card>
  );
}

export function IncidentPage({ id }: { id: string }): VNode {
  const isMember = useRole(Role.MEMBER);
  return (
    <Loaded query={useQuery(memory.getIncident, { id }, POLL_MS)}>
      {(incident) => (
        <Page
          title={incident.report?.title ?? ''}
          lead={<IncidentBadge state={incident.state} />}
          actions={isMember && <Actions incident={incident} />}
        >
          <Card title={`Incident ${incident.id}`}>
            <Facts
              facts={{
                Trigger: incident.report?.trigger,
                'What happened': incident.report?.whatHappened,
                'What should have': incident.report?.whatShouldHaveHappened,
                Repository: incident.repository,
                Fix: <FixName incident={incident} />,
                Reported: (
                  <>
                    <Time at={incident.createTime} /> by {incident.creator}
                  </>
                ),
              }}
            />
          </Card>
          <ProvenTests incident={incident} />
          <Attempts incident={incident} />
        </Page>
      )}
    </Loaded>
  );
}
