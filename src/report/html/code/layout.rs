//! Places the circles of one view, by a force simulation.

use std::cmp::Reverse;

use fjadra::{Collide, Link as Spring, ManyBody, Node, PositionX, PositionY, SimulationBuilder};
use itertools::Itertools;
use serde::Serialize;

use super::folding::Item;

const TICKS: usize = 160;
const FILE_RADIUS: f64 = 7.0;
const GROUP_RADII: [f64; 2] = [13.0, 32.0];
/// The room around a circle, which holds its label.
const LABEL_ROOM: f64 = 24.0;
const MIN_ROOM: f64 = 44.0;
/// Labels and screens are wider than they are high, so the finished layout is stretched.
const STRETCH: f64 = 1.65;
const MARGIN: [f64; 2] = [90.0, 64.0];
/// How many links out of each circle pull on it and are drawn in full, beside the heaviest one in.
const STRONG_LINKS: usize = 2;

#[derive(Serialize)]
pub(super) struct View {
    /// The group whose inside this is.
    pub item: usize,
    width: i32,
    height: i32,
    pub circles: Vec<Circle>,
    links: Vec<Link>,
}

#[derive(Serialize)]
pub(super) struct Circle {
    pub item: usize,
    pub x: i32,
    pub y: i32,
    radius: i32,
}

/// The links from the files of one circle to those of another.
#[derive(Serialize)]
struct Link {
    from: usize,
    to: usize,
    count: usize,
    strong: bool,
}

impl View {
    /// `file_links` are sorted, and number files as the spans of items do.
    pub fn new(
        items: &[Item],
        item: usize,
        shown: &[usize],
        file_links: &[(usize, usize)],
    ) -> Self {
        let members = shown.iter().map(|&id| &items[id]).collect_vec();
        let links = links_between(&items[item], &members, file_links);
        let radii = radii(&members);
        let centres = simulate(&radii, &links);

        let [(left, width), (top, height)] = [0, 1].map(|axis| {
            let ends = centres.iter().map(|centre| centre[axis]).minmax().into_option();
            let (low, high) = ends.unwrap_or_default();
            (low - MARGIN[axis], (high - low + 2.0 * MARGIN[axis]) as i32)
        });
        let circles = itertools::izip!(shown, &centres, &radii).map(|(&item, [x, y], &radius)| {
            Circle { item, x: (x - left) as i32, y: (y - top) as i32, radius: radius as i32 }
        });
        Self { item, width, height, circles: circles.collect(), links }
    }
}

/// The heaviest first.
fn links_between(group: &Item, members: &[&Item], file_links: &[(usize, usize)]) -> Vec<Link> {
    let [start, end] = [group.span.start, group.span.end]
        .map(|file| file_links.partition_point(|&(from, _)| from < file));
    let circle = |file| members.partition_point(|member| member.span.end <= file);
    let inside = file_links[start..end].iter().filter(|(_, to)| group.span.contains(to));
    let pairs = inside.map(|&(from, to)| (circle(from), circle(to)));
    let counts = pairs.filter(|(from, to)| from != to).counts();

    let (mut outgoing, mut incoming) = (vec![0; members.len()], vec![0; members.len()]);
    let is_sparse = counts.len() <= members.len() * STRONG_LINKS;
    let heaviest = counts.into_iter().sorted_by_key(|&(pair, count)| (Reverse(count), pair));
    let links = heaviest.map(|((from, to), count)| {
        let strong = is_sparse || outgoing[from] < STRONG_LINKS || incoming[to] == 0;
        outgoing[from] += 1;
        incoming[to] += 1;
        Link { from, to, count, strong }
    });
    links.collect()
}

fn radii(members: &[&Item]) -> Vec<f64> {
    let [least, most] = GROUP_RADII;
    let largest = members.iter().map(|member| member.files).max().unwrap_or(0).max(30) as f64;
    let radii = members.iter().map(|member| match member.file {
        Some(_) => FILE_RADIUS,
        None => least + (most - least) * (member.files as f64 / largest).sqrt(),
    });
    radii.collect()
}

fn simulate(radii: &[f64], links: &[Link]) -> Vec<[f64; 2]> {
    if radii.len() < 2 {
        return vec![[0.0; 2]; radii.len()];
    }
    let room = radii.iter().map(|radius| (radius + LABEL_ROOM).max(MIN_ROOM)).collect_vec();
    let springs = links.iter().filter(|link| link.strong).map(|link| (link.from, link.to));
    let mut simulation = SimulationBuilder::default()
        // Little friction lets the circles swing out of a tangle.
        .with_velocity_decay(0.85)
        .with_alpha_decay(1.0 - 0.001_f64.powf(1.0 / TICKS as f64))
        .build(radii.iter().map(|_| Node::default()))
        .add_force("springs", Spring::new(springs).distance(60.0))
        .add_force("repulsion", ManyBody::new().strength(-200.0))
        .add_force("x", PositionX::new().strength(0.08))
        .add_force("y", PositionY::new().strength(0.08));
    // Circles can pass each other to find their neighbours, as long as they are points.
    simulation.tick(TICKS / 3);
    simulation =
        simulation.add_force("room", Collide::new().radius(move |at| room[at]).iterations(2));
    simulation.step();
    simulation.positions().map(|[x, y]| [x * STRETCH, y]).collect()
}
