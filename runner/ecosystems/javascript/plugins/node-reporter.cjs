// The reporter for `node --test`.
'use strict';

const path = require('path');
const journal = require('./journal.cjs');

const NOT_SELECTED = /^(test name does not match pattern|'only' option not set)$/;
const OBSTACLES = {
  hookFailed: 'FIXTURE_ERROR',
  testTimeoutFailure: 'TIMEOUT',
  cancelledByParent: 'EARLY_EXIT',
  testAborted: 'EARLY_EXIT',
  parentAlreadyFinished: 'FIXTURE_ERROR',
};

// Node reports a file that has no tests, or fails outside them, as a test named after the file.
function isFileLevelTest({ name, file, nesting }) {
  return nesting === 0 && (file ? path.resolve(name) === file : path.isAbsolute(name));
}

function recordFileFailure(error) {
  if (error.signal && error.failureType !== 'testTimeoutFailure') {
    journal.killed(error.signal);
  } else if (error.failureType !== 'subtestsFailed') {
    // node-preload.cjs has already recorded a load failure or an early exit.
    const stray = `a test file exited with code ${error.exitCode}, but not because a test failed`;
    const known = OBSTACLES[error.failureType];
    journal.obstacle(known ?? 'FIXTURE_ERROR', known ? (error.cause ?? error) : stray);
  }
}

function recordFailure(name, { error, type }) {
  const cause = error.cause ?? error;
  if (error.failureType === 'subtestsFailed') return;
  if (error.failureType in OBSTACLES) {
    journal.obstacle(OBSTACLES[error.failureType], cause, type === 'suite' ? '' : name);
  } else if (type === 'suite') {
    journal.obstacle('COLLECTION_ERROR', cause);
  } else {
    journal.failed(name, cause);
  }
}

class Tests {
  // The tests and suites that enclose the test being reported, outermost first.
  #open = [];

  start({ name, nesting }) {
    this.#open.length = nesting;
    const parent = this.#open[nesting - 1];
    if (parent) parent.hasChildren = true;
    this.#open.push({ name, hasChildren: false, childPassed: false });
  }

  end(data, passed) {
    const parents = this.#open.slice(0, data.nesting);
    const own = this.#open[data.nesting];
    const name = journal.nameOf(data.file, [...parents.map((each) => each?.name), data.name]);
    const skipReason = data.skip ?? data.todo ?? data.expectFailure;

    if (isFileLevelTest(data)) {
      if (!passed) recordFileFailure(data.details.error);
    } else if (skipReason !== undefined && skipReason !== false) {
      if (NOT_SELECTED.test(skipReason)) return;
      journal.skipped(name, typeof skipReason === 'string' ? skipReason : 'skipped or left to do');
    } else if (!passed) {
      recordFailure(name, data.details);
    } else if (data.details.type !== 'suite' && (!own?.hasChildren || own.childPassed)) {
      journal.passed(name);
      for (const parent of parents) if (parent) parent.childPassed = true;
    }
  }
}

module.exports = async function* report(events) {
  journal.write({ started: true });
  const tests = new Tests();
  for await (const { type, data } of events) {
    if (type === 'test:start') tests.start(data);
    if (type === 'test:pass' || type === 'test:fail') tests.end(data, type === 'test:pass');
  }
  journal.write({ finished: true });
  yield '';
};
