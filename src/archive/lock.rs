//! The lock on a game, and what only its holder may do: recover from a run that was cut short, commit a turn,
//! and undo one.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use super::disk::{self, Disk, NewFile};
use super::transaction::{self, DRAFT, Transaction};
use super::turns::{SET_ASIDE, UNDONE, folder_name};
use super::{Archive, Error, NewTurn, Result, cannot, submissions};
use crate::schema::{Problem, Problems};

/// The sole right to change a game, until this is dropped or the program dies.
#[derive(Debug)]
pub struct Lock {
    /// What recovery did, for the GM to see.
    pub warnings: Problems,
    archive: Archive,
    pub(super) disk: Disk,
    _file: File,
}

/// What [`Lock::undo`] did.
#[derive(Debug)]
pub struct UndoneFiles {
    pub turn: u32,
    /// The workbook that was replaced. The turn's files are beside it.
    pub replaced: PathBuf,
    /// Why the submissions may not be back yet. The next run then puts them back.
    pub unfinished: Option<Problem>,
}

impl Archive {
    /// Takes the game, and mends whatever an earlier run left half done. Read the game only after this.
    pub fn lock(&self) -> Result<Lock> {
        self.lock_with(Disk::for_game(&self.game))
    }

    pub(super) fn lock_with(&self, disk: Disk) -> Result<Lock> {
        fs::metadata(&self.game).map_err(cannot("read", &self.game))?;
        // The file is never removed: a run that had just opened it would hold a lock that no other sees.
        let path = self.game.with_extension("lock");
        let file = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(&path);
        let file = file.map_err(cannot("write", &path))?;
        file.try_lock().map_err(|error| match error {
            TryLockError::Error(error) => cannot("lock", &path)(error),
            TryLockError::WouldBlock => {
                let message = format!(
                    "another run holds this game (its lock file is {})",
                    path.display()
                );
                Error::not_now(
                    &self.game,
                    message,
                    "the lock goes by itself when that run ends",
                )
            }
        })?;
        self.check_closed()?;
        let mut lock = Lock {
            warnings: Vec::new(),
            archive: self.clone(),
            disk,
            _file: file,
        };
        lock.settle_unfinished()?;
        lock.follow_restored_workbook()?;
        Ok(lock)
    }

    /// Refuses a game that a spreadsheet program has open.
    pub fn check_closed(&self) -> Result<()> {
        for workbook in self.link.iter().chain([&self.game]) {
            for (program, start, end) in [("Excel", "~$", ""), ("LibreOffice", ".~lock.", "#")] {
                let mut name = OsString::from(start);
                name.extend([workbook.file_name().unwrap_or_default(), end.as_ref()]);
                let path = workbook.with_file_name(name);
                if path.exists() {
                    let message = format!(
                        "{program} has the game open (its lock file is {})",
                        path.display()
                    );
                    let help = format!(
                        "save and close it; if {program} is not running, delete that lock file"
                    );
                    return Err(Error::not_now(&self.game, message, help));
                }
            }
        }
        Ok(())
    }
}

impl Lock {
    /// Archives a turn and replaces the workbook. An error means that the game is as it was;
    /// otherwise the turn stands, and these are warnings.
    pub fn commit(self, turn: &NewTurn) -> Result<Problems> {
        let folder = PathBuf::from(folder_name(turn.number));
        let mut moves_before = self.setting_aside_from(turn.number)?;
        let why = format!("the game had gone back to turn {}", turn.number);
        let mut warnings = Vec::from_iter(self.set_aside_warning(&why, &moves_before));
        moves_before.push((DRAFT.into(), folder.clone()));
        let mut clears = vec![];
        for (sent, kept) in turn
            .submissions
            .iter()
            .zip(submissions::entries(turn.submissions))
        {
            if !sent.stays {
                let submitted = transaction::relative_to_game(&self.archive, &sent.path)?;
                clears.push((submitted, folder.join(kept.path).into()));
            }
        }
        let transaction = Transaction {
            plays: Some(turn.number),
            moves_before,
            clears,
            ..Transaction::default()
        };
        warnings.extend(self.apply(
            &transaction,
            turn.before,
            turn.after,
            &turn.entries(&self.archive),
        )?);
        Ok(warnings)
    }

    /// Replaces the workbook, which was read as `old`, and plays no turn. An error means that the game is as it was.
    pub fn replace_workbook(self, old: &[u8], new: &[u8]) -> Result<()> {
        self.disk
            .make_folder(&self.archive.turns_folder().join(DRAFT))?;
        self.apply(&Transaction::default(), old, new, &[]).map(drop)
    }

    /// Takes back the last of [`Archive::turns`]. The game becomes `workbook` if that is given, and
    /// otherwise that turn's `before.xlsx`. An error means that the game is as it was.
    pub fn undo(self, workbook: Option<&[u8]>) -> Result<UndoneFiles> {
        let turns = self.archive.turns_folder();
        let Some(last) = self.archive.turns()?.pop() else {
            let help = format!(
                "the turns that can be undone are kept in {}",
                turns.display()
            );
            return Err(Error::failed(
                &self.archive.game,
                "there is no turn to undo",
                help,
            ));
        };
        let workbook =
            workbook.map_or_else(|| disk::read(&last.before()), |bytes| Ok(bytes.to_vec()))?;
        let current = disk::read(&self.archive.game)?;
        let name = Path::new("replaced").with_extension(self.archive.extension_after());
        let place = self.archive.free_place(UNDONE, last.number)?;
        let replaced = place.join(&name);
        let transaction = Transaction {
            undoes: Some(last.number),
            // This fails on Windows while one of the turn's files is open, so it comes before the commit.
            moves_before: vec![(folder_name(last.number).into(), place.clone())],
            moves_after: vec![(Path::new(DRAFT).join(&name), replaced.clone())],
            puts_back: vec![place],
            ..Transaction::default()
        };
        let kept = [NewFile {
            path: name,
            bytes: &current,
            modified: None,
        }];
        let unfinished = self.apply(&transaction, &current, &workbook, &kept)?;
        Ok(UndoneFiles {
            turn: last.number,
            replaced: turns.join(replaced),
            unfinished,
        })
    }

    /// Changes the workbook from `old` to `new`. A failure after the commit is only a warning.
    fn apply(
        &self,
        transaction: &Transaction,
        old: &[u8],
        new: &[u8],
        entries: &[NewFile],
    ) -> Result<Option<Problem>> {
        let Self { archive, disk, .. } = self;
        let committed = (transaction.prepare(archive, disk, new, entries))
            .and_then(|()| self.check_unchanged(old))
            .and_then(|()| transaction::commit(archive, disk));
        if let Err(error) = committed {
            // Whatever cannot be cleared away now, the next run clears.
            let _ = self.abandon();
            return Err(error);
        }
        let finished = transaction
            .finish(archive, disk)
            .and_then(|()| transaction::remove_temporary_files(archive, disk));
        Ok(finished.err().map(|error| {
            let Problem {
                at, message, help, ..
            } = error.into_problem();
            let message =
                format!("{message}; the game is saved, and the next run will finish tidying up");
            Problem {
                at,
                help,
                ..Problem::warning(message)
            }
        }))
    }

    /// Refuses a game that has been opened or saved since it was read.
    fn check_unchanged(&self, old: &[u8]) -> Result<()> {
        let game = &self.archive.game;
        self.archive.check_closed()?;
        if disk::read(game)? != old {
            let message =
                "the game was changed while turnsheet was working on it, so nothing was written";
            return Err(Error::not_now(
                game,
                message,
                "run again when nobody is editing it",
            ));
        }
        Ok(())
    }

    /// Takes back a transaction whose commit has failed.
    fn abandon(&self) -> Result<()> {
        if let Some(transaction) = Transaction::unfinished(&self.archive)? {
            // A network drive can report a failure for a rename that it made.
            if transaction::is_committed(&self.archive)? {
                return Ok(());
            }
            transaction.take_back(&self.archive, &self.disk)?;
        }
        transaction::remove_temporary_files(&self.archive, &self.disk)
    }

    /// Finishes the transaction of a run that was cut short if it was committed, and otherwise takes it back.
    fn settle_unfinished(&mut self) -> Result<()> {
        let Self { archive, disk, .. } = &*self;
        let mut warning = None;
        match Transaction::unfinished(archive)? {
            Some(transaction) if transaction::is_committed(archive)? => {
                transaction.finish(archive, disk)?
            }
            Some(transaction) => {
                transaction.take_back(archive, disk)?;
                if let Some(turn) = transaction.plays {
                    let turns = archive.turns_folder();
                    let place = archive.free_place(SET_ASIDE, turn)?;
                    transaction::move_once(disk, &turns.join(DRAFT), &turns.join(&place))?;
                    let why = "an earlier run was cut short before it changed the game";
                    warning = self.set_aside_warning(why, &[(folder_name(turn).into(), place)]);
                }
            }
            None => {}
        }
        transaction::remove_temporary_files(archive, disk)?;
        self.warnings.extend(warning);
        Ok(())
    }

    /// If the GM has copied a turn's `before.xlsx` over the game, sets that turn and the later ones aside, and puts
    /// their submissions back, since that workbook has none of them. A GM who only sets `Turn` back still has those
    /// orders in the sheet, so that case waits for the commit.
    fn follow_restored_workbook(&mut self) -> Result<()> {
        let current = disk::read(&self.archive.game)?;
        let turns = self.archive.turns()?;
        let Some(turn) = turns
            .iter()
            .rfind(|turn| disk::holds(&turn.before(), &current))
        else {
            return Ok(());
        };
        let moves_after = self.setting_aside_from(turn.number)?;
        let why = format!(
            "the game is again just as it was before turn {}",
            turn.number
        );
        self.warnings
            .extend(self.set_aside_warning(&why, &moves_after));
        let puts_back = moves_after.iter().map(|(_, to)| to.clone()).collect();
        let transaction = Transaction {
            moves_after,
            puts_back,
            ..Transaction::default()
        };
        transaction.write_journal(&self.archive, &self.disk)?;
        transaction.finish(&self.archive, &self.disk)
    }

    /// The moves that set aside the folders of this turn and all later ones.
    fn setting_aside_from(&self, turn: u32) -> Result<Vec<(PathBuf, PathBuf)>> {
        (self.archive.turn_folders()?.into_iter())
            .filter(|&number| number >= turn)
            .map(|number| {
                Ok((
                    folder_name(number).into(),
                    self.archive.free_place(SET_ASIDE, number)?,
                ))
            })
            .collect()
    }

    fn set_aside_warning(&self, why: &str, moves: &[(PathBuf, PathBuf)]) -> Option<Problem> {
        let turns = self.archive.turns_folder();
        let (what, place) = match moves {
            [] => return None,
            [(from, to)] => (format!("the folder {} was", from.display()), turns.join(to)),
            [(first, _), .., (last, _)] => (
                format!("the folders {} to {} were", first.display(), last.display()),
                turns.join(SET_ASIDE),
            ),
        };
        let warning = Problem::warning(format!("{why}, so {what} set aside"));
        Some(
            warning
                .at(turns.display())
                .help(format!("nothing is lost: see {}", place.display())),
        )
    }
}
