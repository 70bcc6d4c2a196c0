//! How the outer cargo was called. It tells a build script none of this, but Linux does.

use std::os::unix::process::parent_id;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::{env, fs, iter};

/// From a macro, there may be a compiler and a wrapper or two between.
const NEAREST_ANCESTORS: usize = 4;

/// With no cargo above, it has no folder and no options.
#[derive(Default)]
pub struct Invocation {
    /// Where it was started, which decides the settings that it reads.
    pub folder: Option<PathBuf>,
    arguments: Vec<String>,
}

impl Invocation {
    pub fn get() -> &'static Self {
        static OUTER: LazyLock<Invocation> =
            LazyLock::new(|| Invocation::find().unwrap_or_default());
        &OUTER
    }

    fn find() -> Option<Self> {
        let cargo = fs::canonicalize(env::var_os("CARGO")?).ok()?;
        let of = |process: u32, what: &str| format!("/proc/{process}/{what}");
        let parent = |&process: &u32| {
            let status = fs::read_to_string(of(process, "status")).ok()?;
            status.lines().find_map(|line| line.strip_prefix("PPid:")?.trim().parse().ok())
        };
        let process = iter::successors(Some(parent_id()), parent).take(NEAREST_ANCESTORS).find(
            |&process| fs::read_link(of(process, "exe")).is_ok_and(|program| program == cargo),
        )?;
        let line = fs::read_to_string(of(process, "cmdline")).ok()?;
        Some(Self::new(fs::read_link(of(process, "cwd")).ok(), line.split('\0')))
    }

    fn new<'a>(folder: Option<PathBuf>, words: impl Iterator<Item = &'a str>) -> Self {
        Self {
            folder,
            arguments: words.take_while(|&word| word != "--").map(str::to_owned).collect(),
        }
    }

    /// As if it had been given these too.
    pub fn with(&self, arguments: &[String]) -> Self {
        Self { folder: self.folder.clone(), arguments: [&self.arguments, arguments].concat() }
    }

    fn has(&self, flag: &str) -> bool {
        self.arguments.iter().any(|argument| argument == flag || argument == "--frozen")
    }

    pub fn is_offline(&self) -> bool {
        self.has("--offline")
    }

    pub fn is_locked(&self) -> bool {
        self.has("--locked")
    }

    /// Of each use of an option, written with a space or with `=`.
    pub fn values_of(&self, option: &'static str) -> impl Iterator<Item = &str> {
        self.arguments.iter().enumerate().filter_map(move |(at, argument)| {
            match argument.strip_prefix(option)? {
                "" => self.arguments.get(at + 1).map(String::as_str),
                joined => joined.strip_prefix('='),
            }
        })
    }

    /// A path within the project that it builds.
    pub fn project(&self) -> Option<PathBuf> {
        Some(
            self.folder
                .as_ref()?
                .join(self.values_of("--manifest-path").next().unwrap_or_default()),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cargos_options_are_told_from_those_of_the_program_that_it_runs() {
        let of = |line: &str| Invocation::new(Some("/home".into()), line.split(' '));
        let run = of(
            "cargo run --locked --config a=1 --config=b.toml --manifest-path x/Cargo.toml -- --offline",
        );
        assert_eq!((run.is_locked(), run.is_offline()), (true, false));
        assert_eq!(Vec::from_iter(run.values_of("--config")), ["a=1", "b.toml"]);
        assert_eq!(run.project(), Some("/home/x/Cargo.toml".into()));
        assert!(of("cargo build --frozen").is_locked() && of("cargo build --frozen").is_offline());
    }
}
