// The JSON API, typed by the schema. See docs/api.md.

import {
  create,
  fromJson,
  toJsonString,
  type DescMethod,
  type JsonValue,
  type MessageInitShape,
  type MessageShape,
} from '@bufbuild/protobuf';

export type RequestOf<M extends DescMethod> = MessageInitShape<M['input']>;
export type ResponseOf<M extends DescMethod> = MessageShape<M['output']>;

export class ApiError extends Error {
  constructor(
    /** A canonical code, such as `NOT_FOUND`. */
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

interface Envelope {
  error?: { code: string; message: string };
}

// The storage key of the CSRF token. A call needs both this token and the session cookie.
const CSRF_KEY = 'faultline.csrf';

// Tabs share the cookie and the storage. Each page keeps the CSRF token that it started with, and
// names the tenant that it shows, so the coordinator refuses its calls after another tab signs in
// again.
let csrf = localStorage.getItem(CSRF_KEY);
let tenant = '';

/** Emits `ended` when the coordinator no longer accepts the session. */
export const session = new EventTarget();

export function hasSession(): boolean {
  return csrf !== null;
}

/** Makes every later call act in this tenant or be refused. */
export function actIn(name: string): void {
  tenant = name;
}

addEventListener('storage', () => {
  if (hasSession() && localStorage.getItem(CSRF_KEY) !== csrf) {
    endSession('another tab has signed out or started a new session; sign in or reload');
  }
});

export function asApiError(error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  return new ApiError('UNAVAILABLE', 'the coordinator cannot be reached');
}

async function post(path: string, body: string, signal?: AbortSignal): Promise<Response> {
  const headers = {
    'Content-Type': 'application/json',
    'Faultline-Csrf': csrf ?? '',
    'Faultline-Tenant': tenant,
  };
  const response = await fetch(path, { method: 'POST', headers, body, signal });
  if (response.ok) return response;
  const { error } = (await response.json()) as Envelope;
  throw error ? new ApiError(error.code, error.message) : asApiError(undefined);
}

export async function signIn(secret: string): Promise<void> {
  const response = await post('/session/start', JSON.stringify(secret));
  ({ csrf } = (await response.json()) as { csrf: string });
  localStorage.setItem(CSRF_KEY, csrf);
}

export async function signOut(): Promise<void> {
  await post('/session/end', '{}').finally(() => {
    endSession('');
  });
}

function endSession(why: string): void {
  // The stored token may belong to another tab's newer session.
  if (localStorage.getItem(CSRF_KEY) === csrf) localStorage.removeItem(CSRF_KEY);
  csrf = null;
  tenant = '';
  session.dispatchEvent(new CustomEvent('ended', { detail: why }));
}

async function send<M extends DescMethod>(
  method: M,
  request: RequestOf<M>,
  signal?: AbortSignal,
): Promise<Response> {
  const body = toJsonString(method.input, create<M['input']>(method.input, request));
  try {
    return await post(`/api/v1/${method.name}`, body, signal);
  } catch (error) {
    const refused = asApiError(error).code === 'UNAUTHENTICATED';
    if (refused && hasSession()) endSession('your session has ended');
    throw error;
  }
}

function parse<M extends DescMethod>(method: M, json: JsonValue): ResponseOf<M> {
  return fromJson<M['output']>(method.output, json, { ignoreUnknownFields: true });
}

export async function call<M extends DescMethod>(
  method: M,
  request: RequestOf<M>,
  signal?: AbortSignal,
): Promise<ResponseOf<M>> {
  const response = await send(method, request, signal);
  return parse(method, (await response.json()) as JsonValue);
}

export function newRequestId(): string {
  return crypto.randomUUID();
}
