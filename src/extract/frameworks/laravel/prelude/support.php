<?php

// Strings, arrays and collections.

namespace Illuminate\Support\Traits;

trait Conditionable
{
    public function when(mixed $value, ?callable $callback = null, ?callable $default = null): mixed
    {
        return assay_when($this, $value, $callback, $default);
    }

    public function unless(mixed $value, ?callable $callback = null, ?callable $default = null): mixed
    {
        return $this->when(!value($value, $this), $callback, $default);
    }

    public function tap(callable $callback): mixed { return tap($this, $callback); }
}

trait Macroable
{
    public static function macro(string $name, callable $macro): void { assay_remember('macro ' . self::class . " $name", $macro); }
    public static function __callStatic(string $method, array $arguments): mixed { return (assay_recall('macro ' . self::class . " $method") ?? 'assay_unseen')(...$arguments); }

    public function __call(string $method, array $arguments): mixed
    {
        $macro = assay_recall('macro ' . self::class . " $method");
        return $macro instanceof \Closure ? $macro->call($this, ...$arguments) : assay_unseen(...$arguments);
    }
}

namespace Illuminate\Support;

class Str
{
    use Traits\Macroable;

    public static function of(string $string): Stringable { return new Stringable($string); }
    public static function lower(string $value): string { return strtolower($value); }
    public static function upper(string $value): string { return strtoupper($value); }
    public static function ucfirst(string $string): string { return ucfirst($string); }
    public static function lcfirst(string $string): string { return lcfirst($string); }
    public static function title(string $value): string { return ucwords(strtolower($value), " -_"); }
    public static function snake(string $value, string $delimiter = '_'): string { return assay_snake($value, $delimiter); }
    public static function kebab(string $value): string { return assay_snake($value, '-'); }
    public static function studly(string $value): string { return str_replace(['-', '_', ' '], '', ucwords($value, '-_ ')); }
    public static function wrap(string $value, string $before, ?string $after = null): string { return $before . $value . ($after ?? $before); }
    public static function replaceStart(string $search, string $replace, string $subject): string { return str_starts_with($subject, $search) ? $replace . self::chopStart($subject, $search) : $subject; }
    public static function replaceEnd(string $search, string $replace, string $subject): string { return str_ends_with($subject, $search) ? self::chopEnd($subject, $search) . $replace : $subject; }
    public static function pascal(string $value): string { return self::studly($value); }
    public static function camel(string $value): string { return lcfirst(self::studly($value)); }
    public static function singular(string $value): string { return assay_singular($value); }
    public static function plural(string $value, int $count = 2): string { return $count === 1 ? $value : assay_plural($value); }
    public static function pluralStudly(string $value): string { return assay_plural($value); }
    public static function length(string $value): int { return strlen($value); }
    public static function substr(string $string, int $start, ?int $length = null): string { return substr($string, $start, $length); }
    public static function trim(string $value, string $charlist = " \t\n"): string { return trim($value, $charlist); }
    public static function ltrim(string $value, string $charlist = " \t\n"): string { return ltrim($value, $charlist); }
    public static function rtrim(string $value, string $charlist = " \t\n"): string { return rtrim($value, $charlist); }
    public static function start(string $value, string $prefix): string { return $prefix . self::chopStart($value, $prefix); }
    public static function finish(string $value, string $cap): string { return self::chopEnd($value, $cap) . $cap; }
    public static function chopStart(string $subject, string $needle): string { return str_starts_with($subject, $needle) ? substr($subject, strlen($needle)) : $subject; }
    public static function chopEnd(string $subject, string $needle): string { return str_ends_with($subject, $needle) ? substr($subject, 0, -strlen($needle)) : $subject; }
    public static function before(string $subject, string $search): string { return explode($search, $subject, 2)[0]; }
    public static function after(string $subject, string $search): string { return end(explode($search, $subject, 2)); }
    public static function afterLast(string $subject, string $search): string { return end(explode($search, $subject)); }
    public static function beforeLast(string $subject, string $search): string { return str_contains($subject, $search) ? substr($subject, 0, strrpos($subject, $search)) : $subject; }
    public static function between(string $subject, string $from, string $to): string { return str($subject)->after($from)->beforeLast($to)->value(); }
    public static function replace(array|string $search, array|string $replace, string $subject): string { return str_replace($search, $replace, $subject); }
    public static function remove(array|string $search, string $subject): string { return str_replace($search, '', $subject); }
    public static function replaceFirst(string $search, string $replace, string $subject): string { return implode($replace, explode($search, $subject, 2)); }
    public static function replaceLast(string $search, string $replace, string $subject): string { return str_contains($subject, $search) ? self::beforeLast($subject, $search) . $replace . self::afterLast($subject, $search) : $subject; }
    public static function contains(string $haystack, array|string $needles): bool { return self::any('str_contains', $haystack, $needles); }
    public static function startsWith(string $haystack, array|string $needles): bool { return self::any('str_starts_with', $haystack, $needles); }
    public static function endsWith(string $haystack, array|string $needles): bool { return self::any('str_ends_with', $haystack, $needles); }

    public static function slug(string $title, string $separator = '-'): string
    {
        $words = explode(' ', str_replace(['-', '_', '.', ',', '/', "'"], [' ', ' ', '', '', '', ''], strtolower($title)));
        return implode($separator, array_filter($words));
    }

    public static function is(array|string $pattern, string $value): bool
    {
        return self::any(fn (string $value, string $pattern): bool => str_contains($pattern, '*') ? fnmatch($pattern, $value) : $pattern === $value, $value, $pattern);
    }

    private static function any(callable $test, string $subject, array|string $candidates): bool
    {
        return array_reduce((array) $candidates, fn (bool $found, string $candidate): bool => $found || $test($subject, $candidate), false);
    }
}

class Stringable
{
    use Traits\Conditionable;

    public function __construct(private string $text) {}

    public function __toString(): string { return "$this->text"; }
    public function toString(): string { return "$this"; }
    public function value(): string { return "$this"; }
    public function append(string ...$values): self { return new self($this . implode($values)); }
    public function prepend(string ...$values): self { return new self(implode($values) . $this); }
    public function basename(string $suffix = ''): self { return new self(basename($this, $suffix)); }
    public function classBasename(): self { return new self(class_basename("$this")); }
    public function explode(string $delimiter): Collection { return collect(explode($delimiter, $this)); }
    public function is(array|string $pattern): bool { return Str::is($pattern, "$this"); }

    public function __call(string $method, array $arguments): mixed
    {
        $takesSubjectLast = str_starts_with($method, 'replace') || $method === 'remove';
        $result = $takesSubjectLast ? Str::$method(...[...$arguments, "$this"]) : Str::$method("$this", ...$arguments);
        return assay_is_unknown($result) || is_string($result) ? new self($result) : $result;
    }
}

class Arr
{
    public static function wrap(mixed $value): array { return is_object($value) ? [$value] : (array) $value; }
    public static function has(array $array, string $keys): bool { return self::get($array, $keys) !== null; }
    public static function exists(array $array, string $key): bool { return array_key_exists($key, $array); }
    public static function only(array $array, array|string $keys): array { return array_intersect_key($array, array_flip((array) $keys)); }
    public static function except(array $array, array|string $keys): array { return array_diff_key($array, array_flip((array) $keys)); }
    public static function where(array $array, callable $callback): array { return array_filter($array, $callback, ARRAY_FILTER_USE_BOTH); }
    public static function first(array $array, ?callable $callback = null): mixed { return array_values($callback ? self::where($array, $callback) : $array)[0]; }
    public static function last(array $array, ?callable $callback = null): mixed { return self::first(array_reverse($array), $callback); }
    public static function map(array $array, callable $callback): array { return self::mapWithKeys($array, fn (mixed $value, mixed $key): array => [$key => $callback($value, $key)]); }
    public static function join(array $array, string $glue): string { return implode($glue, $array); }
    public static function isList(array $array): bool { return array_is_list($array); }
    public static function isAssoc(array $array): bool { return !array_is_list($array); }

    public static function get(mixed $array, string $key, mixed $default = null): mixed
    {
        foreach (explode('.', $key) as $part) {
            $array = is_object($array) ? $array->$part : $array[$part];
        }
        return $array ?? value($default);
    }

    public static function pull(array &$array, string $key, mixed $default = null): mixed
    {
        $value = self::get($array, $key, $default);
        unset($array[$key]);
        return $value;
    }

    public static function set(?array &$array, string $key, mixed $value): array
    {
        [$first, $rest] = explode('.', $key, 2);
        $inner = $array[$first];
        $array[$first] = $rest === null ? $value : self::set($inner, $rest, $value);
        return $array;
    }

    public static function dot(array $array, string $prepend = ''): array
    {
        return self::mapWithKeys($array, fn (mixed $value, mixed $key): array => !assay_is_unknown($value) && is_array($value) && $value ? self::dot($value, "$prepend$key.") : ["$prepend$key" => $value]);
    }

    public static function pluck(array $array, string $value, ?string $key = null): array
    {
        $plucked = [];
        foreach ($array as $item) {
            $key === null ? $plucked[] = self::get($item, $value) : $plucked[self::get($item, $key)] = self::get($item, $value);
        }
        return $plucked;
    }

    public static function mapWithKeys(array $array, callable $callback): array
    {
        $mapped = [];
        foreach ($array as $key => $value) {
            foreach ($callback($value, $key) as $newKey => $newValue) {
                $mapped[$newKey] = $newValue;
            }
        }
        return $mapped;
    }

    public static function collapse(array $array): array
    {
        return array_reduce($array, fn (array $all, mixed $part): array => [...$all, ...$part], []);
    }

    public static function flatten(iterable $array, int $depth = 16): array
    {
        $flat = [];
        foreach ($array as $item) {
            $isNested = $depth > 0 && !assay_is_unknown($item) && (is_array($item) || $item instanceof Collection);
            $flat = [...$flat, ...($isNested ? self::flatten($item, $depth - 1) : [$item])];
        }
        return $flat;
    }
}

class Collection
{
    use Traits\Conditionable;
    use Traits\Macroable;

    protected array $items;

    public function __construct(mixed $items = []) { $this->items = iterator_to_array($items); }

    public static function make(mixed $items = []): self { return new self($items); }
    public static function wrap(mixed $value): self { return new self($value); }
    public function getIterator(): array { return $this->items; }
    public function all(): array { return $this->items; }
    public function toArray(): array { return $this->items; }
    public function count(): int { return count($this->items); }
    public function isEmpty(): bool { return !$this->items; }
    public function isNotEmpty(): bool { return (bool) $this->items; }
    public function offsetGet(mixed $key): mixed { return $this->items[$key]; }
    public function get(mixed $key, mixed $default = null): mixed { return $this->items[$key] ?? $default; }
    public function has(mixed $key): bool { return array_key_exists($key, $this->items); }
    public function first(?callable $callback = null): mixed { return Arr::first($this->items, $callback); }
    public function last(?callable $callback = null): mixed { return Arr::last($this->items, $callback); }
    public function join(string $glue): string { return implode($glue, $this->items); }
    public function implode(string $value, ?string $glue = null): string { return $glue === null ? $this->join($value) : $this->pluck($value)->join($glue); }
    public function contains(mixed $key): bool { return $key instanceof \Closure ? $this->filter($key)->isNotEmpty() : in_array($key, $this->items); }
    public function reduce(callable $callback, mixed $initial = null): mixed { return array_reduce($this->items, $callback, $initial); }
    public function each(callable $callback): self { array_walk($this->items, $callback); return $this; }
    public function eachSpread(callable $callback): self { return $this->each(fn (array $item): mixed => $callback(...$item)); }
    public function push(mixed ...$values): self { $this->items = [...$this->items, ...$values]; return $this; }
    public function add(mixed $item): self { return $this->push($item); }
    public function prepend(mixed $value): self { $this->items = [$value, ...$this->items]; return $this; }
    public function put(mixed $key, mixed $value): self { $this->items[$key] = $value; return $this; }
    public function offsetSet(mixed $key, mixed $value): void { $key === null ? $this->push($value) : $this->put($key, $value); }
    public function transform(callable $callback): self { $this->items = Arr::map($this->items, $callback); return $this; }
    public function map(callable $callback): self { return new self(Arr::map($this->items, $callback)); }
    public function mapWithKeys(callable $callback): self { return new self(Arr::mapWithKeys($this->items, $callback)); }
    public function flatMap(callable $callback): self { return new self(Arr::collapse(Arr::map($this->items, $callback))); }
    public function collapse(): self { return new self(Arr::collapse($this->items)); }
    public function flatten(int $depth = 16): self { return new self(Arr::flatten($this->items, $depth)); }
    public function filter(?callable $callback = null): self { return new self(array_filter($this->items, $callback, ARRAY_FILTER_USE_BOTH)); }
    public function reject(mixed $callback = true): self { return $this->filter(fn (mixed $value, mixed $key): bool => $callback instanceof \Closure || is_array($callback) ? !$callback($value, $key) : $value != $callback); }
    public function whereIn(string $key, iterable $values): self { return $this->filter(fn (mixed $item): bool => in_array(Arr::get($item, $key), [...$values])); }
    public function whereNotNull(?string $key = null): self { return $this->filter(fn (mixed $item): bool => ($key ? Arr::get($item, $key) : $item) !== null); }
    public function firstWhere(mixed ...$arguments): mixed { return $this->where(...$arguments)->first(); }
    public function intersect(iterable $items): self { return new self(array_intersect($this->items, [...$items])); }
    public function slice(int $offset, ?int $length = null): self { return new self(array_slice($this->items, $offset, $length)); }
    public function skip(int $count): self { return $this->slice($count); }
    public function lazy(): self { return $this; }
    public function sortKeysDesc(): self { return $this->sortKeys()->reverse(); }
    public function pluck(string $value, ?string $key = null): self { return new self(Arr::pluck($this->items, $value, $key)); }
    public function only(array|string ...$keys): self { return new self(Arr::only($this->items, Arr::flatten($keys))); }
    public function except(array|string ...$keys): self { return new self(Arr::except($this->items, Arr::flatten($keys))); }
    public function merge(iterable $items): self { return new self([...$this->items, ...$items]); }
    public function concat(iterable $source): self { return $this->merge($source); }
    public function diff(iterable $items): self { return new self(array_diff($this->items, [...$items])); }
    public function keyBy(callable|string $keyBy): self { return $this->mapWithKeys(fn (mixed $item): array => [is_string($keyBy) ? Arr::get($item, $keyBy) : $keyBy($item) => $item]); }
    public function mapInto(string $class): self { return $this->map(fn (mixed $item): object => new $class($item)); }
    public function crossJoin(iterable $list): self { return $this->flatMap(fn (mixed $first): self => collect($list)->map(fn (mixed $second): array => [$first, $second])); }
    public function take(int $limit): self { return $limit < 0 ? $this->slice($limit) : $this->slice(0, $limit); }
    public function pipe(callable $callback): mixed { return $callback($this); }
    public function keys(): self { return new self(array_keys($this->items)); }
    public function values(): self { return new self(array_values($this->items)); }
    public function flip(): self { return new self(array_flip($this->items)); }
    public function unique(): self { return new self(array_unique($this->items)); }
    public function reverse(): self { return new self(array_reverse($this->items)); }
    public function sort(): self { $items = $this->items; asort($items); return new self($items); }
    public function sortKeys(): self { $items = $this->items; ksort($items); return new self($items); }
    // The order that a callback gives is not worked out; it decides no route's existence.
    public function sortBy(): self { return $this; }
    public function sortByDesc(): self { return $this; }
    // Only the framework's own list of providers has its entries replaced by name.
    public function replace(array $items): self { return $this->merge(array_values($items)); }
    public function __get(string $method): HigherOrderCollectionProxy { return new HigherOrderCollectionProxy($this, $method); }

    public function where(string $key, mixed $operator = true, mixed $value = null): self
    {
        [$operator, $value] = func_num_args() > 2 ? [$operator, $value] : ['=', $operator];
        return $this->filter(fn (mixed $item): bool => match ($operator) {
            '=', '==', '===' => Arr::get($item, $key) == $value,
            '!=', '!==', '<>' => Arr::get($item, $key) != $value,
            default => assay_unseen(),
        });
    }

    public function groupBy(callable|string $groupBy): self
    {
        $groups = [];
        foreach ($this->items as $key => $item) {
            $groups[is_string($groupBy) ? Arr::get($item, $groupBy) : $groupBy($item, $key)][] = $item;
        }
        return collect($groups)->mapInto(self::class);
    }
}

class HigherOrderCollectionProxy
{
    public function __construct(private Collection $target, private string $verb) {}

    public function __get(string $key): mixed { return $this->target->{$this->verb}(fn (mixed $item): mixed => Arr::get($item, $key)); }
    public function __call(string $method, array $arguments): mixed { return $this->target->{$this->verb}(fn (mixed $item): mixed => [$item, $method](...$arguments)); }
}

class Env
{
    public static function get(mixed ...$arguments): mixed { return env(...$arguments); }
}
