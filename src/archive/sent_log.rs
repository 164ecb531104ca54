//! The list of the messages that have been sent, by which none is sent twice.
//!
//! Each line gives a state, a batch and a message, the last two as hashes. A message's last line counts.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File, TryLockError};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use super::{Archive, ArchivedTurn, Error, Privacy, Result, cannot};

/// How far a message has got.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SendState {
    Unsent,
    /// It was on its way, and nothing says whether it arrived.
    Begun,
    Sent,
}

/// A log that has been read. One that can be written to is locked, so that two sends cannot overlap.
pub struct SentLog {
    path: PathBuf,
    file: Option<File>,
    states: HashMap<String, SendState>,
    /// The batches of which something may have arrived.
    batches: HashSet<String>,
}

impl SendState {
    const ALL: [Self; 3] = [Self::Unsent, Self::Begun, Self::Sent];

    fn word(self) -> &'static str {
        match self {
            Self::Unsent => "unsent",
            Self::Begun => "begun",
            Self::Sent => "sent",
        }
    }
}

impl ArchivedTurn {
    /// The log of this turn's reports. It goes with the turn when that is undone.
    pub fn sent_log(&self) -> PathBuf {
        self.folder.join("record").join("sent.log")
    }
}

impl Archive {
    /// The log of the reminders and the failures, which belong to no turn that has been played.
    pub fn sent_log(&self) -> PathBuf {
        self.turns_folder().join("sent.log")
    }

    /// Takes a log, to add to it.
    pub fn lock_sent_log(&self, path: &Path) -> Result<SentLog> {
        let privacy = Privacy::of(&self.game);
        let folder = path.parent().unwrap_or(path);
        let opened = privacy
            .make_folder(folder)
            .and_then(|()| privacy.append(path));
        let mut file = opened.map_err(cannot("write", path))?;
        file.try_lock().map_err(|error| match error {
            TryLockError::Error(error) => cannot("lock", path)(error),
            TryLockError::WouldBlock => Error::not_now(
                &self.game,
                "another send is at work on this game",
                "wait for it to end",
            ),
        })?;
        let mut bytes = vec![];
        file.read_to_end(&mut bytes).map_err(cannot("read", path))?;
        Ok(SentLog::of(path, &bytes, Some(file)))
    }
}

impl SentLog {
    /// A log as it stands, to be looked at only.
    pub fn read(path: &Path) -> Self {
        Self::of(path, &fs::read(path).unwrap_or_default(), None)
    }

    fn of(path: &Path, bytes: &[u8], file: Option<File>) -> Self {
        let mut log = Self {
            path: path.to_owned(),
            file,
            states: HashMap::new(),
            batches: HashSet::new(),
        };
        for line in String::from_utf8_lossy(bytes).lines() {
            let words: Vec<&str> = line.split(' ').collect();
            if let [word, batch, message] = words[..]
                && let Some(state) = SendState::ALL.into_iter().find(|it| it.word() == word)
            {
                log.states.insert(message.into(), state);
                if state == SendState::Sent {
                    log.batches.insert(batch.into());
                }
            }
        }
        log
    }

    pub fn state(&self, message: &str) -> SendState {
        *self.states.get(message).unwrap_or(&SendState::Unsent)
    }

    /// Whether anything was sent that is not of this batch.
    pub fn has_other_than(&self, batch: &str) -> bool {
        self.batches.iter().any(|other| other != batch)
    }

    /// Durably notes how far a message has got.
    pub fn note(&mut self, batch: &str, message: &str, state: SendState) -> Result<()> {
        if let Some(file) = &mut self.file {
            // The break comes first, so that a line which a power cut left unfinished spoils no other.
            let line = format!("\n{} {batch} {message}", state.word());
            let written = file
                .write_all(line.as_bytes())
                .and_then(|()| file.sync_data());
            written.map_err(cannot("write", &self.path))?;
        }
        self.states.insert(message.into(), state);
        Ok(())
    }
}
