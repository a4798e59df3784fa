<?php

// Packages that register or mount the app's own routes.

namespace {
    // What the providers of required packages do with the app's code.
    function assay_register_packages(): void
    {
        foreach (assay_requires('konekt/concord') ? (array) assay_raw_config('concord.modules') : [] as $key => $module) {
            app()->register(is_string($key) ? $key : $module);
        }
        if (assay_requires('spatie/laravel-route-attributes')) {
            app()->register(Spatie\RouteAttributes\RouteAttributesServiceProvider::class);
        }
    }

    // The prefix under which a package mounts one of the app's files.
    function assay_mount_prefix(string $package, string $path): ?string
    {
        return match ($package) {
            'orchid/platform' => config('platform.prefix', 'admin'),
            'area17/twill' => config('twill.admin_app_path', 'admin'),
            'apiato/core' => str_contains($path, '/API/') ? assay_apiato_prefix(explode('.', basename($path))) : '',
            default => '',
        };
    }

    // A file is named like `FindUser.v1.private.php`.
    function assay_apiato_prefix(array $nameParts): string
    {
        $version = config('apiato.api.enable_version_prefix', true) ? $nameParts[count($nameParts) - 3] : '';
        return config('apiato.api.prefix', '') . $version;
    }

    // The classes that the files under a folder declare.
    function assay_classes_under(string $folder): array
    {
        $files = array_filter(assay_files_under($folder), fn (string $path): bool => str_ends_with($path, '.php'));
        return array_merge(...array_map('assay_classes_in', $files));
    }
}

namespace Assay {
    // Functions of packages. An app's own function of the same name comes first.
    class VendorFunctions
    {
        // phpcs:ignore PSR1.Methods.CamelCapsMethodName
        public static function module_path(string $name, string $path = ''): string { return assay_join((new \Nwidart\Modules\FileRepository())->find($name)->getPath(), $path); }
        public static function setting(mixed $key = null, mixed $default = null): mixed { return assay_stored($default); }
        public static function settings(mixed $key = null, mixed $default = null): mixed { return assay_stored($default); }
    }

    // Router macros. The first argument is the router, registrar or route that the macro is called on.
    class VendorMacros
    {
        public static function getFacadeRoot(object $router): object { return $router; }
        public static function tap(object $router, callable $callback): object { return tap($router, $callback); }
        public static function when(object $route, mixed $value, callable $callback, ?callable $default = null): object { return assay_when($route, $value, $callback, $default); }
        public static function unless(object $route, mixed $value, callable $callback, ?callable $default = null): object { return assay_when($route, $value, $default, $callback); }
        public static function crud(object $router, string $name, string $controller): void { \Backpack\CRUD\CrudRouter::register($name, $controller); }
        public static function inertia(object $router, string $uri): object { return $router->get($uri); }
        public static function livewire(object $router, string $uri): object { return $router->get($uri); }
        public static function statamic(object $router, string $uri): object { return $router->get($uri); }
        public static function screen(object $router, string $url, string $screen): object { return $router->match(['GET', 'POST'], "$url/{method?}", $screen); }
        public static function webhooks(object $router, string $url): object { return $router->post($url, '\Spatie\WebhookClient\Http\Controllers\WebhookController'); }
        public static function stripeWebhooks(object $router, string $url): object { return $router->post($url, '\Spatie\StripeWebhooks\StripeWebhooksController'); }
    }
}

namespace Livewire {
    class Livewire
    {
        public static function setUpdateRoute(callable $callback): void { $callback([Mechanisms\HandleRequests\HandleRequests::class, 'handleUpdate']); }
        public static function setScriptRoute(callable $callback): void { $callback([Mechanisms\FrontendAssets\FrontendAssets::class, 'returnJavaScriptAsFile']); }
    }
}

namespace Livewire\Volt {
    class Volt
    {
        public static function route(string $uri): object { return assay_router()->get($uri); }
    }
}

namespace Mcamara\LaravelLocalization\Facades {
    // A request without a locale in its path, as on the command line.
    class LaravelLocalization
    {
        public static function setLocale(): ?string { return assay_setting(null); }
        public static function transRoute(string $routeName): string { return trans($routeName); }
    }
}

namespace Dingo\Api\Routing {
    class Router extends \Illuminate\Routing\Router
    {
        public function version(array|string $version, array|callable $second, ?callable $third = null): void
        {
            $attributes = ['prefix' => config('api.prefix', 'api'), ...($third ? $second : [])];
            $this->group($attributes, $third ?? $second);
        }
    }
}

namespace Lorisleiva\Actions\Facades {
    class Actions
    {
        public static function registerRoutes(array|string $paths = 'app/Actions'): void
        {
            foreach ((array) $paths as $path) {
                foreach (assay_classes_under(str_starts_with($path, '/') ? $path : base_path($path)) as $class) {
                    if (assay_plain(method_exists($class, 'routes'))) {
                        $class::routes(assay_router());
                    }
                }
            }
        }
    }
}

namespace Spatie\LaravelPackageTools {
    class Package
    {
        public string $name = '';
        public array $routeFiles = [];
        public array $configFiles = [];

        public function __construct(public string $basePath) {}

        public function name(string $name): self { $this->name = $name; return $this; }
        public function shortName(): string { return str($this->name)->after('laravel-')->value(); }
        public function basePath(string $directory = ''): string { return assay_join($this->basePath, $directory); }
        public function setBasePath(string $path): self { $this->basePath = $path; return $this; }
        public function hasRoute(string $routeFileName): self { return $this->hasRoutes($routeFileName); }
        public function hasRoutes(array|string ...$names): self { $this->routeFiles[] = $names; return $this; }
        public function hasConfigFile(array|string|null $name = null): self { $this->configFiles = (array) ($name ?? $this->shortName()); return $this; }
        public function __call(string $method, array $arguments): self { return assay_perhaps($this); }
    }

    abstract class PackageServiceProvider extends \Illuminate\Support\ServiceProvider
    {
        protected Package $package;

        public function register(): self
        {
            $this->registeringPackage();
            $this->package = new Package($this->getPackageBaseDir());
            $this->configurePackage($this->package);
            foreach ($this->package->configFiles as $name) {
                $this->mergeConfigFrom($this->package->basePath("../config/$name.php"), $name);
            }
            $this->packageRegistered();
            return $this;
        }

        public function boot(): self
        {
            $this->bootingPackage();
            foreach (collect($this->package->routeFiles)->flatten() as $name) {
                $this->loadRoutesFrom($this->package->basePath("../routes/$name.php"));
            }
            $this->packageBooted();
            return $this;
        }

        protected function getPackageBaseDir(): string
        {
            return str(dirname(assay_class_file($this)))->chopEnd('/Providers')->value();
        }
    }
}
