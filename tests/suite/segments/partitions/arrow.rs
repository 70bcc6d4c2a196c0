//! Vectors with missing values to and from Arrow.

use arrow_array::{
    Array, BooleanArray, Date32Array, Float32Array, Float64Array, Int32Array, Int64Array,
    StringArray, UInt8Array, UInt32Array, UInt64Array,
};
use warpmat::{Nullable, Result};

use crate::common::{self, Sample, assert_refused};

fn round_trips<T: Sample, A: Array + From<Vec<Option<T>>>>() -> Result<()> {
    let dev = common::device();
    let values = common::values::<T>(100, 1);
    let with_gaps = values.iter().zip(common::values::<bool>(100, 2));
    let with_gaps: Vec<_> =
        with_gaps.map(|(&value, is_present)| is_present.then_some(value)).collect();
    for options in [with_gaps, values.into_iter().map(Some).collect(), vec![None; 100]] {
        let whole = A::from(options.clone());
        for range in [0..100, 3..70, 64..100, 9..9] {
            let slice = whole.slice(range.start, range.len());
            let column = Nullable::<T>::from_arrow(&dev, &slice)?;
            assert_eq!(column.to_vec()?, options[range]);
            assert_eq!(&column.to_arrow()?, &slice);
        }
    }
    Ok(())
}

#[test]
fn slices_with_nulls_go_there_and_back() -> Result<()> {
    round_trips::<f32, Float32Array>()?;
    round_trips::<f64, Float64Array>()?;
    round_trips::<i8, arrow_array::Int8Array>()?;
    round_trips::<i16, arrow_array::Int16Array>()?;
    round_trips::<u16, arrow_array::UInt16Array>()?;
    round_trips::<i32, Int32Array>()?;
    round_trips::<i64, Int64Array>()?;
    round_trips::<u32, UInt32Array>()?;
    round_trips::<u64, UInt64Array>()?;
    round_trips::<u8, UInt8Array>()?;
    round_trips::<bool, BooleanArray>()
}

#[test]
fn another_type_is_refused() {
    let dev = common::device();
    let read = |array: &dyn Array| Nullable::<i32>::from_arrow(&dev, array);
    assert_refused(read(&Float32Array::from(vec![1.0])), &["from_arrow", "Float32", "i32"]);
    assert_refused(read(&Date32Array::from(vec![1])), &["Date32", "cast"]);
    assert_refused(read(&StringArray::from(vec!["1"])), &["Utf8"]);
}
