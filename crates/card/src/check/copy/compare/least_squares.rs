//! Fitting a few unknowns to many equations.

pub(super) struct LeastSquares<const N: usize> {
    /// Only the lower triangle is filled in.
    pub(super) products: [[f32; N]; N],
    pub(super) targets: [f32; N],
}

impl<const N: usize> LeastSquares<N> {
    pub(super) fn new() -> Self {
        Self { products: [[0.0; N]; N], targets: [0.0; N] }
    }

    /// Adds the equation `terms · unknowns = target`.
    #[inline]
    pub(super) fn add(&mut self, terms: [f32; N], target: f32, weight: f32) {
        for (row, term) in terms.into_iter().enumerate() {
            self.targets[row] += weight * term * target;
            for (sum, other) in self.products[row].iter_mut().zip(terms) {
                *sum += weight * term * other;
            }
        }
    }

    /// The best unknowns. Each `stiffness` is above zero, and pulls its unknown towards zero.
    pub(super) fn solve(&self, stiffness: [f32; N]) -> [f32; N] {
        let entry = |row: usize, column: usize| {
            let pull = if row == column { stiffness[row] } else { 0.0 };
            f64::from(self.products[row.max(column)][row.min(column)]) + f64::from(pull)
        };
        let mut rows: [[f64; N]; N] =
            std::array::from_fn(|row| std::array::from_fn(|column| entry(row, column)));
        let mut targets = self.targets.map(f64::from);
        for pivot in 0..N {
            let (above, target) = (rows[pivot], targets[pivot]);
            for row in (0..N).filter(|&row| row != pivot) {
                let share = rows[row][pivot] / above[pivot];
                rows[row].iter_mut().zip(above).for_each(|(it, above)| *it -= share * above);
                targets[row] -= share * target;
            }
        }
        let unknown = |at: usize| (targets[at] / rows[at][at]) as f32;
        std::array::from_fn(|at| Some(unknown(at)).filter(|it| it.is_finite()).unwrap_or(0.0))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_finds_the_line_through_points() {
        let mut line = super::LeastSquares::new();
        (0..10).map(|x| x as f32).for_each(|x| line.add([1.0, x], 3.0 - 2.0 * x, 1.0));
        let [start, slope] = line.solve([1e-6; 2]);
        assert!((start - 3.0).abs() < 1e-3 && (slope + 2.0).abs() < 1e-3);
    }
}
