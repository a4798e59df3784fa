<?php

// The base of an app's own registrar. The usual actions are left to the interpreter's router.

namespace Illuminate\Routing;

class ResourceRegistrar
{
    protected array $resourceDefaults = ['index', 'create', 'store', 'show', 'edit', 'update', 'destroy'];
    protected static array $verbs = ['create' => 'create', 'edit' => 'edit'];
    protected array|string|null $parameters = null;

    public function __construct(protected Router $router) {}

    public function register(string $name, string $controller, array $options = []): void
    {
        $this->parameters = $options['parameters'] ?? null;
        $base = $this->getResourceWildcard(last(explode('.', $name)));
        foreach ($this->getResourceMethods($this->resourceDefaults, $options) as $action) {
            $this->{'addResource' . ucfirst($action)}($name, $base, $controller, $options);
        }
    }

    public function getResourceWildcard(string $value): string { return assay_resource_wildcard($value, ['parameters' => $this->parameters]); }
    protected function getResourceRouteName(string $resource, string $method, array $options): string { return assay_resource_name($resource, $options, $method); }
    protected function getShallowName(string $name, array $options): string { return empty($options['shallow']) ? $name : last(explode('.', $name)); }
    protected function getResourceMethods(array $defaults, array $options): array { return array_filter($defaults, fn (string $action): bool => assay_resource_has('', $options, $action)); }
    protected function addResourceIndex(mixed ...$arguments): object { return $this->addUsual('index', ...$arguments); }
    protected function addResourceCreate(mixed ...$arguments): object { return $this->addUsual('create', ...$arguments); }
    protected function addResourceStore(mixed ...$arguments): object { return $this->addUsual('store', ...$arguments); }
    protected function addResourceShow(mixed ...$arguments): object { return $this->addUsual('show', ...$arguments); }
    protected function addResourceEdit(mixed ...$arguments): object { return $this->addUsual('edit', ...$arguments); }
    protected function addResourceUpdate(mixed ...$arguments): object { return $this->addUsual('update', ...$arguments); }
    protected function addResourceDestroy(mixed ...$arguments): object { return $this->addUsual('destroy', ...$arguments); }

    public function getResourceUri(string $resource): string
    {
        $segments = explode('.', $resource);
        $last = array_pop($segments);
        return implode(array_map(fn (string $parent): string => "$parent/{" . $this->getResourceWildcard($parent) . '}/', $segments)) . $last;
    }

    protected function getResourceAction(string $resource, string $controller, string $method, array $options): array
    {
        return ['as' => $this->getResourceRouteName($resource, $method, $options), 'uses' => "$controller@$method", 'middleware' => $options['middleware']];
    }

    private function addUsual(string $action, string $name, string $base, string $controller, array $options): object
    {
        $segments = explode('.', $name);
        $parameters = [...array_combine($segments, array_map($this->getResourceWildcard(...), $segments)), last($segments) => $base];
        return assay_resource_route($name, [...$options, 'parameters' => $parameters], $action, $controller);
    }
}
