use warpmat::{Vector, gpu};

fn mistakes(x: Vector<f32>) {
    gpu!((&x).map(|x: f64| x));
    gpu!((&x).for_each(|x: &mut f32| *x = 0.0));
}

fn main() {}
