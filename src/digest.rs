//! Hashes, as records and reports write them.

use sha2::{Digest, Sha256};

/// The SHA-256 of a file or a text, in hexadecimal.
pub fn hash(bytes: impl AsRef<[u8]>) -> String {
    hex(&Sha256::digest(bytes))
}

/// Bytes in hexadecimal.
pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
