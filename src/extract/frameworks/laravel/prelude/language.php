<?php

// PHP's constants, and those of its functions and classes that are easiest to state in PHP.
// The interpreter declares what is in this namespace as global; PHP itself would refuse to.

namespace Assay\Builtin;

const DIRECTORY_SEPARATOR = '/', PHP_EOL = "\n";
const GLOB_MARK = 2, GLOB_NOSORT = 4, GLOB_BRACE = 1024, GLOB_ONLYDIR = 8192;
const PATHINFO_DIRNAME = 1, PATHINFO_BASENAME = 2, PATHINFO_EXTENSION = 4, PATHINFO_FILENAME = 8;
const PHP_URL_SCHEME = 0, PHP_URL_HOST = 1, PHP_URL_PORT = 2, PHP_URL_PATH = 5;
const FILTER_VALIDATE_BOOL = 258, FILTER_VALIDATE_BOOLEAN = 258;
const STR_PAD_LEFT = 0, STR_PAD_RIGHT = 1;
const ARRAY_FILTER_USE_BOTH = 1, ARRAY_FILTER_USE_KEY = 2, JSON_THROW_ON_ERROR = 4194304;

function array_map(?callable $callback, array $array, array $second = []): array
{
    $mapped = [];
    foreach ($array as $key => $value) {
        $mapped[$key] = func_num_args() > 2 ? $callback($value, array_shift($second)) : $callback($value);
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

function array_walk(array $array, callable $callback): void
{
    foreach ($array as $key => $value) {
        $callback($value, $key);
    }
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
    return Illuminate\Support\Arr::pluck($array, $column_key, $index_key);
}

function preg_grep(string $pattern, array $array): array
{
    return array_filter($array, fn (string $text): bool => preg_match($pattern, $text));
}

function array_splice(array &$array, int $offset, ?int $length = null, mixed $replacement = []): array
{
    $removed = array_slice($array, $offset, $length);
    $before = array_slice($array, 0, $offset);
    $array = [...$before, ...(array) $replacement, ...array_slice($array, count($before) + count($removed))];
    return $removed;
}

function str_pad(string $string, int $length, string $pad_string = ' ', int $pad_type = STR_PAD_RIGHT): string
{
    $missing = $length - strlen($string);
    $padding = $missing > 0 ? substr(str_repeat($pad_string, $missing), 0, $missing) : '';
    return $pad_type === STR_PAD_LEFT ? $padding . $string : $string . $padding;
}

class stdClass {} // phpcs:ignore Squiz.Classes.ValidClassName

class Closure
{
    public static function fromCallable(callable $callback): callable
    {
        return fn (mixed ...$arguments): mixed => $callback(...$arguments);
    }

    public static function bind(Closure $closure, ?object $newThis): Closure
    {
        return $closure->bindTo($newThis);
    }
}
