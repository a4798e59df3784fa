<?php

// `Collection`.

namespace Illuminate\Support;

class Collection implements \ArrayAccess, \Countable, \IteratorAggregate, \Traversable, Enumerable
{
    use Traits\Conditionable;
    use Traits\Macroable {
        __call as callMacro;
    }

    protected array $items;

    public function __construct(mixed $items = []) { $this->items = $items instanceof \UnitEnum ? [$items] : assay_items($items); }

    public static function make(mixed $items = []): static { return new static($items); }
    public static function wrap(mixed $value): static { return new static($value instanceof self ? $value : Arr::wrap($value)); }
    public function getIterator(): array { return $this->items; }
    public function all(): array { return $this->items; }
    public function toArray(): array { return array_map(fn (mixed $item): mixed => is_object($item) && ($item instanceof self || $item instanceof \Illuminate\Contracts\Support\Arrayable) ? $item->toArray() : $item, $this->items); }
    public function count(): int { return count($this->items); }
    public function isEmpty(): bool { return !$this->items; }
    public function isNotEmpty(): bool { return (bool) $this->items; }
    public function offsetExists(mixed $key): bool { return isset($this->items[$key]); }
    public function offsetGet(mixed $key): mixed { return $this->items[$key]; }
    public function offsetSet(mixed $key, mixed $value): void { $key === null ? $this->items[] = $value : $this->items[$key] = $value; }
    public function offsetUnset(mixed $key): void { unset($this->items[$key]); }
    public function get(string $key, mixed $default = null): mixed { return $this->has($key) ? $this->items[$key] : value($default); }
    public function has(string $key): bool { return array_key_exists($key, $this->items); }
    public function first(?callable $callback = null, mixed $default = null): mixed { return Arr::first($this->items, $callback, $default); }
    public function last(?callable $callback = null, mixed $default = null): mixed { return Arr::last($this->items, $callback, $default); }
    public function join(string $glue, string $finalGlue = ''): mixed { return $finalGlue !== '' && $this->count() === 1 ? $this->last() : Arr::join($this->items, $glue, $finalGlue); }
    public function contains(mixed $key): bool { return self::isCallback($key) ? $this->first($key, $this) !== $this : in_array($key, $this->items); }
    public function eachSpread(callable $callback): static { return $this->each(fn (array $item, mixed $key): mixed => $callback(...[...$item, $key])); }
    public function add(mixed $item): static { return $this->push($item); }
    public function put(mixed $key, mixed $value): static { $this->offsetSet($key, $value); return $this; }
    public function transform(callable $callback): static { $this->items = Arr::map($this->items, $callback); return $this; }
    public function map(callable $callback): static { return new static(Arr::map($this->items, $callback)); }
    public function mapWithKeys(callable $callback): static { return new static(Arr::mapWithKeys($this->items, $callback)); }
    public function mapInto(string $class): static { return $this->map(fn (mixed $item, mixed $key): object => assay_is_concrete($class) ? new $class($item, $key) : $class::from($item)); }
    public function flatMap(callable $callback): static { return $this->map($callback)->collapse(); }
    public function collapse(): static { return new static(Arr::collapse($this->items)); }
    public function flatten(int $depth = 0): static { return new static(Arr::flatten($this->items, $depth)); }
    public function filter(?callable $callback = null): static { return new static(array_filter($this->items, $callback, ARRAY_FILTER_USE_BOTH)); }
    public function reject(mixed $callback = true): static { return $this->filter(fn (mixed $value, mixed $key): bool => self::isCallback($callback) ? !$callback($value, $key) : $value != $callback); }
    public function whereIn(string $key, iterable $values, bool $strict = false): static { return $this->filter(fn (mixed $item): bool => in_array(data_get($item, $key), [...$values], $strict)); }
    public function whereNotNull(?string $key = null): static { return $this->where($key, '!==', null); }
    public function firstWhere(mixed ...$arguments): mixed { return $this->where(...$arguments)->first(); }
    public function intersect(iterable $items): static { return new static(array_intersect($this->items, assay_items($items))); }
    public function diff(iterable $items): static { return new static(array_diff($this->items, assay_items($items))); }
    public function slice(int $offset, ?int $length = null): static { return new static(array_slice($this->items, $offset, $length, true)); }
    public function skip(int $count): static { return $this->slice($count); }
    public function take(int $limit): static { return $limit < 0 ? $this->slice($limit) : $this->slice(0, $limit); }
    public function pluck(string $value, ?string $key = null): static { return new static(Arr::pluck($this->items, $value, $key)); }
    public function only(iterable|string ...$keys): static { return new static(Arr::only($this->items, Arr::flatten($keys))); }
    public function except(iterable|string ...$keys): static { return new static(Arr::except($this->items, Arr::flatten($keys))); }
    public function merge(mixed $items): static { return new static([...$this->items, ...new self($items)]); }
    public function concat(iterable $source): static { return (new static($this))->push(...array_values(assay_items($source))); }
    public function replace(iterable $items): static { return new static(array_replace($this->items, assay_items($items))); }
    public function keyBy(callable|string $keyBy): static { return $this->mapWithKeys(fn (mixed $item, mixed $key): array => [self::retrieve($keyBy, $item, $key) => $item]); }
    public function crossJoin(iterable $list): static { return $this->flatMap(fn (mixed $first): self => collect($list)->values()->map(fn (mixed $second): array => [$first, $second])); }
    public function chunk(int $size): static { return new static(array_map(fn (array $chunk): static => new static($chunk), $size > 0 ? array_chunk($this->items, $size, true) : [])); }
    public function combine(iterable $values): static { return new static(array_combine($this->items, assay_items($values))); }
    public function union(iterable $items): static { return new static($this->items + assay_items($items)); }
    public function sum(): mixed { return array_sum($this->items); }
    public function every(\Closure $key): bool { return !$this->contains(fn (mixed $item, mixed $index): bool => !$key($item, $index)); }
    public function takeUntil(mixed $value): static { return $this->take($this->countBefore($value, true)); }
    public function takeWhile(\Closure $value): static { return $this->take($this->countBefore($value, false)); }
    public function skipUntil(mixed $value): static { return $this->skip($this->countBefore($value, true)); }
    public function skipWhile(\Closure $value): static { return $this->skip($this->countBefore($value, false)); }
    public function sortDesc(): static { $items = $this->items; arsort($items); return new static($items); }
    public function pop(mixed $count = 1): mixed { return $count === 1 ? array_pop($this->items) : assay_changes($this); }
    public function shift(mixed $count = 1): mixed { return $count === 1 ? array_shift($this->items) : assay_changes($this); }
    public function forget(mixed $keys): static { $this->items = array_diff_key($this->items, array_flip(assay_items($keys))); return $this; }
    public function pipe(callable $callback): mixed { return $callback($this); }
    public function keys(): static { return new static(array_keys($this->items)); }
    public function values(): static { return new static(array_values($this->items)); }
    public function flip(): static { return new static(array_flip($this->items)); }
    public function reverse(): static { return new static(array_reverse($this->items, true)); }
    public function sort(?\Closure $callback = null): static { $items = $this->items; $callback ? uasort($items, $callback) : asort($items); return new static($items); }
    public function sortKeys(): static { $items = $this->items; ksort($items); return new static($items); }
    public function sortKeysDesc(): static { $items = $this->items; krsort($items); return new static($items); }
    public function sortBy(\Closure|string $callback, mixed ...$options): static { return $this->sorted('asort', $callback, $options); }
    public function sortByDesc(\Closure|string $callback, mixed ...$options): static { return $this->sorted('arsort', $callback, $options); }
    public function __get(string $method): HigherOrderCollectionProxy { return new HigherOrderCollectionProxy($this, $method); }

    public function __call(string $method, array $arguments): mixed
    {
        if (in_array($method, ['getOrPut', 'pull', 'splice', 'unshift'], true)) {
            assay_changes($this);
        }
        return $this->callMacro($method, $arguments);
    }

    public function each(callable $callback): static
    {
        foreach ($this->items as $key => $item) {
            if ($callback($item, $key) === false) {
                break;
            }
        }
        return $this;
    }

    public function reduce(callable $callback, mixed $initial = null): mixed
    {
        foreach ($this->items as $key => $item) {
            $initial = $callback($initial, $item, $key);
        }
        return $initial;
    }

    public function push(mixed ...$values): static
    {
        array_push($this->items, ...$values);
        return $this;
    }

    public function prepend(mixed $value, mixed $key = null): static
    {
        $this->items = func_num_args() > 1 ? [$key => $value] + $this->items : [$value, ...$this->items];
        return $this;
    }

    public function implode(callable|string $value, ?string $glue = null): string
    {
        if (self::isCallback($value)) {
            return implode($glue, $this->map($value)->all());
        }
        $first = $this->first();
        $holdsRows = is_array($first) || (is_object($first) && !$first instanceof \Stringable);
        return $holdsRows ? implode($glue, $this->pluck($value)->all()) : implode($value, $this->items);
    }

    public function unique(callable|string|null $key = null): static
    {
        [$seen, $kept] = [[], []];
        foreach ($this->items as $index => $item) {
            $identity = self::retrieve($key, $item, $index);
            // Laravel sorts to find the repeats, and these have no one order with other values.
            if ($key === null && !assay_is_unknown($item) && (assay_plain($item) === null || is_bool($item))) {
                return assay_unseen();
            }
            if (!in_array($identity, $seen)) {
                [$seen[], $kept[$index]] = [$identity, $item];
            }
        }
        return new static($kept);
    }

    public function where(?string $key, mixed $operator = true, mixed $value = null): static
    {
        [$operator, $value] = func_num_args() > 2 ? [$operator, $value] : ['=', $operator];
        $scalar = fn (mixed $value): mixed => $value instanceof \UnitEnum ? "$value" : $value;
        return $this->filter(fn (mixed $item): bool => match ($operator) {
            '=', '==' => $scalar(data_get($item, $key)) == $scalar($value),
            '!=', '<>' => $scalar(data_get($item, $key)) != $scalar($value),
            '===' => data_get($item, $key) === $value,
            '!==' => data_get($item, $key) !== $value,
            default => assay_unseen(),
        });
    }

    public function groupBy(\Closure|string $groupBy): static
    {
        $groups = [];
        foreach ($this->items as $key => $item) {
            $names = self::retrieve($groupBy, $item, $key);
            foreach (is_array($names) ? $names : [$names] as $name) {
                $groups[$name][] = $item;
            }
        }
        return (new static($groups))->map(fn (array $group): static => new static($group));
    }

    // How many items come before the first for which the test gives `$stop`.
    private function countBefore(mixed $test, bool $stop): int
    {
        $count = 0;
        foreach ($this->items as $key => $item) {
            if ((self::isCallback($test) ? $test($item, $key) : $item === $test) == $stop) {
                break;
            }
            $count++;
        }
        return $count;
    }

    private function sorted(callable $sort, mixed $by, array $options): static
    {
        $ranks = Arr::map($this->items, fn (mixed $item, mixed $key): mixed => self::retrieve($by, $item, $key));
        $sort($ranks, ...array_slice($options, 0, 1));
        $sorted = Arr::map($ranks, fn (mixed $rank, mixed $key): mixed => $this->items[$key]);
        return new static(count($options) > 1 || !array_is_list($options) ? assay_changes($sorted) : $sorted);
    }

    private static function isCallback(mixed $value): bool { return !is_string($value) && is_callable($value); }
    private static function retrieve(mixed $by, mixed $item, mixed $key): mixed { return self::isCallback($by) ? $by($item, $key) : data_get($item, $by); }
}

class HigherOrderCollectionProxy
{
    public function __construct(private Collection $target, private string $verb) {}

    public function __get(string $key): mixed { return $this->target->{$this->verb}(fn (mixed $item): mixed => is_array($item) ? $item[$key] : $item->$key); }
    public function __call(string $method, array $arguments): mixed { return $this->target->{$this->verb}(fn (mixed $item): mixed => [$item, $method](...$arguments)); }
}
