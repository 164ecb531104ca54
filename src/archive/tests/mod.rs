//! A scratch game whose workbook is a line of text, and a disk that fails on request.

mod faults;
mod use_cases;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::disk::{Disk, Room};
use super::lock::Lock;
use super::*;
use crate::schema::Problems;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Trouble {
    /// One step fails.
    Glitch,
    /// From one step on, whatever needs room fails.
    FullDisk,
    /// From one step on, nothing reaches the disk.
    Killed,
}

/// The trouble that starts at a numbered step.
#[derive(Debug, Default, Clone)]
pub struct Fault {
    plan: Option<(Trouble, usize)>,
    steps: Arc<AtomicUsize>,
}

impl Fault {
    pub fn step(&self, room: Room) -> io::Result<()> {
        let step = self.steps.fetch_add(1, Ordering::Relaxed);
        match self.plan {
            Some((Trouble::Glitch, at)) if step == at => Err(io::Error::other("glitch")),
            Some((Trouble::Killed, at)) if step >= at => Err(io::Error::other("killed")),
            Some((Trouble::FullDisk, at)) if step >= at && room == Room::Needed => {
                Err(io::ErrorKind::StorageFull.into())
            }
            _ => Ok(()),
        }
    }

    fn disk(&self) -> Disk {
        Disk {
            privacy: Default::default(),
            fault: self.clone(),
        }
    }
}

/// Every file's text by its path. An empty folder shows as a path that ends in `/`.
type Files = BTreeMap<String, String>;

struct Scratch {
    home: tempfile::TempDir,
    archive: Archive,
}

impl Scratch {
    /// A game at turn 1, with two submissions waiting.
    fn new() -> Self {
        let home = tempfile::tempdir().unwrap();
        let scratch = Self {
            archive: Archive::of(&home.path().join("war.xlsx")),
            home,
        };
        scratch.write("war.xlsx", "1");
        scratch.write("war-orders/France.csv", "attack");
        scratch.write("war-orders/Prussia.csv", "defend");
        scratch
    }

    /// The same game after `turns` turns.
    fn after(turns: u32) -> Self {
        let scratch = Self::new();
        for _ in 0..turns {
            assert_eq!(scratch.run().unwrap(), []);
        }
        scratch
    }

    fn path(&self, file: &str) -> PathBuf {
        self.home.path().join(file)
    }

    fn write(&self, file: &str, text: &str) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), text).unwrap();
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    /// All but the lock file.
    fn files(&self) -> Files {
        let mut files = Files::new();
        let mut open = vec![self.home.path().to_owned()];
        while let Some(path) = open.pop() {
            let name = path
                .strip_prefix(self.home.path())
                .unwrap()
                .to_str()
                .unwrap()
                .replace('\\', "/");
            if path.is_file() {
                files.insert(name.clone(), self.read(&name));
            } else if let inside @ [_, ..] = disk::list(&path).unwrap().as_slice() {
                open.extend_from_slice(inside);
            } else if name != "war-orders" {
                files.insert(name + "/", String::new());
            }
        }
        files.remove("war.lock");
        files
    }

    fn turns(&self) -> Vec<u32> {
        self.archive
            .turns()
            .unwrap()
            .iter()
            .map(|turn| turn.number)
            .collect()
    }

    fn run(&self) -> Result<Problems> {
        let lock = self.archive.lock()?;
        self.play(|turn| lock.commit(turn))
    }

    /// Works out a turn: the number that starts the workbook goes up, and the orders are added to its end.
    fn play<T>(&self, write: impl FnOnce(&NewTurn) -> T) -> T {
        let before = fs::read_to_string(&self.archive.game).unwrap();
        let number: u32 = before[..1].parse().unwrap();
        let sent = disk::list(&self.archive.orders_folder())
            .unwrap()
            .into_iter();
        let submissions: Vec<_> = sent
            .map(|path| Submission {
                bytes: fs::read(&path).unwrap(),
                name: path.clone(),
                path,
                stays: false,
            })
            .collect();
        let mut after = format!("{}{}", number + 1, &before[1..]).into_bytes();
        after.extend(
            submissions
                .iter()
                .flat_map(|sent| [b" ", sent.bytes.as_slice()].concat()),
        );
        let files =
            ["results.xlsx", "players/France/post.md"].map(|path| (path.into(), after.clone()));
        write(&NewTurn {
            number,
            before: before.as_bytes(),
            after: &after,
            files: &files,
            submissions: &submissions,
        })
    }
}
