//! What one recipient is sent, cut into messages that Discord will take.

use std::fs;
use std::path::{Path, PathBuf};

use super::discord::{LARGEST_FILE, LARGEST_UPLOAD, LONGEST_MESSAGE};
use crate::document::{self, Document};
use crate::game::Recipient;
use crate::schema::{Problem, Problems};
use crate::user_text::length;

/// The messages for one recipient, in order.
pub struct Letter {
    pub to: Recipient,
    /// What tells it from the other letters of its batch, in every run of the program.
    pub subject: String,
    pub messages: Vec<Message>,
}

/// Text, or else files.
#[derive(Default)]
pub struct Message {
    pub text: String,
    pub files: Vec<PathBuf>,
}

impl Letter {
    pub fn of_document(to: Recipient, subject: impl Into<String>, document: &Document) -> Self {
        let texts = document.discord_messages().into_iter();
        Self {
            to,
            subject: subject.into(),
            messages: texts.map(Message::of_text).collect(),
        }
    }

    /// A post as it stands in its file, which the GM may have added to.
    pub fn of_post(to: Recipient, subject: &str, path: &Path) -> Result<Self, Problem> {
        let post = fs::read_to_string(path).map_err(|error| {
            let problem = Problem::error(format!("cannot be read, so it is not sent: {error}"));
            problem
                .at(path.display())
                .help("put back a copy, saved as UTF-8")
        })?;
        let texts = document::cut_into_messages(&post);
        if let Some(index) = texts.iter().position(|text| length(text) > LONGEST_MESSAGE) {
            let problem = Problem::error(format!(
                "message {} has more than Discord's 2,000 characters, so this post is not sent",
                index + 1
            ));
            return Err(problem
                .at(path.display())
                .help("shorten it, or divide it with a line that says --- cut here"));
        }
        Ok(Self {
            to,
            subject: subject.into(),
            messages: texts.into_iter().map(Message::of_text).collect(),
        })
    }

    /// Adds files in as few messages as will hold them, and warns of those that are left out.
    pub fn attach(&mut self, paths: Vec<PathBuf>) -> Problems {
        let mut warnings = vec![];
        let mut room = 0;
        for path in paths {
            let size = match size_to_send(&path) {
                Ok(size) => size,
                Err(why) => {
                    let warning = Problem::warning(format!("{why}, so it is left out"));
                    warnings.push(warning.at(path.display()).help("pass it on in another way"));
                    continue;
                }
            };
            if size >= room {
                self.messages.push(Message::default());
                room = LARGEST_UPLOAD;
            }
            room -= size;
            if let Some(last) = self.messages.last_mut() {
                last.files.push(path);
            }
        }
        warnings
    }
}

impl Message {
    pub fn of_text(text: String) -> Self {
        let files = vec![];
        Self { text, files }
    }
}

fn size_to_send(path: &Path) -> Result<u64, &'static str> {
    let size = fs::metadata(path)
        .map_err(|_| "this file is missing")?
        .len();
    if size > LARGEST_FILE {
        return Err("this file is over Discord's 10 MiB");
    }
    Ok(size)
}

/// The name under which a file is sent.
pub fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_are_shared_out_within_the_limits_and_one_too_large_is_left_out() {
        let folder = tempfile::tempdir().unwrap();
        let mut paths = vec![];
        for (name, mebibytes) in [("a", 10), ("b", 11), ("c", 10), ("d", 10), ("e", 1)] {
            let path = folder.path().join(name);
            let file = fs::File::create(&path).unwrap();
            file.set_len(mebibytes << 20).unwrap();
            paths.push(path);
        }
        let mut letter = Letter::of_document(Recipient::Public, "", &Document::titled("Turn 1"));
        let warnings = letter.attach(paths);

        let names = |message: &Message| message.files.iter().map(|it| file_name(it)).collect();
        let sent: Vec<String> = letter.messages.iter().map(names).collect();
        assert_eq!(sent, ["", "ac", "de"]);
        assert_eq!(warnings.len(), 1);
        assert!(warnings[0].message.contains("10 MiB"));
    }
}
