//! The JDK, and the Maven artifact behind a Java package. No jar is opened, so names must tell.

use itertools::Itertools;

use super::{
    Ecosystem, External,
    manifests::{Folder, Manifest, with_status},
};
use crate::extract::manifests::JavaModule;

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

pub(super) fn external(folders: &[Folder], package: &str) -> External {
    if JDK.split_whitespace().any(|prefix| is_within(package, prefix)) {
        return External::builtin(Ecosystem::Maven, package);
    }
    let known = KNOWN.iter().find(|it| is_within(package, it.0)).map(|it| it.1);
    let is_junit_4 = is_within(package, "org.junit")
        && !["jupiter", "platform", "vintage"].iter().any(|it| package.contains(it));
    let known = known.or(is_junit_4.then_some("junit:junit"));
    let listed = folders.iter().flat_map(|folder| folder.manifest().listed.keys()).unique();
    let fitting = listed.filter_map(|name| Some((name.as_str(), likeness(name, package)?)));
    match (known, &fitting.max_set_by_key(|it| it.1)[..]) {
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
