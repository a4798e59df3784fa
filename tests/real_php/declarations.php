<?php

// What the generated programs use. Both php and Assay run this.

use Illuminate\Support\{Arr, Collection, Str};

// A value as text, with its type.
function show(mixed $value): string
{
    if ($value instanceof Collection) {
        return 'collection' . show($value->all());
    }
    if (!is_array($value)) {
        return match (true) {
            $value === null => 'null',
            is_bool($value) => $value ? 'true' : 'false',
            is_int($value) => "int $value",
            is_string($value) => "'$value'",
            is_object($value) => 'object',
            default => "float $value",
        };
    }
    $text = '';
    foreach ($value as $key => $item) {
        $text .= show($key) . ': ' . show($item) . ', ';
    }
    return "[$text]";
}

function append(array &$list, mixed $item): void { $list[] = $item; }
function both(mixed &$first, mixed &$second): mixed { $first = 'first'; return $second; }
function fill(mixed &...$targets): void
{
    foreach ($targets as &$target) {
        $target = 'filled';
    }
}
function &first(array &$list): mixed { return $list[0]; }
function asInt(int $value): mixed { return $value; }
function asText(?string $value): mixed { return $value; }
function asFloat(float $value): mixed { return $value; }
function givesText(mixed $value): string { return $value; }
function givesBool(mixed $value): bool { return $value; }
function failIf(mixed $fails): string { return $fails ? throw new LogicException() : 'went on'; }
function joined(string $left = 'l', string $right = 'r', string ...$rest): array { return [$left, $right, $rest]; }
function changed(string $value): array { $value = 'changed'; return func_get_args(); }
function leaveEarly(mixed &$target, mixed $leaves): void
{
    if ($leaves) {
        $target = 'early';
        return;
    }
}
function pairs(array $pairs): Generator
{
    foreach ($pairs as $key => $value) {
        yield $key => $value;
    }
}
function chained(array $first, array $second): Generator { yield from $first; yield from $second; }

enum Level: int
{
    case Low = 1;
    case High = 2;
}

interface Named {}
interface Sized {}
interface Listed extends Named, Sized {}

trait Loud { public static int $uses = 0; public function say(): string { return 'loud'; } }
trait Quiet { public function say(): string { return 'quiet'; } }

class Speaker implements Listed
{
    use Loud, Quiet {
        Quiet::say insteadof Loud;
        Loud::say as shout;
        Quiet::say as whisper;
    }
}

class Crier
{
    use Loud;
}

class Page
{
    public const KIND = 'page';

    public array $tags = [];

    public function __construct(public mixed $path = 'home') {}

    public static function kinds(): array { return [self::KIND, static::KIND, static::class]; }
    public function title(): string { return $this->secret(); }
    public function __toString(): string { return "page $this->path"; }
    public function __clone(): void { $this->tags[] = 'copy'; }
    private function secret(): string { return 'of page'; }
}

class Post extends Page
{
    public const KIND = 'post';

    public function secret(): string { return 'of post'; }
}

class MovablePage extends Page
{
    use Acme\Moves;
}

class Counter
{
    private int $count = 0;

    public function bump(): int { return ++$this->count; }
}

class Bag implements ArrayAccess, Countable
{
    private array $held = [];

    public function __get(string $name): mixed { return $this->held[$name] ?? 'absent'; }
    public function __set(string $name, mixed $value): void { $this->held[$name] = [$value]; }
    public function __isset(string $name): bool { return isset($this->held[$name]); }
    public function offsetExists(mixed $key): bool { return isset($this->held[$key]); }
    public function offsetGet(mixed $key): mixed { return $this->$key; }
    public function offsetSet(mixed $key, mixed $value): void { $this->$key = $value; }
    public function offsetUnset(mixed $key): void { unset($this->held[$key]); }
    public function count(): int { return count($this->held); }
}
