// Preloaded for a test file that Node runs without a test tool. It reports how the script ended.
'use strict';

const { realpathSync } = require('fs');
const { pathToFileURL } = require('url');
const { isMainThread } = require('worker_threads');

const LOADER_FRAME = /Module\._compile|ModuleJob\.|wrapSafe|compileSourceText/;

// The frame above the loader's frame is the top level of the module that was being loaded.
function isFromAnotherModule(trace, script) {
  const frames = trace.split('\n').filter((line) => /^\s+at /.test(line));
  const loader = frames.findIndex((frame) => LOADER_FRAME.test(frame));
  const spellings = [script, pathToFileURL(script).href];
  return loader >= 0 && !spellings.some((name) => frames[loader - 1]?.includes(name));
}

function watchScript() {
  const journal = require('./journal.cjs');
  const script = realpathSync(process.argv[1]);
  // Otherwise a process that the script forks would preload this file too.
  process.execArgv = process.execArgv.filter((option) => option !== `--require=${__filename}`);
  journal.write({ started: true });

  process.on('uncaughtExceptionMonitor', (error) => {
    // A failed child process is only an exit code, which is not evidence of a test failure.
    const isExitCode = /^Command failed: /.test(error?.message);
    if (isExitCode || process.listenerCount('uncaughtException') > 0) return;
    const problem = journal.describe(error);
    const importing = isFromAnotherModule(problem.trace ?? '', script);
    const kind = journal.isAssertion(error) ? 'FAILURE_KIND_ASSERTION' : 'FAILURE_KIND_EXCEPTION';
    journal.write({ uncaught: { state: 'STATE_FAILED', kind, problem: { ...problem, importing } } });
  });
  process.on('exit', () => journal.write({ finished: true }));
}

if (isMainThread) watchScript();
