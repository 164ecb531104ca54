//! The wall time and peak memory of a program.

use std::ffi::OsStr;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

pub struct Job(Command);

#[derive(Debug, Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub megabytes: f64,
}

impl Job {
    pub fn new(program: impl AsRef<OsStr>) -> Self {
        Self(Command::new(program))
    }

    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.0.args(args);
        self
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.0.env(name, value);
        self
    }

    pub fn run(self) -> Cost {
        let command = format!("{:?}", self.0);
        self.try_run().unwrap_or_else(|| panic!("{command} failed"))
    }

    pub fn try_run(mut self) -> Option<Cost> {
        let start = Instant::now();
        let ended = self.0.stdout(Stdio::null()).spawn().ok()?.wait4().ok()?;
        let cost = Cost {
            seconds: start.elapsed().as_secs_f64(),
            megabytes: ended.rusage.maxrss as f64 / 1e6,
        };
        ended.status.success().then_some(cost)
    }

    /// For a program that times itself, and prints the seconds.
    pub fn reported(mut self) -> Cost {
        let printed = String::from_utf8(self.0.output().unwrap().stdout).unwrap();
        Cost {
            seconds: printed.trim().parse().unwrap(),
            megabytes: 0.0,
        }
    }
}

/// Runs the jobs in turn, so that a slow spell of the machine falls on all of them, and gives each one's median.
pub fn median_of_each<const N: usize>(rounds: usize, jobs: [&dyn Fn() -> Cost; N]) -> [Cost; N] {
    let rounds: Vec<[Cost; N]> = (0..rounds).map(|_| jobs.map(|job| job())).collect();
    std::array::from_fn(|job| {
        let mut costs: Vec<Cost> = rounds.iter().map(|round| round[job]).collect();
        costs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        costs[costs.len() / 2]
    })
}
