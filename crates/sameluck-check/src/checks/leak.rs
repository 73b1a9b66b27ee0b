//! `leak`: no seat is shown anything that `redeal` changes.
//!
//! `redeal` draws again all that a seat has not seen. So that seat's view, the turn and its legal
//! actions must be the same after it, and any difference depends on a secret.

use sameluck::Json;
use sameluck::host::{Chance, Host};

use super::replay::set_up_unrelated;
use super::{Case, refusals};
use crate::difference::{self, Difference};
use crate::effort::Effort;
use crate::fault::{Checked, Kind, Stop, found};
use crate::inference::Clue;
use crate::isolate::on_fresh_host;
use crate::telltales::{self, Sighting};
use crate::trace::Answers;
use crate::{Check, Drawn, realm};

const REDEALS_IF_THOROUGH: usize = 4;
const REDEALS_IF_IDLE: u64 = 32;
/// A sealed game is played again from its start for each redeal.
const SEALED_FRAMES: usize = 4;
/// Clues are gathered in the first games: from the events of these frames, and the views of fewer.
const GAMES_FOR_CLUES: usize = 160;
const FRAMES_FOR_EVENTS: usize = 24;
const FRAMES_FOR_VIEWS: usize = 3;
/// `allows` is questioned in these games, in their first frame and then in one of every few.
const GAMES_FOR_REFUSALS: usize = 64;
const REFUSALS_EVERY: usize = 4;

const SHOWS: Kind = Kind {
    check: Check::Leak,
    advice: "Either the seat is shown something that it should not know, or `redeal` changes something that the seat has seen.",
};
const REFUSES: Kind = Kind {
    check: Check::Leak,
    advice: "A refused action costs nothing, so a player can ask until the secret is out. Allow the action whatever the secret is, and let `step` deal with it.",
};
const REDEAL_FAILS: Kind = Kind {
    check: Check::Rules,
    advice: "`redeal` must work for every seat in every running game.",
};

/// What one game showed about `view` and `redeal`.
#[derive(Clone, Copy, Default)]
pub struct Secrecy {
    pub redeals: u64,
    pub lacks_redeal: bool,
    pub redeal_changes: bool,
    pub view_differs_from_state: bool,
}

impl Secrecy {
    pub fn add(&mut self, other: Self) {
        self.redeals += other.redeals;
        self.lacks_redeal |= other.lacks_redeal;
        self.redeal_changes |= other.redeal_changes;
        self.view_differs_from_state |= other.view_differs_from_state;
    }
}

/// What the redeals of one game give to the tests that need many games.
#[derive(Default)]
pub struct Evidence {
    pub secrecy: Secrecy,
    pub clues: Vec<Clue>,
    pub sightings: Vec<Sighting>,
}

/// A game that has ended may show all, so it is not redealt.
pub fn check(case: &Case, evidence: &mut Evidence) -> Checked {
    let Case { plan, effort, observed, .. } = *case;
    let loads_state = plan.info.loads_state();
    let covered = || observed.answered().filter(|&(at, ..)| effort.covers(plan, at));
    evidence.secrecy.view_differs_from_state = covered().any(|(_, state, answers)| {
        let differs = |state| answers.views.iter().any(|view| *view != state);
        if loads_state { Json::parse(state).is_ok_and(differs) } else { plan.info.has_views() }
    });
    evidence.secrecy.lacks_redeal = plan.info.abilities.lacks_redeal;
    if evidence.secrecy.lacks_redeal || !plan.info.has_views() {
        return Ok(());
    }
    let mut frames: Vec<_> = covered().filter(|(.., answers)| answers.scores.is_none()).collect();
    if !loads_state && effort == Effort::Sampled {
        let stride = frames.len().div_ceil(SEALED_FRAMES).max(1);
        frames = frames.into_iter().skip(plan.index % stride).step_by(stride).collect();
    }
    on_fresh_host(case.rules, |host| {
        // Sound rules may build their tables in `setup`.
        set_up_unrelated(host, plan);
        for (position, &(at, _, answers)) in frames.iter().enumerate() {
            for seat in 0..answers.views.len() {
                Redeal { case, at, seat, answers }.examine(host, position, evidence)?;
                if evidence.secrecy.lacks_redeal {
                    return Ok(());
                }
            }
        }
        // A redeal can give the same state by chance, so try more before saying it changes nothing.
        let first = covered().next().filter(|(.., answers)| answers.scores.is_none());
        for attempt in 0..REDEALS_IF_IDLE {
            let Some((at, _, answers)) = first.filter(|_| !evidence.secrecy.redeal_changes) else {
                break;
            };
            let redeal = Redeal { case, at, seat: attempt as usize % answers.views.len(), answers };
            let luck = Chance::for_bot(&plan.seed, attempt);
            found(redeal.compare(host, luck, false, &mut evidence.secrecy).map(drop))?;
        }
        Ok(())
    })
}

/// One frame of a game, and the seat for which it is redealt.
struct Redeal<'a> {
    case: &'a Case<'a>,
    at: usize,
    seat: usize,
    answers: &'a Answers,
}

impl Redeal<'_> {
    /// `position` counts the frames of this game that were redealt before.
    fn examine(&self, host: &mut dyn Host, position: usize, evidence: &mut Evidence) -> Checked {
        let Self { case, at, seat, answers } = *self;
        let plan = case.plan;
        let is_sampled = case.effort == Effort::Sampled;
        let gathers = is_sampled && position < FRAMES_FOR_EVENTS;
        let is_its_turn = position == 0 || (position + plan.index).is_multiple_of(REFUSALS_EVERY);
        let questions_allows = answers.turn == Some(seat)
            && !plan.info.lacks_allows
            && (!is_sampled || (plan.index < GAMES_FOR_REFUSALS && is_its_turn));
        for attempt in 0..if is_sampled { 1 } else { REDEALS_IF_THOROUGH } {
            // Only the first depends on the frame, so that shrinking keeps a redeal that showed a leak.
            let shift = if attempt == 0 { at } else { 0 };
            let seed = format!("{}\0redeal\0{seat}\0{attempt}", plan.seed);
            let luck = Chance::for_bot(&seed, shift as u64);
            let states =
                self.compare(host, luck, gathers || questions_allows, &mut evidence.secrecy)?;
            let Some(states) = states else { continue };
            if questions_allows {
                self.compare_refusals(host, &states, &format!("{seed}\0{shift}"))?;
            }
            if gathers {
                self.gather(states, position, evidence);
            }
        }
        Ok(())
    }

    /// Redeals, and compares what the seat is shown. Gives the state before and after, if it has read them.
    fn compare(
        &self,
        host: &mut dyn Host,
        mut chance: Chance,
        reads_states: bool,
        secrecy: &mut Secrecy,
    ) -> Checked<Option<[String; 2]>> {
        let Self { case, at, seat, answers } = *self;
        case.go_to(host, at).map_err(self.failed("loading"))?;
        let real = (reads_states || !secrecy.redeal_changes).then(|| realm::whole_portrait(host));
        let real = real.transpose().map_err(self.failed("saving"))?;
        chance.watch(Vec::new());
        if !host.redeal(seat, &mut chance).map_err(self.failed("redeal"))? {
            secrecy.lacks_redeal = true;
            return Ok(None);
        }
        secrecy.redeals += 1;
        let states = real.map(|real| realm::whole_portrait(host).map(|redealt| [real, redealt]));
        let states = states.transpose().map_err(self.failed("saving after redeal"))?;
        if let Some([real, redealt]) = states.as_ref().filter(|_| !secrecy.redeal_changes) {
            secrecy.redeal_changes = difference::in_texts("state", real, redealt).is_some();
        }
        let view = host.view(seat).map_err(self.failed("view after redeal"))?;
        let mut difference =
            difference::between(&format!("view({seat})"), &answers.views[seat], &view);
        if difference.is_none() && answers.views.len() > 1 {
            let turn = host.turn().map_err(self.failed("turn after redeal"))?;
            difference = difference::between("turn", &answers.turn, &Some(turn));
        }
        if difference.is_none() && answers.turn == Some(seat) {
            let actions = host.actions().map_err(self.failed("actions after redeal"))?;
            difference = difference::between("actions", &answers.actions, &actions);
        }
        let Some(difference) = difference else { return Ok(states) };
        let draws: Vec<_> = chance.take_log().into_iter().map(Drawn::of).collect();
        Err(self.differs(SHOWS, difference, &draws))
    }

    /// `host` has just been redealt.
    fn compare_refusals(&self, host: &mut dyn Host, states: &[String; 2], seed: &str) -> Checked {
        let mut questions = refusals::questions(&self.answers.actions, states, seed);
        let Some(redealt) = refusals::answers(host, &questions) else { return Ok(()) };
        self.case.go_to(host, self.at).map_err(self.failed("loading"))?;
        let Some(real) = refusals::answers(host, &questions) else { return Ok(()) };
        let Some(index) = (0..questions.len()).find(|&it| real[it] != redealt[it]) else {
            return Ok(());
        };
        let path = format!("allows({})", questions.swap_remove(index).brief());
        let values = [real[index], redealt[index]].map(|answer| answer.to_string());
        Err(self.differs(REFUSES, Difference { path, values }, &[]))
    }

    fn gather(&self, states: [String; 2], position: usize, evidence: &mut Evidence) {
        let Self { case, at, seat, answers } = *self;
        let frames = &case.observed.trace.frames;
        let events = &frames[at].events;
        let view = (position < FRAMES_FOR_VIEWS).then(|| &answers.views[seat]);
        if case.plan.index < GAMES_FOR_CLUES && (view.is_some() || !events.is_empty()) {
            let actor = at.checked_sub(1).and_then(|before| frames[before].answers.as_ref()?.turn);
            evidence.clues.push(Clue::new(
                (at, seat, actor),
                events,
                view,
                [&states[0], &states[1]],
            ));
        }
        let signs = telltales::signs(case.observed, at, seat);
        evidence.sightings.push(Sighting { frame: at, signs, states });
    }

    fn failed(&self, call: &'static str) -> impl Fn(sameluck::Error) -> Stop {
        move |error| REDEAL_FAILS.failed(self.at, call, error)
    }

    fn differs(&self, kind: Kind, difference: Difference, draws: &[Drawn]) -> Stop {
        let after = format!("after a redeal for seat {}", self.seat);
        kind.differs(self.at, difference, [("as dealt", &[]), (&after, draws)]).into()
    }
}
