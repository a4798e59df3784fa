<?php

// Facades, and the services behind those that routing code uses.

namespace Illuminate\Support\Facades;

abstract class Facade
{
    public static function defaultAliases(): \Illuminate\Support\Collection { return collect(); }
    public static function getFacadeRoot(): mixed { return app(static::getFacadeAccessor()); }
    public static function __callStatic(string $method, array $arguments): mixed { return static::getFacadeRoot()->$method(...$arguments); }
}

class App extends Facade { protected static function getFacadeAccessor(): string { return 'app'; } }
class Config extends Facade { protected static function getFacadeAccessor(): string { return 'config'; } }
class File extends Facade { protected static function getFacadeAccessor(): string { return 'files'; } }
class Lang extends Facade { protected static function getFacadeAccessor(): string { return 'translator'; } }
class Request extends Facade { protected static function getFacadeAccessor(): string { return 'request'; } }
class Route extends Facade { protected static function getFacadeAccessor(): string { return 'router'; } }

// A cached value is the one that its callback gives.
class Cache
{
    public static function get(string $key, mixed $default = null): mixed { return assay_stored($default); }
    public static function remember(string $key, mixed $ttl, callable $callback): mixed { return $callback(); }
    public static function rememberForever(string $key, callable $callback): mixed { return $callback(); }
}

class Session
{
    public static function get(string $key, mixed $default = null): mixed { return assay_stored($default); }
}

namespace Illuminate\Routing;

// The router is the interpreter's. These let an app extend it, and add macros to its parts.
class Router
{
    public static array $verbs = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'];

    public function __call(string $method, array $arguments): mixed { return assay_router()->$method(...$arguments); }
    public static function __callStatic(string $method, array $arguments): mixed { return assay_router()->$method(...$arguments); }
}

class Route extends Router {}
class RouteRegistrar extends Router {}
class PendingResourceRegistration extends Router {}

namespace Illuminate\Config;

class Repository
{
    public function has(string $key): bool { return config($key) !== null; }
    public function set(array|string $key, mixed $value = null): void { config(is_array($key) ? $key : [$key => $value]); }
    public function offsetSet(string $key, mixed $value): void { $this->set($key, $value); }
    public function push(string $key, mixed $value): void { $this->set($key, [...config($key, []), $value]); }
    public function collection(string $key): \Illuminate\Support\Collection { return collect(config($key)); }
    // get, offsetGet, string, array, boolean and integer
    public function __call(string $method, array $arguments): mixed { return config(...$arguments); }
}

namespace Illuminate\Http;

// A request for the root, with no headers or input, as on the command line.
class Request
{
    public function segment(int $index, ?string $default = null): ?string { return assay_setting($default); }
    public function header(?string $key = null, mixed $default = null): mixed { return assay_setting($default); }
    public function getHost(): string { return env('HTTP_HOST'); }
    public function getHttpHost(): string { return env('HTTP_HOST'); }
}

namespace Illuminate\Translation;

class Translator
{
    public function get(string $key, array $replace = [], ?string $locale = null): mixed
    {
        if (assay_is_unknown($key) || $replace || str_contains($key, '::')) {
            return assay_unseen();
        }
        [$group, $item] = explode('.', "$key.", 2);
        foreach ([$locale ?? config('app.locale'), config('app.fallback_locale')] as $locale) {
            foreach (["lang/$locale", "resources/lang/$locale"] as $folder) {
                $strings = assay_plain(is_file(base_path("$folder.json"))) ? json_decode(file_get_contents(base_path("$folder.json")), true) : [];
                $file = base_path("$folder/$group.php");
                $found = $strings[$key] ?? (assay_plain(is_file($file)) ? data_get(require $file, rtrim($item, '.')) : null);
                if (assay_plain($found) !== null) {
                    return $found;
                }
            }
        }
        return $key;
    }
}
