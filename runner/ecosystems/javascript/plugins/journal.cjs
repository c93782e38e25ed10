// Writes the journal that Faultline reads: proto/faultline/tools/v1/report.proto describes it.
'use strict';

// Capture these functions now, because tests may mock them later.
const { openSync, writeSync } = require('fs');
const { signals } = require('os').constants;
const path = require('path');
const { inspect } = require('util');
const { stringify } = JSON;

const MAX_TEXT = 4000;
const LONE_SURROGATE = /\p{Surrogate}/gu;
const LOADER_FRAME = /Module\._compile|ModuleJob\.run|compileSourceText|\.(require|run)Module/;
const RUNNER_FRAME = /node:internal\/test_runner/;

const directory = process.cwd();
const fd = openSync(path.join(__dirname, 'journal'), 'a');
let began = false;

function write(report) {
  const valid = (key, value) =>
    typeof value === 'string' ? value.replace(LONE_SURROGATE, '\uFFFD') : value;
  writeSync(fd, stringify(report, valid) + '\n');
}

// Records that a test began. Only tools that run one case at a time pass `latestCase`.
function begin(latestCase) {
  if (!began || latestCase) write({ began: true, latestCase });
  began = true;
}

function recordDisabledFeature(feature) {
  write({ adjustments: [feature] });
}

function text(value) {
  return (typeof value === 'string' ? value : inspect(value)).slice(0, MAX_TEXT);
}

// Converts a thrown value, which need not be an Error, to a Problem.
function describe(error) {
  if (typeof error?.message !== 'string') return { message: text(error) };
  const stack = typeof error.stack === 'string' ? error.stack : '';
  // Remove the message, which may quote another stack. Text before it locates a syntax error.
  const rest = error.message ? stack.replace(error.message, '') : stack;
  const importer = / imported from '?([^'\n]+)/.exec(error.message);
  return {
    type: text(error.name ?? ''),
    message: text(error.message),
    trace: (importer ? `${importer[1]}:0\n` : '') + text(rest),
  };
}

function isAssertion(error) {
  return (
    error?.code === 'ERR_ASSERTION' ||
    error?.matcherResult !== undefined ||
    /AssertionError/.test(`${error?.name} ${error?.constructor?.name}`)
  );
}

// Returns a case's name: its file relative to the working directory, then its suites and title.
function nameOf(file, titles) {
  return [file && path.relative(directory, file), ...titles].filter(Boolean).join(' > ');
}

function passed(name) {
  write({ cases: [{ name, state: 'STATE_PASSED' }] });
}

function skipped(name, reason) {
  write({ cases: [{ name, state: 'STATE_SKIPPED', problem: { message: text(reason) } }] });
}

// Returns true if the error was thrown while a module was being loaded.
function isFromLoading(error) {
  return LOADER_FRAME.test((describe(error).trace ?? '').split(RUNNER_FRAME)[0]);
}

function failed(name, error, assertion = isAssertion(error), importing = isFromLoading(error)) {
  const problem = { ...describe(error), importing };
  const kind = assertion ? 'FAILURE_KIND_ASSERTION' : 'FAILURE_KIND_EXCEPTION';
  write({ cases: [{ name, state: 'STATE_FAILED', kind, problem }] });
}

function obstacle(cause, error, caseName) {
  write({ obstacles: [{ cause: `CAUSE_${cause}`, problem: describe(error), caseName }] });
}

function killed(signalName, caseName) {
  const problem = { type: signalName, message: 'the process that ran the test died' };
  write({ obstacles: [{ cause: 'CAUSE_CRASH', problem, signal: signals[signalName], caseName }] });
}

module.exports = {
  begin,
  describe,
  failed,
  isAssertion,
  isFromLoading,
  killed,
  nameOf,
  obstacle,
  passed,
  skipped,
  recordDisabledFeature,
  write,
};
