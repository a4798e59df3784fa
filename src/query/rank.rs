//! Personalised PageRank, which petgraph's `page_rank` does not offer.

const DAMPING: f64 = 0.85;
const ROUNDS: usize = 30;

/// The share of time that a walk along `arcs` spends at each of `count` nodes, when it keeps
/// starting again from one of the first `starts`.
pub(super) fn page_rank(count: usize, arcs: &[(usize, usize)], starts: usize) -> Vec<f64> {
    let mut degrees = vec![0.0; count];
    arcs.iter().for_each(|&(from, _)| degrees[from] += 1.0);
    let mut ranks = vec![0.0; count];
    for _ in 0..ROUNDS {
        let mut next = vec![0.0; count];
        arcs.iter().for_each(|&(from, to)| next[to] += DAMPING * ranks[from] / degrees[from]);
        let restarting = 1.0 - next.iter().sum::<f64>();
        next[..starts].iter_mut().for_each(|rank| *rank += restarting / starts as f64);
        ranks = next;
    }
    ranks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_are_the_stationary_shares() {
        // From the start, 0.85 flows on in two halves, and one half flows on again; node 4 is out of reach.
        let ranks = page_rank(5, &[(0, 1), (0, 2), (2, 3), (4, 0)], 1);
        let weights = [1.0, 0.425, 0.425, 0.36125, 0.0];
        let total: f64 = weights.iter().sum();
        for (rank, weight) in ranks.iter().zip(weights) {
            assert!((rank - weight / total).abs() < 1e-4, "{ranks:?}");
        }
    }
}
