use warpmat::{Vector, gpu};

fn mistakes(x: &Vector<f32>) {
    gpu!(x.map(|x: f32| vec![x; 3].iter().sum::<f32>()));
    gpu!(x.map(|x: f32| *Box::new(x)));
    gpu!(x.map(|x: f32| x.to_string().len() as u32));
    gpu!(x.for_each(|x: f32| println!("{x}")));
    gpu!(x.map(|x: f32| std::time::Instant::now().elapsed().as_secs_f32() * x));
    gpu!(x.map(|x: f32| if cfg!(debug_assertions) { x } else { -x }));
}

#[warpmat::gpu_module]
mod helpers {
    pub fn copy(values: &[f32]) -> Vec<f32> {
        values.into()
    }
}

fn main() {}
