// The reporter for Mocha. It takes the place of the project's, so it also prints the log.
'use strict';

const journal = require('./journal.cjs');

const print = process.stdout.write.bind(process.stdout);

// Mocha loads this file before the tests, but makes no reporter if they cannot be loaded.
journal.write({ started: true });

function nameOf(test) {
  return journal.nameOf(test.file, test.titlePath());
}

function keepGoing(suite) {
  if (!suite.bail()) return;
  suite.bail(false);
  journal.turnedOff('stopping at the first failure');
}

// A test may ask for retries from inside its own body.
function allowNoRetries(test) {
  const note = (count) => count > 0 && journal.turnedOff('reruns');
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

  runner.on('suite', keepGoing);
  runner.on('test', (test) => {
    allowNoRetries(test);
    // This event comes before the `beforeEach` hooks, and `run` after them.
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
