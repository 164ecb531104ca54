//! Text files, in the encodings that spreadsheets and editors save them in.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The text of a file in UTF-8 or UTF-16, with or without a byte order mark, or else in Windows-1252.
pub fn decode(bytes: &[u8]) -> String {
    let (text, ..) = encoding_without_mark(bytes).decode(bytes);
    text.into_owned()
}

// The detector chardetng cannot stand in for this: it never finds UTF-16, and in files as short as a player's it
// reads Windows-1252 wrongly (£20 as Ł20, Liège as Ličge).
fn encoding_without_mark(bytes: &[u8]) -> &'static Encoding {
    // In UTF-16 every digit, comma and line end has a zero byte, and always on the same side.
    let start = &bytes[..bytes.len().min(4096)];
    let even = start.iter().step_by(2).filter(|&&byte| byte == 0).count();
    let odd = start.iter().filter(|&&byte| byte == 0).count() - even;
    if even.max(odd) * 20 > start.len() && even.min(odd) * 4 < even.max(odd) {
        if odd > even { UTF_16LE } else { UTF_16BE }
    } else if std::str::from_utf8(bytes).is_ok() {
        UTF_8
    } else {
        WINDOWS_1252
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "Württemberg;£5\r\n";
        let wide =
            |order: fn(u16) -> [u8; 2], text: &str| text.encode_utf16().flat_map(order).collect();
        let marked = format!("\u{feff}{text}");
        let files: [Vec<u8>; 7] = [
            text.into(),
            marked.clone().into(),
            b"W\xfcrttemberg;\xa35\r\n".into(),
            wide(u16::to_le_bytes, text),
            wide(u16::to_be_bytes, text),
            wide(u16::to_le_bytes, &marked),
            wide(u16::to_be_bytes, &marked),
        ];
        for file in files {
            assert_eq!(decode(&file), text);
        }
    }
}
