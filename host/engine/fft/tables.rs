//! Twiddles and places, which the host works out once for each length.

use warpmat_kernels::fft::roots::{Roots, root, rounded};
use warpmat_kernels::fft::tile::{MOST_PASSES, Network, Stage};
use warpmat_std::Global;

use crate::device::Buffer;
use crate::{Complex, Device, Float, Result};

pub(super) fn uploaded(device: &Device, parts: &[&[u8]]) -> Result<Buffer> {
    let bytes = parts.concat();
    let buffer = Buffer::new(device, bytes.len())?;
    buffer.upload(0, &bytes).map(|()| buffer)
}

/// Keeps the table of some [`Roots`].
pub(super) struct RootTable {
    buffer: Buffer,
    fine_bits: u32,
}

impl RootTable {
    pub fn new<F: Float>(device: &Device, order: usize) -> Result<Self> {
        let fine_bits = order.next_power_of_two().ilog2().div_ceil(2);
        let buffer = device.table(("roots", order, size_of::<F>()), || {
            let powers = (0..1 << fine_bits).chain((0..order).step_by(1 << fine_bits));
            let of_power = |power: usize| rounded::<F>(root((power % order) as u64, order as u64));
            uploaded(device, &[bytemuck::cast_slice(&Vec::from_iter(powers.map(of_power)))])
        })?;
        Ok(Self { buffer, fine_bits })
    }

    pub fn roots<F>(&self) -> Roots<F> {
        Roots { table: Global::from_address(self.buffer.address()), fine_bits: self.fine_bits }
    }
}

/// The orders in which a line may stand in a tile.
#[derive(Clone, Copy)]
pub(super) enum Order {
    /// Before the passes, and after those of a filter.
    Natural,
    /// The frequencies after them.
    Scrambled,
}

/// The passes of one length. After the first, each of its frequencies has a run of the line to itself. Those runs lie an
/// odd distance apart, and later passes deal them to neighbouring lanes, which so keep to different banks.
pub(super) struct Passes {
    pub len: usize,
    pub radices: Vec<usize>,
}

impl Passes {
    fn run_len(&self) -> usize {
        self.len / self.radices.first().unwrap_or(&1)
    }

    fn position(&self, place: usize) -> usize {
        place / self.run_len() * (self.run_len() | 1) + place % self.run_len()
    }

    /// The positions that a line takes.
    pub fn span(&self) -> usize {
        self.position(self.len - 1) + 1
    }

    /// Where a frequency ends up: its digits, one for each radix, in reverse.
    fn scrambled(&self, mut frequency: usize) -> usize {
        let (mut place, mut weight) = (0, self.len);
        for radix in &self.radices {
            weight /= radix;
            place += frequency % radix * weight;
            frequency /= radix;
        }
        place
    }

    /// The radix of each pass, and the product of those before it.
    fn each(&self) -> impl Iterator<Item = (usize, usize)> {
        self.radices
            .iter()
            .scan(1, |done, &radix| Some((radix, std::mem::replace(done, *done * radix))))
    }

    /// The last pass has no twiddles, and takes a filter's spectrum as such a table.
    fn columns(&self, (radix, done): (usize, usize)) -> usize {
        if done * radix == self.len { done } else { self.len / (done * radix) }
    }

    fn twiddles<F: Float>(&self) -> Vec<Complex<F>> {
        let of_pass = |pass @ (_, done): (usize, usize)| {
            let (columns, order) = (self.columns(pass), self.len / done);
            let power = move |entry: usize| entry / columns * (entry % columns) % order;
            (0..self.len).map(move |entry| rounded(root(power(entry) as u64, order as u64)))
        };
        self.each().flat_map(of_pass).collect()
    }

    fn butterflies(&self) -> Vec<[u16; 4]> {
        let of_pass = |(radix, done): (usize, usize)| {
            let (apart, is_last) = (self.len / (done * radix), done * radix == self.len);
            (0..self.len).map(move |butterfly| {
                let (frequency, column) = (butterfly % done, butterfly / done);
                let position = self.position(self.scrambled(frequency) + column);
                let stride = if done == 1 { apart | 1 } else { apart };
                [position, if is_last { butterfly } else { column }, stride, radix]
                    .map(|it| it as u16)
            })
        };
        self.each().flat_map(of_pass).collect()
    }

    fn positions(&self) -> Vec<u16> {
        let numbers = || 0..self.len;
        let places = numbers().chain(numbers().map(|it| self.scrambled(it)));
        places.map(|place| self.position(place) as u16).collect()
    }

    /// `kernel` names the one whose radices these are.
    pub fn table<F: Float>(self, device: &Device, kernel: &'static str) -> Result<PassTable> {
        let buffer = device.table((kernel, self.len, size_of::<F>()), || {
            let (twiddles, butterflies, positions) =
                (self.twiddles::<F>(), self.butterflies(), self.positions());
            uploaded(
                device,
                &[
                    bytemuck::cast_slice(&twiddles),
                    bytemuck::cast_slice(&butterflies),
                    bytemuck::cast_slice(&positions),
                ],
            )
        })?;
        Ok(PassTable { passes: self, buffer })
    }
}

/// Keeps the tables of a [`Network`].
pub(super) struct PassTable {
    pub passes: Passes,
    buffer: Buffer,
}

impl PassTable {
    pub fn device(&self) -> &Device {
        self.buffer.device()
    }

    fn entries(&self) -> usize {
        self.passes.len * self.passes.radices.len()
    }

    pub fn network<F>(&self) -> Network<F> {
        let mut stages = [Stage::default(); MOST_PASSES];
        for (stage, pass @ (radix, _)) in stages.iter_mut().zip(self.passes.each()) {
            *stage = Stage {
                count: (self.passes.len / radix) as u32,
                columns: self.passes.columns(pass) as u32,
                ..*stage
            };
        }
        let twiddles = Global::from_address(self.buffer.address());
        Network {
            len: self.passes.len as u32,
            passes: self.passes.radices.len() as u32,
            stages,
            butterflies: twiddles.at(self.entries()).cast(),
            twiddles,
        }
    }

    pub fn positions<F>(&self, order: Order) -> Global<u16> {
        let butterflies = self.network::<F>().butterflies;
        butterflies.at(self.entries()).cast().at(order as usize * self.passes.len)
    }
}
