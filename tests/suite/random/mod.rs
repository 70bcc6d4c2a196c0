//! Random numbers: which ones come, and where they go.

mod statistics;

use warpmat::{ArrayRef, Element, Random, Result};
use warpmat_std::random::{Generator, philox4x32_10};

use crate::common::{self, assert_refused, assert_same};

/// From the file `kat_vectors` of Random123.
#[test]
fn philox_gives_its_published_answers() {
    assert_eq!(philox4x32_10([0; 4], [0; 2]), [0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8]);
    assert_eq!(philox4x32_10([!0; 4], [!0; 2]), [0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd]);
    assert_eq!(
        philox4x32_10([0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344], [0xa4093822, 0x299f31d0]),
        [0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1]
    );
}

#[test]
fn the_device_gives_the_first_published_answer() -> Result<()> {
    let words = Random::new(&common::device(), 0)?.integers::<u64, _>(.., [64])?.to_vec()?;
    assert_eq!([words[0], words[32]], [0xe169c58d_6627e8d5, 0x9b00dbd8_bc57ac4c]);
    Ok(())
}

/// The longest call has more items than any device launches threads for.
#[test]
fn each_number_depends_on_its_place_and_the_calls_before() -> Result<()> {
    let (dev, seed, stream) = (common::device(), 0x0123_4567_89ab_cdef, 9);
    let mut random = Random::with_stream(&dev, seed, stream)?;
    let longest = if dev.is_simulator() { 110_000 } else { 6_000_000 };
    let mut position = 0;
    for len in [1, 0, 127, 128, 129, longest, 5] {
        let number = |i: u64| {
            let item = position + i / 128 * 32 + i % 32;
            Generator::new(seed, stream, item).uniforms::<f32>()[i as usize % 128 / 32]
        };
        let expected: Vec<f32> = (0..len).map(number).collect();
        assert_same(&random.uniform(0.0..1.0, [len as usize])?.to_vec()?, &expected, len);
        position += len.div_ceil(128) * 32;
    }
    Ok(())
}

fn check_layouts<T: Element>(
    fill: impl Fn(&mut Random, &mut ArrayRef<T>) -> Result<()>,
) -> Result<()> {
    let (dev, mut first) = (common::device(), None);
    for mut stored in common::in_every_layout(&dev, &[9, 31], &[T::ZERO; 279], T::ZERO)? {
        fill(&mut Random::new(&dev, 3)?, &mut stored.view_mut())?;
        let values = stored.view().to_vec()?;
        assert_same(&values, first.get_or_insert_with(|| values.clone()), stored.name);
        let written = stored.storage.to_vec()?.into_iter().filter(|&x| x != T::ZERO).count();
        assert_eq!(written, values.len(), "{}", stored.name);
    }
    Ok(())
}

#[test]
fn the_layout_makes_no_difference() -> Result<()> {
    check_layouts::<f32>(|random, out| random.normal_into(0.0, 1.0, out))?;
    check_layouts::<f64>(|random, out| random.uniform_into(1.0..2.0, out))?;
    check_layouts::<u16>(|random, out| random.integers_into(1.., out))?;
    check_layouts::<u8>(|random, out| random.integers_into(1.., out))
}

#[test]
fn each_replay_draws_what_another_call_would() -> Result<()> {
    let dev = common::device();
    let (mut recorded, mut direct) = (Random::new(&dev, 8)?, Random::new(&dev, 8)?);
    let (recording, draws) = dev.record(|| recorded.normal(0.0, 1.0, [700]))?;
    for turn in 0..3 {
        assert_same(&draws.to_vec()?, &direct.normal(0.0, 1.0, [700])?.to_vec()?, turn);
        recording.try_replay()?;
    }
    Ok(())
}

#[test]
fn ranges_keep_to_their_ends() -> Result<()> {
    let mut random = Random::new(&common::device(), 1)?;
    let narrow = random.uniform(1.0..1.0f32.next_up(), [200])?;
    assert_eq!(narrow.to_vec()?, [1.0; 200]);
    assert_eq!(random.integers(i64::MIN..=i64::MIN, [3])?.to_vec()?, [i64::MIN; 3]);
    assert_eq!(random.integers(u32::MAX.., [3])?.to_vec()?, [u32::MAX; 3]);
    assert_eq!(random.normal(2.5, 0.0, [3])?.to_vec()?, [2.5; 3]);
    Ok(())
}

#[test]
fn bad_parameters_are_refused_and_draw_nothing() -> Result<()> {
    let dev = common::device();
    let mut random = Random::new(&dev, 1)?;
    assert_refused(random.uniform(1.0..1.0, [1]), &["uniform", "1.0..1.0", "empty"]);
    assert_refused(random.uniform(f32::MIN..f32::MAX, [1]), &["finite"]);
    assert_refused(random.uniform(0.0..f64::NAN, [1]), &["NaN"]);
    assert_refused(random.normal(0.0, -1.0, [1]), &["normal", "sd", "-1"]);
    assert_refused(random.normal(f64::INFINITY, 1.0, [1]), &["mean", "inf"]);
    assert_refused(random.integers(4..4, [1]), &["integers", "4..4", "empty"]);
    let mut elsewhere = warpmat::Device::simulator().vector(&[0.0])?;
    assert_refused(random.normal_into(0.0, 1.0, &mut elsewhere), &["opened apart"]);
    let fresh = Random::new(&dev, 1)?.integers::<i64, _>(.., [4])?;
    assert_eq!(random.integers::<i64, _>(.., [4])?.to_vec()?, fresh.to_vec()?);
    Ok(())
}
