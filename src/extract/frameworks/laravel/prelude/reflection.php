<?php

// PHP's reflection classes.

namespace Assay\Builtin;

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
    public function getConstants(): array { return assay_constants($this->name); }
    public function getMethod(string $name): ReflectionMethod { return new ReflectionMethod($this->name, $name); }
    public function getMethods(): array { return array_map($this->getMethod(...), get_class_methods($this->name)); }
    public function getAttributes(?string $name = null, int $flags = 0): array { return ReflectionAttribute::on($this->name, '', $name, $flags); }
}

class ReflectionObject extends ReflectionClass {}

class ReflectionMethod
{
    public const IS_PUBLIC = 1;

    public string $class;

    public function __construct(object|string $class, public string $name)
    {
        $this->class = (new ReflectionClass($class))->name;
    }

    public function getName(): string { return $this->name; }
    public function invoke(?object $object, mixed ...$arguments): mixed { return [$object ?? $this->class, $this->name](...$arguments); }
    public function getAttributes(?string $name = null, int $flags = 0): array { return ReflectionAttribute::on($this->class, $this->name, $name, $flags); }
}

class ReflectionAttribute
{
    public const IS_INSTANCEOF = 2;

    public function __construct(private string $name, private array $arguments) {}

    public function getName(): string { return $this->name; }
    public function getArguments(): array { return $this->arguments; }
    public function newInstance(): object { return new $this->name(...$this->arguments); }

    public static function on(string $class, string $method, ?string $name, int $flags): array
    {
        $isWanted = fn (array $found): bool => $name === null || $found[0] === $name || ($flags && !assay_is_unknown(assay_class_file($found[0])) && is_a($found[0], $name));
        return array_map(fn (array $found): self => new self(...$found), array_values(array_filter(assay_attributes($class, $method), $isWanted)));
    }
}
