//! The parts of PHP, Laravel and popular packages that matter to routing, restated in PHP for the
//! interpreter. They are only as complete as finding routes needs; what they lack is unknown.

/// Checked against the real functions. A call with an argument that the signature here does not
/// admit is unknown, so these declare only the parameters and types that they handle.
pub const LIBRARY: [&str; 4] = [
    include_str!("language.php"),
    include_str!("strings.php"),
    include_str!("arrays.php"),
    include_str!("collections.php"),
];

pub const SOURCES: [&str; 5] = [
    include_str!("helpers.php"),
    include_str!("foundation.php"),
    include_str!("facades.php"),
    include_str!("support.php"),
    include_str!("packages.php"),
];

/// Parsed when a class is asked for that the tree lacks, by how its folded name starts.
pub const ON_DEMAND: [(&[&str], &str); 6] = [
    (&["reflection"], include_str!("reflection.php")),
    (
        &[
            "splfileinfo",
            "directoryiterator",
            "filesystemiterator",
            "globiterator",
            "regexiterator",
            "recursive",
            "symfony\\component\\finder\\",
            "illuminate\\filesystem\\",
        ],
        include_str!("files.php"),
    ),
    (&["illuminate\\routing\\resourceregistrar"], include_str!("resource_registrar.php")),
    (&["nwidart\\"], include_str!("modules.php")),
    (&["backpack\\"], include_str!("backpack.php")),
    (&["spatie\\routeattributes\\"], include_str!("route_attributes.php")),
];

/// What is declared in this namespace is global.
pub const BUILTIN_NAMESPACE: &str = "Assay\\Builtin";
