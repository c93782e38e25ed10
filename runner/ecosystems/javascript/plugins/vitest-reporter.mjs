// The reporter for Vitest. It is put one folder below the journal.
import { subscribe } from 'node:diagnostics_channel';
import { readFileSync } from 'node:fs';
import { constants } from 'node:os';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

const journal = createRequire(import.meta.url)('../journal.cjs');

const FAULT_SIGNAL = /^SIG(SEGV|BUS|ABRT|FPE|ILL|TRAP)$/;
const SETUP_FILE = fileURLToPath(new URL('vitest-setup.mjs', import.meta.url));
const SNAPSHOT_OR_COUNT = /^(Snapshot .* mismatched|expected (any )?number of assertion)/;

// Of a child that has not been waited for. The last field of its stat is its wait status.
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
  journal.turnedOff(feature);
}

// A hook that throws is left in the state `run`.
function failedInHook({ hooks = {}, errors }) {
  return (
    Object.values(hooks).some((state) => state !== 'pass') ||
    errors.some((error) => error.faultlineFixture)
  );
}

// The frames that Vitest has mapped back to the source are better than the raw ones.
function mapped(error) {
  if (!error?.stacks?.length) return error;
  return { ...error, stack: error.stacks.map(({ file, line }) => `${file}:${line}`).join('\n') };
}

function recordTest(name, { mode, fails, result }) {
  const error = mapped(result?.errors?.[0]);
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
    if (vitest.config.coverage?.thresholds) journal.turnedOff('coverage thresholds');
    for (const { config } of [vitest, ...(vitest.projects ?? [])]) {
      turnOff(config, 'retry', 'reruns', 0);
      turnOff(config, 'bail', 'stopping at the first failure', 0);
      turnOff(config.sequence, 'shuffle', 'random order', false);
      if (!config.browser?.enabled && !config.setupFiles.includes(SETUP_FILE)) {
        config.setupFiles.unshift(SETUP_FILE);
      }
    }
    // Vitest says that a worker is gone, but not why.
    subscribe('child_process', ({ process: child }) => {
      const note = (signal) => {
        if (!FAULT_SIGNAL.test(signal)) return;
        this.#crashed = true;
        journal.killed(signal);
      };
      // A write to the dead worker can end Vitest before Node has heard of the death.
      const noteUnheard = () => note(signalThatEnded(child.pid));
      process.setMaxListeners(0).on('exit', noteUnheard);
      child.prependListener('exit', (code, signal) => {
        process.off('exit', noteUnheard);
        note(signal);
      });
    });
  }

  // A test that spins never lets word of its start out, so a loaded file has to do.
  onCollected(files) {
    if (files?.some((file) => file.tasks.length > 0)) journal.begin();
  }

  onTestModuleCollected(module) {
    this.onCollected([module.task]);
  }

  // Up to version 3.
  onFinished(files = [], errors = []) {
    if (!this.#vitest) return;
    for (const file of files) this.#record(file, file, []);
    if (!this.#crashed && !this.#vitest.config.dangerouslyIgnoreUnhandledErrors) {
      for (const error of errors) journal.obstacle('FIXTURE_ERROR', mapped(error));
    }
    journal.write({ finished: true });
    this.#vitest = undefined;
  }

  // From version 3.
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
        journal.obstacle(loading ? 'COLLECTION_ERROR' : 'FIXTURE_ERROR', mapped(error));
      }
      for (const child of task.tasks) this.#record(file, child, [...titles, child.name]);
    } else if (task.mode !== 'skip' || this.#isSelected(titles)) {
      recordTest(journal.nameOf(file.filepath, [file.projectName, ...titles]), task);
    }
  }

  // Versions differ in how they join the titles.
  #isSelected(titles) {
    const pattern = this.#vitest.config.testNamePattern;
    return !pattern || [' ', ' > '].some((separator) => titles.join(separator).match(pattern));
  }
}
