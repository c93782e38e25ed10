<?php

namespace Faultline;

/** Writes the journal that Faultline reads: proto/faultline/tools/v1/report.proto describes it. */
final class Journal
{
    private const FATAL = E_ERROR | E_PARSE | E_CORE_ERROR | E_COMPILE_ERROR | E_USER_ERROR;

    /** @var resource */
    private static $file;
    /** @var int */
    private static $pid;

    public static function open(): void
    {
        self::$file = fopen(__DIR__ . '/journal', 'ab');
        self::$pid = getmypid();
        self::write(['started' => true]);
    }

    public static function write(array $report): void
    {
        // Ignore writes from a forked child of a test, which may continue into the test tool's
        // code.
        if (getmypid() === self::$pid) {
            fwrite(self::$file, json_encode($report, JSON_INVALID_UTF8_SUBSTITUTE) . "\n");
        }
    }

    public static function begin(string $name): void
    {
        self::write(['began' => true, 'latestCase' => $name]);
    }

    /** `$outcome` has the fields of a Case message. */
    public static function record(string $name, string $file, array $outcome): void
    {
        self::write(['cases' => [['name' => $name, 'file' => $file] + $outcome]]);
    }

    public static function obstacle(string $cause, Problem $problem, string $caseName = ''): void
    {
        $obstacle = ['cause' => "CAUSE_$cause", 'problem' => $problem, 'caseName' => $caseName];
        self::write(['obstacles' => [$obstacle]]);
    }

    /**
     * Records the fatal error that is ending the process, if any. Call it from a shutdown function.
     */
    public static function recordFatalError(): void
    {
        $error = error_get_last();
        if ($error === null || ($error['type'] & self::FATAL) === 0) {
            return;
        }
        $problem = new Problem('', $error['message'], ["{$error['file']}:{$error['line']}"]);
        // The first exception in the message is the original error, which caused any later ones.
        if (preg_match('/^Uncaught (\S+): (.*?) in (\/.*:\d+)$/m', $error['message'], $parts)) {
            $problem = new Problem($parts[1], $parts[2], [$parts[3]]);
        }
        $cause = 'COLLECTION_ERROR';
        if (preg_match('/^(Allowed memory size|Out of memory)/', $error['message'])) {
            $cause = 'RESOURCE_CAP';
        } elseif (preg_match('/^Maximum execution time/', $error['message'])) {
            $cause = 'TIMEOUT';
        }
        self::obstacle($cause, $problem);
    }
}
