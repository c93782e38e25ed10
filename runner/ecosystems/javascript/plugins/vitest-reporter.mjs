// The reporter for Vitest. It is installed in a subfolder of the folder that has journal.cjs.
import { subscribe } from 'node:diagnostics_channel';
import { readFileSync } from 'node:fs';
import { constants } from 'node:os';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

const journal = createRequire(import.meta.url)('../journal.cjs');

const FAULT_SIGNAL = /^SIG(SEGV|BUS|ABRT|FPE|ILL|TRAP)$/;
const SETUP_FILE = fileURLToPath(new URL('vitest-setup.mjs', import.meta.url));
const SNAPSHOT_OR_COUNT = /^(Snapshot .* mismatched|expected (any )?number of assertion)/;

// Returns the signal that ended a child that has not been reaped. The last field of /proc/PID/stat
// is its wait status.
function signalThatEnded(pid) {
  try {
    const status = Number(readFileSync(`/proc/${pid}/stat`, 'latin1').trim().split(' ').at(-1));
    return Object.entries(constants.signals).find(([, number]) => number === (status & 0x7f))?.[0];
  } catch {
    return undefined;
  }
}

function turnOff(settings, key, feature, off) {
  if (!settings?.[key]) return;
  settings[key] = off;
  journal.recordDisabledFeature(feature);
}

// A hook that throws remains in the state `run`.
function failedInHook({ hooks = {}, errors }) {
  return (
    Object.values(hooks).some((state) => state !== 'pass') ||
    errors.some((error) => error.faultlineFixture)
  );
}

// Prefers the source-mapped frames to the raw stack, if Vitest provides them.
function withMappedStack(error) {
  if (!error?.stacks?.length) return error;
  return { ...error, stack: error.stacks.map(({ file, line }) => `${file}:${line}`).join('\n') };
}

function recordTest(name, { mode, fails, result }) {
  const error = withMappedStack(result?.errors?.[0]);
  if (['skip', 'todo'].includes(result?.state ?? mode)) {
    journal.skipped(name, 'skipped or left to do');
  } else if (!['pass', 'fail'].includes(result?.state)) {
    journal.obstacle('EARLY_EXIT', `${name} never finished`);
  } else if (fails) {
    journal.skipped(name, 'expected to fail');
  } else if (result.state === 'pass') {
    if (result.retryCount > 0) journal.obstacle('NO_REPORT', `${name} passed only when run again`);
    else journal.passed(name);
  } else if (failedInHook(result)) {
    journal.obstacle('FIXTURE_ERROR', error);
  } else if (/^Test timed out in /.test(error.message)) {
    journal.obstacle('TIMEOUT', error.message, name);
  } else {
    const assertion = journal.isAssertion(error) || SNAPSHOT_OR_COUNT.test(error.message);
    journal.failed(name, error, assertion, journal.isFromLoading(result.errors[0]));
  }
}

export default class Reporter {
  #vitest;
  #crashed = false;

  onInit(vitest) {
    this.#vitest = vitest;
    journal.write({ started: true });
    if (vitest.config.coverage?.thresholds) journal.recordDisabledFeature('coverage thresholds');
    for (const { config } of [vitest, ...(vitest.projects ?? [])]) {
      turnOff(config, 'retry', 'reruns', 0);
      turnOff(config, 'bail', 'stopping at the first failure', 0);
      turnOff(config.sequence, 'shuffle', 'random order', false);
      if (!config.browser?.enabled && !config.setupFiles.includes(SETUP_FILE)) {
        config.setupFiles.unshift(SETUP_FILE);
      }
    }
    // Vitest reports that a worker exited, but not the signal.
    subscribe('child_process', ({ process: child }) => {
      const recordCrash = (signal) => {
        if (!FAULT_SIGNAL.test(signal)) return;
        this.#crashed = true;
        journal.killed(signal);
      };
      // A write to the dead worker can end Vitest before Node emits the worker's `exit` event.
      const recordUnreportedExit = () => recordCrash(signalThatEnded(child.pid));
      process.setMaxListeners(0).on('exit', recordUnreportedExit);
      child.prependListener('exit', (code, signal) => {
        process.off('exit', recordUnreportedExit);
        recordCrash(signal);
      });
    });
  }

  // A test that loops forever never reports its start, so a collected file counts as a start.
  onCollected(files) {
    if (files?.some((file) => file.tasks.length > 0)) journal.begin();
  }

  onTestModuleCollected(module) {
    this.onCollected([module.task]);
  }

  // Vitest 3 and earlier call this method.
  onFinished(files = [], errors = []) {
    if (!this.#vitest) return;
    for (const file of files) this.#record(file, file, []);
    if (!this.#crashed && !this.#vitest.config.dangerouslyIgnoreUnhandledErrors) {
      for (const error of errors) journal.obstacle('FIXTURE_ERROR', withMappedStack(error));
    }
    journal.write({ finished: true });
    this.#vitest = undefined;
  }

  // Vitest 3 and later call this method.
  onTestRunEnd(modules, errors) {
    this.onFinished(
      modules.map((module) => module.task),
      errors,
    );
  }

  #record(file, task, titles) {
    if (task.tasks) {
      for (const error of task.result?.errors ?? []) {
        const loading = task === file && task.tasks.length === 0;
        journal.obstacle(loading ? 'COLLECTION_ERROR' : 'FIXTURE_ERROR', withMappedStack(error));
      }
      for (const child of task.tasks) this.#record(file, child, [...titles, child.name]);
    } else if (task.mode !== 'skip' || this.#isSelected(titles)) {
      recordTest(journal.nameOf(file.filepath, [file.projectName, ...titles]), task);
    }
  }

  // Vitest versions join the titles with different separators.
  #isSelected(titles) {
    const pattern = this.#vitest.config.testNamePattern;
    return !pattern || [' ', ' > '].some((separator) => titles.join(separator).match(pattern));
  }
}
