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

// A file that reports no test, or fails apart from its tests, appears as a test of that name.
function standsForFile({ name, file, nesting }) {
  return nesting === 0 && (file ? path.resolve(name) === file : path.isAbsolute(name));
}

function noteFileFailure(error) {
  if (error.signal && error.failureType !== 'testTimeoutFailure') {
    journal.killed(error.signal);
  } else if (error.failureType !== 'subtestsFailed') {
    // The process has already said so itself if it failed to load or left early.
    const stray = `a test file exited with code ${error.exitCode}, but not because a test failed`;
    const known = OBSTACLES[error.failureType];
    journal.obstacle(known ?? 'FIXTURE_ERROR', known ? (error.cause ?? error) : stray);
  }
}

function noteFailure(name, { error, type }) {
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
  // The tests and suites that lead to the one being reported, outermost first.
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
    const excuse = data.skip ?? data.todo ?? data.expectFailure;

    if (standsForFile(data)) {
      if (!passed) noteFileFailure(data.details.error);
    } else if (excuse !== undefined && excuse !== false) {
      if (NOT_SELECTED.test(excuse)) return;
      journal.skipped(name, typeof excuse === 'string' ? excuse : 'skipped or left to do');
    } else if (!passed) {
      noteFailure(name, data.details);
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
