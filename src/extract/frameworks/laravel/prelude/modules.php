<?php

// nwidart/laravel-modules, over the modules that the tree holds.

namespace Nwidart\Modules;

use Illuminate\Support\{Collection, Str};

class Module
{
    public function __construct(private array $manifest, private string $path, private bool $enabled) {}

    public function __toString(): string { return $this->getStudlyName(); }
    public function get(string $key, mixed $default = null): mixed { return $this->manifest[$key] ?? $default; }
    public function getName(): string { return $this->get('name', basename($this->path)); }
    public function getAlias(): string { return $this->get('alias'); }
    public function getLowerName(): string { return strtolower($this->getName()); }
    public function getStudlyName(): string { return Str::studly($this->getName()); }
    public function getSnakeName(): string { return Str::snake($this->getName()); }
    public function getKebabName(): string { return Str::kebab($this->getName()); }
    public function getPath(): string { return $this->path; }
    public function getExtraPath(string $path): string { return assay_join($this->path, $path); }
    public function isEnabled(): bool { return $this->enabled; }
    public function isDisabled(): bool { return !$this->enabled; }
}

class FileRepository
{
    public function all(): array { return collect(assay_modules())->map(fn (array $facts): Module => new Module(...$facts))->keyBy(fn (Module $module): string => $module->getName())->all(); }
    public function allEnabled(): array { return array_filter($this->all(), fn (Module $module): bool => $module->isEnabled()); }
    public function getOrdered(): array { return $this->allEnabled(); }
    public function collections(): Collection { return collect($this->allEnabled()); }
    public function toCollection(): Collection { return collect($this->all()); }
    public function findOrFail(string $name): mixed { return $this->find($name); }
    public function has(string $name): bool { return (bool) $this->find($name); }
    public function isEnabled(string $name): bool { return $this->find($name)->isEnabled(); }
    public function getModulePath(string $module): string { return $this->find($module)->getPath() . '/'; }
    public function getPath(): string { return config('modules.paths.modules'); }

    // One that is not in the tree may be installed later.
    public function find(string $name): mixed
    {
        foreach (assay_is_unknown($name) ? [] : assay_modules() as $facts) {
            if (in_array(strtolower(assay_plain($name)), [strtolower($facts[0]['name']), strtolower(basename($facts[1]))], true)) {
                return new Module(...$facts);
            }
        }
        return assay_unseen();
    }
}

namespace Nwidart\Modules\Facades;

class Module extends \Illuminate\Support\Facades\Facade
{
    protected static function getFacadeAccessor(): string { return 'modules'; }
}

namespace Nwidart\Modules\Support;

abstract class ModuleServiceProvider extends \Illuminate\Support\AggregateServiceProvider {}
