<?php

// The container, the order in which providers register and boot, and `withRouting`.

namespace Illuminate\Foundation;

class Application implements
    \Illuminate\Contracts\Foundation\Application,
    \Illuminate\Contracts\Foundation\CachesRoutes,
    \Illuminate\Contracts\Container\Container
{
    private array $folders = [];
    private bool $booted = false;

    public function __construct()
    {
        assay_remember('app', $this);
    }

    public static function getInstance(): self { return app(); }

    public static function configure(): Configuration\ApplicationBuilder
    {
        return new Configuration\ApplicationBuilder(new static());
    }

    public function basePath(string $path = ''): string { return assay_join(assay_root(), $path); }
    public function path(string $path = ''): string { return $this->inFolder('app', $path); }
    public function configPath(string $path = ''): string { return $this->inFolder('config', $path); }
    public function bootstrapPath(string $path = ''): string { return $this->inFolder('bootstrap', $path); }
    public function databasePath(string $path = ''): string { return $this->inFolder('database', $path); }
    public function publicPath(string $path = ''): string { return $this->inFolder('public', $path); }
    public function resourcePath(string $path = ''): string { return $this->inFolder('resources', $path); }
    public function storagePath(string $path = ''): string { return $this->inFolder('storage', $path); }
    public function joinPaths(string $basePath, string $path = ''): string { return assay_join($basePath, $path); }
    public function useAppPath(string $path): self { $this->folders['app'] = $path; return $this; }
    public function useConfigPath(string $path): self { $this->folders['config'] = $path; return $this; }
    public function getNamespace(): string { return 'App\\'; }

    private function inFolder(string $name, string $path): string
    {
        return assay_join($this->folders[$name] ?? assay_root() . "/$name", $path);
    }

    public function environment(array|string ...$names): string|bool
    {
        $current = config('app.env');
        return $names ? \Illuminate\Support\Str::is(is_array($names[0]) ? $names[0] : $names, $current) : $current;
    }

    public function isLocal(): bool { return $this->environment('local'); }
    public function isProduction(): bool { return $this->environment('production'); }
    public function runningUnitTests(): bool { return $this->environment('testing'); }
    public function hasDebugModeEnabled(): bool { return config('app.debug'); }
    public function runningInConsole(): bool { return assay_setting(false); }
    public function isDownForMaintenance(): bool { return assay_setting(false); }
    public function getLocale(): string { return config('app.locale'); }
    public function currentLocale(): string { return config('app.locale'); }
    public function routesAreCached(): bool { return false; }
    public function configurationIsCached(): bool { return false; }
    public function isBooted(): bool { return $this->booted; }

    public function bind(mixed $abstract, mixed $concrete = null): void { assay_remember("binding $abstract", $concrete); }
    public function bindIf(mixed $abstract, mixed $concrete = null): void { $this->bind($abstract, $concrete); }
    public function scoped(mixed $abstract, mixed $concrete = null): void { $this->singleton($abstract, $concrete); }
    public function singletonIf(mixed $abstract, mixed $concrete = null): void { $this->singleton($abstract, $concrete); }
    public function instance(string $abstract, mixed $instance): mixed { return assay_remember("instance $abstract", $instance); }
    public function alias(string $abstract, string $alias): void { $this->bind($alias, $abstract); }
    public function get(string $id): mixed { return $this->make($id); }
    public function makeWith(string $abstract, array $parameters = []): mixed { return $this->make($abstract, $parameters); }
    public function offsetGet(string $key): mixed { return $this->make($key); }
    public function offsetSet(string $key, mixed $value): void { $this->bind($key, $value); }
    public function __get(string $key): mixed { return $this->make($key); }

    public function singleton(mixed $abstract, mixed $concrete = null): void
    {
        $this->bind($abstract, $concrete);
        assay_remember("shared $abstract", true);
    }

    public function make(string $abstract, array $parameters = []): mixed
    {
        if (assay_is_unknown($abstract)) {
            return assay_unseen();
        }
        $known = match (ltrim(assay_plain($abstract), '\\')) {
            'router', 'Illuminate\Routing\Router', 'Illuminate\Contracts\Routing\Registrar', 'Laravel\Lumen\Routing\Router' => assay_router(),
            'app', self::class, 'Illuminate\Contracts\Foundation\Application',
            'Illuminate\Container\Container', 'Illuminate\Contracts\Container\Container' => $this,
            'config', 'Illuminate\Contracts\Config\Repository' => new \Illuminate\Config\Repository(),
            'files' => new \Illuminate\Filesystem\Filesystem(),
            'request' => new \Illuminate\Http\Request(),
            'translator' => new \Illuminate\Translation\Translator(),
            'path' => $this->path(),
            'path.base' => $this->basePath(),
            'env' => config('app.env'),
            default => assay_recall("instance $abstract"),
        };
        return assay_is_unknown($known) || assay_plain($known) !== null ? $known : $this->build($abstract, $parameters);
    }

    private function build(string $abstract, array $parameters): mixed
    {
        // Marks the class as under way, so that one which needs itself is unknown.
        $this->instance($abstract, assay_unseen());
        $concrete = assay_plain(assay_recall("binding $abstract")) ?? match (assay_plain($abstract)) {
            'modules' => \Nwidart\Modules\FileRepository::class,
            'api.router' => \Dingo\Api\Routing\Router::class,
            default => $abstract,
        };
        $built = match (true) {
            assay_is_unknown($concrete) => $concrete,
            $concrete instanceof \Closure => $concrete($this, $parameters),
            assay_plain($concrete) === assay_plain($abstract) => assay_build($abstract, $parameters),
            default => $this->make($concrete, $parameters),
        };
        $this->instance($abstract, assay_recall("shared $abstract") ? $built : null);
        return $built;
    }

    public function call(callable|string $callback, array $parameters = []): mixed
    {
        if (is_string($callback) && str_contains($callback, '@')) {
            [$class, $method] = explode('@', $callback);
            $callback = [$this->make($class), $method];
        }
        return $callback(...$parameters);
    }

    public function afterResolving(mixed $abstract, ?callable $callback = null): void
    {
        if (in_array($abstract, ['router', 'Illuminate\Routing\Router'], true)) {
            $callback(assay_router(), $this);
        } else {
            assay_unseen($callback);
        }
    }

    public function register(mixed $provider, bool $force = false): mixed
    {
        if (assay_is_unknown($provider)) {
            assay_unknown_provider();
            return new UnseenProvider();
        }
        if (!assay_once(is_object($provider) ? get_class($provider) : $provider) && !$force) {
            return new UnseenProvider();
        }
        $provider = is_object($provider) ? $provider : assay_build($provider, [$this]);
        if (assay_is_unknown($provider)) {
            return new UnseenProvider();
        }
        assay_visit($provider);
        $provider->register();
        foreach ([...assay_declared($provider, 'bindings'), ...assay_declared($provider, 'singletons')] as $abstract => $concrete) {
            $this->singleton(is_int($abstract) ? $concrete : $abstract, $concrete);
        }
        assay_later('providers', fn (): mixed => $provider->runBoot());
        if ($this->booted) {
            assay_run('providers');
        }
        return $provider;
    }

    public function listsProviders(): bool
    {
        return assay_recall('providers') || is_file($this->bootstrapPath('providers.php')) || assay_raw_config('app.providers');
    }

    public function registerConfiguredProviders(): void
    {
        $list = $this->bootstrapPath('providers.php');
        $listed = is_file($list) && !assay_recall('skips provider list') ? require $list : [];
        foreach ([...(array) assay_raw_config('app.providers'), ...(array) assay_recall('providers'), ...$listed] as $provider) {
            assay_later('registering', fn (): mixed => $this->register($provider));
        }
        assay_run('registering');
        assay_run('registered');
        $this->declareMiddleware($this->make('Illuminate\Contracts\Http\Kernel'));
    }

    private function declareMiddleware(mixed $kernel): void
    {
        foreach (['middlewareGroups', 'middlewareAliases', 'routeMiddleware'] as $property) {
            foreach (assay_declared($kernel, $property) as $name => $middleware) {
                assay_router()->middlewareGroup($name, $middleware);
            }
        }
    }

    public function registered(callable $callback): void { assay_later('registered', fn (): mixed => $callback($this)); }
    public function booting(callable $callback): void { assay_later('booting', fn (): mixed => $callback($this)); }

    public function booted(callable $callback): void
    {
        $this->booted ? $callback($this) : assay_later('booted', fn (): mixed => $callback($this));
    }

    public function boot(): void
    {
        assay_run('booting');
        assay_run('providers');
        $this->booted = true;
        assay_run('booted');
    }
}

// Nothing is known of it but that it is an object.
class UnseenProvider extends Unseen {}

class AliasLoader
{
    public static function getInstance(): self { return new self(); }
    public function alias(string $alias, string $class): void { class_alias($class, $alias); }
}

// The array in a property that a class may or may not declare.
function assay_declared(mixed $object, string $property): array
{
    return assay_is_unknown($object) ? [] : get_object_vars($object)[$property] ?? [];
}

namespace Illuminate\Foundation\Configuration;

use Illuminate\Foundation\Application;
use Illuminate\Foundation\Support\Providers\RouteServiceProvider;
use Illuminate\Support\Facades\{Broadcast, Route};
use Laravel\Folio\Folio;

class ApplicationBuilder
{
    public function __construct(protected Application $app) {}

    public function withRouting(
        ?\Closure $using = null,
        array|string|null $web = null,
        array|string|null $api = null,
        ?string $commands = null,
        ?string $channels = null,
        ?string $pages = null,
        ?string $health = null,
        string $apiPrefix = 'api',
        ?callable $then = null,
    ): self {
        $usual = function () use ($web, $api, $pages, $health, $apiPrefix, $then): void {
            Route::middleware('api')->prefix($apiPrefix)->group($api);
            if (assay_plain($health) !== null) {
                Route::get($health);
            }
            Route::middleware('web')->group($web);
            if ($pages) {
                Folio::route($pages);
            }
            if ($then) {
                $then($this->app);
            }
        };
        RouteServiceProvider::loadRoutesUsing($then || !$using ? $usual : $using);
        $this->app->booting(fn (): mixed => $this->app->register(RouteServiceProvider::class, force: true));
        assay_unseen($commands);
        return $channels ? $this->withBroadcasting($channels) : $this;
    }

    public function withBroadcasting(string $channels): self
    {
        Broadcast::routes($channels);
        return $this;
    }

    public function withProviders(array $providers = [], bool $withBootstrapProviders = true): self
    {
        assay_remember('providers', [...(array) assay_recall('providers'), ...$providers]);
        assay_remember('skips provider list', !$withBootstrapProviders);
        return $this;
    }

    public function withMiddleware(?callable $callback = null): self
    {
        if ($callback) {
            assay_later('registered', fn (): mixed => $callback(new Middleware()));
        }
        return $this;
    }

    public function registered(callable $callback): self { $this->app->registered($callback); return $this; }
    public function booting(callable $callback): self { $this->app->booting($callback); return $this; }
    public function booted(callable $callback): self { $this->app->booted($callback); return $this; }
    public function create(): Application { return $this->app; }
    public function __call(string $method, array $arguments): self { return $this; }
}

class Middleware
{
    public function alias(array $aliases): self
    {
        foreach ($aliases as $name => $class) {
            $this->group($name, $class);
        }
        return $this;
    }

    public function group(string $group, array|string $middleware): self { Route::middlewareGroup($group, $middleware); return $this; }
    public function appendToGroup(string $group, array|string $middleware): self { return $this->group($group, $middleware); }
    public function prependToGroup(string $group, array|string $middleware): self { return $this->group($group, $middleware); }
    public function replaceInGroup(string $group, string $search, string $replace): self { return $this->group($group, $replace); }
    public function web(array|string $append = [], array|string $prepend = [], array|string $remove = [], array $replace = []): self { return $this->group('web', [$prepend, $replace, $append]); }
    public function api(array|string $append = [], array|string $prepend = [], array|string $remove = [], array $replace = []): self { return $this->group('api', [$prepend, $replace, $append]); }
    public function __call(string $method, array $arguments): self { return $this; }
}

namespace Illuminate\Foundation\Support\Providers;

class RouteServiceProvider extends \Illuminate\Support\ServiceProvider
{
    protected ?string $namespace = null;
    private ?\Closure $ownRoutes = null;

    public static function loadRoutesUsing(?\Closure $routesCallback): void { assay_remember('routing', $routesCallback); }
    protected function routes(\Closure $routesCallback): self { $this->ownRoutes = $routesCallback; return $this; }
    protected function routesAreCached(): bool { return false; }

    public function register(): void
    {
        if (assay_version() >= 8) {
            $this->booted(fn (): mixed => $this->loadRoutes());
        }
    }

    public function boot(): void
    {
        if (assay_version() < 8) {
            $this->loadRoutes();
        }
    }

    protected function loadRoutes(): void
    {
        if ($shared = assay_recall('routing')) {
            $shared();
        }
        if ($this->ownRoutes) {
            ($this->ownRoutes)();
        } elseif (assay_plain(method_exists($this, 'map'))) {
            $this->map();
        }
    }

    public function __call(string $method, array $arguments): mixed { return assay_router()->$method(...$arguments); }
}

namespace Illuminate\Support;

abstract class ServiceProvider
{
    public function __construct(protected \Illuminate\Foundation\Application $app) {}

    public function register(): void {}
    public function boot(): void {}
    public function booting(\Closure $callback): void { assay_later('booting ' . static::class, $callback); }
    public function booted(\Closure $callback): void { assay_later('booted ' . static::class, $callback); }
    public static function defaultProviders(): DefaultProviders { return new DefaultProviders(); }
    protected function loadRoutesFrom(string $path): void { assay_mount($path, $this); }
    protected function callAfterResolving(string $name, callable $callback): void { app()->afterResolving($name, $callback); }
    protected function publishes(): void {}

    public function runBoot(): void
    {
        assay_run('booting ' . static::class);
        $this->boot();
        assay_run('booted ' . static::class);
    }

    protected function mergeConfigFrom(string $path, string $key): void
    {
        assay_merge_config($key, $path);
    }

    protected function replaceConfigRecursivelyFrom(string $path, string $key): void
    {
        config([$key => array_replace_recursive(require $path, (array) assay_raw_config($key))]);
    }
}

class AggregateServiceProvider extends ServiceProvider
{
    protected array $providers = [];

    public function register(): void
    {
        foreach ($this->providers as $provider) {
            $this->app->register($provider);
        }
    }
}

namespace Illuminate\Container;

class Container extends \Illuminate\Foundation\Application {}

namespace Laravel\Lumen;

class Application extends \Illuminate\Foundation\Application {}
