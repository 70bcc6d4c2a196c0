//! Launches and kernels that must not compile. Each differs in one line from one that does.

macro_rules! cases {
    ($($name:ident, $verdict:literal: $line:literal;)*) => {$(
        #[doc = concat!("```", $verdict, "
            use warpmat_std::safe::{Phases, View, share};
            use warpmat_std::prelude::*;
            use warpmat_toolkit_tests::{rust_cuda::add, safe::*};
            let dev = warpmat::Device::simulator();
            let (mut x, y) = (dev.vector(&[1i32]).unwrap(), dev.vector(&[1i32]).unwrap());
            let (mut f, g) = (dev.vector(&[1f32]).unwrap(), dev.vector(&[1f32]).unwrap());
            ", $line, "
            ```")]
        mod $name {}
    )*};
}

cases! {
    all_that_is_allowed, "": "
        println!(\"not ambiguous\");
        dev.run(exchange::kernel(), [1], (&mut x, &y)).unwrap();
        dev.run_into(axpy::kernel(), (2.0, &g, &g), &mut f).unwrap();
        unsafe { dev.run_grid(add::kernel(), 0, (&g, &g, &mut f)) };
        #[kernel(tile = [8])] fn tiled(i: usize, x: &[f32]) -> impl Phases<f32> { share(x[i], |tile| tile[0]) }";
    too_few_arguments, "compile_fail,E0277": "dev.run(exchange::kernel(), [1], (&mut x,));";
    wrong_element, "compile_fail,E0271": "dev.run(exchange::kernel(), [1], (&mut x, &g));";
    wrong_scalar, "compile_fail,E0277": "dev.run(axpy::<f32>::kernel(), [1], (2.0f64, &g, &g));";
    wrong_rank, "compile_fail,E0271": "dev.run(must_be_positive::kernel(), [1, 1], (&g,));";
    writes_a_shared_borrow, "compile_fail,E0277": "dev.run(exchange::kernel(), [1], (&x, &y));";
    reads_what_it_writes, "compile_fail,E0502": "dev.run(exchange::kernel(), [1], (&mut x, &x));";
    output_is_an_input, "compile_fail,E0502": "dev.run_into(axpy::kernel(), (2.0, &f, &g), &mut f);";
    unsafe_kernel_run_as_safe, "compile_fail,E0308": "dev.run(add::kernel(), [1], (&g, &g, &mut f));";
    keeps_a_reference, "compile_fail,E0716": "#[kernel] fn keep(i: usize, x: &'static [f32]) {}";
    owns_past_the_edge, "compile_fail":
        "#[kernel(tile = [8])] fn tiled(i: usize, x: &mut f32) -> impl Phases<f32> { share(*x, |tile| tile[0]) }";
    phases_in_one_branch, "compile_fail,E0308": "
        #[kernel(tile = [8])] fn tiled(i: usize) -> impl Phases<f32> {
            if i == 0 { share(1.0, |tile| tile[0]) } else { share(1.0, |tile| tile[1]) }
        }";
    tile_past_a_block, "compile_fail,E0080": "
        #[kernel(tile = [(1 << 32) + 4])] fn tiled(i: usize) -> impl Phases<f32> { share(1.0, |tile| tile[4096]) }";
    safe_shared_static, "compile_fail": "#[warpmat_std::address_space(shared)] static UNWRITTEN: u32 = 0;";
    keeps_a_tile, "compile_fail": "
        #[kernel(tile = [8])] fn tiled(i: usize) -> impl Phases<f32> { share(1.0, |tile| tile).map(|tile| tile[0]) }";
}
