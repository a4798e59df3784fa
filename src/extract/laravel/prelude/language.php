<?php

// PHP's constants, and those of its functions and classes that are easiest to state in PHP.
// The interpreter declares what is in this namespace as global; PHP itself would refuse to.

namespace Assay\Builtin;

const DIRECTORY_SEPARATOR = '/', PHP_EOL = "\n";
const GLOB_MARK = 2, GLOB_NOSORT = 4, GLOB_BRACE = 1024, GLOB_ONLYDIR = 8192;
const PATHINFO_DIRNAME = 1, PATHINFO_BASENAME = 2, PATHINFO_EXTENSION = 4, PATHINFO_FILENAME = 8;
const PHP_URL_SCHEME = 0, PHP_URL_HOST = 1, PHP_URL_PORT = 2, PHP_URL_PATH = 5;
const FILTER_VALIDATE_BOOL = 258, FILTER_VALIDATE_BOOLEAN = 258;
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

class ReflectionClass
{
    public string $name;

    public function __construct(object|string $class)
    {
        $this->name = is_object($class) ? get_class($class) : $class;
    }

    public function getName(): string { return $this->name; }
    public function getShortName(): string { return class_basename($this->name); }
    public function getNamespaceName(): string { return Illuminate\Support\Str::beforeLast($this->name, '\\'); }
    public function getFileName(): string { return assay_class_file($this->name); }
    public function isAbstract(): bool { return !assay_is_concrete($this->name); }
    public function isInstantiable(): bool { return assay_is_concrete($this->name); }
    public function isSubclassOf(string $class): bool { return is_subclass_of($this->name, $class); }
    public function implementsInterface(string $interface): bool { return is_a($this->name, $interface); }
    public function hasMethod(string $name): bool { return method_exists($this->name, $name); }
    public function newInstance(mixed ...$arguments): object { return new $this->name(...$arguments); }
}

class ReflectionObject extends ReflectionClass {}
