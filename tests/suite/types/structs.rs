//! Plain structs, and other elements of no word's size, are moved as their numbers would be.

use std::fmt::Debug;

use bytemuck::{Pod, Zeroable};
use warpmat::{
    Axis, Complex, Device, Jagged, Nullable, Partitions, Result, Storable, Triangle, ix,
};

use crate::common::{assert_refused, device, in_every_layout};

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct Hit {
    place: [f32; 2],
    layer: u32,
}

/// An element that stands for a number, with all its parts different. Zero has zero in every byte.
trait Numbered: Storable + PartialEq + Debug {
    fn of(number: u8) -> Self;
}

impl Numbered for u8 {
    fn of(number: u8) -> Self {
        number
    }
}

impl Numbered for Hit {
    fn of(number: u8) -> Self {
        Self { place: [number.into(), f32::from(number) * 0.5], layer: u32::from(number) * 3 }
    }
}

impl Numbered for Complex<f64> {
    fn of(number: u8) -> Self {
        Self::new(number.into(), f64::from(number) * 0.25)
    }
}

impl<const N: usize> Numbered for [u8; N] {
    fn of(number: u8) -> Self {
        std::array::from_fn(|i| number.wrapping_mul((2 * i + 1) as u8))
    }
}

fn numbered<T: Numbered>(len: u8) -> Vec<T> {
    (1..=len).map(T::of).collect()
}

/// Asserts that a list of moves gives for each type what it gives for the numbers themselves.
macro_rules! assert_moved_as_numbers {
    ($moves:ident) => {
        assert_moved_as_numbers!($moves: Hit, Complex<f64>, [u8; 3], [u8; 4], [u8; 320])
    };
    ($moves:ident: $($element:ty),*) => {{
        let (dev, expected) = (device(), $moves::<u8>(&device())?);
        $(for (step, (found, numbers)) in $moves::<$element>(&dev)?.iter().zip(&expected).enumerate() {
            let wanted: Vec<$element> = numbers.iter().copied().map(Numbered::of).collect();
            assert!(*found == wanted, "step {step} for {}", stringify!($element));
        })*
        Ok(())
    }};
}

fn moves_of_arrays<T: Numbered>(dev: &Device) -> Result<Vec<Vec<T>>> {
    let (mut results, picks) = (Vec::new(), dev.vector(&[4, -1, 0, 4])?);
    let mask = dev.vector(&[true, false, false, true, true, false])?;
    for mut stored in in_every_layout(dev, &[6, 6], &numbered::<T>(36), T::of(99))? {
        let m = stored.view();
        results.extend([
            m.transpose()?.to_vec()?,
            m.gather(ix![&picks, ..])?.to_vec()?,
            m.gather(ix![.., &picks])?.to_vec()?,
            m.gather(ix![&picks, &picks])?.to_vec()?,
            m.gather(ix![&mask, 1..])?.to_vec()?,
            m.take(&picks, Axis(1))?.to_vec()?,
            mask.select(&m, T::of(77))?.to_vec()?,
            dev.concatenate(&[&m, &m.t()], Axis(1))?.to_vec()?,
            m.roll(2, Axis(0))?.tril(-1)?.to_vec()?,
        ]);
        let mut m = stored.view_mut();
        m.scatter(ix![&picks, 2..4], &dev.matrix([4, 2], &numbered::<T>(8))?)?;
        m.scatter(ix![1, &mask], T::of(55))?;
        m.slice_mut(ix![2])?.copy_where(&mask, T::of(66))?;
        m.slice_mut(ix![3, ..2])?.fill(T::of(88))?;
        m.as_rank_mut::<warpmat::Rank<2>>()?.copy_triangle(Triangle::Upper)?;
        results.push(stored.storage.to_vec()?);
    }
    Ok(results)
}

fn moves_of_segments<T: Numbered>(dev: &Device) -> Result<Vec<Vec<T>>> {
    let values = dev.vector(&numbered::<T>(7))?;
    let jagged = Jagged::from_lengths(values.try_clone()?, &dev.vector(&[3, 0, 4])?)?;
    let padded = jagged.to_padded(T::of(99))?;
    let groups = Partitions::groups(&dev.vector(&[5, 2, 5, 5, 2, 9, 2])?)?;
    let gaps = Nullable::new(values.try_clone()?, dev.vector(&[1, 1, 0, 1, 0, 1, 1])?.cast()?)?;
    Ok(vec![
        padded.to_vec()?,
        Jagged::from_padded(&padded, &dev.vector(&[1, 4, 2])?)?.values().to_vec()?,
        jagged.gather(ix![&[2, 0, 2]])?.values().to_vec()?,
        jagged.spread(&values.slice(ix![4..])?)?.values().to_vec()?,
        groups.lag_or(&values, 1, T::of(99))?.to_vec()?,
        groups.split(&values)?.values().to_vec()?,
        groups.forward_fill(&gaps)?.values().to_vec()?,
    ])
}

#[test]
fn arrays_move_them() -> Result<()> {
    assert_moved_as_numbers!(moves_of_arrays)
}

#[test]
fn segments_and_groups_move_them() -> Result<()> {
    assert_moved_as_numbers!(moves_of_segments)
}

#[test]
fn errors_speak_of_the_array_and_not_of_its_words() -> Result<()> {
    let dev = device();
    let mut hits = dev.vector(&numbered::<Hit>(3))?;
    assert!(format!("{hits:?}").starts_with("Hit array of shape [3]"));
    assert_refused(hits.copy_from(&dev.vector(&numbered::<Hit>(2))?), &["[2]", "[3]"]);
    assert_refused(hits.gather(ix![&[3]]), &["index 3", "3"]);
    assert_refused(dev.full([1; 8], Hit::of(1)), &["leaves 7"]);
    assert_refused(dev.zeros::<[u8; 320], _>([1 << 56]), &["memory"]);
    Ok(())
}
