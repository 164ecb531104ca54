//! The address of a Discord webhook. No message here quotes one.

use std::net::IpAddr;

use ureq::http::Uri;

use crate::schema::Problem;

const WHERE_TO_COPY: &str = "in Discord, open the channel's settings, then Integrations, Webhooks and Copy Webhook URL, and paste that here";

/// An address to which reports may be sent. It can be neither shown nor serialised.
#[derive(Clone)]
pub struct Webhook {
    url: String,
    pub host: String,
    /// Whether it is on this computer.
    pub is_loopback: bool,
}

impl Webhook {
    /// Reads an address as the GM pasted it.
    pub fn parse(typed: &str) -> Result<Self, Problem> {
        let no_address = || Problem::error("this is not a webhook's address").help(WHERE_TO_COPY);
        let uri: Uri = bare(typed).parse().map_err(|_| no_address())?;
        let (scheme, authority) = uri
            .scheme_str()
            .zip(uri.authority())
            .ok_or_else(no_address)?;
        let host = authority.host().to_lowercase();
        let path = uri.path().trim_end_matches('/');

        // With a user's name, `%` or `..`, an address could lead elsewhere than it seems to.
        let is_disguised =
            authority.as_str().contains('@') || path.contains('%') || path.contains("..");
        let is_link_to_channel = host.contains("discord") && !path.contains("/webhooks/");
        if is_disguised || is_link_to_channel || path.is_empty() {
            return Err(no_address());
        }
        let is_loopback = is_loopback(&host);
        if scheme != "https" && !(scheme == "http" && is_loopback) {
            let problem = Problem::error("a webhook's address must start with https");
            return Err(problem.help(WHERE_TO_COPY));
        }

        // Unless it is told to wait, Discord does not say whether it kept a message.
        let given = uri.query().into_iter().flat_map(|query| query.split('&'));
        let mut query: Vec<&str> = given.collect();
        query.retain(|pair| !pair.is_empty() && !pair.starts_with("wait="));
        query.push("wait=true");
        Ok(Self {
            url: format!("{scheme}://{authority}{path}?{}", query.join("&")),
            host: authority.as_str().to_lowercase(),
            is_loopback,
        })
    }

    /// Where a message is posted.
    pub fn secret_url(&self) -> &str {
        &self.url
    }
}

/// What all the ways to write one webhook have in common, whatever their host, version of the API or thread.
pub fn identity(typed: &str) -> String {
    let address = bare(typed).to_lowercase();
    let address = address.split(['?', '#']).next().unwrap_or_default();
    match address.split_once("/webhooks/") {
        Some((_, rest)) => {
            let parts = rest.trim_start_matches(['/', '0']).split('/');
            let id_and_token: Vec<&str> = parts.filter(|part| !part.is_empty()).take(2).collect();
            id_and_token.join("/")
        }
        None => {
            let without_scheme = address.rsplit("://").next().unwrap_or_default();
            let without_slash = without_scheme.trim_end_matches('/');
            without_slash.replace("localhost", "127.0.0.1")
        }
    }
}

/// An address without the marks that chat programs and people put round one.
fn bare(typed: &str) -> &str {
    typed.trim_matches(|c: char| c.is_whitespace() || "<>\"".contains(c))
}

fn is_loopback(host: &str) -> bool {
    let number: Result<IpAddr, _> = host.trim_matches(['[', ']']).parse();
    host == "localhost" || number.is_ok_and(|number| number.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn url(typed: &str) -> Option<String> {
        Webhook::parse(typed).ok().map(|hook| hook.url)
    }

    #[test]
    fn an_address_waits_for_discord_and_keeps_its_thread() {
        assert_eq!(
            url(" <https://discord.com/api/webhooks/1/a-B_c/?wait=false&thread_id=7> ").unwrap(),
            "https://discord.com/api/webhooks/1/a-B_c?thread_id=7&wait=true"
        );
    }

    #[test]
    fn plain_http_is_only_for_this_computer() {
        for host in ["127.0.0.1:81", "LOCALHOST", "[::1]:81"] {
            assert!(url(&format!("http://{host}/hook")).is_some(), "{host}");
        }
        for host in [
            "discord.com",
            "192.0.2.1",
            "0.0.0.0",
            "127.0.0.1.example",
            "localhost.example",
            "127.0.0.1@a.example",
            "127.0.0.1:80@a.example",
            "a.example#@127.0.0.1",
        ] {
            assert_eq!(url(&format!("http://{host}/api/webhooks/1/a")), None);
        }
    }

    #[test]
    fn what_is_no_webhook_is_refused() {
        for typed in [
            "ask Anna",
            "discord.com/api/webhooks/1/a",
            "ftp://127.0.0.1/api/webhooks/1/a",
            "https://discord.com/channels/1/2",
            "https://discord.com/api/webhooks/1/a/../../2/b",
            "https://discord.com/api/webhooks/%31/a",
            "https://discord.com/api/webhooks/1/a https://discord.com/api/webhooks/2/b",
        ] {
            assert_eq!(url(typed), None);
        }
    }

    #[test]
    fn one_webhook_is_known_however_it_is_written() {
        let plain = identity("https://discord.com/api/webhooks/12/a");
        for typed in [
            "http://ptb.discordapp.com/api/v10/webhooks/12/a/",
            "<https://discord.com/api/webhooks/012/a?thread_id=7>",
            "discord.com/api/webhooks/12/a/slack",
        ] {
            assert_eq!(identity(typed), plain);
        }
        assert_ne!(identity("https://discord.com/api/webhooks/13/b"), plain);
    }
}
