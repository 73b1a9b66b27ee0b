//! Broken games are caught by the right check at the right place, and their repaired twins pass.

mod broken;
mod golden;
mod runs;

use sameluck::{Game, rules};
use sameluck_check::{Checker, Finding, Report};

fn checker<G: Game>() -> Checker {
    Checker::new(rules::<G>()).games(12).max_steps(50)
}

/// Where a fault must be reported. `step` is that of the shortest game that has the fault.
struct Place {
    check: &'static str,
    step: Option<u64>,
    path: Option<&'static str>,
    says: &'static str,
}

#[track_caller]
fn assert_caught(broken: Checker, repaired: Checker, place: Place) -> Finding {
    let report = broken.run().unwrap();
    let [finding] = &report.findings[..] else { panic!("not one finding:\n{report}") };
    let found = (finding.check.name(), finding.step, finding.path.as_deref());
    assert_eq!(found, (place.check, place.step, place.path), "{report}");
    assert!(finding.message.contains(place.says), "{report}");
    let steps = place.step.map_or(0, |step| step + 1) + u64::from(place.says.ends_with("refused"));
    assert_eq!(finding.replay.actions.steps(), steps, "{report}");
    if finding.replay_suffices {
        let saved = sameluck::Replay::parse(&finding.replay.to_string()).unwrap();
        let again = broken.replay(&saved).unwrap();
        let again = again.findings.first().expect("the replay shows the fault");
        assert_eq!(
            (again.check, again.step, &again.path),
            (finding.check, finding.step, &finding.path)
        );
        assert_passes(&repaired.replay(&saved).unwrap());
    }
    assert_passes(&repaired.run().unwrap());
    finding.clone()
}

#[track_caller]
fn assert_passes(report: &Report) {
    assert!(report.findings.is_empty(), "{report}");
}
