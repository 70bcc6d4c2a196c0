//! Assembling PTX with NVIDIA's `ptxas`, to learn with no GPU what a kernel uses.

#[path = "../../host/device/cuda/overlap.rs"]
mod overlap;
#[path = "../../host/device/cuda/variant.rs"]
mod variant;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use crate::process::{Run, command, parallel_map, say};
use crate::{Result, in_workspace, tools};

/// Architectures of cards, each with the build that it runs.
const CARDS: [(&str, &str); 5] = [
    ("sm_75", "sm_75"),
    ("sm_80", "sm_80"),
    ("sm_86", "sm_80"),
    ("sm_90", "sm_90"),
    ("sm_120", "sm_90"),
];
/// No other card loads the kernels that have this target.
const WARP_GROUPS: (&str, &str) = ("sm_90", ".target sm_90a");

const AT_ONCE: usize = 16;

/// The PTX file of one kernel.
pub struct Kernel {
    pub name: String,
    /// Of the card to assemble it for.
    pub arch: String,
    pub path: PathBuf,
}

/// Machine code, and what it uses.
pub struct Assembled {
    pub cubin: PathBuf,
    pub resources: Resources,
}

/// All but `registers` are in bytes. Shared memory that a launch asks for is not counted.
#[derive(Debug, PartialEq)]
pub struct Resources {
    registers: u32,
    shared: u32,
    stack: u32,
    spills: u32,
}

impl Resources {
    /// Reads the report of `ptxas -v`, which has a stack line for each function in the file.
    fn parse(report: &str) -> Result<Self> {
        let total = |label: &str| -> Option<u32> {
            let number_before = |(at, _)| report[..at].rsplit(' ').next()?.parse::<u32>().ok();
            let numbers = report.match_indices(label).filter_map(number_before);
            numbers.reduce(|a, b| a + b)
        };
        let required = |label| total(label).ok_or(format!("ptxas told no{label}:\n{report}"));
        Ok(Self {
            registers: required(" registers")?,
            shared: total(" bytes smem").unwrap_or(0),
            stack: required(" bytes stack frame")?,
            spills: required(" bytes spill stores")? + required(" bytes spill loads")?,
        })
    }

    fn uses_local_memory(&self) -> bool {
        self.stack > 0 || self.spills > 0
    }
}

impl fmt::Display for Resources {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "{:>3} registers {:>6} B static shared {:>4} B stack {:>4} B spills",
            self.registers, self.shared, self.stack, self.spills
        )
    }
}

/// What the driver of a `card` is given. A kernel that has variants is never loaded without one, and names its heaviest.
fn as_loaded(mut ptx: String, card: &str) -> Result<String> {
    if let Some(number) = ptx.lines().find_map(|line| line.strip_prefix("// heaviest variant ")) {
        ptx = variant::put_in(&ptx, number.parse()?);
    }
    if card.trim_start_matches("sm_").parse::<u32>()? < overlap::SINCE {
        return Ok(ptx);
    }
    Ok(overlap::with_wait(&ptx).ok_or("some PTX has no entry")?)
}

/// A kernel as a card gets it, in the cache.
struct Source {
    target: String,
    file: PathBuf,
    /// Its functions' names may be those of another kernel's.
    must_be_alone: bool,
}

impl Source {
    fn new(kernel: &Kernel, version: &str, cache: &Path) -> Result<Self> {
        let text = as_loaded(fs::read_to_string(&kernel.path)?, &kernel.arch)?;
        // A kernel with warp groups names a variant of its architecture.
        let own = text.lines().find_map(|line| line.strip_prefix(".target "));
        let target = own.filter(|own| own.starts_with(&kernel.arch)).unwrap_or(&kernel.arch);
        let mut hasher = DefaultHasher::new();
        (version, &text, target).hash(&mut hasher);
        let file = cache.join(format!("{:016x}.ptx", hasher.finish()));
        fs::write(&file, &text)?;
        Ok(Self {
            target: target.into(),
            file,
            must_be_alone: text.contains(".func") || text.contains("\n.global"),
        })
    }

    fn report(&self) -> PathBuf {
        self.file.with_extension("txt")
    }
}

/// Leaves a report for each of `sources`, which have one target, and the code of all beside the first.
fn run_ptxas(sources: &[(&Kernel, &Source)]) -> Result {
    let (_, first) = sources[0];
    let output = command(tools::cuda("ptxas")?)
        .args(["--verbose", "--gpu-name", &first.target, "--output-file"])
        .arg(first.file.with_extension("cubin"))
        .args(sources.iter().map(|(_, source)| &source.file))
        .capture()?;
    let report = String::from_utf8([output.stdout, output.stderr].concat())?;
    sources.iter().try_for_each(|(kernel, source)| {
        let mut parts = report.split("Compiling entry function ");
        let own = parts.find(|part| part.starts_with(&format!("'{}'", kernel.name)));
        let own = if sources.len() == 1 { Some(&*report) } else { own };
        Ok(fs::write(
            source.report(),
            own.ok_or(format!("ptxas told nothing of {}", kernel.name))?,
        )?)
    })
}

/// Assembles the kernels on all cores, but for those whose text was assembled before. Unless it `keeps_code`, ptxas gets
/// many at a time, as it takes longer to start than to assemble most.
pub fn assemble(kernels: &[Kernel], keeps_code: bool) -> Result<Vec<Assembled>> {
    let version = command(tools::cuda("ptxas")?).arg("--version").read()?;
    let cache =
        in_workspace(if keeps_code { "target/ptxas-cache/code" } else { "target/ptxas-cache" });
    fs::create_dir_all(&cache)?;
    let sources = parallel_map(kernels, |kernel| Source::new(kernel, &version, &cache))?;
    let mut new: Vec<_> =
        kernels.iter().zip(&sources).filter(|(_, it)| !it.report().exists()).collect();
    new.sort_by_key(|(_, source)| (source.must_be_alone, &source.target));
    let alike =
        new.chunk_by(|(_, a), (_, b)| a.target == b.target && !b.must_be_alone && !keeps_code);
    parallel_map(&Vec::from_iter(alike.flat_map(|it| it.chunks(AT_ONCE))), |batch| {
        run_ptxas(batch)
    })?;
    let assembled = |source: &Source| {
        let resources = Resources::parse(&fs::read_to_string(source.report())?)?;
        Ok(Assembled { cubin: source.file.with_extension("cubin"), resources })
    };
    sources.iter().map(assembled).collect()
}

/// Fails if any PTX that the builder wrote does not assemble, or has a stack frame or a spill.
pub fn refuse_local_memory(out_dir: &Path) -> Result {
    let mut kernels = Vec::new();
    for (card, build) in CARDS {
        kernels.extend(kernels_in(out_dir, build, card)?);
    }
    let mut offenders = String::new();
    for (kernel, Assembled { resources, .. }) in kernels.iter().zip(assemble(&kernels, false)?) {
        if resources.uses_local_memory() {
            offenders += &format!("\n  {} {resources}  {}", kernel.arch, kernel.name);
        }
    }
    if !offenders.is_empty() {
        return Err(format!("these kernels use local memory:{offenders}").into());
    }
    say(&format!("{} PTX files: no stack frame, no spill", kernels.len()));
    Ok(())
}

fn kernels_in(out_dir: &Path, arch: &str, card: &str) -> Result<Vec<Kernel>> {
    let folder = out_dir.join("ptx").join(arch);
    // The file of a kernel that was renamed or removed stays behind, but leaves the index.
    let index = fs::read_to_string(out_dir.join("kernels.rs"))?;
    let mut kernels = Vec::new();
    for entry in fs::read_dir(&folder).into_iter().flatten() {
        let entry = entry?;
        if let Some(name) = entry.file_name().to_string_lossy().strip_suffix(".ptx")
            && index.contains(&format!("{arch}/{name}.ptx"))
            && (card == WARP_GROUPS.0 || !fs::read_to_string(entry.path())?.contains(WARP_GROUPS.1))
        {
            kernels.push(Kernel { name: name.into(), arch: card.into(), path: entry.path() });
        }
    }
    if kernels.is_empty() {
        return Err(format!("no PTX in {}", folder.display()).into());
    }
    kernels.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(kernels)
}

#[cfg(test)]
mod tests {
    use super::Resources;

    #[test]
    fn a_called_function_counts_towards_the_stack() {
        let report = "\
ptxas info    : Function properties for helper
    16 bytes stack frame, 4 bytes spill stores, 8 bytes spill loads
ptxas info    : Function properties for entry
    0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
ptxas info    : Used 32 registers, used 1 barriers, 1024 bytes smem";
        let expected = Resources { registers: 32, shared: 1024, stack: 16, spills: 12 };
        assert_eq!(Resources::parse(report).unwrap(), expected);
    }

    #[test]
    fn an_unknown_report_is_no_clean_bill() {
        assert!(Resources::parse("ptxas info    : 0 bytes gmem").is_err());
    }
}
