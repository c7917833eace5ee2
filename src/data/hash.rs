//! Hashing sequences of numbers.

/// Extends a hash of a sequence. It is the same on every platform.
pub(crate) fn mix(hash: u64, item: impl Into<u64>) -> u64 {
    let product = u128::from(hash ^ item.into() ^ 0x2d35_8dcc_aa6c_78a5) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}

/// The same for a run of bytes.
pub(crate) fn mix_bytes(hash: u64, bytes: &[u8]) -> u64 {
    mix(hash, xxhash_rust::xxh3::xxh3_64(bytes))
}
