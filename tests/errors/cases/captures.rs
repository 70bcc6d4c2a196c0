use warpmat::{Vector, gpu};

const LIMIT: f32 = 1.0;

fn halved(x: f32) -> f32 {
    x / 2.0
}

fn mistakes(x: &Vector<f32>, scale: f32) {
    gpu!(x.map(|x: f32| scale * x));
    gpu!(x.map(|x: f32| x.min(LIMIT)));
    gpu!(x.map(|x: f32| halved(x)));
    gpu!(x.map(|x: f32| crate::halved(x)));
    gpu!(x.map(|x: f32| x).fold(0.0, |a, b| scale * a + b));
}

#[warpmat::gpu_module]
mod helpers {
    pub fn limit() -> f32 {
        super::LIMIT
    }
}

fn main() {}
