<?php

namespace Faultline;

/**
 * Detects extra arguments. PHP ignores them, so only a test's source shows that it uses a new
 * parameter.
 */
final class Arguments
{
    /**
     * Returns the first extra argument that the failing function passed, as an ExtraArgument.
     */
    public static function firstIgnored(string $file, int $line): ?array
    {
        $tokens = self::tokensUpTo($file, $line);
        foreach ($tokens as $index => $name) {
            if (($tokens[$index + 1] ?? '') !== '(' || !preg_match('/^\w+$/', $name)) {
                continue;
            }
            $isMethod = in_array($tokens[$index - 1] ?? '', ['->', '::'], true);
            $taken = self::maxParameterCount($isMethod ? self::methods($name) : self::functions($name));
            if ($taken !== null && self::count(array_slice($tokens, $index + 2)) > $taken) {
                return ['function' => $name, 'position' => $taken + 1];
            }
        }
        return null;
    }

    /** Returns the tokens from the start of the enclosing named function to the end of the line. */
    private static function tokensUpTo(string $file, int $line): array
    {
        $tokens = [];
        foreach (token_get_all(implode('', array_slice(file($file), 0, $line))) as $token) {
            [$kind, $text] = is_array($token) ? $token : [0, $token];
            if ($kind === T_STRING && end($tokens) === 'function') {
                $tokens = [];
            } elseif (!in_array($kind, [T_WHITESPACE, T_COMMENT, T_DOC_COMMENT], true)) {
                $tokens[] = $text;
            }
        }
        return $tokens;
    }

    /**
     * Counts the arguments in `$tokens`, which starts after a call's parenthesis. Returns zero if
     * the list does not end.
     */
    private static function count(array $tokens): int
    {
        $depth = 0;
        $count = 0;
        $previous = ',';
        foreach ($tokens as $token) {
            if (in_array($token, [')', ']', '}'], true) && --$depth < 0) {
                return $count;
            }
            $count += (int) ($depth === 0 && $previous === ',');
            $depth += (int) in_array($token, ['(', '[', '{', '${'], true);
            $previous = $depth === 0 ? $token : '';
        }
        return 0;
    }

    private static function functions(string $name): array
    {
        return function_exists($name) ? [new \ReflectionFunction($name)] : [];
    }

    /** Returns the methods with this name in every class, since the receiver's class is unknown. */
    private static function methods(string $name): array
    {
        $methods = [];
        foreach (get_declared_classes() as $class) {
            if (method_exists($class, $name)) {
                $methods[] = new \ReflectionMethod($class, $name);
            }
        }
        return $methods;
    }

    /** Returns the largest parameter count, or null if there is no function or one is variadic. */
    private static function maxParameterCount(array $functions): ?int
    {
        $max = null;
        foreach ($functions as $function) {
            $file = (string) $function->getFileName();
            if (!is_file($file) || $function->isVariadic()) {
                return null;
            }
            if (preg_match('/\bfunc_(get|num)_arg/', file_get_contents($file))) {
                return null;
            }
            $max = max($max ?? 0, $function->getNumberOfParameters());
        }
        return $max;
    }
}
