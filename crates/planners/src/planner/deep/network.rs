//! A network of one hidden layer of gated linear units (ReGLU).

use bship_solver::Cpu;

/// The number of gated units.
pub const UNITS: usize = 64;

/// A number for each unit's gate, followed by a number for each unit's value.
pub type Row = [f32; 2 * UNITS];

/// A layer of gated units: the output is the sum of `max(gate, 0) · value`, where each gate and each
/// value is linear in the inputs. What a shot is worth is mostly a sum of chances times stakes, and
/// such products are hard for plain units to learn.
#[derive(Clone)]
pub struct Network {
    /// One row of weights for each input.
    pub rows: Vec<Row>,
}

impl Network {
    /// Every gate and value.
    #[inline]
    pub fn activations(&self, cpu: Cpu, inputs: &[f32]) -> Row {
        cpu.run(
            #[inline(always)]
            || {
                let mut sums = [0.0; 2 * UNITS];
                for (row, &input) in self.rows.iter().zip(inputs) {
                    for (sum, weight) in sums.iter_mut().zip(row) {
                        *sum += weight * input;
                    }
                }
                sums
            },
        )
    }

    /// The output for these activations.
    #[inline]
    pub fn output(activations: &Row) -> f32 {
        let (gates, values) = activations.split_at(UNITS);
        // Four fixed lanes make the sum the same with vector instructions and without.
        let mut lanes = [0.0; 4];
        for (gates, values) in gates.chunks_exact(4).zip(values.chunks_exact(4)) {
            for (lane, (&gate, value)) in lanes.iter_mut().zip(gates.iter().zip(values)) {
                *lane += if gate > 0.0 { gate } else { 0.0 } * value;
            }
        }
        lanes.iter().sum()
    }

    /// Reads networks that [`bytes`](Network::bytes) wrote one after another.
    pub fn read_all(bytes: &[u8], inputs: usize) -> Vec<Network> {
        let numbers = bytes.as_chunks().0.iter();
        let numbers: Vec<f32> = numbers.map(|&bytes| f32::from_le_bytes(bytes)).collect();
        let networks = numbers.as_chunks().0.chunks_exact(inputs);
        networks.map(|rows| Network { rows: rows.into() }).collect()
    }

    /// The weights, row by row, as little-endian floats.
    pub fn bytes(&self) -> impl Iterator<Item = u8> {
        let weights = self.rows.as_flattened().iter();
        weights.flat_map(|weight| weight.to_le_bytes())
    }
}
