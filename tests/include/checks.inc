<?php

// Checks are silent when they hold, in any process, so a test expects only its last line.

function complain(string $message)
{
    $places = array_map(
        fn ($frame) => basename($frame['file']) . ':' . $frame['line'],
        array_filter(array_slice(debug_backtrace(DEBUG_BACKTRACE_IGNORE_ARGS), 1), fn ($frame) => isset($frame['file'])),
    );
    $line = implode(' < ', $places) . (isset($GLOBALS['case']) ? " [{$GLOBALS['case']}]" : '') . ": $message\n";
    echo $line;
    if ($log = getenv('DRUCRON_TEST_COMPLAINTS')) {
        @file_put_contents($log, preg_replace('/\.php:/', '.phpt:', $line), FILE_APPEND);
    }
}

function printed($value)
{
    return substr(json_encode($value, JSON_PARTIAL_OUTPUT_ON_ERROR | JSON_PRESERVE_ZERO_FRACTION), 0, 600);
}

function same($expected, $actual)
{
    if ($expected !== $actual) {
        complain('expected ' . printed($expected) . ', got ' . printed($actual));
    }
}

function between($least, $most, $actual)
{
    if (!is_numeric($actual) || $actual < $least || $actual > $most) {
        complain("expected $least to $most, got " . printed($actual));
    }
}

function contains(string $part, ?string $text)
{
    if (!str_contains($text ?? '', $part)) {
        complain("expected \"$part\" in " . printed($text));
    }
}

function lacks(string $part, string $text)
{
    if (str_contains($text, $part)) {
        complain("found \"$part\" in " . printed($text));
    }
}

/** Checks the named properties of an object. */
function has(object $object, ...$expected)
{
    same($expected, array_combine(array_keys($expected), array_map(fn ($name) => $object->$name, array_keys($expected))));
}

function throws(string $class, string $part, Closure $code): ?Throwable
{
    try {
        $code();
    } catch (Throwable $error) {
        same($class, $error::class);
        contains($part, $error->getMessage());
        return $error;
    }
    complain("expected $class");
    return null;
}

/** Waits for a condition. The limit is only there to end a test that has failed. */
function await(Closure $condition)
{
    for ($deadline = microtime(true) + 40; !($result = $condition()); usleep(5000)) {
        if (microtime(true) > $deadline) {
            complain('waited in vain; notes: ' . printed(notes()));
            exit(1);
        }
    }
    return $result;
}
