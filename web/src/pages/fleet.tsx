// The runners and their load. `embedded` means that the coordinator runs inside a `faultline`
// command instead of a server.

import { Role } from '@api/account_service_pb';
import { FleetService, Runner_State as State, type Runner } from '@api/fleet_service_pb';
import type { Job } from '@api/job_pb';
import { JobService } from '@api/job_service_pb';
import { OverviewService, type LoadSample } from '@api/overview_service_pb';
import { timestampDate } from '@bufbuild/protobuf/wkt';
import type { VNode } from 'preact';
import { useAddress } from '../address';
import { call } from '../api/client';
import { useFeed, useQuery, type Feed } from '../api/hooks';
import { useProfile, useRole } from '../api/profile';
import { StateBadge } from '../parts/badges';
import { LineChart } from '../parts/charts';
import { Filter } from '../parts/filters';
import { ActionButton, Field, FormButton, Secret, type Entries } from '../parts/forms';
import { Card, Detail, Empty, Figures, JobLink, Loaded, Page, Pager, Time } from '../parts/layout';
import { Table } from '../parts/table';
import { joinCommand, kindOf, sentence } from '../words';

const fleet = FleetService.method;
const POLL_MS = 3000;
const MAX_OPEN_JOBS = 10;
const TONES = {
  [State.READY]: 'good',
  [State.DRAINING]: 'warn',
  [State.SET_ASIDE]: 'bad',
} as const;

function Register(): VNode {
  const submit = async ({ text }: Entries): Promise<VNode> => {
    const token = await call(fleet.createJoinToken, { enrolment: { pool: text('pool') } });
    const command = [
      `(umask 077; echo ${token.secret} > join.token)`,
      `faultline-runner ${joinCommand(['--server', text('server')])} --token-file join.token \\`,
      `    --cache-dir faultline-cache ${joinCommand(['--allow-repo', text('allow')])}`,
    ];
    return (
      <Secret text={command.join('\n')}>
        Run this on the runner's machine within an hour. The token is good for one runner, and is
        not shown again.
      </Secret>
    );
  };
  const scheme = location.protocol === 'https:' ? 'grpcs' : 'grpc';
  return (
    <FormButton
      primary
      label="Register a runner"
      title="Register a runner"
      confirm="Make the command"
      submit={submit}
    >
      <Field
        name="server"
        label="Coordinator"
        required
        initial={`${scheme}://${location.hostname}:7400`}
        hint="Its gRPC address, as the runner reaches it."
      />
      <Field
        name="allow"
        label="Allowed repositories"
        required
        hint="The address or folder under which it may clone."
      />
      <Field name="pool" label="Pool" initial="default" />
    </FormButton>
  );
}

function LoadChart({ samples }: { samples: LoadSample[] }): VNode {
  const since = samples[0]?.time;
  if (samples.length < 2 || !since)
    return <Empty>The first sample is taken 30 seconds after the coordinator starts.</Empty>;
  return (
    <LineChart
      from={timestampDate(since).toLocaleTimeString(undefined, { timeStyle: 'short' })}
      to="Now"
      series={[
        { name: 'Slots', values: samples.map(({ slots }) => slots) },
        { name: 'Running tasks', values: samples.map(({ running }) => running) },
        { name: 'Waiting tasks', values: samples.map(({ waiting }) => waiting) },
      ]}
    />
  );
}

function Controls({ runner: { id, name, state } }: { runner: Runner }): VNode | null {
  if (state === State.REVOKED) return null;
  const resume = state === State.DRAINING;
  return (
    <div class="actions">
      <ActionButton
        label={resume ? 'Resume' : 'Drain'}
        work={() => call(fleet.drainRunner, { id, resume })}
      />
      <FormButton
        label="Revoke"
        title={`Revoke ${name || id}`}
        lead="Its credential is revoked permanently, and its tasks go to other runners."
        confirm="Revoke"
        submit={() => call(fleet.revokeRunner, { id })}
      />
    </div>
  );
}

function Runners({ manages }: { manages: boolean }): VNode {
  const address = useAddress();
  const request = { all: address.get('show') === 'all', pageToken: address.get('page') };
  const empty = useProfile().embedded
    ? 'Without a server, each faultline command starts its own runner, and only while it has jobs to run.'
    : "None of this tenant's own runners is connected.";
  return (
    <Card
      title="Runners"
      actions={
        <Filter name="show" label="Show" options={{ '': 'Connected', all: 'All runners' }} />
      }
    >
      <Loaded query={useQuery(fleet.listRunners, request, POLL_MS)}>
        {({ runners, nextPageToken }) => (
          <>
            <Table
              rows={runners}
              keyOf={({ id }) => id}
              empty={empty}
              columns={{
                Runner: ({ id, name, labels }) => (
                  <>
                    {name || id}
                    <Detail>{[name && id, ...labels].filter(Boolean).join(' · ')}</Detail>
                  </>
                ),
                State: ({ state, problem }) => (
                  <>
                    <StateBadge of={State} state={state} tones={TONES} />
                    <Detail>{problem}</Detail>
                  </>
                ),
                Pool: ({ enrolment }) =>
                  `${enrolment?.pool ?? ''}${enrolment?.hosted ? ' (hosted)' : ''}`,
                'Busy slots': ({ busySlots, slots }) => slots > 0 && `${busySlots} of ${slots}`,
                Joined: ({ joinTime }) => <Time at={joinTime} />,
                ...(manages && { Actions: (runner: Runner) => <Controls runner={runner} /> }),
              }}
            />
            <Pager next={nextPageToken} />
          </>
        )}
      </Loaded>
    </Card>
  );
}

// Fetches each job, because ListJobs omits the waiting reason.
const openJobs: Feed<Job[]> = async (show, signal) => {
  const { listJobs, getJob } = JobService.method;
  const { jobs } = await call(listJobs, { openOnly: true, pageSize: MAX_OPEN_JOBS }, signal);
  show(await Promise.all(jobs.map(({ id }) => call(getJob, { id }, signal))));
};

export function FleetPage(): VNode {
  const { embedded } = useProfile();
  const manages = useRole(Role.ADMIN) && !embedded;
  const load = useQuery(OverviewService.method.getLoad, {}, POLL_MS);
  const now = load.data?.samples.at(-1);
  return (
    <Page
      title="Fleet"
      lead="The runners that execute jobs, and the work that waits for them."
      actions={manages && <Register />}
    >
      <Figures
        figures={{
          Slots: now?.slots ?? '…',
          'Running tasks': now?.running ?? '…',
          'Waiting tasks': now?.waiting ?? '…',
        }}
      />
      <Card title="Slots and backlog">
        <Loaded query={load}>{({ samples }) => <LoadChart samples={samples} />}</Loaded>
      </Card>
      <Runners manages={manages} />
      <Card title="Open jobs" lead={`The latest ${MAX_OPEN_JOBS}, and why they wait.`}>
        <Loaded query={useFeed('open', openJobs, POLL_MS)}>
          {(jobs) => (
            <Table
              rows={jobs}
              keyOf={({ id }) => id}
              empty="No job is open."
              columns={{
                Job: ({ id }) => <JobLink id={id} />,
                Kind: kindOf,
                'Waits because': ({ waitingReason }) =>
                  waitingReason ? sentence(waitingReason) : <Detail>It is running.</Detail>,
                Created: ({ createTime }) => <Time at={createTime} />,
              }}
            />
          )}
        </Loaded>
      </Card>
    </Page>
  );
}
