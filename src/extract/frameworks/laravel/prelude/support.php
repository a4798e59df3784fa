<?php

// The traits and small classes of `Illuminate\Support`.

namespace Illuminate\Support\Traits;

trait Conditionable
{
    public function when(mixed $value = null, ?callable $callback = null, ?callable $default = null): mixed
    {
        return $callback ? assay_when($this, $value, $callback, $default) : assay_unseen();
    }

    public function unless(mixed $value = null, ?callable $callback = null, ?callable $default = null): mixed
    {
        return $callback ? assay_when($this, $value, $default, $callback) : assay_unseen();
    }

    public function tap(?callable $callback = null): mixed { return tap($this, $callback); }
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

class Optional
{
    public function __construct(private mixed $wrapped) {}

    public function __get(string $key): mixed { return is_object($this->wrapped) ? $this->wrapped->$key : null; }
    public function offsetGet(mixed $key): mixed { return Arr::get($this->wrapped, $key); }
    public function __call(string $method, array $arguments): mixed { return is_object($this->wrapped) ? $this->wrapped->$method(...$arguments) : null; }
}

class HigherOrderTapProxy
{
    public function __construct(public mixed $target) {}

    public function __call(string $method, array $arguments): mixed { $this->target->$method(...$arguments); return $this->target; }
}

// The framework's own providers add no routes, so the list holds only what the app adds.
class DefaultProviders
{
    public function __construct(private array $providers = []) {}

    public function merge(array $providers): self { return new self([...$this->providers, ...$providers]); }
    public function replace(array $replacements): self { return $this->except(array_keys($replacements))->merge(array_values($replacements)); }
    public function except(array $providers): self { return new self(array_values(array_diff($this->providers, $providers))); }
    public function toArray(): array { return $this->providers; }
}

class Env
{
    public static function get(mixed ...$arguments): mixed { return env(...$arguments); }
}
