//! The largest singular values of a sparse matrix, by a randomised range finder (Halko et al. 2011).
//!
//! The dense matrices are only as wide as the rank, so plain loops are fast enough. Sums are taken in
//! a fixed order, which makes the result the same on every processor.

use rand::{RngExt, SeedableRng};

/// Directions beyond the rank that the range finder follows, to be sure of those within it.
const OVERSAMPLING: usize = 10;
const POWER_STEPS: usize = 2;
/// A singular value below this share of the largest is rounding error.
const NEGLIGIBLE: f64 = 1e-7;
/// Two columns count as orthogonal when their cosine is below this.
const ORTHOGONAL: f64 = 1e-13;
/// Jacobi's method converges quadratically, in about ten sweeps.
const MOST_SWEEPS: usize = 60;

/// A dense matrix, by columns.
type Columns = Vec<Vec<f64>>;

pub(super) struct Sparse {
    pub(super) rows: usize,
    pub(super) columns: usize,
    /// A row, a column and the value there.
    pub(super) entries: Vec<(usize, usize, f64)>,
}

/// A singular value with its vectors.
pub(super) struct Triplet {
    pub(super) value: f64,
    pub(super) left: Vec<f64>,
    pub(super) right: Vec<f64>,
}

impl Sparse {
    /// Up to `rank` triplets, the largest first. Singular values of 0 are left out.
    pub(super) fn truncated_svd(&self, rank: usize) -> Vec<Triplet> {
        let width = rank.saturating_add(OVERSAMPLING).min(self.rows).min(self.columns);
        let mut random = rand_pcg::Pcg64Mcg::seed_from_u64(0);
        let mut probe =
            || Vec::from_iter((0..self.columns).map(|_| random.random_range(-1.0..1.0)));
        let mut range = Qr::new((0..width).map(|_| self.times(&probe())).collect()).q();
        for _ in 0..POWER_STEPS {
            let there_and_back = range.iter().map(|it| self.times(&self.transposed_times(it)));
            range = Qr::new(there_and_back.collect()).q();
        }

        // With `Aᵀ range = Q R`, the small `Rᵀ` has A's left vectors, in the basis `range`.
        let projected = range.iter().map(|it| self.transposed_times(it));
        let mut small = Qr::new(projected.collect()).r_transposed();
        orthogonalise(&mut small);
        let mut small = Vec::from_iter(small.into_iter().map(|it| (dot(&it, &it).sqrt(), it)));
        small.sort_by(|a, b| b.0.total_cmp(&a.0));
        let least = small.first().map_or(0.0, |(largest, _)| NEGLIGIBLE * largest);

        let triplet = |(value, weights): (f64, Vec<f64>)| {
            let mut left = vec![0.0; self.rows];
            for (weight, direction) in weights.iter().zip(&range) {
                add_scaled(&mut left, weight / value, direction);
            }
            let right = self.transposed_times(&left).iter().map(|it| it / value).collect();
            Triplet { value, left, right }
        };
        small.into_iter().take(rank).take_while(|(value, _)| *value > least).map(triplet).collect()
    }

    fn times(&self, vector: &[f64]) -> Vec<f64> {
        crate::interrupt::poll();
        let mut product = vec![0.0; self.rows];
        for &(row, column, value) in &self.entries {
            product[row] += value * vector[column];
        }
        product
    }

    fn transposed_times(&self, vector: &[f64]) -> Vec<f64> {
        crate::interrupt::poll();
        let mut product = vec![0.0; self.columns];
        for &(row, column, value) in &self.entries {
            product[column] += value * vector[row];
        }
        product
    }
}

/// Householder's QR of a matrix that is no wider than high. Unlike Gram and Schmidt's, its Q is
/// orthonormal also where the columns depend on each other, as those of a small corpus do.
struct Qr {
    /// R's columns, down to the diagonal.
    r: Columns,
    /// For each column, the unit normal of its reflection from the diagonal down, or zeros for none.
    normals: Columns,
}

impl Qr {
    fn new(columns: Columns) -> Self {
        let (mut r, mut normals) = (Columns::new(), Columns::new());
        for (at, mut column) in columns.into_iter().enumerate() {
            for (from, normal) in normals.iter().enumerate() {
                reflect(&mut column[from..], normal);
            }
            let mut normal = column.split_off(at);
            // This sign adds to the first value, so nothing cancels.
            let diagonal = -dot(&normal, &normal).sqrt().copysign(normal[0]);
            normal[0] -= diagonal;
            let squared = dot(&normal, &normal);
            let scale = if squared.is_normal() { squared.sqrt().recip() } else { 0.0 };
            normal.iter_mut().for_each(|value| *value *= scale);
            column.push(diagonal);
            r.push(column);
            normals.push(normal);
        }
        Self { r, normals }
    }

    fn q(&self) -> Columns {
        let column = |at: usize| {
            let mut column = vec![0.0; self.normals[0].len()];
            column[at] = 1.0;
            for (from, normal) in self.normals[..=at].iter().enumerate().rev() {
                reflect(&mut column[from..], normal);
            }
            column
        };
        (0..self.normals.len()).map(column).collect()
    }

    fn r_transposed(&self) -> Columns {
        let row = |at| self.r.iter().map(|column| column.get(at).map_or(0.0, |&it| it)).collect();
        (0..self.r.len()).map(row).collect()
    }
}

fn reflect(vector: &mut [f64], normal: &[f64]) {
    crate::interrupt::poll();
    add_scaled(vector, -2.0 * dot(vector, normal), normal);
}

/// One-sided Jacobi: turns pairs of columns until all are orthogonal. Each is then a left singular
/// vector times its value.
fn orthogonalise(columns: &mut [Vec<f64>]) {
    for _ in 0..MOST_SWEEPS {
        let mut squares = Vec::from_iter(columns.iter().map(|it| dot(it, it)));
        // Columns of rounding error would turn for ever.
        let noise = f64::EPSILON.powi(2) * squares.iter().sum::<f64>();
        let mut is_done = true;
        for j in 1..columns.len() {
            let (earlier, later) = columns.split_at_mut(j);
            for (i, first) in earlier.iter_mut().enumerate() {
                let (a, b, overlap) = (squares[i], squares[j], dot(first, &later[0]));
                if a.min(b) <= noise || overlap.abs() <= ORTHOGONAL * (a * b).sqrt() {
                    continue;
                }
                let cotangent = (b - a) / (2.0 * overlap);
                let root = (1.0 + cotangent * cotangent).sqrt();
                let tangent = (cotangent + root.copysign(cotangent)).recip();
                let cosine = (1.0 + tangent * tangent).sqrt().recip();
                let sine = cosine * tangent;
                for (x, y) in first.iter_mut().zip(&mut later[0]) {
                    (*x, *y) = (cosine * *x - sine * *y, sine * *x + cosine * *y);
                }
                (squares[i], squares[j]) = (a - tangent * overlap, b + tangent * overlap);
                is_done = false;
            }
        }
        if is_done {
            return;
        }
    }
}

/// Summed in lanes, which the compiler can give to vector instructions.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut lanes = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..8 {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    lanes.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}

fn add_scaled(sum: &mut [f64], factor: f64, vector: &[f64]) {
    sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += factor * value);
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn sparse(rows: &[Vec<f64>]) -> Sparse {
        let entries = rows.iter().enumerate().flat_map(|(row, values)| {
            values.iter().enumerate().map(move |(column, &value)| (row, column, value))
        });
        Sparse { rows: rows.len(), columns: rows[0].len(), entries: entries.collect() }
    }

    /// Mostly zeros, so that many matrices have empty and equal rows.
    fn matrices() -> impl Strategy<Value = Vec<Vec<f64>>> {
        let value = (-6..3).prop_map(|it: i32| f64::from(it.max(0)));
        (1..14_usize).prop_flat_map(move |columns| vec(vec(value.clone(), columns), 1..14))
    }

    proptest! {
        #![proptest_config(Config {
            rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default()
        })]

        #[test]
        fn at_full_rank_orthonormal_vectors_give_the_matrix_back(rows in matrices()) {
            let matrix = sparse(&rows);
            let svd = matrix.truncated_svd(usize::MAX);
            for &(row, column, value) in &matrix.entries {
                let found: f64 = svd.iter().map(|it| it.value * it.left[row] * it.right[column]).sum();
                prop_assert!((found - value).abs() < 1e-9, "{found} for {value}");
            }
            for (i, a) in svd.iter().enumerate() {
                for (j, b) in svd.iter().enumerate() {
                    let wanted = f64::from(i == j);
                    prop_assert!((dot(&a.left, &b.left) - wanted).abs() < 1e-9);
                    prop_assert!((dot(&a.right, &b.right) - wanted).abs() < 1e-9);
                }
            }
        }
    }

    #[test]
    fn a_low_rank_keeps_the_largest_values_in_order() {
        // A diagonal of halves, with its rows and its columns shuffled.
        let entries = (0..50).map(|at| (at * 7 % 50, (at * 11 + 3) % 60, 0.5_f64.powi(at as i32)));
        let svd = Sparse { rows: 50, columns: 60, entries: entries.collect() }.truncated_svd(3);
        assert_eq!(svd.len(), 3);
        for (found, wanted) in svd.iter().zip([1.0, 0.5, 0.25]) {
            assert!((found.value - wanted).abs() < 1e-9, "{} for {wanted}", found.value);
        }
    }

    #[test]
    fn singular_values_of_zero_are_left_out() {
        let svd = sparse(&[vec![3.0, 4.0], vec![6.0, 8.0]]).truncated_svd(2);
        assert_eq!(svd.len(), 1);
        assert!((svd[0].value - 125.0_f64.sqrt()).abs() < 1e-9);
        assert!(sparse(&[vec![0.0, 0.0]]).truncated_svd(2).is_empty());
    }
}
