//! Which externals a selector names, and which of them are one element.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::config::{
    Config,
    selector::{ExternalTest, Selector},
};
use crate::extract::{
    graph::ExternalId,
    packages::{Ecosystem, External, Origin, normalise_pypi_name},
};

/// For each external, the first that is the same element, and that element's name. All parts of a
/// package are one element, but for those that a selector names.
pub fn elements(externals: &[External], config: &Config) -> Vec<(ExternalId, SmolStr)> {
    let mut firsts = FxHashMap::default();
    let element = |(id, external): (u32, &External)| {
        let parts = config.tests().filter_map(|test| match test {
            Selector::External(test) if !names_package(test, external) => {
                named_part(test, external)
            }
            _ => None,
        });
        let part = parts.max_by_key(|part| part.len()).map(SmolStr::new);
        let name = part.clone().unwrap_or_else(|| external.name.clone());
        (*firsts.entry(External { part, ..external.clone() }).or_insert(ExternalId(id)), name)
    };
    (0..).zip(externals).map(element).collect()
}

pub fn fits(test: &ExternalTest, external: &External) -> bool {
    let agrees = |wanted: Option<bool>, known| wanted.is_none() || wanted == known;
    external.origin == test.origin
        && agrees(test.dev, external.dev)
        && agrees(test.direct, external.direct)
        && (names_package(test, external) || named_part(test, external).is_some())
}

fn names_package(test: &ExternalTest, external: &External) -> bool {
    let fits = |name: &str| match external.ecosystem {
        Ecosystem::Npm | Ecosystem::Composer => test.any_case.fits(name),
        Ecosystem::Pypi if external.origin == Origin::Package => {
            test.normalised.fits(&normalise_pypi_name(name))
        }
        _ => test.exact.fits(name),
    };
    let name = external.package.as_ref().unwrap_or(&external.name);
    let short = ["node:", "python:", "ext-"].iter().find_map(|prefix| name.strip_prefix(prefix));
    fits(name) || (external.origin == Origin::Builtin && short.is_some_and(fits))
}

/// The shortest path inside the package that holds what is used, and that the test names.
fn named_part<'e>(test: &ExternalTest, external: &'e External) -> Option<&'e str> {
    let part = external.part.as_deref().filter(|_| test.is_path)?;
    let (separator, package_length) = match external.ecosystem {
        Ecosystem::Pypi => ('.', part.find('.')?),
        Ecosystem::Maven => ('.', 0),
        _ => ('/', external.name.len()),
    };
    let ends = part.match_indices(separator).map(|(end, _)| end).chain([part.len()]);
    ends.filter(|&end| end > package_length).map(|end| &part[..end]).find(|it| test.exact.fits(it))
}
