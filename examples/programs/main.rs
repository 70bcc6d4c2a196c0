//! Nine small programs on `gpu!`, one in each file. The benchmarks time these same files.
//!
//! `cargo run --release --features cuda --example programs`

mod black_scholes;
mod gaussian_process;
mod heat;
mod kmeans_step;
mod logistic_gradient;
mod monte_carlo;
mod potentials;
mod softmax_rows;
mod standardise_rows;

use warpmat::{Device, Random, Result};

fn main() -> Result<()> {
    let dev = Device::from_env()?;
    let mut random = Random::new(&dev, 1)?;

    let [spot, strike, years] = [100.0, 105.0, 1.0].map(|value| dev.vector(&[value]));
    let (call, _) = black_scholes::prices([&spot?, &strike?, &years?], 0.0, 0.2)?;
    println!("A call by formula: {:.2}", call.item()?);
    println!("and by simulation: {:.2}", monte_carlo::mean_payoff(&dev, 1 << 18, &mut random)?);

    let m = dev.matrix([3, 3], &[0.0, 0.0, 1.0, 0.0, 1.0, 0.0, 1.0, 2.0, 3.0])?;
    println!("Heat in the middle: {}", heat::step(&m)?);
    println!("Softmax:\n{:.3}", softmax_rows::softmax(&m)?);
    println!("Standard scores:\n{:.3}", standardise_rows::standardise(&m)?);
    let (labels, ones) = (dev.vector(&[0.0, 1.0, 0.0])?, dev.full([3], 1.0)?);
    println!("Gradient: {:.3}", logistic_gradient::gradient(&m, &labels, &ones)?);
    println!("Potentials: {:.3}", potentials::potentials([&labels, &ones, &ones], &ones)?);

    let (points, centres) =
        (random.uniform(0.0..1.0, [500, 32])?, random.uniform(0.0..1.0, [4, 32])?);
    println!(
        "Centres moved by {:.3}",
        kmeans_step::step(&points, &centres)?.sub(&centres)?.abs()?.mean()?
    );
    let (x, y) = (random.uniform(0.0..1.0, [50, 8])?, random.normal(0.0, 1.0, [50])?);
    println!("Log likelihood: {:.3}", gaussian_process::log_likelihood(&x, &y, 0.1)?);
    Ok(())
}
