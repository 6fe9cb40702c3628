//! Closed lines, and the polygons that they make.

use anyhow::{Result, ensure};

use crate::{Bounds, Point};

/// The sides of a polygon that a level ray has crossed. Its first ring makes no holes of its own, even
/// where it loops over itself, as the front of a fire does. The others follow the even-odd rule.
#[derive(Default)]
pub(crate) struct Winding([i32; 2]);

impl Winding {
    pub fn cross(&mut self, is_rising: bool, is_hole: bool) {
        self.0[usize::from(is_hole)] += if is_rising { 1 } else { -1 };
    }

    pub fn is_inside(&self) -> bool {
        (self.0[0] != 0) != (self.0[1] % 2 != 0)
    }
}

/// A ring's sides, whether or not its last point repeats its first.
pub fn sides(ring: &[Point]) -> impl Iterator<Item = (Point, Point)> + Clone {
    ring.iter()
        .copied()
        .zip(ring.iter().copied().cycle().skip(1))
}

/// Positive if the ring turns from x towards y.
pub fn area(ring: &[Point]) -> f64 {
    sides(ring)
        .map(|(a, b)| (a.x - b.x) * (a.y + b.y) / 2.0)
        .sum()
}

/// A point within the rings: the middle of their widest stretch at half their height.
pub fn middle(rings: &[Vec<Point>]) -> Option<Point> {
    let centre = Bounds::around(rings.iter().flatten().copied())?.centre();
    let mut cuts: Vec<f64> = rings
        .iter()
        .flat_map(|ring| cuts_at(ring, centre.y))
        .collect();
    cuts.sort_by(f64::total_cmp);
    let widest = cuts
        .chunks_exact(2)
        .max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])));
    Some(widest.map_or(centre, |span| {
        Point::new(span[0].midpoint(span[1]), centre.y)
    }))
}

/// The x of each place where a ring crosses a level line.
fn cuts_at(ring: &[Point], y: f64) -> impl Iterator<Item = f64> {
    let crossing = sides(ring).filter(move |(a, b)| (a.y <= y) != (b.y <= y));
    crossing.map(move |side| cut(side, y))
}

pub(super) fn cut((a, b): (Point, Point), y: f64) -> f64 {
    a.towards(b, (y - a.y) / (b.y - a.y)).x
}

/// Sorts rings into polygons, each a shell and then its holes.
///
/// Rings come in any order, and some writers wind them all backwards. So a ring is a hole if the
/// innermost ring around it is a shell that is wound the other way. Shells may overlap, but one
/// with its middle in another, and within its bounds, may as well be a hole that is wound wrongly.
pub fn nest(mut rings: Vec<Vec<Point>>) -> Result<Vec<Vec<Vec<Point>>>> {
    rings.retain(|ring| ring.len() > 1);
    let areas: Vec<_> = rings.iter().map(|ring| area(ring)).collect();
    let bounds: Vec<_> = rings
        .iter()
        .flat_map(|ring| Bounds::around(ring.iter().copied()))
        .collect();
    let is_alike = |inner: usize, outer: usize| areas[inner] * areas[outer] > 0.0;
    let mut around = vec![None; rings.len()];
    for_each_inside(&rings, |inner, outer| {
        let Bounds { min, max } = bounds[inner];
        let sticks_out = !(bounds[outer].contains(min) && bounds[outer].contains(max));
        let size = areas[outer].abs();
        if size > areas[inner].abs() && !(sticks_out && is_alike(inner, outer)) {
            let found = (sticks_out, size, outer);
            around[inner] = around[inner].filter(|&best| best < found).or(Some(found));
        }
    });
    let mut largest_first: Vec<_> = (0..rings.len()).collect();
    largest_first.sort_by(|&one, &other| areas[other].abs().total_cmp(&areas[one].abs()));
    let mut shells: Vec<Option<usize>> = vec![None; rings.len()];
    for ring in largest_first {
        if let Some((_, _, outer)) = around[ring] {
            ensure!(
                !is_alike(ring, outer),
                "the ring at {} lies wholly or partly inside another that is wound the same way, so \
                 it may be a hole or more of the polygon; mend the geometry in a GIS, or save it \
                 as GeoJSON",
                rings[ring][0]
            );
            shells[ring] = shells[outer].is_none().then_some(outer);
        }
    }
    let mut polygons: Vec<_> = rings.into_iter().map(|ring| vec![ring]).collect();
    for (ring, shell) in shells.into_iter().enumerate() {
        if let Some(shell) = shell {
            let hole = std::mem::take(&mut polygons[ring]);
            polygons[shell].extend(hole);
        }
    }
    polygons.retain(|rings| !rings.is_empty());
    Ok(polygons)
}

/// Calls `found` with each ring and each other ring that its middle lies inside. A point on its
/// outline would not do, since rings may touch.
///
/// A flood's outline has thousands of islands, too many to try in pairs. So the middles are
/// put in order of height, and a side meets only the points that are level with it.
fn for_each_inside(rings: &[Vec<Point>], mut found: impl FnMut(usize, usize)) {
    let mut probes: Vec<_> = rings.chunks(1).flat_map(middle).zip(0..).collect();
    probes.sort_by(|a, b| a.0.y.total_cmp(&b.0.y));
    let below = |y: f64| probes.partition_point(|(probe, _)| probe.y < y);
    let mut is_inside = vec![false; probes.len()];
    for (outer, ring) in rings.iter().enumerate() {
        let (mut first, mut end) = (probes.len(), 0);
        for (a, b) in sides(ring) {
            let level = below(a.y.min(b.y))..below(a.y.max(b.y));
            (first, end) = (first.min(level.start), end.max(level.end));
            for at in level {
                let probe = probes[at].0;
                is_inside[at] ^= cut((a, b), probe.y) < probe.x;
            }
        }
        for at in first..end {
            if std::mem::take(&mut is_inside[at]) && probes[at].1 != outer {
                found(probes[at].1, outer);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn square(min: f64, max: f64, is_reversed: bool) -> Vec<Point> {
        let (min, max) = (Point::new(min, min), Point::new(max, max));
        let mut ring = Bounds { min, max }.corners().to_vec();
        if is_reversed {
            ring.reverse();
        }
        ring
    }

    #[test]
    fn holes_find_their_shells_in_any_order_and_either_winding() {
        for shells in [false, true] {
            let [field, island, other] =
                [(0.0, 10.0), (3.0, 7.0), (20.0, 30.0)].map(|(min, max)| square(min, max, shells));
            let [pond, well] = [(2.0, 8.0), (4.0, 5.0)].map(|(min, max)| square(min, max, !shells));
            let rings = [&pond, &well, &island, &field, &other].map(Vec::clone);
            assert_eq!(
                nest(rings.to_vec()).unwrap(),
                [vec![island, well], vec![field, pond], vec![other]]
            );
        }
    }

    #[test]
    fn shells_that_overlap_do_not_cancel_out() {
        for (min, max) in [(-1.0, 4.0), (1.0, 10.5), (6.0, 11.0), (0.0, 10.0)] {
            let rings = vec![square(0.0, 10.0, false), square(min, max, false)];
            assert_eq!(nest(rings).unwrap().len(), 2, "{min} {max}");
        }
        let error = nest(vec![square(0.0, 10.0, false), square(2.0, 3.0, false)]).unwrap_err();
        assert!(error.to_string().contains("may be a hole"));
    }

    #[test]
    fn rings_that_touch_nest_wherever_they_start() {
        let ring = |corners: &[(i32, i32)]| -> Vec<_> {
            corners
                .iter()
                .map(|&(x, y)| Point::new(x.into(), y.into()))
                .collect()
        };
        let notched = ring(&[(0, 0), (9, 0), (9, 9), (0, 9), (0, 5), (2, 4), (0, 3)]);
        let at_notch = ring(&[(2, 2), (2, 6), (6, 6), (6, 2)]);
        let along_side = ring(&[(1, 0), (1, 1), (3, 1), (3, 0)]);
        let (island, beside) = (
            ring(&[(2, 4), (4, 3), (4, 5)]),
            ring(&[(6, 4), (8, 5), (8, 3)]),
        );
        for (start, quarters) in (0..4).flat_map(|start| (0..4).map(move |turns| (start, turns))) {
            let rings = [&notched, &at_notch, &along_side, &beside, &island].map(|ring| {
                let turn = |at: Point, _| Point::new(-at.y, at.x);
                let mut ring: Vec<_> = ring
                    .iter()
                    .map(|&at| (0..quarters).fold(at, turn))
                    .collect();
                let first = start % ring.len();
                ring.rotate_left(first);
                ring
            });
            assert_eq!(nest(rings.to_vec()).unwrap(), [&rings[..4], &rings[4..]]);
        }
    }

    proptest! {
        #[test]
        fn the_sweep_finds_what_trying_every_pair_does(
            corners in prop::collection::vec(prop::collection::vec((0..9, 0..9), 3..6), 0..8),
        ) {
            let point = |&(x, y): &(i32, i32)| Point::new(x.into(), y.into());
            let rings: Vec<Vec<_>> = corners.iter().map(|ring| ring.iter().map(point).collect()).collect();
            let mut found = Vec::new();
            for_each_inside(&rings, |inner, outer| found.push((inner, outer)));
            found.sort_unstable();
            let pairs = (0..rings.len()).flat_map(|inner| (0..rings.len()).map(move |outer| (inner, outer)));
            let expected = pairs.filter(|&(inner, outer)| {
                let probe = middle(&rings[inner..=inner]).unwrap();
                inner != outer && cuts_at(&rings[outer], probe.y).filter(|&x| x < probe.x).count() % 2 == 1
            });
            prop_assert_eq!(found, expected.collect::<Vec<_>>());
        }
    }
}
