<?php

// Laravel's global helpers. `config()` and `env()` belong to the interpreter.

use Illuminate\Foundation\Application;
use Illuminate\Support\{Arr, Collection, HigherOrderTapProxy, Optional, Str, Stringable};

function app(?string $abstract = null, array $parameters = []): mixed
{
    $app = assay_recall('app') ?? new Application();
    return func_num_args() === 0 ? $app : $app->make($abstract, $parameters);
}

function resolve(string $name, array $parameters = []): mixed { return app($name, $parameters); }
function request(): mixed { return func_num_args() === 0 ? app('request') : assay_setting(null); }
function base_path(string $path = ''): string { return app()->basePath($path); }
function app_path(string $path = ''): string { return app()->path($path); }
function config_path(string $path = ''): string { return app()->configPath($path); }
function public_path(string $path = ''): string { return app()->publicPath($path); }
function resource_path(string $path = ''): string { return app()->resourcePath($path); }
function storage_path(string $path = ''): string { return app()->storagePath($path); }
function database_path(string $path = ''): string { return app()->databasePath($path); }
function collect(mixed $value = []): Collection { return new Collection($value); }
function str(string $string = ''): Stringable { return new Stringable($string); }
function class_basename(object|string $class): string { return basename(str_replace('\\', '/', is_object($class) ? get_class($class) : $class)); }
function filled(mixed $value): bool { return !blank($value); }
function optional(mixed $value = null, ?callable $callback = null): mixed { return $callback ? ($value === null ? null : $callback($value)) : new Optional($value); }
function once(callable $callback): mixed { return $callback(); }
function throw_if(mixed $condition): mixed { return $condition ? throw assay_unseen() : $condition; }
function throw_unless(mixed $condition): mixed { return $condition ?: throw assay_unseen(); }
function with(mixed $value, ?callable $callback = null): mixed { return $callback ? $callback($value) : $value; }
function value(mixed $value, mixed ...$arguments): mixed { return !assay_is_unknown($value) && $value instanceof Closure ? $value(...$arguments) : $value; }
function array_get(array $array, string $key, mixed $default = null): mixed { return Arr::get($array, $key, $default); }
function str_slug(string $title, string $separator = '-'): string { return Str::slug($title, $separator); }

function blank(mixed $value): bool
{
    return match (true) {
        is_string($value), $value instanceof \Stringable && !$value instanceof Countable => trim($value) === '',
        $value instanceof Countable => $value->count() === 0,
        default => $value === null || $value === [],
    };
}

function rescue(callable $callback, mixed $rescue = null): mixed
{
    try {
        return $callback();
    } catch (Throwable $error) {
        return value($rescue, $error);
    }
}

function tap(mixed $value, ?callable $callback = null): mixed
{
    if (!$callback) {
        return new HigherOrderTapProxy($value);
    }
    $callback($value);
    return $value;
}

function session(mixed $key = null, mixed $default = null): mixed { return assay_stored($default); }
function trans(string $key): mixed { return app('translator')->get(...func_get_args()); }
function __(string $key): mixed { return trans(...func_get_args()); }

function assay_join(string $folder, ?string $path): string
{
    return assay_is_unknown($path) || $path ? $folder . '/' . ltrim($path, '/') : $folder;
}

// A value that an install may have stored, which is its default until then.
function assay_stored(mixed $default): mixed
{
    return assay_plain($default) === null ? assay_unseen() : assay_setting(value($default));
}

function assay_when(object $target, mixed $value, ?callable $callback, ?callable $default): mixed
{
    $value = value($value, $target);
    $run = fn (?callable $chosen): mixed => $chosen ? $chosen($target, $value) : null;
    return ($value ? $run($callback) : $run($default)) ?? $target;
}

function assay_resource_registrar(): mixed
{
    $class = Illuminate\Routing\ResourceRegistrar::class;
    return assay_recall("binding $class") || assay_recall("instance $class") ? app($class) : null;
}

// What the framework's own config files give when the app's leave a key out.
function assay_framework_config(string $file): ?array
{
    if ($file === 'modules' && assay_requires('nwidart/laravel-modules')) {
        return ['namespace' => 'Modules', 'paths' => ['modules' => base_path('Modules'), 'generator' => ['config' => ['path' => 'config']]]];
    }
    return $file !== 'app' ? null : [
        'name' => env('APP_NAME', 'Laravel'),
        'env' => env('APP_ENV', 'production'),
        'debug' => env('APP_DEBUG', false),
        'url' => env('APP_URL', 'http://localhost'),
        'locale' => env('APP_LOCALE', 'en'),
        'fallback_locale' => env('APP_FALLBACK_LOCALE', 'en'),
    ];
}

// The class behind a name without a namespace.
function assay_alias(string $name): ?string
{
    return assay_recall("alias $name") ?? match ($name) {
        'App', 'Cache', 'Config', 'File', 'Lang', 'Request', 'Route', 'Session' => "Illuminate\\Support\\Facades\\$name",
        'Arr', 'Str' => "Illuminate\\Support\\$name",
        default => assay_raw_config("app.aliases.$name") ?? match ($name) {
            'LaravelLocalization' => 'Mcamara\LaravelLocalization\Facades\LaravelLocalization',
            'Livewire' => 'Livewire\Livewire',
            'Module' => 'Nwidart\Modules\Facades\Module',
            default => null,
        },
    };
}

// A request for the root of an app that is served from its own public folder.
function assay_server(): array
{
    return assay_setting([
        'PHP_SELF' => '/index.php',
        'SCRIPT_NAME' => '/index.php',
        'SCRIPT_FILENAME' => public_path('index.php'),
        'REQUEST_URI' => '/',
        'HTTP_HOST' => env('HTTP_HOST'),
        'SERVER_NAME' => env('HTTP_HOST'),
    ]);
}
