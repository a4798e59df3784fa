// The trees behind the extract pages that show what is missing, tangled or crowded.

const php = (body) => `<?php\nnamespace App;\n${body}\n`;
const numbers = (count) => [...Array(count).keys()];

/** Handlers that are inherited, missing or out of sight, and uses that no edge shows. */
export const SHOP_TREE = {
  "composer.json": JSON.stringify({ require: { "laravel/framework": "^10.0" } }),
  "routes/web.php": `<?php
Route::get('own', [App\\Carts::class, 'show']);
Route::get('inherited', [App\\Carts::class, 'index']);
Route::get('renamed', [App\\Tills::class, 'total']);
Route::get('missing', [App\\Carts::class, 'destroy']);
Route::get('magic', [App\\Pages::class, 'about']);
Route::get('packaged', [App\\Logins::class, 'login']);
Route::get('closure', fn () => 1);
`,
  "app/Base.php": php(
    "class Base extends \\Illuminate\\Routing\\Controller { function index() {} }",
  ),
  "app/Sums.php": php("trait Sums { function sum() {} }"),
  "app/Carts.php": php("class Carts extends Base { use Sums; function show() {} }"),
  "app/Tills.php": php("class Tills extends Base { use Sums { sum as total; } }"),
  "app/Pages.php": php("class Pages extends Base { function __call($name, $arguments) {} }"),
  "app/Logins.php": php("class Logins extends Base { use \\Acme\\LogsIn; }"),
  "web/deep/down/cart.js": 'fetch("/missing");\n',
  "jobs/stock.py": `class Shelf:
    def __init__(self): ...
    def count(self): ...
    def restock(self): ...
    def dust(self): ...
class Fridge(Shelf):
    def count(self): ...
def audit(shelf: Shelf, other):
    shelf.count()
    shelf.count()
    other.restock()
    return Fridge()
`,
  "jobs/report.py": "def audit(): ...\n",
  "jobs/export.rb": "puts 1\n",
  "jobs/Till.java": "class Till {}\n",
};

export const TOOL_CALLS = [
  { time: 0, tool: "refs", arguments: '{"name":"Shelf"}', ms: 1200, tokens: 90, isError: false },
  { time: 60000, tool: "deps", arguments: '{"file":"x"}', ms: 300, tokens: 10, isError: true },
];

const LAYERS = numbers(42).map((at) => `part${at}`);

/** Each layer imports the next, in one ring, and the first. A package is used but not declared. */
export const RING_TREE = {
  ...Object.fromEntries(
    LAYERS.map((name, at) => [
      `src/${name}/index.js`,
      `import "../${LAYERS[(at + 1) % LAYERS.length]}/index.js";\nimport "../part0/kit.js";\nimport "undeclared";\n`,
    ]),
  ),
  "src/part1/packages.js": numbers(12)
    .map((at) => `import "package${at}";\n`)
    .join(""),
  "src/part0/kit.js": "export const kit = 1;\n",
  // Its path holds the whole path of another file.
  "old/src/part0/kit.js": "export const kit = 0;\n",
  "package.json": "{}",
  ".assay/architecture.jsonc": JSON.stringify({
    layers: LAYERS.map((name) => ({ name, selectors: [{ path: `src/${name}/**` }] })),
    policy: { cycles: "error" },
    rules: Object.fromEntries(LAYERS.map((name) => [name, LAYERS.filter((it) => it !== name)])),
  }),
};
