import type { KnownRepository } from '@api/memory_pb';
import { MemoryService } from '@api/memory_service_pb';
import { call } from './client';
import { useFeed, type Query } from './hooks';

export async function listRepositories(signal?: AbortSignal): Promise<KnownRepository[]> {
  const all: KnownRepository[] = [];
  let pageToken = '';
  do {
    const request = { pageSize: 500, pageToken };
    const page = await call(MemoryService.method.listRepositories, request, signal);
    all.push(...page.repositories);
    pageToken = page.nextPageToken;
  } while (pageToken);
  return all;
}

export function useRepositories(): Query<KnownRepository[]> {
  return useFeed('repositories', async (show, signal) => {
    show(await listRepositories(signal));
  });
}
