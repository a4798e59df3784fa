<?php

// Runs a file of generated programs, and prints what each gave. Assay never sees this file, so to
// it the `Acme` namespace is a package that is not in the tree.

namespace Acme {
    function extend(array &$list): void { $list[] = 'added'; }
    function rename(mixed &$name): bool { $name = 'renamed'; return true; }
    function no(): bool { return false; }

    class Tools
    {
        public function __construct(mixed &$target = null) { $target = 'built'; }

        public static function rename(mixed &$name): void { $name = 'renamed'; }
        public static function move(object $page): void { $page->path = 'moved'; }
        public static function bump(\Counter $counter): void { $counter->bump(); }
        public static function moveAll(array $pages): void { array_map(self::move(...), $pages); }
        public static function twice(callable $callback): void { $callback(); $callback(); }
        public static function options(): array { return ['a' => 'theirs', 'z' => 'more']; }
        public static function none(): array { return []; }
        public static function path(): string { return 'x/y'; }
        public static function three(): int { return 3; }
        public static function make(): self { return new self(); }
        public function clear(array &$list): void { $list = []; }
    }

    trait Moves
    {
        public function move(): bool { $this->path = 'moved'; return false; }
    }
}

namespace {
    class Route
    {
        public static array $names = [];

        public function __construct(private string $uri) {}

        public static function get(string $uri): self { return new self($uri); }
        public function name(string $name): void { self::$names[$this->uri] = $name; }
    }

    function app(): object
    {
        return new class {
            public function booted(callable $program): void
            {
                try {
                    $program();
                } catch (Throwable) {
                    // An app that fails has no routes to compare.
                }
            }
        };
    }

    if (!extension_loaded('mbstring')) {
        throw new RuntimeException('this test needs the mbstring extension (Debian: php-mbstring)');
    }
    if (isset($argv[2])) {
        require $argv[2];
    }
    // As in Laravel, a warning is an exception and a deprecation is not.
    error_reporting(E_ALL & ~E_DEPRECATED);
    set_error_handler(fn (int $level, string $text): bool => $level === E_DEPRECATED || throw new Error($text));
    require $argv[1];
    $isText = fn (string $name): bool => mb_check_encoding($name);
    echo json_encode((object) array_filter(Route::$names, $isText));
}
