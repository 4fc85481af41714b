//! Fits one network by Adam, in coordinates in which its inputs are uncorrelated (Cholesky whitening).

use bship_core::{Cpu, Rng};
use bship_planners::planner::deep::{Network, Row, UNITS};

const ZERO: Row = [0.0; 2 * UNITS];
/// This is added to each input's variance, so that directions in which little varies are not blown up.
const DAMPING: f64 = 0.001;

pub struct Learner {
    cpu: Cpu,
    /// The network that takes the steps.
    latest: Network,
    /// Its running average (Polyak averaging), which plays.
    pub averaged: Network,
    gradient: Vec<Row>,
    /// Adam's running means of the gradient and of its square.
    momentum: Vec<Row>,
    squares: Vec<Row>,
    steps: i32,
    /// The sum of the products of the inputs, and the number of terms in it. Both decay.
    moments: Vec<Vec<f64>>,
    seen: f64,
    /// The Cholesky factor of the inputs' mean products.
    factor: Vec<Vec<f32>>,
}

impl Learner {
    /// A network whose output is 0.
    pub fn new(inputs: usize, rng: &mut Rng) -> Learner {
        let mut rows = vec![ZERO; inputs];
        for row in &mut rows {
            row[..UNITS].fill_with(|| 0.4 * (rng.fraction() as f32 - 0.5));
        }
        let network = Network { rows };
        Learner {
            cpu: Cpu::detect(),
            latest: network.clone(),
            averaged: network,
            gradient: vec![ZERO; inputs],
            momentum: vec![ZERO; inputs],
            squares: vec![ZERO; inputs],
            steps: 0,
            moments: vec![vec![0.0; inputs]; inputs],
            seen: 0.0,
            factor: Vec::new(),
        }
    }

    /// Brings the coordinates up to date with a sample of inputs.
    pub fn update_whitening<'a>(&mut self, sample: impl Iterator<Item = &'a [f32]>) {
        const KEPT: f64 = 0.95;
        self.seen *= KEPT;
        for sum in self.moments.iter_mut().flatten() {
            *sum *= KEPT;
        }
        for inputs in sample {
            self.seen += 1.0;
            for (index, (sums, &one)) in self.moments.iter_mut().zip(inputs).enumerate() {
                for (sum, &other) in sums[..=index].iter_mut().zip(inputs) {
                    *sum += f64::from(one * other);
                }
            }
        }

        let mut factor: Vec<Vec<f64>> = Vec::new();
        for (index, sums) in self.moments.iter().enumerate() {
            let mean = |column: usize| sums[column] / self.seen.max(1.0);
            let mut row = Vec::new();
            for (column, earlier) in factor.iter().enumerate() {
                row.push((mean(column) - dot(&row, earlier)) / earlier[column]);
            }
            row.push((mean(index) + DAMPING - dot(&row, &row)).sqrt());
            factor.push(row);
        }
        self.factor = factor
            .iter()
            .map(|row| row.iter().map(|&value| value as f32).collect())
            .collect();
    }

    /// The gates and values of the network that takes the steps.
    pub fn activations(&self, inputs: &[f32]) -> Row {
        self.latest.activations(self.cpu, inputs)
    }

    /// Adds `slope` times the gradient of the output at these inputs.
    pub fn add_gradient(&mut self, inputs: &[f32], activations: &Row, slope: f32) {
        let mut slopes = ZERO;
        for unit in 0..UNITS {
            let gate = activations[unit];
            let value = activations[UNITS + unit];
            slopes[unit] = if gate > 0.0 { slope * value } else { 0.0 };
            slopes[UNITS + unit] = slope * gate.max(0.0);
        }
        self.cpu.run(
            #[inline(always)]
            || {
                for (row, &input) in self.gradient.iter_mut().zip(inputs) {
                    if input != 0.0 {
                        add_scaled(row, &slopes, input);
                    }
                }
            },
        );
    }

    /// Goes down the gradient that has been added up.
    pub fn step(&mut self, rate: f32) {
        self.steps += 1;
        let warmed = (self.steps as f32 / 100.0).min(1.0);
        let unbias = 1.0 / (1.0 - libm::powf(0.995, self.steps as f32));
        let cpu = self.cpu;
        cpu.run(
            #[inline(always)]
            || {
                let change = &mut self.gradient;
                // Forward substitution takes the gradient into the whitened coordinates.
                for (index, factors) in self.factor.iter().enumerate() {
                    let mut row = change[index];
                    for (earlier, &factor) in change[..index].iter().zip(factors) {
                        add_scaled(&mut row, earlier, -factor);
                    }
                    change[index] = row.map(|value| value / factors[index]);
                }

                let momentum = self.momentum.as_flattened_mut().iter_mut();
                let state = momentum.zip(self.squares.as_flattened_mut());
                for (change, (momentum, square)) in change.as_flattened_mut().iter_mut().zip(state)
                {
                    // The small terms keep unused weights clear of subnormal floats, which are slow.
                    *momentum += 0.1 * (*change + 1e-15 - *momentum);
                    *square += 0.005 * (*change * *change + 1e-10 - *square);
                    *change = *momentum / (*square * unbias).sqrt();
                }

                // Back substitution takes the step out of them again.
                for index in (0..change.len()).rev() {
                    let mut row = change[index];
                    for (later, factors) in change.iter().zip(&self.factor).skip(index + 1) {
                        add_scaled(&mut row, later, -factors[index]);
                    }
                    change[index] = row.map(|value| value / self.factor[index][index]);
                }

                let latest = self.latest.rows.as_flattened_mut().iter_mut();
                let weights = latest.zip(self.averaged.rows.as_flattened_mut());
                for (change, (latest, averaged)) in
                    change.as_flattened_mut().iter_mut().zip(weights)
                {
                    *latest -= rate * warmed * std::mem::take(change);
                    *averaged += 0.01 * (*latest - *averaged);
                }
            },
        );
    }
}

fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(a, b)| a * b).sum()
}

#[inline(always)]
fn add_scaled(sum: &mut Row, row: &Row, scale: f32) {
    for (sum, value) in sum.iter_mut().zip(row) {
        *sum += value * scale;
    }
}
