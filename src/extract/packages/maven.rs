//! The JDK, and the Maven artifact behind a Java package. No jar is opened, so names must tell.

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use itertools::Itertools;
use pathfinding::directed::bfs::bfs_reach;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::{
    Ecosystem, External,
    manifests::{Folder, Manifest, Manifests, listing, with_status},
};
use crate::extract::{
    manifests::JavaModule,
    workspace::{FileId, Language},
};

const JDK: &str = "java jdk sun com.sun.management com.sun.net com.sun.source com.sun.tools \
    javax.accessibility javax.annotation.processing javax.crypto javax.imageio javax.lang.model \
    javax.management javax.naming javax.net javax.print javax.script javax.security javax.sound \
    javax.sql javax.swing javax.tools javax.xml.catalog javax.xml.crypto javax.xml.datatype \
    javax.xml.namespace javax.xml.parsers javax.xml.stream javax.xml.transform \
    javax.xml.validation javax.xml.xpath org.ietf.jgss org.w3c.dom org.xml.sax";

/// Common libraries whose packages do not start with their group, the longer prefix first.
const KNOWN: [(&str, &str); 14] = [
    ("com.fasterxml.jackson.annotation", "com.fasterxml.jackson.core:jackson-annotations"),
    ("com.fasterxml.jackson.core", "com.fasterxml.jackson.core:jackson-core"),
    ("com.fasterxml.jackson.databind", "com.fasterxml.jackson.core:jackson-databind"),
    ("com.google.common.jimfs", "com.google.jimfs:jimfs"),
    ("com.google.common.testing", "com.google.guava:guava-testlib"),
    ("com.google.common.truth", "com.google.truth:truth"),
    ("com.google.common", "com.google.guava:guava"),
    ("com.google.gson", "com.google.code.gson:gson"),
    ("lombok", "org.projectlombok:lombok"),
    ("okhttp3", "com.squareup.okhttp3:okhttp"),
    ("org.apache.commons.codec", "commons-codec:commons-codec"),
    ("org.apache.commons.io", "commons-io:commons-io"),
    ("org.apache.ibatis", "org.mybatis:mybatis"),
    ("org.joda.time", "joda-time:joda-time"),
];

/// Words of an artifact's name that its packages do not repeat.
const FILLERS: [&str; 7] = ["api", "core", "java", "client", "all", "spring", "starter"];

pub(super) fn external(folders: &[Folder], artifacts: &[SmolStr], name: &str) -> External {
    supplier(folders, artifacts, java_package(name)).with_part(name, true)
}

/// The words of a full name before the first capitalised one.
pub fn java_package(name: &str) -> &str {
    let words = name.split('.').take_while(|word| !word.starts_with(char::is_uppercase));
    &name[..words.map(|word| word.len() + 1).sum::<usize>().saturating_sub(1)]
}

fn supplier(folders: &[Folder], artifacts: &[SmolStr], package: &str) -> External {
    if JDK.split_whitespace().any(|prefix| is_within(package, prefix)) {
        return External::builtin(Ecosystem::Maven, package);
    }
    let known = KNOWN.iter().find(|it| is_within(package, it.0)).map(|it| it.1);
    let is_junit_4 = is_within(package, "org.junit")
        && !["jupiter", "platform", "vintage"].iter().any(|it| package.contains(it));
    let known = known.or(is_junit_4.then_some("junit:junit"));

    let fitting = artifacts.iter().filter_map(|name| {
        Some((name.as_str(), (likeness(name, package)?, listing(folders, name).is_some())))
    });
    match (known, &fitting.max_set_by_key(|it| it.1)[..]) {
        // With no build file, nothing says whether it is listed.
        (Some(name), _) if folders.is_empty() => {
            External { direct: None, ..with_status(folders, Ecosystem::Maven, name) }
        }
        (Some(name), _) | (None, &[(name, _)]) => with_status(folders, Ecosystem::Maven, name),
        _ => External::unattributed(Ecosystem::Maven, package),
    }
}

/// How well an artifact fits, if its group holds the package and its other words are all in it.
fn likeness(name: &str, package: &str) -> Option<(usize, usize, bool)> {
    let (group, artifact) = name.split_once(':').filter(|it| is_within(package, it.0))?;
    let has = |dotted: &str, word| dotted.split('.').any(|own| own == word);
    let telling = artifact.split(['-', '_', '.']).filter(|word| !has(group, *word));
    let (found, missing): (Vec<_>, Vec<_>) = telling.partition(|word| has(package, *word));
    let fits = missing.iter().all(|word| FILLERS.contains(word));
    fits.then_some((group.len(), found.len(), missing.is_empty()))
}

fn is_within(package: &str, prefix: &str) -> bool {
    package.strip_prefix(prefix).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

pub(super) fn manifest(folder: Folder) -> Option<Manifest> {
    let modules =
        folder.files().iter().filter_map(|&file| folder.read_with(file, JavaModule::read));
    let modules = modules.collect_vec();
    let dependencies = modules.iter().flat_map(|module| module.dependencies.iter().cloned());
    Some(Manifest::new(Some(&modules.last()?.name), dependencies))
}

/// Which modules of a tree each one is compiled against.
#[derive(Default)]
pub struct MavenModules {
    of_file: FxHashMap<FileId, usize>,
    /// By module: how deep its folder is, and the modules that it needs, directly or not.
    modules: Vec<(usize, FixedBitSet)>,
}

impl MavenModules {
    pub(super) fn new(manifests: &Manifests) -> Self {
        let workspace = manifests.workspace;
        let (mut of_file, mut chains) = (FxHashMap::default(), IndexMap::<_, Vec<Folder>>::new());
        // `relink` knows what it means if a module gets its first file, or loses its last.
        for file in workspace.unwatched().files_in(Language::Java) {
            let Some(own) = manifests.above(file, Ecosystem::Maven).next() else { continue };
            let entry = chains.entry(own.path());
            of_file.insert(file, entry.index());
            entry.or_insert_with(|| manifests.above(file, Ecosystem::Maven).collect());
        }
        let names = chains
            .values()
            .enumerate()
            .filter_map(|(at, it)| Some((it[0].manifest().name.as_ref()?, at)));
        let by_name = names.into_group_map();
        let direct = |chain: &Vec<Folder>| -> Vec<usize> {
            let listed = chain.iter().flat_map(|folder| folder.manifest().listed.keys());
            listed.filter_map(|name| by_name.get(name)).flatten().copied().collect()
        };
        let direct = chains.values().map(direct).collect_vec();
        let module = |(start, path): (usize, &&str)| {
            (
                path.split_terminator('/').count(),
                bfs_reach(start, |&it| direct[it].iter().copied()).collect(),
            )
        };
        Self { of_file, modules: chains.keys().enumerate().map(module).collect() }
    }

    /// Whether `other` is in the module of `file`, and whether in one that it needs.
    pub fn relation(&self, file: FileId, other: FileId) -> (bool, bool) {
        let both = self.of_file.get(&file).zip(self.of_file.get(&other));
        both.map_or((false, false), |(&own, &other)| {
            (own == other, self.modules[own].1.contains(other))
        })
    }

    /// How many folders lie above a file's module.
    pub fn depth(&self, file: FileId) -> usize {
        self.of_file.get(&file).map_or(0, |&module| self.modules[module].0)
    }
}
