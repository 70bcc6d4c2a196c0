//! What a `Cargo.lock` says of its packages.

use std::path::Path;

use toml::{Table, Value, toml};

use crate::error::Result;
use crate::outer::read_table;

const CRATES_IO: &str = "registry+https://github.com/rust-lang/crates.io-index";

/// One that is no path dependency.
#[derive(PartialEq)]
pub struct Package {
    pub name: String,
    pub version: String,
    source: String,
}

pub fn packages(folder: &Path) -> Result<Vec<Package>> {
    let lock = read_table(&folder.join("Cargo.lock"))?;
    let package = |entry: &Value| {
        let text = |key| Some(entry.get(key)?.as_str()?.to_owned());
        Some(Package { name: text("name")?, version: text("version")?, source: text("source")? })
    };
    Ok(lock
        .get("package")
        .and_then(Value::as_array)
        .into_iter()
        .flatten()
        .filter_map(package)
        .collect())
}

impl Package {
    /// What a manifest says to depend on it.
    pub fn dependency(&self) -> Table {
        let mut dependency = toml! { version = (format!("={}", self.version)) };
        let mut set =
            |key: &str, value: &str| drop(dependency.insert(key.to_owned(), value.into()));
        if let Some(place) = self.source.strip_prefix("git+") {
            let mut parts = place.split('#').next().unwrap_or(place).split('?');
            set("git", parts.next().unwrap_or(place));
            if let Some((kind, name)) = parts.next().and_then(|reference| reference.split_once('='))
            {
                set(kind, &name.replace("%2F", "/"));
            }
        } else if self.source != CRATES_IO {
            set("registry-index", self.source.trim_start_matches("registry+"));
        }
        dependency
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dependency_names_the_source_that_the_lock_does() {
        let from = |source: &str| {
            Package { name: "k".into(), version: "1.2.3".into(), source: source.into() }
                .dependency()
        };
        assert_eq!(from(CRATES_IO), toml! { version = "=1.2.3" });
        let on_branch = toml! {
            version = "=1.2.3"
            git = "https://example.org/k"
            branch = "fix/a"
        };
        assert_eq!(from("git+https://example.org/k?branch=fix%2Fa#0123"), on_branch);
        assert_eq!(
            from("sparse+https://example.org/")["registry-index"].as_str(),
            Some("sparse+https://example.org/")
        );
    }
}
