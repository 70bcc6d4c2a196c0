//! Reads the PTX of `ported/`, which builds only if the toolkit takes all of rust-cuda's habits.

use std::io::Write;
use std::path::Path;
use std::sync::LazyLock;
use std::{fs, io};

use warpmat_builder::{Arch, CudaBuilder, Error};

/// As a user's `.cargo/config.toml` may have them.
const CHECKS: [&str; 2] = [
    "--config=profile.release.package.warpmat-ported.overflow-checks=true",
    "--config=profile.release.package.warpmat-ported.debug-assertions=true",
];

fn ported() -> CudaBuilder {
    CudaBuilder::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/ported"))
        .out_dir(Path::new(env!("CARGO_TARGET_TMPDIR")).join("builder/ported"))
        .architectures(&[Arch::Sm90])
        .build_args(&CHECKS)
}

/// Without `rust-src`, says that the tests were skipped.
fn module() -> Option<&'static str> {
    static MODULE: LazyLock<Option<String>> = LazyLock::new(|| {
        let built = ported().fast_math().build();
        if let Err(Error::NoRustSource { .. }) = built {
            // The harness would hide what `eprintln!` prints.
            let _ = writeln!(io::stderr(), "skipped the tests of ported/: they need rust-src");
            return None;
        }
        Some(fs::read_to_string(built.unwrap()).unwrap())
    });
    MODULE.as_deref()
}

#[track_caller]
fn assert_holds(kernel: &str, present: &[&str], absent: &[&str]) {
    let Some(module) = module() else { return };
    let ptx =
        module.split(".entry ").find(|it| it.starts_with(&format!("{kernel}("))).expect(kernel);
    assert!(present.iter().all(|text| ptx.contains(text)), "wanted {present:?} in:\n{ptx}");
    assert!(!absent.iter().any(|text| ptx.contains(text)), "wanted no {absent:?} in:\n{ptx}");
}

#[test]
fn a_profile_that_names_the_crate_adds_no_checks() {
    assert_holds("loop", &["atom.global.add"], &["trap"]);
}

#[test]
fn an_intrinsic_rounds_as_it_says_even_under_fast_math() {
    let wanted = ["add.rm.f32", "cvt.rp.f32.u64", "mul.rn.f32", "cvt.rz.f32.f64", "sqrt.rp.f64"];
    assert_holds("rounded", &wanted, &[]);
}

#[test]
fn the_low_level_modules_give_their_instructions() {
    let of_pointers =
        ["cvta.to.shared", "isspacep.shared", "atom.relaxed.sys.xor.b64", "fence.sc.sys"];
    assert_holds("inspecting", &of_pointers, &[]);
    let others = ["pmevent 3;", "brkpt;", "%clock64", "%total_smem_size", "%dynamic_smem_size"];
    assert_holds("inspecting", &others, &[]);
}

#[test]
fn the_module_keeps_what_is_looked_up_by_name() {
    let Some(module) = module() else { return };
    let names = [" SET_BY_THE_HOST[4]", " kept(", " dropped("];
    assert_eq!(names.map(|name| module.matches(name).count()), [1, 1, 0], "{module}");
}

#[test]
fn only_a_kernel_that_allocates_is_refused() {
    let Some(_) = module() else { return };
    let message = ported().features(["allocating"]).build().unwrap_err().to_string();
    assert!(message.contains("`allocating` allocates"), "{message}");
}
