//! Sums of deviations from a centre, and of their squares.
//!
//! Moving the centre is exact algebra whatever the step: it needs no precise division, and unlike
//! Chan's formula loses nothing when the mean is rounded. Deviations of `f64` whose squares would
//! leave its range are *zoomed*: multiplied by a power of two.

use warpmat_std::{GpuFloat, bf16, f16};

use super::precision::is_finite;
use crate::ops::exponent::two_to;
use crate::{Real, Scalar, Value};

/// An element that has a variance.
pub trait Measured: Scalar {
    /// What a batch is computed in.
    type Work: Real;
    /// It holds every element exactly.
    type Centre: Scalar;
    const MAY_ZOOM: bool = Self::IS_FLOAT && size_of::<Self>() == 8;
}

macro_rules! measured {
    ($($kind:ident [$($number:ident { $dtype:ident, $word:ty, $arrow:ident, $work:ty, $centre:ty })*])*) => {
        $($(impl Measured for $number {
            type Work = $work;
            type Centre = $centre;
        })*)*
    };
}
crate::element_types!(measured);

/// The exponent of the zoom, in or out.
const ZOOM: i32 = 600;
/// Deviations that need none.
pub(super) const PLAIN: core::ops::Range<f64> = 1e-140..1e140;

/// The zoom for deviations up to this magnitude. Of two, the lesser serves both.
#[inline]
pub(super) fn zoom_for(magnitude: f64) -> i32 {
    match magnitude {
        _ if magnitude >= PLAIN.end => -ZOOM,
        _ if magnitude >= PLAIN.start => 0,
        _ => ZOOM,
    }
}

/// `value - centre`, rounded once.
#[inline]
pub(super) fn gap<F: Real, C: Scalar>(value: C, centre: C) -> F {
    if C::IS_FLOAT {
        return value.cast::<F>() - centre.cast();
    }
    let magnitude: F = value.greatest(centre).minus(value.least(centre)).cast::<u64>().cast();
    if value < centre { -magnitude } else { magnitude }
}

/// The same, zoomed: out before it could overflow, or in after.
#[inline]
pub(super) fn zoomed_gap<T: Measured>(value: T::Centre, centre: T::Centre, zoom: i32) -> f64 {
    if !T::MAY_ZOOM {
        return gap(value, centre);
    }
    let out = two_to(zoom.min(0));
    (value.cast::<f64>() * out - centre.cast::<f64>() * out) * two_to(zoom.max(0))
}

/// Only an element that is not finite makes the sums so, and `deviations` is then the mean.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Centred<T: Measured> {
    pub(super) count: u64,
    pub(super) deviations: f64,
    pub(super) squares: f64,
    pub(super) centre: T::Centre,
    pub(super) zoom: i32,
}

impl<T: Measured> Centred<T> {
    pub(super) const EMPTY: Self =
        Self { count: 0, deviations: 0.0, squares: 0.0, centre: Value::ZERO, zoom: 0 };

    #[inline]
    pub(super) fn zoom(self) -> i32 {
        if T::MAY_ZOOM { self.zoom } else { 0 }
    }

    /// Equal elements leave the zoom free.
    #[inline]
    pub(super) fn greatest_zoom(self) -> i32 {
        if self.squares == 0.0 { ZOOM } else { self.zoom }
    }

    #[inline]
    pub(super) fn zoomed(self, zoom: i32) -> Self {
        let half = two_to((zoom - self.zoom) / 2);
        let squares = self.squares * half * half * half * half;
        Self { deviations: self.deviations * half * half, squares, zoom, ..self }
    }

    #[inline]
    fn about(self, centre: T::Centre) -> Self {
        let step = zoomed_gap::<T>(centre, self.centre, self.zoom());
        let deviations = GpuFloat::mul_add(-step, self.count as f64, self.deviations);
        let squares = GpuFloat::mul_add(-step, self.deviations + deviations, self.squares);
        Self { deviations, squares, centre, ..self }
    }

    /// The centre plus a zoomed `step`.
    #[inline]
    pub(super) fn centre_plus(self, step: f64) -> f64 {
        let (centre, zoom) = (self.centre.cast::<f64>(), self.zoom());
        (centre * two_to(zoom.min(0)) + step * two_to(-zoom.max(0))) * two_to(-zoom.min(0))
    }

    /// About a centre near the mean. A step of few digits keeps round numbers exact.
    #[inline]
    pub(super) fn recentred(self) -> Self {
        const LEADING_DIGITS: u64 = !0 << 46;
        let step = self.deviations * f64::from(1.0 / self.count as f32);
        let step = f64::from_bits(step.to_bits() & LEADING_DIGITS);
        let step = if T::IS_FLOAT { step } else { GpuFloat::round_ties_even(step) };
        let (centre, is_in_range) = if T::Centre::IS_FLOAT {
            let centre = T::Centre::from_f64(self.centre_plus(step));
            (centre, is_finite(centre.cast::<T::Work>()))
        } else {
            let centre = self.centre.plus((step as i64).cast());
            (centre, (centre < self.centre) == (step < 0.0))
        };
        self.about(if is_in_range { centre } else { self.centre })
    }

    /// About the centre of the larger part, which is near enough to the mean of both.
    #[inline]
    pub(super) fn merge(self, other: Self) -> Self {
        let (mut most, mut rest) =
            if self.count >= other.count { (self, other) } else { (other, self) };
        if rest.count == 0 {
            return most;
        }
        if T::MAY_ZOOM {
            let apart = gap::<f64, _>(most.centre, rest.centre).abs();
            let is_plain = most.zoom | rest.zoom == 0 && (PLAIN.contains(&apart) || apart == 0.0);
            if !is_plain {
                let zoom = zoom_for(apart).min(most.greatest_zoom()).min(rest.greatest_zoom());
                (most, rest) = (most.zoomed(zoom), rest.zoomed(zoom));
            }
        }
        let moved = rest.about(most.centre);
        let sums = Self {
            count: most.count + rest.count,
            deviations: most.deviations + moved.deviations,
            squares: most.squares + moved.squares,
            ..most
        };
        sums.recentred()
    }
}
