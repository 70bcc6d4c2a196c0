//! Copies between an ordinary `Vec` and an existing array.

use crate::harness::{Suite, check, data};

/// 1 GiB of `f32`.
const LEN: usize = 1 << 28;

pub fn add_cases(suite: &mut Suite) {
    suite.case("upload", |dev, timer| {
        let host = data::uniform_f32(LEN, 1);
        let mut array = dev.vector(&vec![0.0f32; LEN])?;
        array.copy_from_host(&host)?;
        check::equal(&array.to_vec()?, LEN, |i| host[i]);
        timer.time(|| array.copy_from_host(&host))
    });

    suite.case("download", |dev, timer| {
        let values = data::uniform_f32(LEN, 1);
        let array = dev.vector(&values)?;
        let mut host = vec![0.0f32; LEN];
        array.copy_to_host(&mut host)?;
        check::equal(&host, LEN, |i| values[i]);
        timer.time(|| array.copy_to_host(&mut host))
    });
}
