//! Tells tests from the code that ships, by path.

use crate::extract::workspace::{Language, paths};

/// The role `test` of rule files. Users' rules depend on this list, so it is fixed. It is wider than
/// [`is_test`], which must never take a part of the app for a test.
pub const TEST_GLOBS: [&str; 3] = [
    "**/{tests,test,__tests__,spec,specs,e2e,testing,cypress,__mocks__,__fixtures__}/**",
    "**/*.{test,spec,cy,e2e}.*",
    "**/{*_test.go,*_test.py,test_*.py,tests.py,conftest.py,*Test.php}",
];

/// Whether a file is a test, a story or a mock, by a name that no app code has.
pub fn is_test_by_name(path: &str) -> bool {
    let name = paths::file_name(path);
    match name.rsplit_once('.') {
        Some((stem, "go")) => stem.ends_with("_test"),
        Some((stem, "py")) => {
            stem.starts_with("test_") || stem.ends_with("_test") || stem == "conftest"
        }
        // `LabTest` may be a model.
        Some((_, "php" | "java")) => false,
        _ => {
            let marks = [".spec.", ".test.", ".test-d.", ".stories.", ".story.", ".cy."];
            marks.iter().any(|mark| name.contains(mark))
                || path.split('/').any(|it| matches!(it, "__tests__" | "__mocks__" | ".storybook"))
        }
    }
}

/// As [`is_test_by_name`], or by lying in a folder of tests.
pub fn is_test(path: &str) -> bool {
    let mut folders = paths::parent(path).split('/');
    let is_in_test_folder = if path.ends_with(".java") {
        // Only the source set counts, since a package may be called `test`.
        let set = folders.skip_while(|&it| it != "src").nth(1).unwrap_or_default();
        matches!(set, "test" | "testFixtures" | "it") || set.ends_with("Test")
    } else if Language::of(path).map_or(path.ends_with(".json"), |it| !it.is_script()) {
        folders.any(|it| matches!(it, "tests" | "Tests" | "test"))
    } else {
        // Below these, a folder called `tests` is a part of the app, such as a page about tests.
        folders
            .take_while(|it| !matches!(*it, "pages" | "Pages" | "views" | "components"))
            .any(|it| matches!(it, "tests" | "test" | "cypress" | "e2e" | "playwright"))
    };
    is_in_test_folder || is_test_by_name(path)
}

#[cfg(test)]
mod tests {
    use super::is_test;

    #[test]
    fn each_language_has_its_own_signs() {
        let tests = "a/b.spec.ts e2e/a.js a/b_test.go a/test_b.py Tests/A.php tests/composer.json \
                     components/a/tests/A.php a/src/test/java/A.java src/integrationTest/A.java";
        let others = "pages/tests/Index.vue views/tests/a.blade.php app/LabTest.php a/latest.go \
                      a/b.test.go src/main/java/test/A.java";
        assert_eq!(tests.split(' ').find(|path| !is_test(path)), None);
        assert_eq!(others.split(' ').find(|path| is_test(path)), None);
    }
}
