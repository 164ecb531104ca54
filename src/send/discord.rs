//! Posts one message to a webhook, within Discord's limits. This is the only code that goes online.
//!
//! Nothing that the network or a server says is passed on as it stands, since it may quote the address.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use ureq::http::Response;
use ureq::tls::TlsConfig;
use ureq::unversioned::multipart::{Form, Part};
use ureq::{Agent, Body, Timeout};

use crate::game::Webhook;
use crate::schema::Problem;

/// The limits in Discord's documentation. A request may have 25 MiB, of which one is left for the text.
pub const LONGEST_MESSAGE: usize = 2_000;
pub const LARGEST_FILE: u64 = 10 << 20;
pub const LARGEST_UPLOAD: u64 = 24 << 20;
/// Keeps under its 50 requests a second.
const LEAST_GAP: Duration = Duration::from_millis(21);

const USER_AGENT: &str = concat!("DiscordBot (turnsheet, ", env!("CARGO_PKG_VERSION"), ")");
/// The tries for a message that is told to slow down, and for one that meets a fault of Discord's.
const MOST_TRIES: u32 = 10;
const MOST_TRIES_AFTER_FAULT: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_WAIT: Duration = Duration::from_secs(90);
const LARGEST_ANSWER: u64 = 1 << 16;
/// Discord's code for a forum's webhook that names no thread.
const NEEDS_THREAD: u64 = 220_001;

/// A file to attach, by its name.
pub type Upload = (String, Vec<u8>);

/// A client that knows how long it has been told to wait.
#[derive(Default)]
pub struct Discord {
    last_request: Option<Instant>,
    /// When each webhook whose allowance is used up may be used again.
    free_at: HashMap<String, Instant>,
}

/// Why a message is not known to have been posted.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum PostFailure {
    /// It never left this computer.
    NoConnection,
    NoAnswer,
    /// The wait that was asked for is too long. A global one holds for every webhook.
    Limited {
        is_global: bool,
    },
    Refused {
        status: u16,
        code: Option<u64>,
    },
}

impl Discord {
    /// Posts a message, waiting and trying again where Discord says to.
    pub fn post(
        &mut self,
        hook: &Webhook,
        text: &str,
        files: &[Upload],
    ) -> Result<(), PostFailure> {
        let mut tries = 0;
        let mut faults = 0;
        loop {
            self.wait_for(hook)?;
            let mut response = request(hook, text, files).map_err(PostFailure::of)?;
            self.note_allowance(hook, &response);
            if response.status().is_success() {
                return Ok(());
            }
            tries += 1;
            let answer = answer_of(&mut response);
            match response.status().as_u16() {
                429 => {
                    let asked = answer["retry_after"].as_f64();
                    let asked = asked.or_else(|| header(&response, "retry-after"));
                    let wait = asked.map_or(FIRST_PAUSE * tries, seconds);
                    if wait > LONGEST_WAIT || tries >= MOST_TRIES {
                        let is_global = answer["global"] == true;
                        return Err(PostFailure::Limited { is_global });
                    }
                    thread::sleep(wait);
                }
                500 | 502 | 503 if faults + 1 < MOST_TRIES_AFTER_FAULT => {
                    faults += 1;
                    thread::sleep(FIRST_PAUSE * faults);
                }
                // A gateway that gave up waiting may have passed the message on.
                504 | 524 => return Err(PostFailure::NoAnswer),
                status => {
                    let code = answer["code"].as_u64();
                    return Err(PostFailure::Refused { status, code });
                }
            }
        }
    }

    fn wait_for(&self, hook: &Webhook) -> Result<(), PostFailure> {
        let after_gap = self.last_request.map(|last| last + LEAST_GAP);
        let free_at = self.free_at.get(hook.secret_url()).copied().max(after_gap);
        let wait = free_at.map_or(Duration::ZERO, |time| time - Instant::now());
        if wait > LONGEST_WAIT {
            return Err(PostFailure::Limited { is_global: false });
        }
        thread::sleep(wait);
        Ok(())
    }

    fn note_allowance(&mut self, hook: &Webhook, response: &Response<Body>) {
        let now = Instant::now();
        self.last_request = Some(now);
        if header(response, "x-ratelimit-remaining") == Some(0.0)
            && let Some(wait) = header(response, "x-ratelimit-reset-after")
        {
            self.free_at
                .insert(hook.secret_url().into(), now + seconds(wait));
        }
    }
}

fn request(hook: &Webhook, text: &str, files: &[Upload]) -> Result<Response<Body>, ureq::Error> {
    // Whatever a name or a player's words say, nobody is pinged.
    let mut payload = json!({ "content": text, "allowed_mentions": { "parse": [] } });
    let request = agent_for(hook).post(hook.secret_url());
    if files.is_empty() {
        return request
            .content_type("application/json")
            .send(payload.to_string());
    }

    let listed = files.iter().enumerate();
    let listed = listed.map(|(id, (name, _))| json!({ "id": id, "filename": name }));
    payload["attachments"] = listed.collect();
    let payload = payload.to_string();
    let fields: Vec<String> = (0..files.len()).map(|id| format!("files[{id}]")).collect();
    let json_part = Part::text(&payload).mime_str("application/json")?;
    let mut form = Form::new().part("payload_json", json_part);
    for (field, (name, bytes)) in fields.iter().zip(files) {
        let kind = if name.ends_with(".png") {
            "image/png"
        } else {
            "application/octet-stream"
        };
        form = form.part(field, Part::bytes(bytes).file_name(name).mime_str(kind)?);
    }
    request.send(form)
}

/// A client for one request. A connection that was kept might be dead, and then leave a doubt whether it arrived.
fn agent_for(hook: &Webhook) -> Agent {
    #[expect(
        deprecated,
        reason = "ring has no post-quantum algorithms, but the provider that has them takes far longer to build"
    )]
    let ring = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(ring);
    let mut config = Agent::config_builder()
        .tls_config(tls.build())
        .user_agent(USER_AGENT)
        .https_only(!hook.is_loopback)
        .max_redirects(0)
        .http_status_as_error(false)
        .timeout_resolve(Some(Duration::from_secs(10)))
        .timeout_connect(Some(Duration::from_secs(10)))
        .timeout_recv_response(Some(Duration::from_secs(30)))
        .timeout_recv_body(Some(Duration::from_secs(10)))
        .timeout_global(Some(Duration::from_secs(300)));
    if hook.is_loopback {
        config = config.proxy(None);
    }
    config.build().into()
}

/// The JSON of an answer, or null.
fn answer_of(response: &mut Response<Body>) -> Value {
    let body = response.body_mut().with_config().limit(LARGEST_ANSWER);
    let bytes = body.read_to_vec().unwrap_or_default();
    serde_json::from_slice(&bytes).unwrap_or_default()
}

fn header(response: &Response<Body>, name: &str) -> Option<f64> {
    response.headers().get(name)?.to_str().ok()?.parse().ok()
}

/// A wait that a server names, which may be any number at all.
fn seconds(number: f64) -> Duration {
    const A_DAY: f64 = 86_400.0;
    Duration::try_from_secs_f64(number.min(A_DAY)).unwrap_or(FIRST_PAUSE)
}

impl PostFailure {
    fn of(error: ureq::Error) -> Self {
        use ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, TimedOut, UnexpectedEof};
        let was_cut_off = [
            BrokenPipe,
            ConnectionAborted,
            ConnectionReset,
            TimedOut,
            UnexpectedEof,
        ];
        match error {
            ureq::Error::Timeout(Timeout::Resolve | Timeout::Connect) => Self::NoConnection,
            ureq::Error::Io(error) if was_cut_off.contains(&error.kind()) => Self::NoAnswer,
            ureq::Error::Timeout(_)
            | ureq::Error::Protocol(_)
            | ureq::Error::LargeResponseHeader(..) => Self::NoAnswer,
            _ => Self::NoConnection,
        }
    }

    /// What to tell the GM, about the messages for somebody.
    pub fn problem(self, whom: &str) -> Problem {
        let (why, remedy) = self.in_words();
        let status = match self {
            Self::Refused { status, .. } => format!(" (status {status})"),
            _ => String::new(),
        };
        Problem::error(format!("not everything for {whom} was sent: {why}{status}")).help(format!(
            "{remedy}, and \"turnsheet send\" goes on from there"
        ))
    }

    fn in_words(self) -> (&'static str, &'static str) {
        const NEW_ADDRESS: &str = "copy the webhook's address from Discord again";
        const LATER: &str = "wait a while";
        match self {
            Self::NoConnection => (
                "no connection could be made, or it was not secure",
                "check the address and that this computer is online",
            ),
            Self::NoAnswer => (
                "no answer came, so the last message may have arrived",
                LATER,
            ),
            Self::Limited { .. } => ("Discord asks for a long pause", LATER),
            Self::Refused {
                code: Some(NEEDS_THREAD),
                ..
            } => (
                "this webhook is a forum's",
                "put ?thread_id= and a post's ID after its address",
            ),
            Self::Refused { status, .. } => match status {
                300..=399 => (
                    "the address leads on to another, which is never followed",
                    NEW_ADDRESS,
                ),
                401 | 403 | 404 => (
                    "Discord does not know this webhook, or bars it",
                    NEW_ADDRESS,
                ),
                413 => (
                    "the files are too large",
                    "take the largest out of the turn's folder",
                ),
                500.. => ("Discord has a fault", LATER),
                _ => (
                    "Discord refused a message",
                    "check the channel's settings and its AutoMod",
                ),
            },
        }
    }
}
