// Tests the five tools that run on Node, starting with the scenarios that they share.
#include "tests/runner/tools/support/scenario.h"

namespace faultline::testing {
namespace {

// How to write and run a test with one of the tools.
struct Dialect {
  // One line that defines `test`, `describe`, `beforeAll`, `beforeEach` and `afterEach`.
  std::string imports;
  Argv argv;
  std::string filter_option;
  // A test that exceeds the tool's own time limit.
  std::string timing_out_test;
  // The expected prefixes. Some tools cannot report which case crashed or hung.
  std::string failed_by_crash = "failed [] ";
  std::string failed_by_hang = "failed [] ";
  Files settings;

  // The first line of `source` is line 2.
  Files Module(const std::string& source, Files others = {}) const {
    others["a.test.js"] = imports +
                          " const assert = require('assert'), fs = require('fs'),"
                          " shop = require('./shop.js');\n" +
                          source + "\n";
    others.emplace("shop.js", "exports.fee = (order) =>\n  order.total.valueOf();\n");
    others.insert(settings.begin(), settings.end());
    return others;
  }

  Files Body(const std::string& body, const Files& others = {}) const {
    return Module("test('a', async () => { " + body + " });", others);
  }

  Argv With(const Argv& options) const {
    Argv all = argv;
    all.insert(all.end() - 1, options.begin(), options.end());
    return all;
  }
};

const std::string kFailed = "failed [a.test.js > a] ";

const Dialect kNode = {
    "const { test, describe, before: beforeAll, beforeEach, afterEach } = require('node:test');",
    {"node", "--test", "a.test.js"},
    "--test-name-pattern",
    "test('a', { timeout: 50 }, () => new Promise((end) => setTimeout(end, 500)));"};
const Dialect kMocha = {"const test = it, beforeAll = before;",
                        {"mocha", "a.test.js"},
                        "--grep",
                        "test('a', (done) => {}).timeout(50);",
                        kFailed,
                        kFailed};
const Dialect kJest = {"",
                       {"jest", "a.test.js"},
                       "-t",
                       "test('a', () => new Promise(() => {}), 50);",
                       kFailed,
                       kFailed,
                       {{"package.json", R"({"jest": {"transform": {}}})"}}};
const Dialect kVitest = {
    "import { test, describe, beforeAll, beforeEach, afterEach } from 'vitest';",
    {"vitest", "run", "a.test.js"},
    "-t",
    "test('a', () => new Promise(() => {}), 50);"};
const Dialect kPlaywright = {
    "const { test, expect } = require('@playwright/test'),"
    " { describe, beforeAll, beforeEach, afterEach } = test;",
    {"playwright", "test", "a.test.js"},
    "--grep",
    "test('a', () => { test.setTimeout(500); return new Promise(() => {}); });",
    kFailed};

const std::string kPass = "test('a', () => {});";
const std::string kPassed = "passed [a.test.js > a]";
const std::string kAsserted = kFailed + "assertion AssertionError at a.test.js:2";
const std::string kHookFailed = "FIXTURE_ERROR AssertionError at a.test.js:2";
const std::string kCrash = "process.kill(process.pid, 'SIGSEGV'); for (;;);";
const std::string kHang = "fs.writeFileSync('hanging', ''); for (;;);";
const std::string kFailOnce =
    "const ran = fs.existsSync('ran'); fs.writeFileSync('ran', ''); assert(ran);";
const std::string kFailLater = "setTimeout(() => assert.fail('late'), 20);";
const std::string kWait = "test('b', () => new Promise((end) => setTimeout(end, 200)));";

std::vector<Scenario> Shared(const Dialect& tool) {
  const Argv& argv = tool.argv;
  Argv no_such_file = argv;
  no_such_file.back() = "b.test.js";
  return {
      {"Assertion", tool.Body(R"(assert.ok(false, 'a\0b\ud800');)"), argv, kAsserted, "b\uFFFD"},
      {"Exception", tool.Body("shop.fee({});"), argv, kFailed + "exception TypeError at shop.js:2"},
      {"MissingFunction", tool.Body("shop.tax();"), argv,
       kFailed + "exception TypeError at a.test.js:2 missing tax"},
      {"MissingConstant", tool.Body("assert.equal(shop.TAX + 1, 11);"), argv,
       kAsserted + " missing TAX"},
      {"MissingFunctionUnderAnAlias", tool.Body("const {tax: levy} = shop; levy();"), argv,
       kFailed + "exception TypeError at a.test.js:2 missing tax"},
      {"IgnoredArgument",
       tool.Body("assert.equal(shop.fee([1, 2], true), 0);",
                 {{"shop.js", "exports.fee = (a) => 8;"}}),
       argv, kAsserted + " missing parameter 2 of fee"},
      {"RestParameter",
       tool.Body("assert.equal(shop.fee(1, 2), 0);", {{"shop.js", "exports.fee = (...a) => 8;"}}),
       argv, kAsserted},
      {"ReexportedConstant",
       tool.Body("assert.equal(shop.TAX, 11);", {{"shop.js", "module.exports = require('./tax');"},
                                                 {"tax.js", "exports.TAX = 10;"}}),
       argv, kAsserted},
      {"ImportError", tool.Module("require('./gone.js');" + kPass), argv,
       "IMPORT_ERROR Error at a.test.js:2 missing ./gone.js"},
      {"ImportErrorInBody", tool.Body("require('gone');"), argv,
       "IMPORT_ERROR Error at a.test.js:2 missing gone"},
      {"BrokenModuleImportedInBody",
       tool.Body("require('./late.js');", {{"late.js", "'use strict';\n\nnull.x;"}}), argv,
       "IMPORT_ERROR TypeError at late.js:3"},
      {"ErrorAtLoad", tool.Module(kPass + "tax;"), argv,
       "COLLECTION_ERROR ReferenceError at a.test.js:2 missing tax"},
      {"NoMatch", tool.Module(kPass), tool.With({tool.filter_option, "other"}), "NOTHING_MATCHED"},
      {"NoSuchFile", tool.Module(kPass), no_such_file, "NOTHING_MATCHED"},
      {"Selected", tool.Module(kPass + "test('other', () => assert.fail());"),
       tool.With({tool.filter_option, "a$"}), kPassed},
      {"Skipped", tool.Module("test.skip('a', () => {});"), argv, "SKIPPED"},
      {"Suites",
       tool.Module("describe('s', () => { test.skip('a', () => {}); });"
                   "describe('s', () => { test('b', () => {}); });" +
                   kPass),
       argv, "passed [a.test.js > a] [a.test.js > s > b]"},
      {"BeforeEachFails",
       tool.Module("describe('s', () => { beforeEach(() => assert.fail());" + kPass + "});"), argv,
       kHookFailed},
      {"BeforeAllFails",
       tool.Module("describe('s', () => { beforeAll(() => assert.fail());" + kPass + "});"), argv,
       kHookFailed},
      {"AfterEachFails",
       tool.Module("describe('s', () => { afterEach(() => assert.fail());" + kPass + "});"), argv,
       kHookFailed},
      {"OwnTimeLimit", tool.Module(tool.timing_out_test), argv, kFailed + "timeout", "",
       v1::FAILS_BY_TIMEOUT},
      {"Crash", tool.Body(kCrash), argv, "CRASH SIGSEGV"},
      {"DeclaredCrash", tool.Body(kCrash), argv, tool.failed_by_crash + "crash SIGSEGV", "",
       v1::FAILS_BY_CRASH},
      {"CrashAtLoad", tool.Module(kCrash), argv, "CRASH SIGSEGV", "before any test began",
       v1::FAILS_BY_CRASH},
      {"DeclaredHang", tool.Body(kHang), argv, tool.failed_by_hang + "timeout", "",
       v1::FAILS_BY_TIMEOUT},
  };
}

const std::string kDuplicateNames =
    "test.skip('a', () => {}); test('a', () => assert.fail());" + kPass;
const std::string kDuplicatesNumbered =
    "failed [a.test.js > a #2] assertion AssertionError at a.test.js:2; passed [a.test.js > a #3]";

const std::vector<Scenario> kOnlyNode = {
    {"DuplicateNames", kNode.Module(kDuplicateNames), kNode.argv, kDuplicatesNumbered},
    {"ExitZero", kNode.Module(kWait + "test('a', () => process.exit(0));"), kNode.argv,
     "EARLY_EXIT"},
    {"SyntaxError", kNode.Body("", {{"shop.js", "\nlet let;"}}), kNode.argv,
     "COLLECTION_ERROR SyntaxError at shop.js:2"},
    {"MissingExport",
     {{"a.test.mjs", "\nimport { tax } from './shop.mjs';"}, {"shop.mjs", ""}},
     {"node", "--test", "a.test.mjs"},
     "IMPORT_ERROR SyntaxError at a.test.mjs:2 missing tax"},
    {"MissingEsModule",
     {{"a.test.mjs", "\nimport 'gone';"}},
     {"node", "--test", "a.test.mjs"},
     "IMPORT_ERROR Error at a.test.mjs:2 missing gone"},
    {"NoTestsInFile", kNode.Module(""), kNode.argv, "NOTHING_MATCHED"},
    {"Todo", kNode.Module("test('a', { todo: true }, () => assert.fail());"), kNode.argv,
     "SKIPPED"},
    {"Cancelled", kNode.Module("test('a', { signal: AbortSignal.abort(new Error()) }, () => {});"),
     kNode.argv, "EARLY_EXIT Error at a.test.js:2"},
    {"LateFailure", kNode.Body(kFailLater), kNode.argv, "FIXTURE_ERROR"},
    {"SubtestFails",
     kNode.Module("test('a', async (t) => { await t.test('b', () => assert.fail()); });"),
     kNode.argv, "failed [a.test.js > a > b] assertion AssertionError at a.test.js:2"},
    {"SubtestsAllSkipped",
     kNode.Module("test('a', async (t) => { await t.test('b', { skip: true }); });"), kNode.argv,
     "SKIPPED"},
    {"OwnReporter", kNode.Module(kPass), kNode.With({"--test-reporter", "tap"}), kPassed},
    {"TestForksAChild",
     kNode.Body(
         "await new Promise((end) => require('child_process').fork('c.js').on('exit', end));",
         {{"c.js", "process.exit(3);"}}),
     kNode.argv, kPassed},
};

const std::vector<Scenario> kOnlyMocha = {
    {"DuplicateNames", kMocha.Module(kDuplicateNames), kMocha.argv, kDuplicatesNumbered},
    {"ExitZero", kMocha.Body("process.exit(0);"), kMocha.argv, "EARLY_EXIT"},
    {"SyntaxError", kMocha.Body("", {{"shop.js", "\nlet let;"}}), kMocha.argv,
     "COLLECTION_ERROR SyntaxError at shop.js:2"},
    {"NoBody", kMocha.Module("test('a');"), kMocha.With({"--forbid-pending"}), "SKIPPED"},
    {"OnlyOnSibling", kMocha.Module(kPass + "test.only('b', () => {});"),
     kMocha.With({"--grep", "a$"}), "NOTHING_MATCHED"},
    {"DryRun", kMocha.Module(kPass), kMocha.With({"--dry-run"}), "SKIPPED"},
    {"FailsAfterPassing", kMocha.Module("test('a', (done) => { done(); done(); });"), kMocha.argv,
     "FIXTURE_ERROR Error at a.test.js:2"},
    {"Settings",
     kMocha.Module("test('a', function () { this.retries(2); " + kFailOnce + " });" + kWait,
                   {{".mocharc.json", R"({"bail": true, "parallel": true, "reporter": "dot"})"}}),
     kMocha.With({"-R", "tap"}),
     kAsserted +
         "; passed [a.test.js > b]; off: parallel workers, reruns, stopping at the first failure"},
    {"FromDebian", kMocha.Body("assert.fail();"), {"/usr/bin/mocha", "a.test.js"}, kAsserted},
    {"FromDebianWithImportError",
     kMocha.Module("require('gone');"),
     {"/usr/bin/mocha", "a.test.js"},
     "IMPORT_ERROR Error at a.test.js:2 missing gone"},
};

const std::vector<Scenario> kOnlyJest = {
    {"DuplicateNames", kJest.Module(kDuplicateNames), kJest.argv, kDuplicatesNumbered},
    {"Expectation", kJest.Body("expect(8).toBe(0);", {{"package.json", "{}"}}), kJest.argv,
     kFailed + "assertion Error at a.test.js:2", "Expected: 0"},
    {"Snapshot", kJest.Body("expect(8).toMatchInlineSnapshot(`0`);"), kJest.With({"-u"}),
     kFailed + "assertion Error at a.test.js:2; off: snapshot updates"},
    {"ExitZero", kJest.Body("process.exit(0);"), kJest.argv, "EARLY_EXIT"},
    {"ExpectedFailure",
     kJest.Module("test.failing('a', () => assert.fail()); test.failing('b', () => {});"
                  "test.todo('c');"),
     kJest.argv, "SKIPPED"},
    {"OnlyOnSibling", kJest.Module(kPass + "test.only('b', () => {});"), kJest.With({"-t", "a$"}),
     "SKIPPED"},
    {"LateFailure", kJest.Body(kFailLater + "setTimeout(() => {}, 100);"), kJest.argv, "NO_REPORT"},
    {"Settings",
     kJest.Module("jest.retryTimes(2); test('a', () => { ready(); " + kFailOnce + " });",
                  {{"setup.js", "globalThis.ready = () => {};"},
                   {"package.json", R"({"jest": {"bail": 1, "randomize": true, "transform": {},
                       "setupFilesAfterEnv": ["./setup.js"], "collectCoverage": true,
                       "coverageThreshold": {"global": {"lines": 100}}}})"}}),
     kJest.With({"--maxWorkers", "2"}),
     kAsserted + "; off: coverage thresholds, parallel workers, random order, reruns, "
                 "stopping at the first failure"},
};

const std::vector<Scenario> kOnlyVitest = {
    {"DuplicateNames", kVitest.Module(kDuplicateNames), kVitest.argv, kDuplicatesNumbered},
    {"ExitIsIntercepted", kVitest.Body("process.exit(0);"), kVitest.argv,
     kFailed + "exception Error at a.test.js:2"},
    {"MissingEsModule", kVitest.Module("import './gone.js';"), kVitest.argv,
     "IMPORT_ERROR Error at a.test.js:2 missing ./gone.js"},
    {"MissingExport",
     kVitest.Module("import { tax } from './b.js'; test('a', () => tax());",
                    {{"b.js", "export const fee = 1;"}}),
     kVitest.argv, kFailed + "exception TypeError at a.test.js:2 missing tax"},
    {"ExpectedFailure",
     kVitest.Module("test.fails('a', () => assert.fail()); test.fails('b', () => {});"
                    "test.todo('c');"),
     kVitest.argv, "SKIPPED"},
    {"FixtureFails",
     kVitest.Module("test.extend({ db: async ({}, use) => assert.fail() })('a', ({ db }) => {});"),
     kVitest.argv, kHookFailed},
    {"FixtureFailsAfterAnAwait",
     kVitest.Module("test.extend({ n: 1 }).extend({ db: async ({ n }, use) => { await n; "
                    "assert.fail(); } })('a', ({ db }) => {});"),
     kVitest.argv, kHookFailed},
    {"BodyFailsAfterItsFixture",
     kVitest.Module("test.extend({ db: async ({}, use) => use(8) })('a', ({ db }) => "
                    "assert.equal(db, 0));"),
     kVitest.argv, kAsserted},
    {"OnlyOnSibling", kVitest.Module(kPass + "test.only('b', () => {});"),
     kVitest.With({"-t", "a$"}), "SKIPPED"},
    {"LateFailure", kVitest.Module("test('a', () => { " + kFailLater + " });" + kWait),
     kVitest.argv, kHookFailed},
    {"OwnRetries", kVitest.Module("test('a', { retry: 2 }, () => { " + kFailOnce + " });"),
     kVitest.argv, "NO_REPORT", "passed only when run again"},
    {"Settings",
     kVitest.Body(kFailOnce, {{"vitest.config.mjs", R"(export default { test: {
         retry: 2, bail: 1, sequence: { shuffle: true },
         coverage: { enabled: true, thresholds: { lines: 100 } } } };)"}}),
     {"vitest", "--reporter", "dot"},
     kAsserted + "; off: coverage thresholds, random order, reruns, stopping at the first failure"},
};

const std::vector<Scenario> kOnlyPlaywright = {
    {"Expectation", kPlaywright.Body("expect(8).toBe(0);"), kPlaywright.argv,
     kFailed + "assertion Error at a.test.js:2", "Expected: 0"},
    {"ExitZero", kPlaywright.Body("process.exit(0);"), kPlaywright.argv, "EARLY_EXIT Error"},
    {"ExpectedFailure", kPlaywright.Body("test.fail(); assert.fail();"), kPlaywright.argv,
     "SKIPPED"},
    {"Settings",
     kPlaywright.Module("describe.configure({ retries: 2 }); test('a', () => {" + kFailOnce +
                        "});" + kWait),
     kPlaywright.With({"-x", "--reporter", "dot"}),
     kAsserted + "; passed [a.test.js > b]; off: reruns, stopping at the first failure"},
    {"NoBrowser", kPlaywright.Module("test('a', ({ page }) => {});"), kPlaywright.argv,
     "FIXTURE_ERROR Error", "browserType.launch"},
    {"InABrowser",
     kPlaywright.Module(
         "test('a', async ({ page }) => { await page.setContent('<b>8</b>');"
         " await expect(page.locator('b')).toHaveText('0', { timeout: 500 }); });",
         {{"playwright.config.js", R"(module.exports = { timeout: 0, use: { launchOptions: {
             executablePath: '/usr/bin/chromium',
             args: ['--host-resolver-rules=MAP * ~NOTFOUND'] } } };)"}}),
     kPlaywright.argv, kFailed + "assertion Error at a.test.js:2", "toHaveText"},
};

FAULTLINE_SCENARIOS(Node, Shared(kNode));
FAULTLINE_SCENARIOS(NodeOnly, kOnlyNode);
FAULTLINE_SCENARIOS(Mocha, Shared(kMocha));
FAULTLINE_SCENARIOS(MochaOnly, kOnlyMocha);
FAULTLINE_SCENARIOS(Jest, Shared(kJest));
FAULTLINE_SCENARIOS(JestOnly, kOnlyJest);
FAULTLINE_SCENARIOS(Vitest, Shared(kVitest));
FAULTLINE_SCENARIOS(VitestOnly, kOnlyVitest);
FAULTLINE_SCENARIOS(Playwright, Shared(kPlaywright));
FAULTLINE_SCENARIOS(PlaywrightOnly, kOnlyPlaywright);

}  // namespace
}  // namespace faultline::testing
