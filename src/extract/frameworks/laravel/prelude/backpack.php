<?php

// Backpack's `Route::crud()`, which adds the routes of each operation that a controller uses.

namespace Backpack\CRUD;

use Illuminate\Support\Facades\Route;

class CrudRouter
{
    // The verb, path, handler and name of each route.
    private const OPERATIONS = [
        'ListOperation' => [['get', '', 'index'], ['post', 'search', 'search'], ['get', '{id}/details', 'showDetailsRow']],
        'CreateOperation' => [['get', 'create', 'create'], ['post', '', 'store']],
        'UpdateOperation' => [['get', '{id}/edit', 'edit'], ['put', '{id}', 'update']],
        'DeleteOperation' => [['delete', '{id}', 'destroy']],
        'ShowOperation' => [['get', '{id}/show', 'show']],
        'ReorderOperation' => [['get', 'reorder', 'reorder'], ['post', 'reorder', 'saveReorder', 'save.reorder']],
    ];

    public static function register(string $segment, string $controller): void
    {
        $class = assay_is_unknown(assay_class_file($controller)) === false ? $controller : Route::getGroupStack()[0]['namespace'] . "\\$controller";
        $instance = assay_build($class, []);
        if (assay_is_unknown($instance)) {
            assay_note('the controller of this Route::crud() is not in the tree, so its routes cannot be seen');
            return;
        }
        $own = array_filter(get_class_methods($instance), fn (string $method): bool => $method !== 'setupRoutes' && str($method)->is('setup*Routes'));
        foreach (class_uses_recursive($instance) as $trait) {
            $name = class_basename($trait);
            if (str_starts_with($trait, 'Backpack\\') && !in_array('setup' . str_replace('Operation', 'Routes', $name), $own)) {
                self::addOperation($name, $segment, $controller);
            }
        }
        foreach ($own as $method) {
            $instance->$method($segment, $segment, $controller);
        }
    }

    private static function addOperation(string $operation, string $segment, string $controller): void
    {
        if (!isset(self::OPERATIONS[$operation])) {
            assay_note("$operation is defined outside this tree; the routes that it adds cannot be seen");
        }
        foreach (self::OPERATIONS[$operation] ?? [] as [$verb, $path, $method, $name]) {
            Route::$verb("$segment/$path", "$controller@$method")->name("$segment." . ($name ?? $method));
        }
    }
}
