<?php

// `Str` and `Stringable`.

namespace Illuminate\Support;

class Str
{
    use Traits\Macroable;

    public static function of(?string $string): Stringable { return new Stringable($string); }
    public static function lower(string $value): string { return mb_strtolower($value); }
    public static function upper(string $value): string { return mb_strtoupper($value); }
    public static function ucfirst(string $string): string { return mb_ucfirst($string); }
    public static function lcfirst(string $string): string { return mb_lcfirst($string); }
    public static function title(string $value): string { return assay_title($value); }
    public static function snake(string $value, string $delimiter = '_'): string { return assay_snake($value, $delimiter); }
    public static function kebab(string $value): string { return assay_snake($value, '-'); }
    public static function studly(string $value): string { return assay_studly($value); }
    public static function pascal(string $value): string { return assay_studly($value); }
    public static function camel(string $value): string { return lcfirst(assay_studly($value)); }
    public static function slug(string $title, string $separator = '-'): string { return assay_slug($title, $separator); }
    public static function singular(string $value): string { return assay_singular($value); }
    public static function plural(string $value, int $count = 2): string { return $count * $count === 1 ? $value : assay_plural($value); }
    public static function headline(string $value): string { return implode(' ', array_filter(preg_split('/[-_ ]/', self::title(implode(' ', preg_split(preg_match('/\s/', $value) ? '/\s+/' : '/(?=[A-Z])/', $value)))))); }
    public static function squish(string $value): string { return preg_replace('/\s+/', ' ', self::trim($value)); }
    public static function reverse(string $value): string { return strrev($value); }
    public static function swap(array $map, string $subject): string { return strtr($subject, $map); }
    public static function take(string $string, int $limit): string { return $limit < 0 ? mb_substr($string, $limit) : mb_substr($string, 0, $limit); }
    public static function limit(string $value, int $limit = 100, string $end = '...'): string { return self::isAscii($value) ? (strlen($value) > $limit ? rtrim(substr($value, 0, $limit)) . $end : $value) : assay_unseen(); }
    public static function padLeft(string $value, int $length, string $pad = ' '): string { return self::isAscii($value . $pad) ? str_pad($value, $length, $pad, STR_PAD_LEFT) : assay_unseen(); }
    public static function padRight(string $value, int $length, string $pad = ' '): string { return self::isAscii($value . $pad) ? str_pad($value, $length, $pad) : assay_unseen(); }
    public static function isAscii(string $value): bool { return strlen($value) === mb_strlen($value); }
    public static function wrap(string $value, string $before, ?string $after = null): string { return $before . $value . ($after ?? $before); }
    public static function length(string $value): int { return mb_strlen($value); }
    public static function substr(string $string, int $start, ?int $length = null): string { return mb_substr($string, $start, $length); }
    public static function trim(string $value, ?string $charlist = null): string { return self::trimmed('trim', $value, $charlist); }
    public static function ltrim(string $value, ?string $charlist = null): string { return self::trimmed('ltrim', $value, $charlist); }
    public static function rtrim(string $value, ?string $charlist = null): string { return self::trimmed('rtrim', $value, $charlist); }
    public static function chopStart(string $subject, string $needle): string { return self::replaceStart($needle, '', $subject); }
    public static function chopEnd(string $subject, string $needle): string { return self::replaceEnd($needle, '', $subject); }
    public static function before(string $subject, string $search): string { return self::split($subject, $search, 'strpos')[0]; }
    public static function beforeLast(string $subject, string $search): string { return self::split($subject, $search, 'strrpos')[0]; }
    public static function after(string $subject, string $search): string { return last(self::split($subject, $search, 'strpos')); }
    public static function afterLast(string $subject, string $search): string { return last(self::split($subject, $search, 'strrpos')); }
    public static function between(string $subject, string $from, string $to): string { return $from === '' || $to === '' ? $subject : self::beforeLast(self::after($subject, $from), $to); }
    public static function replace(array|string $search, array|string $replace, array|string $subject, bool $caseSensitive = true): array|string { return $caseSensitive ? str_replace($search, $replace, $subject) : str_ireplace($search, $replace, $subject); }
    public static function remove(array|string $search, string $subject, bool $caseSensitive = true): string { return self::replace($search, '', $subject, $caseSensitive); }
    public static function replaceFirst(string $search, string $replace, string $subject): string { return implode($replace, self::split($subject, $search, 'strpos')); }
    public static function replaceLast(string $search, string $replace, string $subject): string { return implode($replace, self::split($subject, $search, 'strrpos')); }
    public static function replaceStart(string $search, string $replace, string $subject): string { return self::startsWith($subject, $search) ? $replace . substr($subject, strlen($search)) : $subject; }
    public static function replaceEnd(string $search, string $replace, string $subject): string { return self::endsWith($subject, $search) ? substr($subject, 0, -strlen($search)) . $replace : $subject; }
    public static function contains(string $haystack, iterable|string $needles, bool $ignoreCase = false): bool { return self::any($needles, fn (string $needle): bool => "$needle" !== '' && ($ignoreCase ? str_contains(mb_strtolower($haystack), mb_strtolower($needle)) : str_contains($haystack, $needle))); }
    public static function startsWith(string $haystack, iterable|string $needles): bool { return self::any($needles, fn (string $needle): bool => "$needle" !== '' && str_starts_with($haystack, $needle)); }
    public static function endsWith(string $haystack, iterable|string $needles): bool { return self::any($needles, fn (string $needle): bool => "$needle" !== '' && str_ends_with($haystack, $needle)); }
    public static function is(iterable|string $pattern, string $value): bool { return self::any($pattern, fn (string $pattern): bool => assay_is($pattern, $value)); }

    public static function pluralStudly(string $value, int $count = 2): string
    {
        $start = preg_replace('/(?<=.)[A-Z][^A-Z]*$/u', '', $value);
        return $start === $value ? self::plural($value, $count) : $start . self::plural(substr($value, strlen($start)), $count);
    }

    public static function start(string $value, string $prefix): string
    {
        while (self::startsWith($value, $prefix)) {
            $value = substr($value, strlen($prefix));
        }
        return $prefix . $value;
    }

    public static function finish(string $value, string $cap): string
    {
        while (self::endsWith($value, $cap)) {
            $value = substr($value, 0, -strlen($cap));
        }
        return $value . $cap;
    }

    // What lies before and after the occurrence that `$find` gives, or else the whole.
    private static function split(string $subject, string $search, callable $find): array
    {
        $position = $search === '' ? false : $find($subject, $search);
        return $position === false ? [$subject] : [substr($subject, 0, $position), substr($subject, $position + strlen($search))];
    }

    // Without a list, Laravel also trims invisible characters outside ASCII.
    private static function trimmed(callable $trim, string $value, ?string $charlist): string
    {
        return $charlist !== null || self::isAscii($value) ? $trim($value, $charlist ?? " \t\n\r\0\v\f") : assay_unseen();
    }

    private static function any(mixed $candidates, callable $test): bool
    {
        $candidates = $candidates instanceof Collection ? $candidates->all() : Arr::wrap($candidates);
        return array_reduce($candidates, fn (bool $found, mixed $candidate): bool => $found || $test($candidate), false);
    }
}

class Stringable
{
    use Traits\Conditionable;

    // Where the subject stands among the arguments of `Str`'s method, if not first.
    private const SUBJECT = ['is' => 1, 'swap' => 1, 'remove' => 1, 'replace' => 2, 'replaceFirst' => 2, 'replaceLast' => 2, 'replaceStart' => 2, 'replaceEnd' => 2];

    public function __construct(private ?string $text = '') {}

    public function __toString(): string { return "$this->text"; }
    public function toString(): string { return "$this"; }
    public function value(): string { return "$this"; }
    public function isEmpty(): bool { return "$this" === ''; }
    public function isNotEmpty(): bool { return "$this" !== ''; }
    public function append(string ...$values): self { return new self($this . implode($values)); }
    public function prepend(string ...$values): self { return new self(implode($values) . $this); }
    public function basename(string $suffix = ''): self { return new self(basename($this, $suffix)); }
    public function classBasename(): self { return new self(class_basename("$this")); }
    public function explode(string $delimiter, int ...$limit): Collection { return collect(explode($delimiter, $this, ...$limit)); }

    public function __call(string $method, array $arguments): mixed
    {
        $position = self::SUBJECT[$method] ?? 0;
        $result = Str::$method(...[...array_slice($arguments, 0, $position), "$this", ...array_slice($arguments, $position)]);
        if (assay_is_unknown($result)) {
            return assay_perhaps(new self($result));
        }
        return is_string($result) ? new self($result) : $result;
    }
}
