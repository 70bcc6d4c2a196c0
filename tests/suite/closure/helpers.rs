//! Helper modules, crates, and kernels that are compiled as closures are.

use warpmat::{Result, gpu};
use warpmat_std::kernel;

use crate::common::device;

#[warpmat::gpu_module]
mod physics {
    use bytemuck::{Pod, Zeroable};

    pub const GRAVITY: f32 = -8.0;

    #[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
    #[repr(C)]
    pub struct Ball {
        pub height: f32,
        pub speed: f32,
        pub bounces: u32,
    }

    macro_rules! halved {
        ($value:expr) => {
            $value / 2.0
        };
    }

    impl Ball {
        pub fn advance(&mut self, time: f32) {
            self.height += time * (self.speed + halved!(GRAVITY * time));
            self.speed += GRAVITY * time;
            if self.height < 0.0 {
                *self = Self { height: 0.0, speed: -self.speed, bounces: self.bounces + 1 };
            }
        }
    }

    pub mod circle {
        pub fn area(radius: f64) -> f64 {
            std::f64::consts::PI * radius.powi(2)
        }
    }

    #[warpmat_std::kernel]
    pub fn advance_all(_: usize, ball: &mut Ball, time: f32) {
        ball.advance(time);
    }
}

use physics::Ball;
use physics::{self as renamed};

const BALLS: [Ball; 2] =
    [Ball { height: 9.0, speed: 1.0, bounces: 0 }, Ball { height: 1.0, speed: 0.0, bounces: 4 }];
const ADVANCED: [Ball; 2] =
    [Ball { height: 6.0, speed: -7.0, bounces: 0 }, Ball { height: 0.0, speed: 8.0, bounces: 5 }];

#[test]
fn a_marked_module_serves_the_host_and_closures() -> Result<()> {
    let mut balls = device().vector(&BALLS)?;
    let areas = gpu!((&mut balls, 1.0).map(|ball: &mut physics::Ball, time: f32| {
        ball.advance(time);
        renamed::circle::area(f64::from(ball.height - physics::GRAVITY))
    }))?;
    assert_eq!(balls.to_vec()?, ADVANCED);
    assert_eq!(areas.to_vec()?, [14.0, 8.0].map(physics::circle::area));
    Ok(())
}

#[warpmat::gpu_module]
mod shape {
    pub enum Shape {
        Box(u32),
        Point,
    }

    pub fn decode(code: u32) -> Shape {
        if code > 0 { Shape::Box(2 * code) } else { Shape::Point }
    }
}

#[test]
fn a_name_may_be_that_of_a_parameter_or_of_something_in_std() -> Result<()> {
    let sides = gpu!((&device().vector(&[3, 0])?).map(|shape: u32| match shape::decode(shape) {
        shape::Shape::Box(side) => side,
        shape::Shape::Point => 1,
    }))?;
    assert_eq!(sides.to_vec()?, [6, 1]);
    Ok(())
}

#[test]
fn a_no_std_crate_can_be_called() -> Result<()> {
    let seeds = device().vector(&[1u64, 2])?;
    let drawn = gpu!((&seeds).map(|seed: u64| {
        let mut generator = warpmat_std::random::Generator::new(seed, 0, 0);
        generator.bits()[0]
    }))?;
    let expected = [1, 2].map(|seed| warpmat_std::random::Generator::new(seed, 0, 0).bits()[0]);
    assert_eq!(drawn.to_vec()?, expected);
    Ok(())
}

/// The GPU's build sees none of these, so the simulator must not either.
mod shadowed {
    #![allow(dead_code, non_snake_case)]

    fn Some(_: u32) -> Option<u32> {
        None
    }

    mod f32 {
        pub const MAX: core::primitive::f32 = 0.0;
    }

    #[test]
    fn names_around_a_closure_do_not_reach_it() -> warpmat::Result<()> {
        let v = super::device().vector(&[7u32])?;
        let found = warpmat::gpu!(
            (&v).map(|v: u32| Some(v).map_or(0, |v| v.abs_diff(0)) + u32::from(f32::MAX > 0.0))
        )?;
        assert_eq!(found.item()?, 8);
        Ok(())
    }
}

#[kernel(for T in [f32, i64])]
fn doubled<T: Copy + core::ops::Add<Output = T>>(i: usize, x: &[T]) -> T {
    x[i] + x[i]
}

#[kernel]
fn total_bounces(_: usize, balls: &[physics::Ball]) -> u32 {
    balls.iter().map(|ball| ball.bounces).sum()
}

#[test]
fn kernels_work_in_a_program_and_on_structs() -> Result<()> {
    let dev = device();
    assert_eq!(dev.run(doubled::kernel(), [2], (&dev.vector(&[1i64, 2])?,))?.to_vec()?, [2, 4]);
    let mut balls = dev.vector(&BALLS)?;
    dev.run(physics::advance_all::kernel(), [2], (&mut balls, 1.0))?;
    assert_eq!(balls.to_vec()?, ADVANCED);
    assert_eq!(dev.run(total_bounces::kernel(), [1], (&balls,))?.item()?, 5);
    Ok(())
}
