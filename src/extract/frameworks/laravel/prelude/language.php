<?php

// PHP's constants, and those of its functions and classes that are easiest to state in PHP.
// The interpreter declares what is in this namespace as global; PHP itself would refuse to.

namespace Assay\Builtin;

const DIRECTORY_SEPARATOR = '/', PHP_EOL = "\n";
const GLOB_MARK = 2, GLOB_NOSORT = 4, GLOB_BRACE = 1024, GLOB_ONLYDIR = 8192;
const PATHINFO_DIRNAME = 1, PATHINFO_BASENAME = 2, PATHINFO_EXTENSION = 4, PATHINFO_FILENAME = 8;
const PHP_URL_SCHEME = 0, PHP_URL_HOST = 1, PHP_URL_PORT = 2, PHP_URL_PATH = 5;
const FILTER_VALIDATE_BOOL = 258, FILTER_VALIDATE_BOOLEAN = 258;
const STR_PAD_LEFT = 0, STR_PAD_RIGHT = 1, STR_PAD_BOTH = 2, PREG_SPLIT_NO_EMPTY = 1;
const ARRAY_FILTER_USE_BOTH = 1, ARRAY_FILTER_USE_KEY = 2, JSON_THROW_ON_ERROR = 4194304;

function array_map(callable $callback, array $array, ?array $second = null): array
{
    $mapped = [];
    if ($second === null) {
        foreach ($array as $key => $value) {
            $mapped[$key] = $callback($value);
        }
        return $mapped;
    }
    while ($array || $second) {
        $mapped[] = $callback(array_shift($array), array_shift($second));
    }
    return $mapped;
}

function array_filter(array $array, ?callable $callback = null, int $mode = 0): array
{
    $kept = [];
    foreach ($array as $key => $value) {
        $passes = match (true) {
            $callback === null => $value,
            $mode === ARRAY_FILTER_USE_KEY => $callback($key),
            $mode === ARRAY_FILTER_USE_BOTH => $callback($value, $key),
            default => $callback($value),
        };
        if ($passes) {
            $kept[$key] = $value;
        }
    }
    return $kept;
}

function array_walk(array &$array, callable $callback, mixed ...$arg): bool
{
    foreach ($array as $key => &$value) {
        $callback($value, $key, ...$arg);
    }
    return true;
}

function array_reduce(array $array, callable $callback, mixed $initial = null): mixed
{
    foreach ($array as $value) {
        $initial = $callback($initial, $value);
    }
    return $initial;
}

function array_column(array $array, string $column_key, ?string $index_key = null): array
{
    $column = [];
    foreach ($array as $row) {
        $row = is_object($row) ? get_object_vars($row) : $row;
        if (is_array($row) && array_key_exists($column_key, $row)) {
            isset($index_key, $row[$index_key]) ? $column[$row[$index_key]] = $row[$column_key] : $column[] = $row[$column_key];
        }
    }
    return $column;
}

function preg_grep(string $pattern, array $array): array
{
    return array_filter($array, fn (string $text): bool => preg_match($pattern, $text));
}

function array_splice(array &$array, int $offset, ?int $length = null, mixed $replacement = []): array
{
    $removed = array_slice($array, $offset, $length);
    $before = array_slice($array, 0, $offset);
    $array = [...$before, ...array_values((array) $replacement), ...array_slice($array, count($before) + count($removed))];
    return $removed;
}

function str_pad(string $string, int $length, string $pad_string = ' ', int $pad_type = STR_PAD_RIGHT): string
{
    $missing = $length - strlen($string);
    $left = [$missing, 0, (int) ($missing / 2)][$pad_type];
    $padding = fn (int $count): string => $count > 0 ? substr(str_repeat($pad_string, $count), 0, $count) : '';
    return $padding($left) . $string . $padding($missing - $left);
}

function abs(int|float $num): int|float { return $num < 0 ? -$num : $num; }
function intdiv(int $num1, int $num2): int { return ($num1 - $num1 % $num2) / $num2; }
function array_sum(array $array): int|float { return array_reduce($array, fn (mixed $sum, mixed $value): mixed => $sum + $value, 0); }
function array_fill(int $start_index, int $count, mixed $value): array { return $count > 0 ? array_fill_keys(range($start_index, $start_index + $count - 1), $value) : []; }
function min(mixed $value, mixed ...$values): mixed { return assay_extreme($values ? [$value, ...$values] : $value, -1); }
function max(mixed $value, mixed ...$values): mixed { return assay_extreme($values ? [$value, ...$values] : $value, 1); }

function assay_extreme(array $values, int $direction): mixed
{
    return array_reduce($values, fn (mixed $best, mixed $value): mixed => ($value <=> $best) === $direction ? $value : $best, reset($values));
}

function array_chunk(array $array, int $length, bool $preserve_keys = false): array
{
    $chunks = [];
    for ($start = 0; $start < count($array); $start += $length) {
        $chunk = array_slice($array, $start, $length, true);
        $chunks[] = $preserve_keys ? $chunk : array_values($chunk);
    }
    return $chunks;
}

function str_split(string $string, int $length = 1): array
{
    $parts = [];
    for ($start = 0; $start < strlen($string); $start += $length) {
        $parts[] = substr($string, $start, $length);
    }
    return $parts;
}

class stdClass {} // phpcs:ignore Squiz.Classes.ValidClassName

class Closure
{
    public static function fromCallable(callable $callback): callable
    {
        return fn (mixed ...$arguments): mixed => $callback(...$arguments);
    }

    public static function bind(Closure $closure, ?object $newThis, mixed $newScope = null): Closure
    {
        return $closure->bindTo($newThis);
    }
}
