<?php

// `Arr`, and `data_get()`.

namespace Illuminate\Support {
    class Arr
    {
        public static function wrap(mixed $value): array { return is_object($value) ? [$value] : (array) $value; }
        public static function exists(array $array, string $key): bool { return array_key_exists($key, $array); }
        public static function only(array $array, array|string $keys): array { return array_intersect_key($array, array_flip((array) $keys)); }
        public static function except(array $array, array|string $keys): array { self::forget($array, $keys); return $array; }
        public static function where(array $array, callable $callback): array { return array_filter($array, $callback, ARRAY_FILTER_USE_BOTH); }
        public static function last(array $array, ?callable $callback = null, mixed $default = null): mixed { return self::first(array_reverse($array, true), $callback, $default); }
        public static function isList(array $array): bool { return array_is_list($array); }
        public static function isAssoc(array $array): bool { return !array_is_list($array); }
        public static function has(array $array, string $keys): bool { return array_key_exists($keys, $array) || self::get($array, $keys, $missing = new \stdClass()) !== $missing; }
        public static function pull(array &$array, string $key, mixed $default = null): mixed { $value = self::get($array, $key, $default); self::forget($array, $key); return $value; }
        public static function push(mixed &$array, mixed ...$arguments): mixed { return $array = assay_unseen(); }

        public static function first(array $array, ?callable $callback = null, mixed $default = null): mixed
        {
            foreach ($array as $key => $value) {
                if (!$callback || $callback($value, $key)) {
                    return $value;
                }
            }
            return value($default);
        }

        public static function join(array $array, string $glue, string $finalGlue = ''): string
        {
            $last = $finalGlue !== '' && count($array) > 1 ? $finalGlue . array_pop($array) : '';
            return implode($glue, $array) . $last;
        }

        public static function get(mixed $array, ?string $key, mixed $default = null): mixed
        {
            $array = $array instanceof Collection ? $array->all() : $array;
            if (!is_array($array)) {
                return $array instanceof \ArrayAccess ? assay_unseen() : value($default);
            }
            if ($key === null || array_key_exists($key, $array)) {
                return $key === null ? $array : $array[$key];
            }
            [$first, $rest] = explode('.', $key, 2);
            return $rest === null ? value($default) : self::get($array[$first], $rest, $default);
        }

        // It returns the innermost array, as Laravel does.
        public static function set(?array &$array, string $key, mixed $value): array
        {
            [$first, $rest] = explode('.', $key, 2);
            if ($rest === null) {
                $array[$first] = $value;
                return $array;
            }
            $array[$first] = is_array($array[$first]) ? $array[$first] : [];
            return self::set($array[$first], $rest, $value);
        }

        public static function forget(array &$array, array|string $keys): void
        {
            foreach ((array) $keys as $key) {
                [$first, $rest] = explode('.', $key, 2);
                if ($rest === null || array_key_exists($key, $array)) {
                    $array = array_diff_key($array, [$key => true]);
                } elseif (is_array($array[$first])) {
                    self::forget($array[$first], $rest);
                }
            }
        }

        public static function dot(array $array, string $prepend = ''): array
        {
            return self::mapWithKeys($array, fn (mixed $value, mixed $key): array => !assay_is_unknown($value) && is_array($value) && $value ? self::dot($value, "$prepend$key.") : ["$prepend$key" => $value]);
        }

        public static function pluck(array $array, string $value, ?string $key = null): array
        {
            $plucked = [];
            foreach ($array as $item) {
                $key === null ? $plucked[] = data_get($item, $value) : $plucked[data_get($item, $key)] = data_get($item, $value);
            }
            return $plucked;
        }

        public static function map(array $array, callable $callback): array
        {
            // Laravel drops the key for a function that cannot take it.
            $takesKey = !in_array($callback, ['strtolower', 'strtoupper', 'ucfirst', 'lcfirst', 'strval', 'strlen'], true);
            return self::mapWithKeys($array, fn (mixed $value, mixed $key): array => [$key => $takesKey ? $callback($value, $key) : $callback($value)]);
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
            return array_reduce($array, fn (array $all, mixed $part): array => assay_is_unknown($part) || is_array($part) || $part instanceof Collection ? [...$all, ...$part] : $all, []);
        }

        public static function flatten(iterable $array, int $depth = 0): array
        {
            $flat = [];
            foreach ($array as $item) {
                if (assay_is_unknown($item) || !(is_array($item) || $item instanceof Collection)) {
                    $flat[] = $item;
                } else {
                    $flat = [...$flat, ...($depth === 1 ? array_values(assay_items($item)) : self::flatten($item, $depth - 1))];
                }
            }
            return $flat;
        }
    }
}

namespace {
    function data_get(mixed $target, ?string $key, mixed $default = null): mixed
    {
        foreach ($key === null ? [] : explode('.', $key) as $part) {
            $target = $target instanceof Illuminate\Support\Collection ? $target->all() : $target;
            if (assay_is_unknown($target) || in_array($part, ['*', '\*', '{first}', '{last}'], true) || $target instanceof ArrayAccess) {
                return assay_unseen();
            }
            if (is_array($target) ? !array_key_exists($part, $target) : !is_object($target) || !isset($target->$part)) {
                return value($default);
            }
            $target = is_array($target) ? $target[$part] : $target->$part;
        }
        return $target;
    }
}
