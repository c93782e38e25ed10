// Users and tokens.

import { AccountService, Role, type Token, type User } from '@api/account_service_pb';
import { timestampDate } from '@bufbuild/protobuf/wkt';
import type { VNode } from 'preact';
import { useAddress } from '../../address';
import { ApiError, call } from '../../api/client';
import { useAction, useQuery } from '../../api/hooks';
import { useProfile, useRole } from '../../api/profile';
import { Badge } from '../../parts/badges';
import { Choice, Field, FormButton, Secret, type Entries } from '../../parts/forms';
import { Card, Detail, Loaded, Pager, Problem, Time } from '../../parts/layout';
import { Table } from '../../parts/table';
import { enumWords } from '../../words';

const accounts = AccountService.method;
const SECONDS_IN_A_DAY = 86_400n;

function rolesUpTo(highest: Role): Record<string, string> {
  const roles = [Role.VIEWER, Role.MEMBER, Role.ADMIN, Role.OPERATOR].filter(
    (role) => role <= highest,
  );
  return Object.fromEntries(roles.map((role) => [role, enumWords(Role[role])]));
}

// SetUser would change the role of an existing user, so check that the name is new.
async function requireNew(name: string): Promise<void> {
  let pageToken = '';
  do {
    const page = await call(accounts.listUsers, { pageToken, pageSize: 500 });
    if (page.users.some((user) => user.name === name)) {
      throw new ApiError('ALREADY_EXISTS', 'there is such a user; change their role in the list');
    }
    pageToken = page.nextPageToken;
  } while (pageToken);
}

export function UserSettings(): VNode {
  const profile = useProfile();
  const action = useAction();
  const page = useQuery(accounts.listUsers, { pageToken: useAddress().get('page') });
  const setRole = (name: string, role: string): Promise<User> =>
    call(accounts.setUser, { user: { name, role: Number(role) } });
  // Users may not change themselves, because that could lock out a tenant's last admin.
  const mayChange = ({ name, role }: User): boolean =>
    role <= profile.role && `${profile.tenant}/${name}` !== profile.name;

  const add = (
    <FormButton
      primary
      label="Add user"
      title="Add a user"
      lead="Then make them a token, under Tokens."
      confirm="Add"
      submit={({ text }) =>
        requireNew(text('name')).then(() => setRole(text('name'), text('role')))
      }
    >
      <Field name="name" label="Name" required />
      <Field name="role" label="Role" options={rolesUpTo(profile.role)} />
    </FormButton>
  );
  return (
    <Card
      title="Users"
      lead="Viewers read. Members also start jobs. Admins also manage people, runners and settings."
      actions={add}
    >
      <Problem error={action.error} />
      <Loaded query={page}>
        {({ users, nextPageToken }) => (
          <>
            <Table
              rows={users}
              keyOf={({ name }) => name}
              empty="There are no users."
              columns={{
                Name: ({ name }) => name,
                Role: (user) =>
                  mayChange(user) ? (
                    <Choice
                      label={`Role of ${user.name}`}
                      value={String(user.role)}
                      options={rolesUpTo(profile.role)}
                      onChange={(role) => void action.run(() => setRole(user.name, role))}
                    />
                  ) : (
                    enumWords(Role[user.role])
                  ),
                Actions: (user) =>
                  mayChange(user) && (
                    <FormButton
                      label="Remove"
                      title={`Remove ${user.name}`}
                      lead="Their tokens are revoked too, and the join tokens that they made."
                      confirm="Remove"
                      submit={() => call(accounts.deleteUser, { name: user.name })}
                    />
                  ),
              }}
            />
            <Pager next={nextPageToken} />
          </>
        )}
      </Loaded>
    </Card>
  );
}

function NewToken(): VNode {
  const submit = async ({ text }: Entries): Promise<VNode> => {
    const lifetime = { seconds: BigInt(text('days')) * SECONDS_IN_A_DAY };
    const { secret } = await call(accounts.createToken, { user: text('user'), lifetime });
    return <Secret text={secret}>Copy this token now. It is not shown again.</Secret>;
  };
  return (
    <FormButton primary label="New token" title="New token" confirm="Create" submit={submit}>
      {useRole(Role.ADMIN) && <Field name="user" label="User" hint="Empty: you." />}
      <Field name="days" label="Days until it expires" type="number" initial="90" required />
    </FormButton>
  );
}

/**
 * Says why a token is no longer valid, or returns ''. A single-use join token, with which a runner
 * registers, is spent once a runner has used it.
 */
function endOf({ revoked, spentBy, expireTime }: Token): string {
  if (revoked) return 'Revoked';
  if (spentBy) return 'Spent';
  return expireTime && timestampDate(expireTime) <= new Date() ? 'Expired' : '';
}

function holderOf({ holder }: Token): string {
  return holder.case === 'enrolment'
    ? `Runners joining ${holder.value.pool}`
    : (holder.value ?? '');
}

export function TokenSettings(): VNode {
  const page = useQuery(accounts.listTokens, { pageToken: useAddress().get('page') });
  return (
    <Card
      title="Tokens"
      lead="For the command line, the API and this console."
      actions={<NewToken />}
    >
      <Loaded query={page}>
        {({ tokens, nextPageToken }) => (
          <>
            <Table
              rows={tokens}
              keyOf={({ id }) => id}
              empty="There are no tokens."
              columns={{
                Holder: (token) => (
                  <>
                    {holderOf(token)}
                    <Detail>{token.id}</Detail>
                  </>
                ),
                State: (token) => (
                  <Badge tone={endOf(token) ? 'plain' : 'good'}>{endOf(token) || 'Valid'}</Badge>
                ),
                Created: ({ createTime }) => <Time at={createTime} />,
                Expires: ({ expireTime }) => (expireTime ? <Time at={expireTime} /> : 'Never'),
                Actions: (token) =>
                  !endOf(token) && (
                    <FormButton
                      label="Revoke"
                      title={`Revoke token ${token.id}`}
                      lead="Every later call with this token is refused."
                      confirm="Revoke"
                      submit={() => call(accounts.revokeToken, { id: token.id })}
                    />
                  ),
              }}
            />
            <Pager next={nextPageToken} />
          </>
        )}
      </Loaded>
    </Card>
  );
}
