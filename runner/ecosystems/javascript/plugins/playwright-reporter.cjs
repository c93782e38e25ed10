// The reporter for Playwright Test.
'use strict';

const { stripVTControlCharacters } = require('util');
const journal = require('./journal.cjs');

// Playwright removes Node's own frames, so only this frame shows that a module was being loaded.
const MODULE_FRAME = /^ +at Object\.<anonymous> /m;

// Parses a Playwright error, whose message starts with the error's class.
function asError({ message, value, stack, location }) {
  const plain = stripVTControlCharacters(message ?? value ?? '');
  const [, name = '', rest = plain] = /^(\w*Error)(?: \[\w+\])?: ([^]*)/.exec(plain) ?? [];
  const place = location ? `${location.file}:${location.line}\n` : '';
  return { name, message: rest, stack: place + stripVTControlCharacters(stack ?? '') };
}

function hasFailedExpectation(steps, { message }) {
  return steps.some(
    (step) =>
      (step.category === 'expect' && step.error?.message === message) ||
      hasFailedExpectation(step.steps, { message }),
  );
}

function recordFailure(name, { status, steps, errors }) {
  const error = asError(errors[0] ?? { message: status });
  const hook = steps.find((step) => step.category === 'hook' && step.error);
  const workerExit = /^worker process exited unexpectedly \(code=\w+, signal=(\w+)/.exec(error.message);
  if (workerExit) {
    if (workerExit[1] === 'null') journal.obstacle('EARLY_EXIT', error);
    else journal.killed(workerExit[1], name);
  } else if (hook) {
    journal.obstacle('FIXTURE_ERROR', asError(hook.error));
  } else if (status === 'timedOut') {
    const inHook = / while (running|setting up|tearing down) |hook timeout/.test(error.message);
    journal.obstacle(inHook ? 'FIXTURE_ERROR' : 'TIMEOUT', error.message, name);
  } else {
    const assertion = journal.isAssertion(error) || hasFailedExpectation(steps, errors[0] ?? {});
    journal.failed(name, error, assertion, MODULE_FRAME.test(error.stack));
  }
}

function record(test) {
  const [, project, , ...titles] = test.titlePath();
  const name = journal.nameOf(test.location.file, [project, ...titles]);
  const [result] = test.results;
  if (!result || result.status === 'interrupted') {
    journal.obstacle('EARLY_EXIT', `${name} never finished`);
  } else if (result.status === 'skipped') {
    journal.skipped(name, 'skipped');
  } else if (test.expectedStatus === 'failed') {
    journal.skipped(name, 'expected to fail');
  } else if (result.status === 'passed') {
    journal.passed(name);
  } else {
    recordFailure(name, result);
  }
}

module.exports = class Reporter {
  #tests = [];

  constructor() {
    journal.write({ started: true });
  }

  printsToStdio() {
    return false;
  }

  onBegin(config, suite) {
    this.#tests = suite.allTests();
    if (this.#tests.some((test) => test.retries > 0)) journal.recordDisabledFeature('reruns');
    for (const test of this.#tests) test.retries = 0;
    if (config.maxFailures > 0) journal.recordDisabledFeature('stopping at the first failure');
    config.maxFailures = 0;
  }

  onStepEnd(test, result, step) {
    if (step.category === 'hook' && step.title === 'Before Hooks' && !step.error) journal.begin();
  }

  onError(reported) {
    const error = asError(reported);
    const loading = this.#tests.length === 0;
    if (error.message.startsWith('No tests found')) {
      journal.obstacle('NOTHING_MATCHED', error.message);
    } else {
      journal.obstacle(loading ? 'COLLECTION_ERROR' : 'FIXTURE_ERROR', error);
    }
  }

  onEnd() {
    this.#tests.forEach(record);
    journal.write({ finished: true });
  }
};
