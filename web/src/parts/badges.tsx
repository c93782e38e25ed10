// Badges for verdicts and states. Each has a word and a symbol, so that colour is not the only cue.

import { Risk } from '@api/change_pb';
import { Verdict } from '@api/findings_pb';
import { JobState, type Job } from '@api/job_pb';
import type { VNode } from 'preact';
import { enumWords } from '../words';
import type { Parent } from './layout';

export type Tone = 'good' | 'bad' | 'warn' | 'busy' | 'plain';

export const SIGNS: Record<Tone, string> = {
  good: '✓',
  bad: '✕',
  warn: '!',
  busy: '…',
  plain: '–',
};

export function Badge({ tone, children }: Parent & { tone: Tone }): VNode {
  return (
    <span class={`badge ${tone}`}>
      <span aria-hidden="true">{SIGNS[tone]}</span>
      <span>{children}</span>
    </span>
  );
}

/** Shows an enum value by its name. */
export function StateBadge(props: {
  of: Record<number, string>;
  state: number;
  tones: Partial<Record<number, Tone>>;
}): VNode {
  return (
    <Badge tone={props.tones[props.state] ?? 'plain'}>{enumWords(props.of[props.state])}</Badge>
  );
}

// findings.proto explains each verdict.
const GOOD = [
  Verdict.PROVEN,
  Verdict.FOUND,
  Verdict.STILL_GUARDING,
  Verdict.STRONG,
  Verdict.CAUGHT,
  Verdict.PASSED,
  Verdict.SAFE,
];
const BAD = [
  Verdict.REJECTED,
  Verdict.WEAK,
  Verdict.DRIFTED,
  Verdict.LOOSE,
  Verdict.NO_TEETH,
  Verdict.RECUR,
  Verdict.FLAKY,
];

export function toneOf(verdict: Verdict): Tone {
  if (GOOD.includes(verdict)) return 'good';
  if (BAD.includes(verdict)) return 'bad';
  return verdict === Verdict.UNSPECIFIED || verdict === Verdict.SKIPPED ? 'plain' : 'warn';
}

export function verdictWords(verdict: Verdict): string {
  return verdict === Verdict.UNSPECIFIED ? 'No verdict' : enumWords(Verdict[verdict]);
}

export function VerdictBadge({ verdict }: { verdict: Verdict }): VNode {
  return <Badge tone={toneOf(verdict)}>{verdictWords(verdict)}</Badge>;
}

export function JobBadge({ job }: { job: Job }): VNode {
  if (job.state === JobState.CONCLUDED) return <VerdictBadge verdict={job.verdict} />;
  const tones = {
    [JobState.OPEN]: 'busy',
    [JobState.REFUSED]: 'warn',
    [JobState.ABORTED]: 'warn',
  } as const;
  return <StateBadge of={JobState} state={job.state} tones={tones} />;
}

/** Shows how close a change comes to the lines that an earlier fix changed. */
export function RiskBadge({ risk }: { risk: Risk }): VNode | null {
  if (risk === Risk.UNSPECIFIED) return null;
  const tones = { [Risk.SAME_LINES]: 'bad', [Risk.SAME_FILE]: 'warn' } as const;
  return <StateBadge of={Risk} state={risk} tones={tones} />;
}
