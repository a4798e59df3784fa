<?php

// Packages that register or mount the app's own routes.

namespace {
    function module_path(string $name, string $path = ''): string { return assay_join(assay_module_path($name), $path); }

    function assay_register_concord_modules(): void
    {
        foreach ((array) assay_raw_config('concord.modules') as $key => $module) {
            app()->register(is_string($key) ? $key : $module);
        }
    }
}

namespace Assay {
    // Router macros. The first argument is the router or registrar that the macro is called on.
    class VendorMacros
    {
        public static function inertia(object $router, string $uri): object { return $router->get($uri); }
        public static function livewire(object $router, string $uri): object { return $router->get($uri); }
        public static function statamic(object $router, string $uri): object { return $router->get($uri); }
        public static function screen(object $router, string $url, string $screen): object { return $router->match(['GET', 'POST'], "$url/{method?}", $screen); }
        public static function webhooks(object $router, string $url): object { return $router->post($url, '\Spatie\WebhookClient\Http\Controllers\WebhookController'); }
        public static function stripeWebhooks(object $router, string $url): object { return $router->post($url, '\Spatie\StripeWebhooks\StripeWebhooksController'); }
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

namespace Nwidart\Modules {
    class FileRepository
    {
        public function getModulePath(string $module): string { return module_path($module) . '/'; }
    }
}

namespace Nwidart\Modules\Facades {
    class Module extends \Illuminate\Support\Facades\Facade
    {
        protected static function getFacadeAccessor(): string { return 'modules'; }
    }
}

namespace Nwidart\Modules\Support {
    abstract class ModuleServiceProvider extends \Illuminate\Support\AggregateServiceProvider {}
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
        public function __call(string $method, array $arguments): self { return $this; }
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
