//! A stand-in for Discord on loopback. It holds each request to the limits in Discord's documentation of
//! Execute Webhook, Uploading Files and Rate Limits, and can be given faults.

use std::collections::{HashMap, VecDeque};
use std::io::Write;
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tiny_http::{Header, Request, Response, Server};

/// Each webhook takes so many messages in one window.
const ALLOWANCE: u32 = 2;
const WINDOW: Duration = Duration::from_millis(150);
/// In every address, so that a test can look for it where it must not be.
pub const TOKEN: &str = "s3cr3t";

pub struct StandIn {
    server: Arc<Server>,
    state: Arc<Mutex<State>>,
}

/// A message that was accepted.
#[derive(Debug, Clone, PartialEq)]
pub struct Posted {
    pub text: String,
    pub files: Vec<(String, Vec<u8>)>,
}

/// What befalls one request.
pub enum Fault {
    None,
    Status(u16),
    /// A 429, with the seconds to wait.
    Limit(f64),
    Redirect(String),
    /// The message is kept, and the answer is no HTTP.
    Garble,
    /// The message is not kept, and never answered. The sender says when it has come.
    Hang(mpsc::Sender<()>),
}

#[derive(Default)]
struct State {
    hooks: HashMap<u32, Hook>,
    requests: usize,
    /// Each way in which a request broke a limit.
    breaches: Vec<String>,
    unanswered: Vec<Request>,
}

#[derive(Default)]
struct Hook {
    posted: Vec<Posted>,
    faults: VecDeque<Fault>,
    left: u32,
    resets_at: Option<Instant>,
}

impl StandIn {
    pub fn start() -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let state: Arc<Mutex<State>> = Arc::default();
        let listener = server.clone();
        let shared = state.clone();
        thread::spawn(move || {
            for request in listener.incoming_requests() {
                shared.lock().unwrap().answer(request);
            }
        });
        Self { server, state }
    }

    pub fn address(&self, id: u32) -> String {
        let host = self.server.server_addr();
        format!("http://{host}/api/webhooks/{id}/{TOKEN}{id}")
    }

    /// Gives a webhook's next requests these faults.
    pub fn plan(&self, id: u32, faults: impl IntoIterator<Item = Fault>) {
        let mut state = self.state.lock().unwrap();
        state.hooks.entry(id).or_default().faults.extend(faults);
    }

    /// What a webhook has accepted. It fails if any request has broken a limit.
    #[track_caller]
    pub fn posted(&self, id: u32) -> Vec<Posted> {
        let mut state = self.state.lock().unwrap();
        assert_eq!(state.breaches, [""; 0]);
        state.hooks.entry(id).or_default().posted.clone()
    }

    #[track_caller]
    pub fn text(&self, id: u32) -> String {
        let texts: Vec<String> = self.posted(id).into_iter().map(|it| it.text).collect();
        texts.join("\n")
    }

    pub fn requests(&self) -> usize {
        self.state.lock().unwrap().requests
    }

    /// Gives every webhook its whole allowance, since a new run of the program cannot know what is left.
    pub fn let_time_pass(&self) {
        for hook in self.state.lock().unwrap().hooks.values_mut() {
            hook.resets_at = None;
        }
    }
}

impl Drop for StandIn {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

impl State {
    fn answer(&mut self, mut request: Request) {
        self.requests += 1;
        let id = request.url().split('/').nth(3).unwrap().parse().unwrap();
        let hook = self.hooks.entry(id).or_default();
        let checked = read(&mut request).and_then(|message| hook.spend().map(|()| message));
        let message = match checked {
            Ok(message) => message,
            Err(breach) => {
                self.breaches.push(breach.into());
                return respond(request, 400, json!({ "code": 50035 }), &[]);
            }
        };
        let allowance = hook.allowance();
        match hook.faults.pop_front().unwrap_or(Fault::None) {
            Fault::None => {
                hook.posted.push(message);
                respond(request, 200, json!({ "id": "1" }), &allowance);
            }
            Fault::Status(status) => {
                // A server may well quote the address.
                let body = json!({ "message": request.url(), "code": 0 });
                respond(request, status, body, &allowance);
            }
            Fault::Limit(seconds) => {
                hook.left = 0;
                hook.resets_at = Some(Instant::now() + Duration::from_secs_f64(seconds));
                respond(
                    request,
                    429,
                    json!({ "retry_after": seconds, "global": false }),
                    &[],
                );
            }
            Fault::Redirect(to) => respond(request, 307, json!({}), &[("Location", to)]),
            Fault::Garble => {
                hook.posted.push(message);
                let mut writer = request.into_writer();
                writer.write_all(b"nonsense\r\n\r\n").unwrap();
                writer.flush().unwrap();
            }
            Fault::Hang(tell) => {
                self.unanswered.push(request);
                tell.send(()).unwrap();
            }
        }
    }
}

impl Hook {
    fn spend(&mut self) -> Result<(), &'static str> {
        let now = Instant::now();
        if self.resets_at.is_none_or(|time| time <= now) {
            self.left = ALLOWANCE;
            self.resets_at = Some(now + WINDOW);
        }
        self.left = self.left.checked_sub(1).ok_or("it did not wait")?;
        Ok(())
    }

    fn allowance(&self) -> [(&'static str, String); 2] {
        let wait = self.resets_at.unwrap() - Instant::now();
        [
            ("X-RateLimit-Remaining", self.left.to_string()),
            ("X-RateLimit-Reset-After", wait.as_secs_f64().to_string()),
        ]
    }
}

fn respond(request: Request, status: u16, body: Value, headers: &[(&str, String)]) {
    let mut response = Response::from_string(body.to_string()).with_status_code(status);
    for (name, value) in headers {
        response.add_header(Header::from_bytes(*name, value.as_str()).unwrap());
    }
    // The program may have been killed.
    let _ = request.respond(response);
}

/// The message in a request, or the limit that it breaks.
fn read(request: &mut Request) -> Result<Posted, &'static str> {
    let mut body = vec![];
    request.as_reader().read_to_end(&mut body).unwrap();
    let content_type = header(request, "Content-Type");
    let (payload, files) = match content_type.strip_prefix("multipart/form-data; boundary=") {
        Some(boundary) => parts(&body, boundary)?,
        None if content_type == "application/json" => (body.clone(), vec![]),
        None => return Err("its content type is unknown"),
    };
    let payload: Value = serde_json::from_slice(&payload).map_err(|_| "it is no JSON")?;
    let text = payload["content"].as_str().unwrap_or_default().to_owned();
    let listed = payload["attachments"].as_array().map_or(0, Vec::len);
    let limits = [
        (request.method().as_str() == "POST", "it is no POST"),
        (request.url().ends_with("wait=true"), "it does not wait"),
        (
            header(request, "User-Agent").starts_with("DiscordBot ("),
            "it has no user agent",
        ),
        (body.len() <= 25 << 20, "it is too large"),
        (text.encode_utf16().count() <= 2000, "its text is too long"),
        (!text.trim().is_empty() || !files.is_empty(), "it is empty"),
        (files.len() <= 10, "it has too many files"),
        (listed == files.len(), "its attachments are not its files"),
        (
            files.iter().all(|file| file.1.len() <= 10 << 20),
            "a file is too large",
        ),
        (
            payload["allowed_mentions"] == json!({ "parse": [] }),
            "it may ping somebody",
        ),
    ];
    match limits.into_iter().find(|(is_kept, _)| !is_kept) {
        Some((_, breach)) => Err(breach),
        None => Ok(Posted { text, files }),
    }
}

fn header(request: &Request, name: &'static str) -> String {
    let found = request.headers().iter().find(|it| it.field.equiv(name));
    found.map_or(String::new(), |it| it.value.to_string())
}

type Files = Vec<(String, Vec<u8>)>;

/// The `payload_json` and the files of a multipart body.
fn parts(body: &[u8], boundary: &str) -> Result<(Vec<u8>, Files), &'static str> {
    // As Latin-1, each byte is one character, and so the body can be split as text.
    let body: String = body.iter().map(|&byte| char::from(byte)).collect();
    let mut payload = vec![];
    let mut files = vec![];
    for part in body.split(&format!("--{boundary}")) {
        let Some((head, content)) = part.split_once("\r\n\r\n") else {
            continue;
        };
        let content = content.strip_suffix("\r\n").ok_or("a part has no end")?;
        let bytes = content.chars().map(|letter| letter as u8).collect();
        if head.contains("name=\"payload_json\"") {
            payload = bytes;
            continue;
        }
        let field = format!("name=\"files[{}]\"; filename=\"", files.len());
        let (_, rest) = head.split_once(&field).ok_or("a file is misnamed")?;
        files.push((rest.split('"').next().unwrap().to_owned(), bytes));
    }
    Ok((payload, files))
}
