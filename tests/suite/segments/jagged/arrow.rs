//! To and from Arrow's list arrays.

use std::sync::Arc;

use arrow_array::types::Int32Type;
use arrow_array::{FixedSizeListArray, Int32Array, LargeListArray, ListArray};
use arrow_buffer::OffsetBuffer;
use arrow_schema::{DataType, Field};
use warpmat::{Jagged, Result};

use super::{assert_rows, sample};
use crate::common::{Sample, assert_refused, device, for_each_element};

#[test]
fn every_element_type_comes_back_whole_or_sliced() -> Result<()> {
    fn check<T: Sample>() -> Result<()> {
        let dev = device();
        let (rows, jagged) = sample::<T>(&dev, &[3, 0, 11, 1, 0])?;
        let lists = jagged.to_arrow()?;
        for (start, len) in [(0, 5), (2, 2), (1, 1), (5, 0)] {
            let sliced = Jagged::from_arrow(&dev, &lists.slice(start, len))?;
            assert_rows(&sliced, &rows[start..start + len], "sliced")?;
        }
        Ok(())
    }
    for_each_element!(check());
    Ok(())
}

#[test]
fn fixed_size_lists_are_lists_too() -> Result<()> {
    let rows = [[1, 2], [3, 4], [5, 6]].map(|row| Some(row.map(Some)));
    let lists = FixedSizeListArray::from_iter_primitive::<Int32Type, _, _>(rows, 2).slice(1, 2);
    assert_rows(&Jagged::from_arrow(&device(), &lists)?, &[vec![3, 4], vec![5, 6]], "fixed")
}

#[test]
fn nulls_are_kept_or_refused_by_place() -> Result<()> {
    let dev = device();
    // [[9], [1, null], null over [7, 8], [3]]
    let lists = ListArray::new(
        Arc::new(Field::new_list_field(DataType::Int32, true)),
        OffsetBuffer::from_lengths([1, 2, 2, 1]),
        Arc::new(Int32Array::from(vec![Some(9), Some(1), None, Some(7), Some(8), Some(3)])),
        Some(vec![true, true, false, true].into()),
    );
    assert_refused(Jagged::<i32>::from_arrow(&dev, &lists), &["list 1", "from_arrow_with_nulls"]);
    assert_refused(Jagged::<i32>::from_arrow(&dev, &lists.slice(2, 2)), &["list 0"]);
    assert_rows(&Jagged::from_arrow(&dev, &lists.slice(3, 1))?, &[vec![3]], "past the nulls")?;

    let (jagged, validity) = Jagged::<i32>::from_arrow_with_nulls(&dev, &lists.slice(1, 3))?;
    assert_eq!(jagged.filter(&validity.elements)?.sum()?.to_vec()?, [1, 0, 3]);
    let expected = [Some(vec![Some(1), None]), None, Some(vec![Some(3)])];
    let expected = LargeListArray::from_iter_primitive::<Int32Type, _, _>(expected);
    assert_eq!(jagged.to_arrow_with_nulls(&validity)?, expected);
    let other = Jagged::from_rows(&dev, &[[1]])?;
    assert_refused(other.to_arrow_with_nulls(&validity), &["[1, 1]", "[3, 3]"]);
    Ok(())
}

#[test]
fn other_types_are_refused() -> Result<()> {
    let dev = device();
    let flat = Int32Array::from(vec![1]);
    assert_refused(Jagged::<i32>::from_arrow(&dev, &flat), &["holds Int32", "lists"]);
    let lists = Jagged::from_rows(&dev, &[[1i32]])?.to_arrow()?;
    assert_refused(Jagged::<f32>::from_arrow(&dev, &lists), &["Int32", "f32"]);
    Ok(())
}
