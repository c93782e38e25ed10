// A view's filters and page live in its URL.

import { useLocation, useSearch } from 'wouter-preact';

export interface Address {
  get: (name: string) => string;
  /** This view's URL with some parameters changed. An empty one is left out. */
  with: (changes: Record<string, string>) => string;
  /** Changes a filter, which also leads back to the first page. */
  filter: (name: string, value: string) => void;
}

export function useAddress(): Address {
  const [path, navigate] = useLocation();
  // The router only tells when it has changed: its own copy is decoded once already.
  useSearch();
  const withChanges: Address['with'] = (changes) => {
    const parameters = new URLSearchParams(location.search);
    for (const [name, value] of Object.entries(changes)) {
      if (value) parameters.set(name, value);
      else parameters.delete(name);
    }
    const query = parameters.toString();
    return query ? `${path}?${query}` : path;
  };
  return {
    get: (name) => new URLSearchParams(location.search).get(name) ?? '',
    with: withChanges,
    filter: (name, value) => {
      navigate(withChanges({ [name]: value, page: '' }), { replace: true });
    },
  };
}

/** The member of an enum that a parameter names in lower case, or else 0. */
export function enumIn(members: Record<string, string | number>, parameter: string): number {
  const member = members[parameter.toUpperCase()];
  return typeof member === 'number' ? member : 0;
}
