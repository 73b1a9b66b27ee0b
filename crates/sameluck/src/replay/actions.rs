use serde::{Deserialize, Serialize};

use crate::Json;

/// Most games have a handful of actions, and for those a search beats hashing.
pub(super) const FEW_ACTIONS: usize = 8;

/// A replay's actions, as runs of one action. Runs are never expanded in memory, and they point
/// into a table so that a host decodes a common action once.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct ActionLog {
    pub(crate) table: Vec<Json>,
    pub(crate) runs: Vec<Run>,
}

#[derive(Deserialize)]
struct Unchecked {
    table: Vec<Json>,
    runs: Vec<Run>,
}

impl TryFrom<Unchecked> for ActionLog {
    type Error = String;

    fn try_from(Unchecked { table, mut runs }: Unchecked) -> Result<Self, String> {
        runs.retain(|run| run.count > 0);
        match runs.iter().find(|run| run.action as usize >= table.len()) {
            Some(run) => {
                Err(format!("a run names action {} of a table of {}", run.action, table.len()))
            }
            None => Ok(Self { table, runs }),
        }
    }
}

/// One action, several times in a row.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(from = "(u32, u32)", into = "(u32, u32)")]
pub struct Run {
    /// An index into [`ActionLog::table`].
    pub action: u32,
    /// At least 1.
    pub count: u32,
}

impl From<(u32, u32)> for Run {
    fn from((action, count): (u32, u32)) -> Self {
        Self { action, count }
    }
}

impl From<Run> for (u32, u32) {
    fn from(run: Run) -> Self {
        (run.action, run.count)
    }
}

/// A very long log jumps to over 32 MiB, of which only the written pages take memory. glibc gives
/// such a block back when it is freed, and would keep each smaller one on the way for the thread.
#[inline]
pub(super) fn push_run(runs: &mut Vec<Run>, run: Run) {
    if cfg!(target_env = "gnu") && runs.len() == 1 << 17 {
        runs.reserve(1 << 22);
    }
    runs.push(run);
}

impl ActionLog {
    /// Appends `action`, `count` times.
    pub fn push(&mut self, action: &Json, count: u32) {
        if count == 0 {
            return;
        }
        if let Some(last) = self.runs.last_mut()
            && self.table[last.action as usize] == *action
            && let Some(sum) = last.count.checked_add(count)
        {
            last.count = sum;
            return;
        }
        let index =
            self.table.iter().take(FEW_ACTIONS).position(|known| known == action).unwrap_or_else(
                || {
                    self.table.push(action.clone());
                    self.table.len() - 1
                },
            );
        push_run(&mut self.runs, Run { action: index as u32, count });
    }

    /// How many steps the runs add up to.
    pub fn steps(&self) -> u64 {
        self.runs.iter().map(|run| u64::from(run.count)).sum()
    }

    /// Each run's action and count.
    pub fn iter(&self) -> impl Iterator<Item = (&Json, u32)> {
        self.runs.iter().filter_map(|run| Some((self.table.get(run.action as usize)?, run.count)))
    }

    /// Each step's action.
    pub fn expanded(&self) -> impl Iterator<Item = &Json> {
        self.iter().flat_map(|(action, count)| std::iter::repeat_n(action, count as usize))
    }

    /// The action of `step`.
    pub fn get(&self, step: u64) -> Option<&Json> {
        self.expanded().nth(usize::try_from(step).ok()?)
    }

    /// The first `steps` steps.
    pub fn first(&self, steps: u64) -> Self {
        self.cursor().take(steps)
    }

    /// The actions that the runs point to. One may occur more than once.
    ///
    /// **Unstable.** It is part of [the host interface](crate::host).
    pub fn table(&self) -> &[Json] {
        &self.table
    }

    /// The runs, in order.
    ///
    /// **Unstable.** It is part of [the host interface](crate::host).
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    pub(crate) fn cursor(&self) -> Cursor<'_> {
        Cursor { log: self, run: 0, taken_from_run: 0 }
    }
}

/// Logs are equal if their steps are, however those are grouped.
impl PartialEq for ActionLog {
    fn eq(&self, other: &Self) -> bool {
        self.expanded().eq(other.expanded())
    }
}

impl<'a> FromIterator<&'a Json> for ActionLog {
    fn from_iter<I: IntoIterator<Item = &'a Json>>(actions: I) -> Self {
        let mut log = Self::default();
        actions.into_iter().for_each(|action| log.push(action, 1));
        log
    }
}

/// Cuts a log into consecutive pieces.
pub(crate) struct Cursor<'a> {
    log: &'a ActionLog,
    run: usize,
    taken_from_run: u32,
}

impl Cursor<'_> {
    pub fn is_at_end(&self) -> bool {
        self.run == self.log.runs.len()
    }

    pub fn take(&mut self, mut steps: u64) -> ActionLog {
        let mut piece = ActionLog::default();
        while let Some(run) = self.log.runs.get(self.run).filter(|_| steps > 0) {
            let count = u64::from(run.count - self.taken_from_run).min(steps) as u32;
            piece.push(&self.log.table[run.action as usize], count);
            steps -= u64::from(count);
            self.taken_from_run += count;
            if self.taken_from_run == run.count {
                self.run += 1;
                self.taken_from_run = 0;
            }
        }
        piece
    }
}
