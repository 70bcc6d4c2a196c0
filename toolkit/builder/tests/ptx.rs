//! Reads the PTX of `fixture/`, so that a new compiler cannot bring a miscompile back unnoticed.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs, io};

use warpmat_builder::{Arch, CudaBuilder, Error, NvvmArch, Ptx};

fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("builder").join(name)
}

fn fixture(filter: &str) -> CudaBuilder {
    CudaBuilder::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixture"))
        .out_dir(scratch("fixture"))
        .architectures(&[Arch::Sm90])
        .only(filter)
}

/// The one build that most tests share. Without `rust-src`, says that the test was skipped.
fn built() -> Option<&'static Ptx> {
    static BUILT: LazyLock<Result<Ptx, Error>> =
        LazyLock::new(|| fixture("::built::").copy_to(scratch("all.ptx")).build_each());
    if let Err(Error::NoRustSource { .. }) = &*BUILT {
        let test = std::thread::current();
        // The harness would hide what `eprintln!` prints.
        let _ = writeln!(io::stderr(), "skipped {}: it needs rust-src", test.name()?);
        return None;
    }
    Some(BUILT.as_ref().unwrap())
}

fn ptx_of(name: &str) -> Option<String> {
    let kernel = built()?.kernels().find(|kernel| kernel.name == name).expect(name);
    Some(fs::read_to_string(&kernel.path).unwrap())
}

/// Asserts that the kernel has the instruction once, where the threads of both branches meet: after
/// the label that ends the first, and before the jump that starts the second.
#[track_caller]
fn assert_once_for_all_threads(kernel: &str, instruction: &str) {
    let Some(ptx) = ptx_of(kernel) else { return };
    let parts: Vec<_> = ptx.split(&format!("\n{instruction}")).collect();
    let [before, after] = parts[..] else { panic!("not one `{instruction}` in:\n{ptx}") };
    let jumps_past = |line: &str| {
        let label = line.split_once("bra").and_then(|(_, to)| to.split_whitespace().last());
        label.is_some_and(|label| after.contains(&label.replace(';', ":")))
    };
    assert!(!before.lines().any(jumps_past), "some threads skip `{instruction}` in:\n{ptx}");
}

#[test]
fn a_barrier_is_not_copied_into_branches() {
    for kernel in
        ["barrier", "barrier_in_helper", "barrier_in_big_helper", "barrier_in_dyn_closure"]
    {
        assert_once_for_all_threads(kernel, "bar.sync");
    }
}

#[test]
fn a_warp_operation_is_neither_copied_nor_moved_into_a_branch() {
    assert_once_for_all_threads("warp_sync", "bar.warp.sync");
    assert_once_for_all_threads("shuffle", "shfl.sync");
    assert_once_for_all_threads("vote", "vote.sync");
    assert_once_for_all_threads("tensor_product", "mma.sync");
    assert_once_for_all_threads("warp_max", "redux.sync");
    assert_once_for_all_threads("warp_sum", "redux.sync.add");
    assert_once_for_all_threads("group_product", "wgmma.commit_group");
}

#[test]
fn only_a_kernel_with_warp_groups_is_tied_to_one_card() {
    assert_holds("group_product", &[".version 8.0\n.target sm_90a\n"], &[]);
    assert_holds("tensor_product", &[".version 7.8\n.target sm_90\n"], &[]);
}

#[track_caller]
fn assert_holds(kernel: &str, present: &[&str], absent: &[&str]) {
    let Some(ptx) = ptx_of(kernel) else { return };
    assert!(present.iter().all(|text| ptx.contains(text)), "wanted {present:?} in:\n{ptx}");
    assert!(!absent.iter().any(|text| ptx.contains(text)), "wanted no {absent:?} in:\n{ptx}");
}

#[test]
fn atomics_keep_their_ordering() {
    let wanted = ["fence.acq_rel.gpu", "atom.relaxed.gpu", "ld.acquire.gpu", "st.release.gpu"];
    assert_holds("hand_over", &wanted, &[]);
    let wanted = ["atom.relaxed.sys.add.f32", "fence.sc.sys", "st.relaxed.sys"];
    assert_holds("for_the_host", &wanted, &[".gpu"]);
    assert_holds("ordered_count", &["fence.sc.sys;\natom.", ";\nfence.acq_rel.sys;"], &[]);
    assert_holds("relaxed_count", &["atom."], &["fence"]);
}

#[test]
fn accesses_are_wide_name_their_space_and_stay_in_registers() {
    let wanted = ["ld.global.nc.v4", "st.shared.v4", "ld.shared.v4", "st.global", "fma.rn.f32"];
    assert_holds("staged", &wanted, &[".local", "call"]);
    assert_holds("staged", &[".maxntid 128\n.minnctapersm 2\n{", "_2048[2048];"], &[]);
}

#[test]
fn local_memory_gets_a_warning() {
    let Some(built) = built() else { return };
    let warnings: Vec<_> = built.warnings().collect();
    let kernels = warnings.iter().map(|warning| warning.split('`').nth(1).unwrap());
    assert!(kernels.eq(["local_swap", "local_table"]), "{warnings:?}");
}

#[test]
fn float_maths_leaves_no_stack_frame() {
    assert_holds("power", &["ld.global", "trap;"], &[".local", "%SP"]);
}

#[test]
fn a_slice_is_a_pointer_and_a_length() {
    assert_holds("add", &[".entry add(", "add_param_4\n)", "ld.global", "st.global"], &[]);
}

#[test]
fn a_shared_static_leaves_global_memory() {
    assert_holds("shared_static", &[".shared .align 4"], &[".global "]);
    assert_holds("in_either_space", &["cvta.shared", "st.volatile.b32"], &[".global.b32"]);
}

#[test]
fn plain_pointers_name_their_space() {
    for kernel in ["shared_static", "raw_shared", "turned"] {
        let wanted = ["ld.global", "st.shared", "ld.shared", "st.global"];
        assert_holds(kernel, &wanted, &["\nld.b", "\nst.b", "\nld.v", "\nst.v"]);
    }
    assert_holds("rows", &["ld.global", "st.global"], &["\nld.b", "\nst.b", "\nld.v", "\nst.v"]);
}

#[test]
fn the_copy_is_one_module_of_all_kernels() {
    let Some(built) = built() else { return };
    let all = fs::read_to_string(scratch("all.ptx")).unwrap();
    assert_eq!(all.matches(".version").count(), 1);
    assert_eq!(all.matches(".entry").count(), built.kernels().count());
    let without_statics = all.split(".entry ").find(|entry| entry.starts_with("add(")).unwrap();
    assert!(without_statics.contains("st.global"), "{without_statics}");
}

#[test]
fn kernels_in_the_style_of_rust_cuda_build() {
    for twin in ["first_twin", "second_twin"] {
        assert_holds(twin, &[".shared .align 4"], &[]);
    }
    assert_holds("through_pointer", &["st.global"], &[]);
    assert_holds("local_swap", &["ld.local", "@%is_expected st.local"], &["atom."]);
    assert_holds("from_wide", &["st.global"], &["call"]);
    assert_holds("placed", &["%smid"], &[]);
}

#[test]
fn the_options_of_rust_cuda_reach_the_ptx() {
    let Some(_) = built() else { return };
    assert_holds("add", &["add.rn.f32"], &[".ftz"]);
    let _ = fs::remove_dir_all(scratch("options"));
    let builder = fixture("shows_options").out_dir(scratch("options")).arch(NvvmArch::Compute120);
    let builder = builder.build_args(&["--features", "number"]).release(false).fast_math();
    let file = builder.final_module_path(scratch("options/final.ll")).build().unwrap();
    let ptx = fs::read_to_string(file).unwrap();
    let fast = ["mul.ftz.f32", "add.ftz.f32", "sqrt.approx.ftz.f32", "div.full.ftz.f32"];
    for wanted in fast.iter().chain(&[".target sm_90\n", "271828", "trap;"]) {
        assert!(ptx.contains(wanted), "wanted {wanted} in:\n{ptx}");
    }
    let ir = fs::read_to_string(scratch("options/final.ll")).unwrap();
    assert!(ir.contains("ptx_kernel void @shows_options"), "{ir}");
}

#[test]
fn ptx_that_would_not_load_or_run_right_is_refused() {
    let Some(_) = built() else { return };
    for (kernel, cure) in [
        ("missing_function", "`erf`, which does not exist on a GPU"),
        ("outlined_barrier", "#[inline(always)]"),
        ("barrier_by_hand", "thread::sync_threads"),
        ("much_shared", "65536 bytes of shared memory"),
        ("large_static", "49168 bytes of shared memory"),
        ("long_parameter", "8008 bytes of parameters"),
    ] {
        let message = fixture(kernel).build().expect_err(kernel).to_string();
        assert!(message.contains(kernel) && message.contains(cure), "{message}");
    }
}

#[test]
fn the_filter_none_builds_nothing_but_leaves_a_file_to_include() {
    let file = scratch("none/all.ptx");
    let builder = fixture("none").out_dir(scratch("none")).copy_to(&file);
    assert_eq!(builder.clone().build_each().unwrap().kernels().count(), 0);
    assert_eq!(builder.build().unwrap(), file);
    assert_eq!(fs::read_to_string(file).unwrap(), "");
}

#[test]
fn a_build_for_optix_or_for_no_architecture_is_refused() {
    let error = fixture("").optix(true).build().unwrap_err();
    assert!(error.to_string().contains("OptiX"), "{error}");
    let error = fixture("").architectures(&[]).build().unwrap_err();
    assert!(error.to_string().contains("at least one"), "{error}");
}
