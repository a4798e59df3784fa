<?php

// Ways to list files: SPL's iterators, Symfony's Finder and Laravel's Filesystem.

namespace {
    class SplFileInfo
    {
        public function __construct(protected string $file, protected string $below = '') {}

        public function __toString(): string { return $this->file; }
        public function getPathname(): string { return $this->file; }
        public function getRealPath(): string { return realpath($this->file); }
        public function getPath(): string { return dirname($this->file); }
        public function getFilename(): string { return basename($this->file); }
        public function getBasename(string $suffix = ''): string { return basename($this->file, $suffix); }
        public function getExtension(): string { return pathinfo($this->file, PATHINFO_EXTENSION); }
        public function getFilenameWithoutExtension(): string { return pathinfo($this->file, PATHINFO_FILENAME); }
        public function getRelativePathname(): string { return ltrim(substr($this->getRealPath(), strlen(realpath($this->below))), '/'); }
        public function getRelativePath(): string { return trim(dirname('/' . $this->getRelativePathname()), '/'); }
        public function getContents(): string { return file_get_contents($this->file); }
        public function isFile(): bool { return is_file($this->file); }
        public function isDir(): bool { return is_dir($this->file); }
        public function isReadable(): bool { return true; }
        public function isDot(): bool { return false; }
    }

    class DirectoryIterator
    {
        protected int $position = 0;

        public function __construct(public string $folder) {}

        protected function paths(): array { return glob("$this->folder/*"); }
        public function valid(): bool { return $this->position < count($this->paths()); }
        public function next(): void { $this->position++; }
        public function rewind(): void { $this->position = 0; }
        public function key(): string { return $this->paths()[$this->position]; }
        public function current(): SplFileInfo { return new SplFileInfo($this->key(), $this->folder); }
        public function __call(string $method, array $arguments): mixed { return $this->current()->$method(...$arguments); }

        public function getIterator(): array
        {
            $paths = $this->paths();
            return array_combine($paths, array_map(fn (string $path): SplFileInfo => new SplFileInfo($path, $this->folder), $paths));
        }
    }

    class FilesystemIterator extends DirectoryIterator {}
    class RecursiveDirectoryIterator extends DirectoryIterator {}

    class RecursiveIteratorIterator extends DirectoryIterator
    {
        public function __construct(RecursiveDirectoryIterator $iterator) { $this->folder = $iterator->folder; }

        protected function paths(): array { return assay_files_under($this->folder); }
    }

    class GlobIterator extends DirectoryIterator
    {
        protected function paths(): array { return glob($this->folder); }
    }

    class RegexIterator
    {
        public const MATCH = 0, GET_MATCH = 1;

        public function __construct(private iterable $files, private string $pattern, private int $mode = self::MATCH) {}

        public function getIterator(): iterable
        {
            foreach ($this->files as $key => $file) {
                if (preg_match($this->pattern, "$file", $groups)) {
                    yield $key => $this->mode === self::GET_MATCH ? $groups : $file;
                }
            }
            yield from [];
        }
    }

    class RecursiveRegexIterator extends RegexIterator {}
}

namespace Symfony\Component\Finder {
    class Finder
    {
        private array $folders = [];
        private array $names = [];
        private array $tests = [];
        private bool $wantsFolders = false;

        public static function create(): self { return new self(); }
        public function in(array|string $dirs): self { $this->folders = [...$this->folders, ...(array) $dirs]; return $this; }
        public function directories(): self { $this->wantsFolders = true; return $this; }
        public function name(array|string $patterns): self { $this->names = [...$this->names, ...(array) $patterns]; return $this; }
        public function notName(array|string $patterns): self { return $this->filter(fn (\SplFileInfo $file): bool => !self::isNamed($file, (array) $patterns)); }
        public function path(array|string $patterns): self { return $this->filter(fn (\SplFileInfo $file): bool => str($file->getRelativePathname())->contains($patterns)); }
        public function notPath(array|string $patterns): self { return $this->filter(fn (\SplFileInfo $file): bool => !str($file->getRelativePathname())->contains($patterns)); }
        public function exclude(array|string $dirs): self { return $this->notPath(array_map(fn (string $dir): string => "$dir/", (array) $dirs)); }
        public function filter(\Closure $closure): self { $this->tests[] = $closure; return $this; }
        public function hasResults(): bool { return (bool) $this->getIterator(); }
        public function count(): int { return count($this->getIterator()); }

        public function __call(string $method, array $arguments): self
        {
            $keepsAll = str($method)->startsWith(['files', 'sort', 'reverse', 'ignore', 'follow', 'use']);
            return $keepsAll ? $this : $this->filter(fn (): mixed => assay_unseen());
        }

        public function depth(int|string $level): self
        {
            $limit = (int) ltrim($level, '<>= ');
            $accepted = match (rtrim($level, ' 0123456789')) {
                '<' => [-1],
                '<=' => [-1, 0],
                '>' => [1],
                '>=' => [0, 1],
                default => [0],
            };
            return $this->filter(fn (\SplFileInfo $file): bool => in_array(substr_count($file->getRelativePathname(), '/') <=> $limit, $accepted));
        }

        public function getIterator(): array
        {
            $found = [];
            foreach (collect($this->folders)->flatMap(fn (string $pattern): array => glob(rtrim($pattern, '/'))) as $folder) {
                $paths = $this->wantsFolders ? [...glob("$folder/*/"), ...glob("$folder/*/*/"), ...glob("$folder/*/*/*/")] : assay_files_under($folder);
                foreach ($paths as $path) {
                    $file = new \SplFileInfo(rtrim($path, '/'), $folder);
                    if (!$this->names || self::isNamed($file, $this->names)) {
                        $found["$file"] = $file;
                    }
                }
            }
            return array_reduce($this->tests, fn (array $kept, \Closure $test): array => array_filter($kept, $test), $found);
        }

        private static function isNamed(\SplFileInfo $file, array $patterns): bool
        {
            $fits = fn (string $pattern): bool => $pattern[0] === '/' ? preg_match($pattern, $file->getFilename()) : fnmatch($pattern, $file->getFilename());
            return (bool) array_filter($patterns, $fits);
        }
    }
}

namespace Illuminate\Filesystem {
    class Filesystem
    {
        public function exists(string $path): bool { return file_exists($path); }
        public function missing(string $path): bool { return !file_exists($path); }
        public function isFile(string $file): bool { return is_file($file); }
        public function isDirectory(string $directory): bool { return is_dir($directory); }
        public function get(string $path): string { return file_get_contents($path); }
        public function json(string $path): array { return json_decode(file_get_contents($path), true); }
        public function getRequire(string $path): mixed { return require $path; }
        public function requireOnce(string $path): mixed { return require_once $path; }
        public function name(string $path): string { return pathinfo($path, PATHINFO_FILENAME); }
        public function extension(string $path): string { return pathinfo($path, PATHINFO_EXTENSION); }
        public function basename(string $path): string { return basename($path); }
        public function dirname(string $path): string { return dirname($path); }
        public function glob(string $pattern, int $flags = 0): array { return glob($pattern, $flags); }
        public function directories(string $directory): array { return glob("$directory/*", GLOB_ONLYDIR); }
        public function files(string $directory): array { return $this->described(array_filter(glob("$directory/*"), 'is_file'), $directory); }
        public function allFiles(string $directory): array { return $this->described(assay_files_under($directory), $directory); }

        private function described(array $paths, string $directory): array
        {
            return array_values(array_map(fn (string $path): \SplFileInfo => new \SplFileInfo($path, $directory), $paths));
        }
    }
}
