//! What the nested build takes over from the outer one, so that both compile the very same crates.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use toml::{Table, Value, toml};

use crate::error::{At, Error, Result};
use crate::invocation::Invocation;

pub fn read_table(file: &Path) -> Result<Table> {
    let invalid = |error: toml::de::Error| Error::Manifest {
        path: file.to_owned(),
        problem: error.to_string(),
    };
    fs::read_to_string(file).at(file)?.parse().map_err(invalid)
}

/// The folder that all build scripts of the outer build can share, in every profile: the one above
/// the profile's own, which cargo marks with its lock.
pub fn target_dir(out_dir: &Path) -> Option<&Path> {
    out_dir.ancestors().find(|dir| dir.join(".cargo-lock").exists())?.parent()
}

/// The outer workspace. Cargo does not name it, so it is the nearest one that uses `package`: around the project that
/// is being built, the build's folder, or the package itself.
pub fn workspace(package: &str, out_dir: &Path, crate_dir: &Path) -> Option<PathBuf> {
    let entry = format!("name = \"{package}\"");
    let uses_package = |dir: &&Path| {
        fs::read_to_string(dir.join("Cargo.lock")).is_ok_and(|lock| lock.contains(&entry))
    };
    let project = Invocation::get().project();
    let places = project.as_deref().into_iter().chain([out_dir, crate_dir]);
    places.flat_map(Path::ancestors).find(uses_package).map(Path::to_owned)
}

/// Such a crate is no path dependency: its manifest may name folders that only its repository has.
pub fn is_vendored(crate_dir: &Path) -> bool {
    crate_dir.join(".cargo-checksum.json").exists()
}

/// The `[patch]` table of the outer workspace, with the toolkit's crates added.
pub fn patches(workspace: Option<&Path>) -> Table {
    let mut patches = workspace.and_then(declared_patches).unwrap_or_default();
    if let Value::Table(crates) = patches.entry("crates-io").or_insert(Table::new().into()) {
        crates.extend(
            env::vars_os()
                .filter_map(|(variable, dir)| toolkit_patch(variable.to_str()?, dir.to_str()?)),
        );
    }
    patches
}

fn declared_patches(workspace: &Path) -> Option<Table> {
    let mut patches =
        read_table(&workspace.join("Cargo.toml")).ok()?.get("patch")?.as_table()?.clone();
    for crates in patches.iter_mut().filter_map(|(_, crates)| crates.as_table_mut()) {
        crates
            .iter_mut()
            .filter_map(|(_, patch)| patch.as_table_mut())
            .for_each(|patch| anchor(patch, workspace));
    }
    Some(patches)
}

/// Each crate of the toolkit names its folder through `links`, in a variable that ends in
/// `WARPMAT_<CRATE>_DIR`.
fn toolkit_patch(variable: &str, dir: &str) -> Option<(String, Value)> {
    let (_, name) = variable.strip_prefix("DEP_")?.strip_suffix("_DIR")?.rsplit_once("WARPMAT_")?;
    let patch = (format!("warpmat-{}", name.to_lowercase()), toml! { path = dir }.into());
    (!is_vendored(Path::new(dir))).then_some(patch)
}

/// Makes a dependency's path, if it has one, start from `folder`.
fn anchor(dependency: &mut Table, folder: &Path) {
    if let Some(Value::String(path)) = dependency.get_mut("path") {
        *path = folder.join(&path).to_string_lossy().into_owned();
    }
}

/// The dependencies of the crate that is being compiled which have one of these names, other than
/// `warpmat`, each as it would stand in any other manifest.
pub fn dependencies(names: &[String]) -> Result<BTreeMap<String, Table>> {
    let Some(folder) = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from) else {
        return Ok(BTreeMap::new());
    };
    let manifest = Value::Table(read_table(&folder.join("Cargo.toml"))?);
    let targets =
        manifest.get("target").and_then(Value::as_table).into_iter().flat_map(Table::values);
    let lists = targets
        .chain([&manifest])
        .flat_map(|it| ["dev-dependencies", "dependencies"].map(|list| it.get(list)));
    let mut found = BTreeMap::new();
    for (key, declared) in lists.flatten().filter_map(Value::as_table).flatten() {
        let name = key.replace('-', "_");
        if name != "warpmat" && names.contains(&name) {
            let mut dependency = standing_alone(key, declared, &folder);
            let features = dependency.entry("features").or_insert(Value::Array(Vec::new()));
            if let Value::Array(features) = features {
                features.extend(forwarded(&manifest, key, env::args_os()));
            }
            found.insert(name, dependency);
        }
    }
    Ok(found)
}

/// The features of a dependency that those of the crate being compiled turn on, as far as a GPU can have them.
fn forwarded(
    manifest: &Value,
    dependency: &str,
    rustc: impl Iterator<Item = OsString>,
) -> Vec<Value> {
    let enabled = |argument: String| {
        let feature = argument.strip_prefix("feature=")?.trim_matches('"');
        manifest.get("features")?.get(feature)?.as_array()
    };
    let own = |entry: &Value| {
        let (owner, feature) = entry.as_str()?.split_once('/')?;
        let is_wanted =
            owner.trim_end_matches('?') == dependency && !["std", "alloc"].contains(&feature);
        is_wanted.then(|| feature.into())
    };
    rustc.flat_map(OsString::into_string).filter_map(enabled).flatten().filter_map(own).collect()
}

fn standing_alone(key: &str, declared: &Value, folder: &Path) -> Table {
    let mut own =
        declared.as_table().cloned().unwrap_or_else(|| toml! { version = (declared.clone()) });
    own.remove("optional");
    anchor(&mut own, folder);
    let inherited = |root: &Path| {
        let manifest = read_table(&root.join("Cargo.toml")).ok()?;
        Some(standing_alone(key, manifest.get("workspace")?.get("dependencies")?.get(key)?, root))
    };
    if let Some(mut whole) =
        own.remove("workspace").and_then(|_| folder.ancestors().find_map(inherited))
    {
        let lists = [whole.remove("features"), own.remove("features")].into_iter().flatten();
        whole.insert(
            "features".to_owned(),
            Value::Array(lists.filter_map(|it| it.as_array().cloned()).flatten().collect()),
        );
        return whole;
    }
    own.entry("package").or_insert(key.into());
    own
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dependency_gets_the_features_that_enabled_ones_name() {
        let manifest = toml! {
            [features]
            on = ["units/big", "units?/metric", "units/std", "other/small", "dep:units"]
            off = ["units/imperial"]
        };
        let rustc = ["--cfg", "feature=\"on\"", "off"].map(OsString::from);
        let features = forwarded(&manifest.into(), "units", rustc.into_iter());
        assert_eq!(features, ["big", "metric"].map(Value::from));
    }
}
