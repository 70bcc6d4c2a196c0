use warpmat::{Vector, gpu};

macro_rules! offset {
    ($array:expr, |$element:ident| $body:expr) => {
        gpu!($array.map(|$element: f32| {
            let y = 1000.0;
            $body + y
        }))
    };
}

fn mistakes(x: &Vector<f32>) {
    offset!(x, |y| y * 3.0);
    gpu!(x.map(|x: f32| x + env!("CARGO_PKG_NAME").len() as f32));
}

#[warpmat::gpu_module]
mod with_a_static {
    pub static COUNT: AtomicU32 = AtomicU32::new(5);
}

#[warpmat::gpu_module]
mod with_two_layouts {
    pub struct Body {
        #[cfg(windows)]
        pub charge: f32,
        pub mass: f32,
    }
}

fn main() {}
