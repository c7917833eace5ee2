//! Dense matrices of single precision, by rows.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(into = "Packed", try_from = "Packed")]
pub(super) struct Matrix {
    columns: usize,
    values: Vec<f32>,
}

/// The values as little-endian bytes in Base64, which is exact and a third the size of decimals.
#[derive(Serialize, Deserialize)]
struct Packed {
    columns: usize,
    values: String,
}

impl Matrix {
    pub(super) fn from_fn(
        rows: usize,
        columns: usize,
        value: impl Fn(usize, usize) -> f32,
    ) -> Self {
        let values = (0..rows * columns).map(|at| value(at / columns, at % columns));
        Self { columns, values: values.collect() }
    }

    pub(super) fn zeros(rows: usize, columns: usize) -> Self {
        Self { columns, values: vec![0.0; rows * columns] }
    }

    pub(super) fn shape(&self) -> (usize, usize) {
        (self.values.len().checked_div(self.columns).unwrap_or(0), self.columns)
    }

    pub(super) fn row(&self, at: usize) -> &[f32] {
        &self.values[at * self.columns..][..self.columns]
    }

    pub(super) fn row_mut(&mut self, at: usize) -> &mut [f32] {
        &mut self.values[at * self.columns..][..self.columns]
    }

    pub(super) fn first_columns(&self, columns: usize) -> Self {
        Self::from_fn(self.shape().0, columns, |row, column| self.row(row)[column])
    }
}

/// Eight sums side by side, which the compiler may not make of one by itself.
pub(super) fn dot(one: &[f32], other: &[f32]) -> f32 {
    let ((one, one_rest), (other, other_rest)) = (one.as_chunks::<8>(), other.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in one.iter().zip(other) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    sums.iter().sum::<f32>() + one_rest.iter().zip(other_rest).map(|(a, b)| a * b).sum::<f32>()
}

pub(super) fn add_scaled(sum: &mut [f32], factor: f32, row: &[f32]) {
    sum.iter_mut().zip(row).for_each(|(sum, value)| *sum += factor * value);
}

impl From<Matrix> for Packed {
    fn from(Matrix { columns, values }: Matrix) -> Self {
        let bytes: Vec<u8> = values.into_iter().flat_map(f32::to_le_bytes).collect();
        Self { columns, values: STANDARD.encode(bytes) }
    }
}

impl TryFrom<Packed> for Matrix {
    type Error = &'static str;

    fn try_from(Packed { columns, values }: Packed) -> Result<Self, Self::Error> {
        let bytes = STANDARD.decode(values).map_err(|_| "a matrix is not in Base64")?;
        let (values, rest) = bytes.as_chunks();
        let values: Vec<f32> = values.iter().copied().map(f32::from_le_bytes).collect();
        let is_whole = rest.is_empty() && values.len().checked_rem(columns) == Some(0);
        match is_whole && values.iter().all(|value| value.is_finite()) {
            true => Ok(Self { columns, values }),
            false => Err("a matrix has a short row, or a value that is no number"),
        }
    }
}
