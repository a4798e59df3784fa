<?php

// Runs the `run.php` of a folder, and prints the calls that PHP made in it as labels for the `refs`
// scorer. Each file is loaded with a probe in every function and around every `new`, on the same line.

final class Recorder
{
    public static string $root;
    private static array $calls = [];
    private static array $indirect = [];
    private static array $functions = [];

    public static function load(string $file): void
    {
        $tokens = PhpToken::tokenize(file_get_contents(self::$root . "/$file"));
        $words = array_values(array_filter($tokens, fn (PhpToken $token): bool => !$token->isIgnorable()));
        foreach ($words as $at => $word) {
            if ($word->is(T_FUNCTION) && $words[$at + 1]->is(T_STRING) && $words[$at + 2]->is('(')) {
                $name = $words[$at + 1];
                $body = self::next($words, self::closing($words, $at + 2), '{');
                self::$functions[$file][] = [$name->line, $words[self::closing($words, $body)]->line, $name->text];
                $words[$body]->text .= " \\Recorder::enter('$file', $name->line, '$name->text');";
            } elseif ($word->is(T_NEW)) {
                $words[self::closing($words, $at + 2)]->text .= ", '$file', $word->line)";
                $word->text = '\\Recorder::made(new';
                if ($words[$at + 1]->is(T_VARIABLE)) {
                    self::$indirect[$file][$word->line] = $word->line;
                }
            }
        }
        // The name of the code tells `debug_backtrace` which file it is.
        $copy = sys_get_temp_dir() . '/' . uniqid('recorded', true) . '#' . strtr($file, '/', '#');
        file_put_contents($copy, implode(array_column($tokens, 'text')));
        try {
            require $copy;
        } finally {
            unlink($copy);
        }
    }

    public static function enter(string $file, int $line, string $name): void
    {
        $site = debug_backtrace(DEBUG_BACKTRACE_IGNORE_ARGS, 2)[1];
        $caller = self::original($site['file'] ?? '');
        // PHP calls these itself, where the code holds no call.
        $isImplicit = in_array($name, ['__get', 'getIterator'], true)
            || ($name === '__construct' && !str_contains(self::line($caller, $site['line']), 'parent::'));
        if ($caller !== null && !$isImplicit) {
            self::add($caller, [$site['line'], $file, $line, $name, isset($site['class']) ? 'method' : 'function']);
        }
    }

    public static function made(object $object, string $file, int $line): object
    {
        $class = new ReflectionClass($object);
        $home = self::original((string) $class->getFileName());
        if ($home !== null && !isset(self::$indirect[$file][$line])) {
            self::add($file, [$line, $home, $class->getStartLine(), $class->getShortName(), 'constructor']);
        }
        return $object;
    }

    public static function labels(): string
    {
        $section = function (string $name, array $files): string {
            ksort($files);
            $lines = [];
            foreach ($files as $file => $rows) {
                sort($rows);
                $rows = array_map(fn (mixed $row): string => json_encode($row, JSON_UNESCAPED_SLASHES), $rows);
                $lines[] = "    \"$file\": [\n      " . implode(",\n      ", $rows) . "\n    ]";
            }
            return "  \"$name\": {\n" . implode(",\n", $lines) . "\n  }";
        };
        $method = 'The calls that php made in a run of run.php, recorded by tests/real_php/record.php.';
        $sections = array_map($section, ['calls', 'indirect', 'functions'], [self::$calls, self::$indirect, self::$functions]);
        return "{\n  \"provenance\": { \"method\": \"$method\" },\n" . implode(",\n", $sections) . "\n}\n";
    }

    private static function add(string $file, array $row): void
    {
        self::$calls[$file][implode(' ', $row)] = $row;
    }

    private static function original(string $copy): ?string
    {
        return str_contains($copy, '#') ? strtr(explode('#', basename($copy), 2)[1], '#', '/') : null;
    }

    private static function line(string $file, int $line): string
    {
        return file(self::$root . "/$file")[$line - 1];
    }

    private static function next(array $words, int $at, string $sign): int
    {
        return $words[$at]->id === ord($sign) ? $at : self::next($words, $at + 1, $sign);
    }

    // The position of the bracket that closes the one at `$at`.
    private static function closing(array $words, int $at): int
    {
        for ($depth = 0;; $at++) {
            $depth += (int) $words[$at]->is([ord('('), ord('{')]) - (int) $words[$at]->is([ord(')'), ord('}')]);
            if ($depth === 0) {
                return $at;
            }
        }
    }
}

Recorder::$root = $argv[1];
$autoload = json_decode(file_get_contents("$argv[1]/composer.json"), true)['autoload'];
spl_autoload_register(fn (string $class): mixed => Recorder::load(strtr(strtr($class, $autoload['psr-4']), '\\', '/') . '.php'));
array_map(Recorder::load(...), [...$autoload['files'], 'run.php']);
echo Recorder::labels();
