//! Lines that lie on a better road, and so have no effect.

use std::collections::BTreeMap;

use headstart_geo::Point;
use headstart_geo::segment::Segment;
use rayon::prelude::*;

use super::Roads;
use super::faults::{DETOUR, OVERLAID};

/// In metres, for a closed line, which matters more: degrees with five decimals are this far out.
const ROUGHLY_OVERLAID: f64 = 1.0;

/// In metres: a line that does not fork from a road, and is beside it for longer, does not merely cross it.
const CROSSING: f64 = 10.0;

/// How a segment lies on others.
struct Overlap {
    at: Point,
    /// Of its length that runs beside them.
    metres: f64,
    /// The part of that which is within a degree of parallel, as hardly any fork is.
    straight: f64,
    /// Whether it shares a vertex with one.
    is_joined: bool,
    /// Whether it shows a copy by itself, without the rest of its line.
    is_plain: bool,
}

impl Roads {
    /// Where a line lies on one that is faster, stands or goes a way that it does not, or a `banned`
    /// segment lies on one that is open. Sections before `first` are not compared with each other.
    pub fn overlaid(&self, first: usize, banned: &[Segment]) -> Vec<Point> {
        if first == self.sections.len() && banned.is_empty() {
            return Vec::new();
        }
        let ways = |it| self.street(it).directions.map(u8::from).iter().sum::<u8>();
        let of_section = |section: usize| {
            let is_better = |other: usize| {
                let [own, its] = [section, other].map(|it| self.sections[it].speed);
                let is_safer = self.street(other).stands && !self.street(section).stands;
                (its > own || its > 0.0 && (ways(other) > ways(section) || is_safer))
                    && section.max(other) >= first
            };
            let own = &self.sections[section];
            let overlap = self.overlap(self.segment(section), own.speed == 0.0, is_better)?;
            Some((own.line, overlap))
        };
        self.index();
        let all = (0..self.sections.len()).into_par_iter();
        let mut lines = BTreeMap::<_, (f64, Vec<_>)>::new();
        for (line, overlap) in all.filter_map(of_section).collect::<Vec<_>>() {
            lines.entry(line).or_default().1.push(overlap);
        }
        for (section, own) in self.sections.iter().enumerate() {
            (lines.entry(own.line)).and_modify(|it| it.0 += self.metres(section));
        }
        let of_banned = banned.par_iter().filter_map(|&own| {
            let overlap = self.overlap(own, true, |it| self.sections[it].speed > 0.0)?;
            place_of_copy(own.length() * self.unit, &[overlap])
        });
        let copies = (lines.values()).filter_map(|(metres, all)| place_of_copy(*metres, all));
        copies.chain(of_banned.collect::<Vec<_>>()).collect()
    }

    /// With the sections that pass a test.
    fn overlap(
        &self,
        own: Segment,
        is_closed: bool,
        test: impl Fn(usize) -> bool,
    ) -> Option<Overlap> {
        let gap = if is_closed {
            ROUGHLY_OVERLAID
        } else {
            OVERLAID
        };
        let reach = gap / self.unit;
        let near = self.index().meeting(own.bounds().grown(reach));
        let each = near.into_iter().filter(|&it| test(it)).filter_map(|other| {
            let its = self.segment(other);
            let (from, to) = own.near(its, reach)?;
            // A road that only goes on from its end is near it, but not beside it.
            let [a, b] = [its.from, its.to].map(|end| own.nearest(end).1);
            let share = (to.min(a.max(b)) - from.max(a.min(b))).max(0.0);
            let along = |cosine| {
                f64::from(own.cosine(its).abs() > cosine) * share * own.length() * self.unit
            };
            let closely = is_closed.then(|| own.near(its, OVERLAID / self.unit));
            let runs_along =
                |gap, (from, to): (f64, f64)| self.runs_along(own, its, gap, to - from);
            Some(Overlap {
                at: own.at((from + to) / 2.0),
                metres: along(0.9),
                straight: along(0.99985),
                is_joined: [own.from, own.to]
                    .iter()
                    .any(|end| [its.from, its.to].contains(end)),
                is_plain: runs_along(gap, (from, to))
                    || closely.flatten().is_some_and(|it| runs_along(OVERLAID, it)),
            })
        });
        each.reduce(|one, other| Overlap {
            at: if other.metres > one.metres {
                other.at
            } else {
                one.at
            },
            metres: one.metres + other.metres,
            straight: one.straight + other.straight,
            is_joined: one.is_joined || other.is_joined,
            is_plain: one.is_plain || other.is_plain,
        })
    }

    /// Whether a segment runs along another, given the `share` of it that is within `gap` metres.
    fn runs_along(&self, own: Segment, its: Segment, gap: f64, share: f64) -> bool {
        let (metres, reach) = (own.length() * self.unit, gap / self.unit);
        // Lines that meet at a sharp angle are near each other for some way too.
        let least = (0.99 * metres.min(its.length() * self.unit)).clamp(5.0 * gap, DETOUR);
        let is_on = |end: &Point, line: Segment| line.nearest(*end).0 <= reach;
        let is_staggered = [own.from, own.to].iter().any(|end| {
            let is_apart = |it: &Point| it.distance(*end) > 5.0 * reach;
            is_on(end, its)
                && [its.from, its.to]
                    .iter()
                    .any(|it| is_on(it, own) && is_apart(it))
        });
        is_staggered || share * metres > least
    }
}

/// A place on a line of so many metres, if it is a copy, however closely its vertices are set.
fn place_of_copy(metres: f64, overlaps: &[Overlap]) -> Option<Point> {
    let beside: f64 = overlaps.iter().map(|it| it.metres).sum();
    let straight: f64 = overlaps.iter().map(|it| it.straight).sum();
    let longest = overlaps.iter().max_by(|a, b| a.metres.total_cmp(&b.metres));
    let plain = overlaps.iter().find(|it| it.is_plain);
    let may_fork = overlaps.iter().any(|it| it.is_joined);
    let least = if may_fork { DETOUR } else { CROSSING };
    let is_copy = beside > least.min(metres / 2.0) || straight > 5.0 * OVERLAID;
    let copy = plain.or(longest.filter(|_| is_copy));
    copy.map(|it| it.at)
}
