// The reporter for Mocha. It replaces the project's reporter, so it also prints the results.
'use strict';

const journal = require('./journal.cjs');

const print = process.stdout.write.bind(process.stdout);

// Mocha loads this file before the tests, but creates no reporter if they fail to load.
journal.write({ started: true });

function nameOf(test) {
  return journal.nameOf(test.file, test.titlePath());
}

function disableBail(suite) {
  if (!suite.bail()) return;
  suite.bail(false);
  journal.recordDisabledFeature('stopping at the first failure');
}

// Also overrides `retries`, because a test may enable retries from its own body.
function disableRetries(test) {
  const note = (count) => count > 0 && journal.recordDisabledFeature('reruns');
  note(test.retries());
  test.retries = (count) => {
    note(count);
    return 0;
  };
}

function isTimeout(error) {
  return error?.code === 'ERR_MOCHA_TIMEOUT' || /^Timeout of \d+ms exceeded/.test(error?.message);
}

module.exports = function Reporter(runner, options) {
  const ended = new WeakSet();

  runner.on('suite', disableBail);
  runner.on('test', (test) => {
    disableRetries(test);
    // This event fires before the `beforeEach` hooks, and `run` is called after them.
    const run = test.run;
    test.run = function (...args) {
      journal.begin(nameOf(test));
      return run.apply(this, args);
    };
  });
  runner.on('pass', (test) => {
    ended.add(test);
    print(`passed  ${test.fullTitle()}\n`);
    if (options.dryRun) journal.skipped(nameOf(test), 'a dry run');
    else journal.passed(nameOf(test));
  });
  runner.on('pending', (test) => {
    print(`pending ${test.fullTitle()}\n`);
    journal.skipped(nameOf(test), 'pending');
  });
  runner.on('fail', (test, error) => {
    print(`FAILED  ${test.fullTitle()}\n${error?.stack ?? error}\n`);
    if (test.type !== 'test' || ended.has(test)) journal.obstacle('FIXTURE_ERROR', error);
    else if (test.isPending()) journal.skipped(nameOf(test), 'pending');
    else if (isTimeout(error)) journal.obstacle('TIMEOUT', error.message, nameOf(test));
    else journal.failed(nameOf(test), error);
    ended.add(test);
  });
  runner.once('end', () => journal.write({ finished: true }));
};
