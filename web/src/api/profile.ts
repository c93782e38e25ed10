// Who is signed in. It decides what is offered; the coordinator decides what is allowed.

import type { Role } from '@api/account_service_pb';
import { ProfileSchema, type Profile } from '@api/overview_service_pb';
import { create } from '@bufbuild/protobuf';
import { createContext } from 'preact';
import { useContext } from 'preact/hooks';

export const ProfileContext = createContext(create(ProfileSchema));

export function useProfile(): Profile {
  return useContext(ProfileContext);
}

export function useRole(least: Role): boolean {
  return useProfile().role >= least;
}
