//! PTX from elsewhere.

use warpmat::Result;
use warpmat::custom::Grid;

use crate::common::{assert_refused, device, skip};

const ADD_CONSTANT: &str = "
.version 7.0
.target sm_75
.address_size 64
.visible .entry add_constant(.param .u64 values, .param .u32 constant) {
    .reg .b32 %r<3>;
    .reg .b64 %rd<2>;
    ld.param.u64 %rd0, [values];
    ld.param.u32 %r0, [constant];
    mov.u32 %r1, %tid.x;
    mad.wide.u32 %rd1, %r1, 4, %rd0;
    red.global.add.u32 [%rd1], %r0;
    ret;
}";

#[test]
fn any_ptx_runs_on_our_arrays() -> Result<()> {
    let dev = device();
    let mut values = dev.vector(&[1u32, 2, 3])?;
    let (grid, arguments) = (Grid::from(1).threads([3, 1, 1]), (values.data_mut(), 10u32));
    // SAFETY: these are the kernel's parameters, and each thread has a value.
    let run = |ptx, entry| unsafe { dev.run_ptx(ptx, entry, grid, arguments) };
    assert_eq!(dev.raw_stream().is_none(), dev.is_simulator());
    if dev.is_simulator() {
        assert_refused(run(ADD_CONSTANT, "add_constant"), &["`add_constant`", "cannot run PTX"]);
        skip("running PTX needs a GPU");
        return Ok(());
    }
    assert_refused(run(ADD_CONSTANT, "other"), &["`other`", "no such entry"]);
    assert_refused(run(&ADD_CONSTANT[..120], "add_constant"), &["`add_constant`", "line"]);
    run(ADD_CONSTANT, "add_constant")?;
    assert_eq!(values.to_vec()?, [11, 12, 13]);
    Ok(())
}
