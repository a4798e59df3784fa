//! The parts of PHP, Laravel and popular packages that matter to routing, restated in PHP for the
//! interpreter. They are only as complete as finding routes needs; what they lack is unknown.

pub const SOURCES: [&str; 7] = [
    include_str!("language.php"),
    include_str!("helpers.php"),
    include_str!("foundation.php"),
    include_str!("facades.php"),
    include_str!("support.php"),
    include_str!("files.php"),
    include_str!("packages.php"),
];

/// What is declared in this namespace is global.
pub const BUILTIN_NAMESPACE: &str = "Assay\\Builtin";
