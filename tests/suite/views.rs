//! Making arrays, viewing them and moving them to and from the host.

use warpmat::{AnyRank, ArrayView, Ellipsis, Ix, Matrix, NewAxis, Rank, Result, Slice, ix};

use crate::common::{
    Sample, assert_refused, assert_same, device, for_each_element, in_every_layout, values,
};

fn count_to(len: i32) -> Vec<i32> {
    (0..len).collect()
}

#[test]
fn every_element_type_makes_the_round_trip_in_every_layout() -> Result<()> {
    fn check<T: Sample>() -> Result<()> {
        for shape in [&[][..], &[0], &[1], &[1025], &[0, 3], &[3, 5, 7], &[2, 1, 2, 3, 2, 1, 2, 2]]
        {
            let values = values::<T>(shape.iter().product(), 1);
            for stored in in_every_layout(&device(), shape, &values, T::default())? {
                assert_eq!(stored.view().shape(), shape);
                assert_same(&stored.view().to_vec()?, &values, (stored.name, shape));
            }
        }
        Ok(())
    }
    for_each_element!(check());
    Ok(())
}

#[test]
fn ranges_mean_what_numpy_means() -> Result<()> {
    let a = device().vector(&count_to(7))?;
    assert_eq!(a.slice(ix![5..0;-2])?.to_vec()?, [5, 3, 1]);
    assert_eq!(a.slice(ix![1..5;-1])?.to_vec()?, []);
    assert_eq!(a.slice(ix![..;-3])?.to_vec()?, [6, 3, 0]);
    assert_eq!(a.slice(ix![-2..])?.to_vec()?, [5, 6]);
    assert_eq!(a.slice(ix![-99..99;4])?.to_vec()?, [0, 4]);
    assert_eq!(a.slice(ix![4..=-1])?.to_vec()?, [4, 5, 6]);
    assert_eq!(a.slice(ix![2..=0;-1])?.to_vec()?, [2, 1, 0]);
    assert_eq!(a.slice(ix![..=usize::MAX;u64::MAX])?.to_vec()?, [0]);
    assert_eq!(a.slice(ix![..;i64::MIN])?.to_vec()?, [6]);
    assert_eq!(a.slice(ix![-1])?.item()?, 6);
    Ok(())
}

#[test]
fn an_index_carries_the_rank() -> Result<()> {
    let a = device().array([2, 3, 4], &count_to(24))?;
    let plane: ArrayView<i32, Rank<2>> = a.slice(ix![.., .., 3])?;
    let row: ArrayView<i32, Rank<1>> = plane.t().slice(ix![1])?;
    let more: ArrayView<i32, Rank<3>> = a.slice(ix![0, NewAxis, Ellipsis, ..;-1])?;
    assert_eq!(row.to_vec()?, [7, 19]);
    assert_eq!(more.shape(), [1, 3, 4]);

    let mut index = Ix::new();
    index.push(Ellipsis);
    index.push(Slice::new(Some(-1), None, -2));
    let any: ArrayView<i32, AnyRank> = a.slice(index)?;
    assert_eq!(any.as_rank::<Rank<3>>()?.shape(), [2, 3, 2]);
    assert_refused(any.as_rank::<Rank<2>>(), &["[2, 3, 2]", "not 2"]);
    Ok(())
}

#[test]
fn a_copy_of_a_view_follows_its_strides() -> Result<()> {
    let m = device().matrix([3, 4], &count_to(12))?;
    let copy: Matrix<i32> = m.slice(ix![..2, 1..3])?.try_clone()?;
    assert!(copy.is_contiguous());
    assert_eq!(copy.to_vec()?, [1, 2, 5, 6]);
    Ok(())
}

#[test]
fn shapes_change_without_a_copy() -> Result<()> {
    let m = device().matrix([3, 4], &count_to(12))?;
    assert_eq!(
        m.reshape([2, 3, 2])?.permute(&[2, 0, 1])?.to_vec()?,
        [0, 2, 4, 6, 8, 10, 1, 3, 5, 7, 9, 11]
    );
    assert_eq!(m.slice(ix![.., ..;2])?.reshape([1, 2, 3])?.to_vec()?, [0, 2, 4, 6, 8, 10]);
    assert_eq!(m.t().reshape([2, 2, 3])?.to_vec()?, m.t().to_vec()?);
    assert_refused(m.t().reshape([12]), &["try_clone"]);
    assert_eq!(
        m.slice(ix![.., ..1])?.broadcast([2, 3, 2])?.to_vec()?,
        [0, 0, 4, 4, 8, 8].repeat(2)
    );
    for (above, expected) in
        [(0, &[0, 5, 10][..]), (2, &[2, 7]), (-1, &[4, 9]), (4, &[]), (isize::MIN, &[])]
    {
        assert_eq!(m.diagonal(above)?.to_vec()?, expected);
    }
    Ok(())
}

#[test]
fn blocks_and_runs_are_true_views() -> Result<()> {
    let mut m = device().matrix([3, 4], &count_to(12))?;
    m.submatrix_mut(1.., 2..=3)?.copy_from_host(&[-1, -2, -3, -4])?;
    m.tovector_mut([0, 3], 2)?.copy_from_host(&[-5, -6])?;
    assert_eq!(m.to_vec()?, [0, 1, 2, -5, -6, 5, -1, -2, 8, 9, -3, -4]);
    assert_eq!(m.submatrix(.., 1..3)?.tovector([2, 0], 2)?.to_vec()?, [9, -3]);
    assert_eq!(m.tovector([1, 0], 0)?.to_vec()?, []);
    assert_refused(m.submatrix(.., 1..3)?.tovector([0, 0], 3), &["tovector", "try_clone"]);
    assert_refused(m.tovector([2, 1], 4), &["4 elements from [2, 1]"]);
    assert_refused(m.submatrix(0..4, ..), &["0..4", "axis 0"]);
    Ok(())
}

#[test]
fn bad_shapes_and_indices_are_named() -> Result<()> {
    let dev = device();
    assert_refused(dev.matrix([2, 3], &[1, 2]), &["[2, 3]", "2 were given"]);
    assert_refused(dev.zeros::<u8, _>([1 << 32, 1 << 32, 1]), &["zeros", "limit"]);
    assert_refused(dev.zeros::<u8, _>([0, 1 << 32, 1 << 32]), &["zeros", "limit"]);
    assert_refused(dev.zeros::<u8, _>(&[1; 9]), &["9 axes"]);
    let m = dev.matrix([2, 3], &count_to(6))?;
    assert_refused(m.slice(ix![0, 3]), &["index 3", "axis 1", "length is 3"]);
    assert_refused(m.slice(ix![i64::MIN]), &["axis 0"]);
    assert_refused(m.slice(ix![0, 0, 0]), &["3 axes"]);
    assert_refused(m.slice(ix![..;0]), &["step"]);
    assert_refused(m.slice(ix![Ellipsis, Ellipsis]), &["Ellipsis"]);
    assert_refused(m.permute(&[0, 0]), &["[0, 0]"]);
    assert_refused(m.broadcast([2, 6]), &["[2, 3]", "[2, 6]"]);
    assert_refused(m.copy_to_host(&mut [0; 5]), &["6 elements", "5"]);
    assert_eq!(m.to_vec()?, count_to(6));
    Ok(())
}
