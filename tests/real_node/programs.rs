//! Functions that build a text, in the ways that code builds URLs.
//!
//! In a form, a capital letter after `#` stands for a part: `T` a text, `W` a word, `N` a number, `B`
//! a test, `L` a list, `V` something to assign a text to, `S` a statement, `J` one that may leave a
//! loop, and `I` a number that is fresh for each form.

#[rustfmt::skip]
const WORDS: &[&str] = &["'a'", "'b'", "'c'", "''", "'/'", "'/a'", "'a/b'", "'/b/c/'", "'ab-c'", "' a '"];

/// The forms of each part that hold no other such part, and then those that do.
#[rustfmt::skip]
const TEXTS: [&[&str]; 2] = [
    &["#W", "#W", "s", "s", "t", "o.k", "o.m", "id", "(opt ?? #W)", "(opt || #W)", "(table[s] ?? #W)"],
    &[
        "(#T + #T)", "`${#T}/${#T}`", "(#T + #N)", "(#B ? #T : #T)", "(#T || #T)", "(#T && #T)", "String(#N)",
        "#T.slice(#N)", "#T.slice(#N, #N)", "#T.substring(#N, #N)", "#T.substr(#N, #N)", "#T.charAt(#N)",
        "(#T.at(#N) ?? 'c')", "(#T[0] ?? 'c')", "#T.trim()", "#T.toUpperCase().toLowerCase()", "#T.concat(#T)",
        "#T.replace('a', #T)", "#T.replaceAll('/', #W)", "#T.replace(/\\/+$/, '')", "#T.replace(/^\\//, '')",
        "#T.replace(/(a)(b)?/g, '$1-')", "#T.replace(/[ab]/g, it => it + #W)", "encodeURIComponent(#W).toLowerCase()",
        "#L.join('/')", "#L.join()", "(#L[#N] ?? 'c')", "(#L.at(#N) ?? 'c')", "(#L.find(it => it === #T) ?? 'c')",
        "#L.reduce((all, it) => all + it, #T)", "(l.pop() ?? 'c')", "(l.shift() ?? 'c')",
        "(table[#T] || #T)", "(table[p ? 'a' : 'z'] ?? #T)", "({ ...o, k: #T }).k", "({ k: #T, ...o }).k",
        "({ ...o, k: undefined }.k ?? 'c')", "(({ k = #W, z = #W }) => k + z)(o)", "((x, y = #W) => x + y)(#T)",
        "((...all) => all.join('-'))(#T, #T)", "(() => { #S return #T })()", "new Child(#T).path(#T)",
        "(new Map([[#W, #T], [#W, #T]]).get(#T) ?? #W)", "early(#B, #T)", "(o.k = #T)", "(s += #T)",
    ],
];
#[rustfmt::skip]
const NUMBERS: [&[&str]; 2] = [
    &["0", "1", "2", "(-1)", "(-3)", "n"],
    &["(#N + #N)", "(#N - 1)", "#T.length", "#L.length", "#T.indexOf('/')", "(n++)", "(++n)", "(#B ? #N : #N)",
        "#L.indexOf(#T)", "#L.findIndex(it => it === #W)", "(~#N)", "#T.search(/b/)"],
];
#[rustfmt::skip]
const TESTS: [&[&str]; 2] = [
    &["p", "p", "q", "!p", "opt", "s", "flag", "(s === #W)", "(o.k !== #W)", "xs.length", "(xs.length > 0)", "(xs.length === 0)"],
    &[
        "!#B", "(#B && #B)", "(#B || #B)", "(#T === #T)", "(#T != #W)", "(#N < #N)", "(#N >= #N)", "#T.startsWith(#W)",
        "#T.endsWith(#W)", "#T.includes(#W)", "/^\\/?a/.test(#T)", "/b$/.test(#T)", "#L.includes(#T)", "table[#T]",
        "#L.some(it => it.includes('a'))", "#L.every(it => it)", "(#W in table)", "(typeof opt === 'string')",
        "#L.find(it => it.startsWith(id))", "new Set(#L).has(#T)",
    ],
];
#[rustfmt::skip]
const LISTS: [&[&str]; 2] = [
    &["l", "l", "xs", "[#W, #W]", "Object.keys(table)"],
    &[
        "[#T, #T, #T]", "[...#L, #T]", "#L.concat(#L)", "#L.map(it => it + #W)", "#L.map((it, at) => it + at)",
        "#L.filter(Boolean)", "[#T, opt].filter(Boolean)", "#L.filter(it => it !== #T)", "#L.slice(#N)", "[...#L].reverse()",
        "[...#L].sort()", "#T.split('/')", "#T.split('/', 2)", "Object.values(o)", "(#B ? #L : #L)", "Array.from(#L)",
        "#L.flatMap(it => [it, #W])", "[#T, ...(#B ? [#T] : [])]", "[...new Set([#W, #W, #W])]",
    ],
];
#[rustfmt::skip]
const STATEMENTS: [&[&str]; 2] = [
    &["#V = #T;", "#V += #T;", "#V += #W;", "l.push(#T);", "l.unshift(#W);", "n++;", "flag = #B;", "if (#B) return #T;"],
    &[
        "#S #S", "if (#B) { #S }", "if (#B) { #S } else { #S }", "if (#B) { #S return #T }", "[s, t] = [t, s];",
        "for (const x#I of [...#L]) { #V += x#I; #J }", "for (let i#I = 0; i#I < 3; i#I++) { #J #J }",
        "for (let i#I = 0; i#I < xs.length; i#I++) { #J }", "for (const k#I in table) { #J #V += k#I }",
        "{ let i#I = 0; do { #J } while (++i#I < 2) }", "[...#L].forEach(x => { #V += x });", "xs.forEach(x => { l.push(x) });",
        "switch (#T) { case 'a': #S case '/': #S break; case '': if (#B) break; #S default: #S }",
        "try { #S if (#B) throw 1; #S } catch { #S }", "try { check(#B); #S } catch { #S } finally { #V += #W }",
        "(() => { if (#B) return; #S })();", "set(o, #B, #T);", "Object.assign(o, { k: #T });", "l.reverse();", "l[0] = #T;",
        "{ const later = []; for (const x of [#W, #W]) later.push(() => x); #V = later[0]() }",
        "{ const later = []; for (let i = 0; i < 2; i++) later.push(() => 'a' + i); #V = later[0]() }",
        "{ const c#I = { ...o }; delete c#I.k; #V = c#I.k ?? #W }", "#V ||= #T;",
    ],
];
const JUMPS: &[&str] = &[
    "#S",
    "#S",
    "if (#B) break;",
    "if (#B) continue;",
    "if (#B) { #S break } #S",
    "if (#B) { #S continue } #S",
];
const VARIABLES: &[&str] = &["s", "s", "t", "o.k", "o.m"];

/// What a program may use, each with the name that tells whether it does.
#[rustfmt::skip]
const HELPERS: [(&str, &str); 5] = [
    ("table", "const table = { a: 'b', '/a': '/c', c: 'a/' };"),
    ("early", "function early(is, text) { if (is) return 'c'; return text + '/' }"),
    ("check", "function check(is) { if (is) throw new Error('c') }"),
    ("set(", "function set(object, is, text) { if (!is) return; object.m = text }"),
    ("Child", "class Base { root = '/a'; get base() { return this.root + '/' } path(x) { return this.base + x } }
      class Child extends Base { constructor(x) { super(); this.root += x } path(x) { return super.path(x) + '-' } }"),
];

/// The same seed gives the same program.
pub fn generate(seed: u64) -> String {
    let mut writer = Writer { state: seed, names: 0 };
    let form = [
        "#S return #T",
        "#S #S return s + o.k",
        "#S #S return `${t}|${o.m}|${l.join('|')}`",
        "return #T",
    ][seed as usize % 4];
    let body = writer.fill(form, 2 + seed / 4 % 2);
    let helpers: String = HELPERS.iter().filter(|it| body.contains(it.0)).map(|it| it.1).collect();
    let start =
        "let s = 'a', t = '/b', n = 0, flag = p; const o = { k: 'c', m: '' }, l = ['b', 'a'];";
    format!("(id, opt, p, q, xs) => {{ {start} {helpers}\n  {body} }}")
}

struct Writer {
    state: u64,
    names: u32,
}

impl Writer {
    /// A step of a linear congruential generator.
    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_add(1).wrapping_mul(6_364_136_223_846_793_005);
        (self.state >> 33) as usize % bound
    }

    fn fill(&mut self, form: &str, depth: u64) -> String {
        self.names += 1;
        let (name, mut pieces) = (self.names, form.split('#'));
        let mut code = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (part, rest) = piece.split_at(1);
            let level = usize::from(depth > 0 && self.below(4) > 0);
            let forms = match part {
                "I" => &[],
                "W" => WORDS,
                "V" => VARIABLES,
                "J" => JUMPS,
                "T" => TEXTS[level],
                "N" => NUMBERS[level],
                "B" => TESTS[level],
                "L" => LISTS[level],
                _ => STATEMENTS[level],
            };
            if forms.is_empty() {
                code += &name.to_string();
            } else {
                let form = forms[self.below(forms.len())];
                code += &self.fill(form, depth.saturating_sub(1));
            }
            code += rest;
        }
        code
    }
}
