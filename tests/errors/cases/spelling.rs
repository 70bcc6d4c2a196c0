use warpmat::{Vector, gpu};

fn mistakes(x: &mut Vector<f32>) {
    gpu!(x.map(|x| x + 1.0));
    gpu!((x, 2.0).map(|x: f32| x));
    gpu!(x.map(f32::sqrt));
    gpu!(x.map(|x: &f32| *x));
    gpu!(x.map(|x: &mut f32| *x).sum());
    gpu!(x.map(|x: f32| x).sum().abs());
    gpu!(x.map(|x: Row<f32>| x.sum()));
}

fn main() {}
