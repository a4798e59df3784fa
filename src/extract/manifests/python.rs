//! Reads `pyproject.toml`, and where a Python project says that its modules are.

use std::sync::LazyLock;

use regex::Regex;
use toml::Value;

use crate::extract::workspace::{Workspace, paths};

/// The settings of build tools, test runners and type checkers that list folders of modules.
const ROOT_LISTS: [&str; 9] = [
    "tool.setuptools.packages.find.where",
    "tool.hatch.build.sources",
    "tool.hatch.build.targets.wheel.sources",
    "tool.pdm.build.package-dir",
    "tool.maturin.python-source",
    "tool.uv.build-backend.module-root",
    "tool.pytest.ini_options.pythonpath",
    "tool.pytest.pythonpath",
    "tool.pyright.extraPaths",
];

/// Hatch lists packages, so the folder around each is a root.
const PACKAGE_LISTS: [&str; 2] =
    ["tool.hatch.build.packages", "tool.hatch.build.targets.wheel.packages"];

/// A folder that is the dotted `package`, or that holds top-level modules when that is empty.
pub struct PythonRoot {
    pub package: String,
    pub folder: String,
}

/// The roots that the project in `folder` declares. `Packages` reports a file that is not valid.
pub fn python_roots(workspace: &Workspace, folder: &str) -> Vec<PythonRoot> {
    let read = |name| workspace.read(workspace.find_in(folder, name)?).ok();
    let project = read("pyproject.toml").and_then(|text| toml::from_str::<Value>(&text).ok());
    let setups = ["setup.cfg", "setup.py"].map(|name| read(name).unwrap_or_default());
    let declared =
        project.iter().flat_map(project_roots).chain(setups.iter().flat_map(|it| setup_roots(it)));
    let root = |(package, path): (&str, &str)| {
        Some(PythonRoot { package: package.to_owned(), folder: paths::join(folder, path)? })
    };
    declared.filter_map(root).collect()
}

fn project_roots(project: &Value) -> Vec<(&str, &str)> {
    let strings = |key| {
        let value = toml_at(project, key);
        toml_items(value).chain(value).filter_map(Value::as_str)
    };
    let poetry = toml_items(toml_at(project, "tool.poetry.packages"));
    let unnamed = (ROOT_LISTS.into_iter().flat_map(strings))
        .chain(PACKAGE_LISTS.into_iter().flat_map(strings).map(paths::parent))
        .chain(poetry.filter_map(|package| package.get("from")?.as_str()));
    let named = toml_entries(project, "tool.setuptools.package-dir")
        .filter_map(|(package, path)| Some((package.as_str(), path.as_str()?)));
    unnamed.map(|path| ("", path)).chain(named).collect()
}

/// What `package_dir` and `where` say, as far as it is written out, in `setup.py` or `setup.cfg`.
fn setup_roots(text: &str) -> Vec<(&str, &str)> {
    static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        [
            r"package_dir\s*=[ \t]*(\{[^}]*\}|.*(?:\n[ \t]+\S.*)*)",
            r#"(?m)(?:['"]|^\s*)([\w.]*)(?:['"]\s*:\s*['"]|[ \t]*=[ \t]*)([\w./-]+)"#,
            r#"(?m)(?:^where[ \t]*=\s*|find_(?:namespace_)?packages\(\s*(?:where\s*=\s*)?['"])([\w./-]+)"#,
        ]
        .map(|pattern| Regex::new(pattern).expect("it is valid"))
    });
    if text.is_empty() {
        return Vec::new();
    }
    let [mapping, pair, search] = &*PATTERNS;
    let mappings = mapping.captures_iter(text).map(|found| found.extract::<1>().1[0]);
    let pairs = mappings.flat_map(|it| pair.captures_iter(it)).map(|it| it.extract::<2>().1.into());
    pairs.chain(search.captures_iter(text).map(|found| ("", found.extract::<1>().1[0]))).collect()
}

pub fn toml_at<'v>(value: &'v Value, dotted_key: &str) -> Option<&'v Value> {
    dotted_key.split('.').try_fold(value, |value, key| value.get(key))
}

pub fn toml_entries<'v>(
    value: &'v Value,
    dotted_key: &str,
) -> impl Iterator<Item = (&'v String, &'v Value)> + use<'v> {
    toml_at(value, dotted_key).and_then(Value::as_table).into_iter().flatten()
}

pub fn toml_items(list: Option<&Value>) -> impl Iterator<Item = &Value> {
    list.and_then(Value::as_array).into_iter().flatten()
}
