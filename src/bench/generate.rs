//! A deterministic TypeScript repository of any size.

use std::{fs, path::Path};

use crate::files::interrupt;

const MODULES_PER_FOLDER: usize = 25;

/// Writes `files` source files: one shared helper, and modules that each call it and their two neighbours.
pub fn write(root: &Path, files: usize) -> anyhow::Result<()> {
    let source = root.join("src");
    fs::create_dir_all(&source)?;
    fs::write(source.join("shared.ts"), SHARED)?;
    let modules = files.saturating_sub(1);
    for index in 0..modules {
        let folder = source.join(folder_of(index));
        if index % MODULES_PER_FOLDER == 0 {
            interrupt::check()?;
            fs::create_dir_all(&folder)?;
        }
        fs::write(folder.join(format!("module{index}.ts")), module(index, modules))?;
    }
    Ok(())
}

const SHARED: &str = "\
/** Keeps a value within the range that every module works in. */
export function sharedHelper(value: number): number {
  return Math.max(0, Math.min(1000, Math.round(value)));
}
";

fn folder_of(index: usize) -> String {
    format!("area{}", index / MODULES_PER_FOLDER)
}

fn module(index: usize, modules: usize) -> String {
    let [before, after] = [index + modules - 1, index + 1].map(|neighbour| neighbour % modules);
    let (before_folder, after_folder) = (folder_of(before), folder_of(after));
    format!(
        "\
import {{ sharedHelper }} from '../shared';
import {{ step{before} as stepBefore }} from '../{before_folder}/module{before}';
import {{ step{after} as stepAfter }} from '../{after_folder}/module{after}';

export interface Reading{index} {{
  label: string;
  value: number;
}}

/** Spreads a value to both neighbours until the depth is used up. */
export function step{index}(value: number, depth: number): number {{
  const own = sharedHelper(value + {index});
  if (depth <= 0) {{
    return own;
  }}
  return own + stepBefore(own, depth - 1) + stepAfter(own, depth - 1);
}}

export class Meter{index} {{
  private readings: Reading{index}[] = [];

  record(label: string, value: number): void {{
    this.readings.push({{ label, value: step{index}(value, 1) }});
  }}

  total(): number {{
    return this.readings.reduce((sum, reading) => sum + reading.value, 0);
  }}
}}
"
    )
}
