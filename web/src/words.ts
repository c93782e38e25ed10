// Formats values for display.

import type { Job } from '@api/job_pb';
import type { Duration } from '@bufbuild/protobuf/wkt';

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Adds the capital letter and the full stop that the coordinator's messages lack. */
export function sentence(text: string): string {
  return capitalized(text) + (/[.!?]$/.test(text) ? '' : '.');
}

/** Turns `STILL_GUARDING` into "Still guarding". */
export function enumWords(name: string | undefined): string {
  return capitalized((name ?? 'unknown').toLowerCase().replaceAll('_', ' '));
}

export function count(number: number, noun: string): string {
  return `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;
}

export function shortId(revision: string): string {
  return /^[0-9a-f]{40,}$/.test(revision) ? revision.slice(0, 8) : revision;
}

/** Formats a kind's name as the coordinator writes it, such as `time travel`. */
export function kindName(kind: string): string {
  return kind === 'reproof' ? 'Re-proof' : capitalized(kind);
}

export function kindOf(job: Job): string {
  const field = job.spec?.kind.case ?? 'job';
  return kindName(field.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`));
}

export function secondsOf(duration: Duration | undefined): number {
  return duration ? Number(duration.seconds) + duration.nanos / 1e9 : 0;
}

/** Formats a duration. Hours are the largest unit, as in a quota. */
export function timeSpan(seconds: number): string {
  const size = Math.abs(seconds);
  if (size === 0) return '0 s';
  if (size < 1) return `${Math.round(seconds * 1000)} ms`;
  if (size < 60) return `${seconds.toFixed(1)} s`;
  if (size < 3600) return `${(seconds / 60).toFixed(1)} min`;
  return `${(seconds / 3600).toLocaleString('en', { maximumFractionDigits: 1 })} h`;
}

/** Rounds down, so that 100% means all. */
export function percent(part: number, whole: number): string {
  return `${Math.floor((100 * part) / whole)}%`;
}

/** Returns the last two components of a repository's address, which are usually unique. */
export function repositoryName(address: string): string {
  return address
    .replace(/(\.git)?\/*$/, '')
    .split('/')
    .slice(-2)
    .join('/');
}

/** Splits at spaces, except within quotes. */
export function splitCommand(line: string): string[] {
  const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}

export function joinCommand(words: string[]): string {
  const quote = (word: string): string =>
    /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`;
  return words.map(quote).join(' ');
}
