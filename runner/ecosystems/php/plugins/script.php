<?php

// PHP runs this file before a test script. It reports how the script ends.

namespace Faultline;

require __DIR__ . '/Journal.php';
require __DIR__ . '/Problem.php';

(static function (): void {
    Journal::open();
    $uncaught = false;

    set_exception_handler(static function (\Throwable $error) use (&$uncaught): void {
        $uncaught = true;
        $problem = Problem::of($error);
        $isAssertion = preg_match('/Assertion|ExpectationFailed/', get_class($error)) === 1;
        $calls = array_column($error->getTrace(), 'function');
        if (!$isAssertion && array_intersect($calls, ['require', 'require_once']) !== []) {
            $problem->importing = true;
        }
        Journal::write(['uncaught' => $problem->asFailure($isAssertion)]);
        // Rethrow, so that PHP prints the error and exits as usual.
        throw $error;
    });

    register_shutdown_function(static function () use (&$uncaught): void {
        if (!$uncaught) {
            Journal::recordFatalError();
        }
        Journal::write(['finished' => true]);
    });
})();
