//! Keeps the addresses of webhooks out of text that somebody will read. Whoever has one can post through it.

/// What stands in place of an address.
pub const HIDDEN_ADDRESS: &str = "(secret address)";

/// The text without whatever looks like a webhook's address, in whichever cell it was typed.
pub fn without_webhooks(text: String) -> String {
    without(text, is_like_a_webhook)
}

/// The text without any web address at all.
pub fn without_addresses(text: String) -> String {
    without(text, |word| word.contains("://") || is_like_a_webhook(word))
}

fn without(text: String, is_secret: fn(&str) -> bool) -> String {
    if !text.contains('/') {
        return text;
    }
    let is_gap = |c: char| c.is_whitespace() || c == '"';
    let mut kept = String::with_capacity(text.len());
    for piece in text.split_inclusive(is_gap) {
        let word = piece.trim_end_matches(is_gap);
        kept += if is_secret(word) {
            HIDDEN_ADDRESS
        } else {
            word
        };
        kept += &piece[word.len()..];
    }
    kept
}

fn is_like_a_webhook(word: &str) -> bool {
    let word = word.to_lowercase();
    let mut after_webhooks = word.split("/webhooks/").skip(1);
    let on_this_computer = ["://127.", "://localhost", "://[::1]"];
    after_webhooks.any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        || on_this_computer.iter().any(|host| word.contains(host))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_address_is_taken_out() {
        let quoted = "\"discord.com/api/Webhooks/12/key\" is no number, nor is https://a.example/b";
        assert_eq!(
            without_webhooks(quoted.into()),
            "\"(secret address)\" is no number, nor is https://a.example/b"
        );
        assert_eq!(
            without_addresses(quoted.into()),
            "\"(secret address)\" is no number, nor is (secret address)"
        );
    }
}
