//! Reads the arguments of [`CudaBuilder::build_args`](crate::CudaBuilder::build_args). The nested cargo builds a
//! wrapper, not the kernel crate, so they cannot be passed on as they are.

use std::path::Path;

use crate::error::{Error, Result};
use crate::outer;

pub struct BuildArgs {
    pub features: Vec<String>,
    pub keeps_defaults: bool,
    /// Those that count as if the outer cargo had them.
    pub for_cargo: Vec<String>,
}

impl BuildArgs {
    pub fn parse(arguments: &[String], crate_dir: &Path) -> Result<Self> {
        let mut parsed = Self { features: Vec::new(), keeps_defaults: true, for_cargo: Vec::new() };
        let refused = |argument: &str, why: &str| Error::Options {
            problem: format!("`{argument}` in `CudaBuilder::build_args` {why}"),
        };
        let mut arguments = arguments.iter().map(String::as_str);
        while let Some(argument) = arguments.next() {
            let (name, joined) = argument.split_once('=').unzip();
            let mut value = || {
                joined
                    .or_else(|| arguments.next())
                    .ok_or_else(|| refused(argument, "lacks its value"))
            };
            match name.unwrap_or(argument) {
                "--features" | "-F" => {
                    let names = value()?.split([',', ' ']).filter(|name| !name.is_empty());
                    parsed.features.extend(names.map(str::to_owned));
                }
                "--all-features" => parsed.features.extend(declared_features(crate_dir)?),
                "--no-default-features" => parsed.keeps_defaults = false,
                "--config" => parsed.for_cargo.push(format!("--config={}", value()?)),
                "--locked" | "--offline" | "--frozen" | "--release" => {
                    parsed.for_cargo.push(argument.to_owned());
                }
                _ => {
                    let why = "is not supported: it takes cargo's options for features, `--config`, \
                               `--locked`, `--offline`, `--frozen` and `--release`";
                    return Err(refused(argument, why));
                }
            }
        }
        Ok(parsed)
    }
}

/// An optional dependency is a feature too, unless one names it with `dep:`.
fn declared_features(crate_dir: &Path) -> Result<Vec<String>> {
    let manifest = outer::read_table(&crate_dir.join("Cargo.toml"))?;
    let table = |name| manifest.get(name).and_then(toml::Value::as_table).into_iter().flatten();
    let is_implicit = |(name, dependency): &(&String, &toml::Value)| {
        let mut enabled = table("features").filter_map(|(_, list)| list.as_array()).flatten();
        dependency.get("optional").and_then(toml::Value::as_bool) == Some(true)
            && !enabled.any(|it| it.as_str() == Some(&format!("dep:{name}")))
    };
    let features = table("features").chain(table("dependencies").filter(is_implicit));
    Ok(features.map(|(name, _)| name.clone()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(arguments: &[&str], crate_dir: &Path) -> Result<BuildArgs> {
        BuildArgs::parse(&Vec::from_iter(arguments.iter().map(|&it| it.to_owned())), crate_dir)
    }

    #[test]
    fn features_are_told_from_cargos_own_options() {
        let arguments = ["-F", "a b", "--features=c,d", "--config", "x=1", "--no-default-features"];
        let parsed = parse(&arguments, Path::new("")).unwrap();
        assert_eq!(parsed.features, ["a", "b", "c", "d"]);
        assert_eq!(parsed.for_cargo, ["--config=x=1"]);
        assert!(!parsed.keeps_defaults);
    }

    #[test]
    fn all_features_are_those_of_the_manifest() {
        let folder = tempfile::tempdir().unwrap();
        let manifest = "features.a = ['dep:hidden']\n[dependencies]\nalways = '1'\n\
                        hidden.optional = true\nplain.optional = true";
        std::fs::write(folder.path().join("Cargo.toml"), manifest).unwrap();
        assert_eq!(parse(&["--all-features"], folder.path()).unwrap().features, ["a", "plain"]);
    }

    #[test]
    fn an_argument_that_cannot_be_followed_is_refused() {
        for (argument, why) in [("--target=x", "is not supported"), ("-F", "lacks its value")] {
            let message = parse(&[argument], Path::new("")).err().unwrap().to_string();
            assert!(message.contains(argument) && message.contains(why), "{message}");
        }
    }
}
