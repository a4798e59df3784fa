//! Labels that list only some of what is there, so that no fact can be called wrong.

use std::collections::BTreeSet;

use smol_str::SmolStr;

use super::{Entry, Labels, Look, Options, Reach, Score, Standing, Tree};
use crate::facts::Facts;

pub(super) struct Partial(pub Box<dyn Labels>);

impl Labels for Partial {
    fn entries(&self) -> Vec<Entry> {
        let mut entries = self.0.entries();
        for entry in entries.iter_mut().filter(|entry| entry.standing != Standing::Required) {
            entry.standing = Standing::Ignored;
        }
        entries
    }

    fn trees(&self) -> Vec<Tree> {
        self.0.trees()
    }

    fn reach(&self) -> Reach {
        let mut reach = self.0.reach();
        reach.exemptions.push("partial".to_owned());
        reach
    }

    fn warnings(&self) -> Vec<String> {
        let forbidding = self.0.entries().into_iter().find(|it| it.standing == Standing::Forbidden);
        let warning = forbidding.map(|label| {
            format!(
                "the labels are partial, so those that forbid, such as `{}`, do nothing",
                label.id
            )
        });
        self.0.warnings().into_iter().chain(warning).collect()
    }

    fn status(&self) -> super::Status {
        self.0.status()
    }

    fn score(&self, scans: &[(&Tree, &Facts)], options: Options, look: Look) -> Score {
        let mut score = Score { partial: true, ..self.0.score(scans, options, look) };
        for extra in std::mem::take(&mut score.extras) {
            score.leave_unscored("beyond the partial labels", || extra.reported);
        }
        let labelled: BTreeSet<SmolStr> = self.patterns();
        score.patterns.retain(|pattern, _| labelled.contains(pattern));
        score
    }
}
