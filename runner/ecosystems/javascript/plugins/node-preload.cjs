// Preloaded into each process of `node --test`. It immediately records two events that a reporter
// receives late or never: that a test began, and that the process exited before its tests finished.
'use strict';

const { createHook } = require('async_hooks');
const { isMainThread } = require('worker_threads');

function watchForTheFirstTest(journal, onBegin) {
  const tests = new Map();
  const hook = createHook({
    init(id, type, trigger, resource) {
      if (type === 'Test' && /^(It)?Test$/.test(resource.constructor.name)) tests.set(id, resource);
    },
    before(id) {
      const test = tests.get(id);
      if (!test?.parent || test.skipped) return;
      hook.disable();
      tests.clear();
      journal.begin();
      onBegin();
    },
  }).enable();
}

function watchTestProcess() {
  const journal = require('./journal.cjs');
  const mayExitAtOnce = process.execArgv.includes('--test-force-exit');
  let began = false;
  let drained = false;
  let broken = false;

  // Otherwise a process that the test forks would preload this file too.
  process.execArgv = process.execArgv.filter((option) => option !== `--require=${__filename}`);

  watchForTheFirstTest(journal, () => (began = true));
  process.on('uncaughtExceptionMonitor', (error) => {
    // Any other error belongs to a test, or Node reports it as a failure of the file.
    if (began && !journal.isFromLoading(error)) return;
    broken = true;
    journal.obstacle('COLLECTION_ERROR', error);
  });
  process.on('beforeExit', () => (drained = true));
  process.on('exit', (code) => {
    if (drained || broken || mayExitAtOnce) return;
    journal.obstacle('EARLY_EXIT', `process.exit(${code}) was called before the tests finished`);
  });
}

const runsTestsItself =
  !process.execArgv.includes('--test') ||
  process.execArgv.some((option) => /test-isolation=none$/.test(option));
if (isMainThread && (process.env.NODE_TEST_CONTEXT || runsTestsItself)) watchTestProcess();
