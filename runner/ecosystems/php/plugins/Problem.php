<?php

namespace Faultline;

/** The Problem message of report.proto. */
final class Problem
{
    public const PASSED = ['state' => 'STATE_PASSED'];

    private const MAX_TEXT = 4000;
    private const MAX_FRAMES = 60;
    private const NAME_HOOKS = ['__call', '__callStatic', '__get'];
    private const AUTOLOADERS = ['loadClass', 'spl_autoload_call'];
    /** Matches PHPUnit's message for an error that was thrown instead of the expected exception. */
    private const UNEXPECTED = '/^Failed asserting that exception of type "(Error|ParseError)" matches '
        . '.*? Message was: "((?:Call to undefined|Unknown named|Undefined constant|Class "|syntax error)'
        . '.*?)" at\n(.*)/s';

    /** @var string */
    public $type;
    /** @var string */
    public $message;
    /** @var string */
    public $trace;
    /** @var bool */
    public $importing;
    /** @var array|null */
    public $extraArgument;

    /** Each entry of `$places` has the form `path:line`, innermost first. */
    public function __construct(string $type, string $message, array $places = [])
    {
        $this->type = $type;
        $this->message = substr($message, 0, self::MAX_TEXT);
        $this->trace = implode("\n", array_slice($places, 0, self::MAX_FRAMES));
        $this->importing = $type === 'ParseError' || $type === 'CompileError';
    }

    /** `$type` and `$frames` override those of `$error` when it wraps another error. */
    public static function of(\Throwable $error, ?string $type = null, ?array $frames = null): self
    {
        $frames = $frames ?? $error->getTrace();
        $places = ["{$error->getFile()}:{$error->getLine()}"];
        // If a magic method such as __call rejected a name, attribute the error to its caller.
        foreach ($frames as $frame) {
            $isHook = in_array($frame['function'] ?? '', self::NAME_HOOKS, true);
            if ($isHook && count($places) === 1) {
                $places = [];
            }
            if (isset($frame['file'], $frame['line'])) {
                $places[] = "{$frame['file']}:{$frame['line']}";
            }
        }
        $problem = new self($type ?? get_class($error), $error->getMessage(), $places);
        if (array_intersect(array_column($frames, 'function'), self::AUTOLOADERS) !== []) {
            $problem->importing = true;
        }
        return $problem;
    }

    public static function skipped(string $reason): array
    {
        return ['state' => 'STATE_SKIPPED', 'problem' => new self('', $reason)];
    }

    /** Returns the fields of a Case message that failed with this problem. */
    public function asFailure(bool $isAssertion): array
    {
        if ($isAssertion && preg_match(self::UNEXPECTED, $this->message, $parts)) {
            return (new self($parts[1], $parts[2], explode("\n", $parts[3])))->asFailure(false);
        }
        $ignored = $isAssertion ? $this->ignoredArgument() : null;
        if ($ignored !== null) {
            $message = "There is no parameter {$ignored['position']} of {$ignored['function']}";
            $problem = new self('Error', $message, explode("\n", $this->trace));
            $problem->extraArgument = $ignored;
            return $problem->asFailure(false);
        }
        $kind = $isAssertion ? 'FAILURE_KIND_ASSERTION' : 'FAILURE_KIND_EXCEPTION';
        return ['state' => 'STATE_FAILED', 'kind' => $kind, 'problem' => $this];
    }

    /** Mockery verifies the body's expectations in a hook, but they count as part of the body. */
    public function isUnmetExpectation(): bool
    {
        return $this->type === 'Mockery\Exception\InvalidCountException';
    }

    private function ignoredArgument(): ?array
    {
        if (!preg_match('/^(.*Test\.php):(\d+)$/m', $this->trace, $place) || !is_file($place[1])) {
            return null;
        }
        require_once __DIR__ . '/Arguments.php';
        return function_exists('token_get_all') ? Arguments::firstIgnored($place[1], (int) $place[2]) : null;
    }
}
