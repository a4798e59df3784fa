<?php

// spatie/laravel-route-attributes.

namespace Spatie\RouteAttributes;

use Illuminate\Support\Arr;
use Illuminate\Support\Facades\Route;

class RouteAttributesServiceProvider extends \Illuminate\Support\ServiceProvider
{
    private const VERBS = ['Get', 'Post', 'Put', 'Patch', 'Delete', 'Options', 'Any'];

    public function boot(): void
    {
        $folders = config('route-attributes.directories', [app_path('Http/Controllers')]);
        foreach (assay_plain(config('route-attributes.enabled', true)) ? assay_plain($folders) : [] as $key => $entry) {
            [$folder, $options] = is_array($entry) ? [$key, Arr::except($entry, 'namespace')] : [$entry, []];
            $patterns = $options['patterns'] ?? '*';
            $isListed = fn (string $class): bool => str(class_basename($class) . '.php')->is($patterns) && !str(class_basename($class) . '.php')->is($options['not_patterns'] ?? []);
            Route::group($options, fn (): array => array_map($this->addClass(...), array_filter(assay_classes_under($folder), $isListed)));
        }
    }

    private function addClass(string $class): void
    {
        $given = $this->attributes($class, '');
        $shared = ['middleware' => array_merge(config('route-attributes.middleware', []), Arr::flatten(array_column($given['Middleware'] ?? [], 0)))];
        $first = fn (string $name): mixed => Arr::first($given[$name][0][0] ?? []);
        $domain = isset($given['DomainFromConfig']) ? config($first('DomainFromConfig')) : $first('Domain');
        $own = ['prefix' => $first('Prefix'), 'domain' => $domain];
        $groups = array_map(fn (array $group): array => $this->group(...$group[0]), $given['Group'] ?? []);
        foreach ($groups ?: [$own] as $group) {
            Route::group($group + $shared, fn (): array => array_map(fn (string $method): mixed => $this->addMethod($class, $method), get_class_methods($class)));
        }
        foreach (Arr::only($given, ['Resource', 'ApiResource']) as $name => [[$arguments, $line]]) {
            assay_visit($class, $line);
            Route::group($own + $shared, fn (): mixed => $name === 'Resource' ? $this->addResource($class, ...$arguments) : $this->addApiResource($class, ...$arguments));
        }
    }

    private function addMethod(string $class, string $method): void
    {
        $given = $this->attributes($class, $method);
        foreach (Arr::only($given, [...self::VERBS, 'Route']) as $verb => $uses) {
            foreach ($uses as [$arguments, $line]) {
                assay_visit($class, $line);
                $route = $this->addRoute([$class, $method], ...($verb === 'Route' ? [] : [$verb]), ...$arguments);
                if (isset($given['Fallback'])) {
                    $route->fallback();
                }
            }
        }
    }

    private function addRoute(array $action, array|string $methods, string $uri, ?string $name = null, array|string $middleware = []): object
    {
        return Route::match($methods, $uri, ['uses' => $action, 'as' => $name, 'middleware' => $middleware]);
    }

    private function addResource(string $class, string $resource, bool $apiResource = false, mixed $except = null, mixed $only = null, mixed $names = null, mixed $parameters = null, ?bool $shallow = null): void
    {
        Route::{$apiResource ? 'apiResource' : 'resource'}($resource, $class, array_filter(compact('except', 'only', 'names', 'parameters', 'shallow')));
    }

    private function addApiResource(string $class, string $resource, mixed ...$options): void { $this->addResource($class, $resource, true, ...$options); }
    private function group(?string $prefix = null, ?string $domain = null, ?string $as = null, ?array $where = []): array { return compact('prefix', 'domain', 'as', 'where'); }

    // The arguments and line of each use of the package's attributes, by short name.
    private function attributes(string $class, string $method): array
    {
        $found = [];
        foreach (assay_attributes($class, $method) as [$name, $arguments, $line]) {
            if (str_starts_with($name, 'Spatie\RouteAttributes\\')) {
                $found[class_basename($name)][] = [$arguments, $line];
            }
        }
        return $found;
    }
}
