//! Reads `go.mod` and `go.work`.

use smol_str::SmolStr;

use crate::extract::workspace::paths;

/// What either file says.
#[derive(Default)]
pub struct GoManifest {
    pub module: Option<SmolStr>,
    /// Each required module, and whether it is a direct requirement.
    pub requirements: Vec<(SmolStr, bool)>,
    /// The folder that `replace` gives for a module; `None` is outside the tree.
    pub replacements: Vec<(SmolStr, Option<String>)>,
    /// The folders that `use` names.
    pub members: Vec<String>,
}

impl GoManifest {
    pub fn parse(folder: &str, text: &str) -> Self {
        let place = |path: &str| paths::join(folder, &path.replace('\\', "/"));
        let (mut manifest, mut block) = (Self::default(), None);
        for line in text.lines() {
            let (code, comment) = line.split_once("//").unwrap_or((line, ""));
            let mut words = code.split([' ', '\t', '"', '`', '(', ')']).filter(|it| !it.is_empty());
            let Some(verb) = block.or_else(|| words.next()) else { continue };
            if code.contains(['(', ')']) {
                block = (!code.contains(')')).then_some(verb);
            }
            let Some(first) = words.next() else { continue };
            match verb {
                "module" => manifest.module = Some(first.into()),
                "require" => {
                    let direct = comment.split(';').next().map(str::trim) != Some("indirect");
                    manifest.requirements.push((first.into(), direct));
                }
                "replace" => {
                    let target = words.skip_while(|&word| word != "=>").nth(1);
                    let local = target.map(|it| place(it).filter(|_| it.starts_with('.')));
                    manifest.replacements.extend(local.map(|folder| (first.into(), folder)));
                }
                "use" => manifest.members.extend(place(first)),
                _ => {}
            }
        }
        manifest
    }
}
