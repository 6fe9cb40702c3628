//! The stretches of road that `--closed` and barriers take away or slow down.

use headstart_geo::Source;
use headstart_geo::outline::Outline;
use headstart_geo::rasterize::Cover;
use headstart_geo::segment::{Nearest, Segment};
use headstart_geo::vector::Shape;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{TOUCHING, covered};
use crate::closures::BESIDE;
use crate::log::Log;
use crate::read::rasters::Rasters;
use crate::read::vectors::Vectors;
use crate::roads::pieces::{along, spans};
use crate::roads::snap::Closures;
use crate::roads::{Roads, SAME_PLACE, Section, Span};
use crate::{Result, Warning};

/// A road that is on a line for more metres than this lies under it, and does not just cross it.
const UNDER: f64 = 5.0;
/// A road that meets an exit at a slant touches it for up to so many metres.
pub const SLIVER: f64 = 10.0 * TOUCHING;

/// `reach` is how many metres a point may be from the road that it closes.
pub fn close(
    roads: &mut Roads,
    layers: &[Source],
    reach: f64,
    rasters: &Rasters,
    vectors: &Vectors,
    log: &Log,
) -> Result<Closures> {
    let (mut closed, mut outlines, mut masks) = (Vec::new(), Vec::new(), Vec::new());
    for layer in layers {
        let before = closed.len();
        if let Some(features) = vectors.get(layer) {
            let (mut idle, mut beside) = (Vec::new(), Vec::new());
            for feature in &features.features {
                let mut is_idle = feature.shapes.is_empty();
                for shape in &feature.shapes {
                    let before = closed.len();
                    let (copies, others) = sorted(roads, shape, reach);
                    let others = Vec::from_iter(others.iter().map(Outline::new));
                    closed.extend(copies.into_iter().map(Span::whole));
                    closed.extend(others.iter().flat_map(|outline| covered(roads, outline)));
                    if matches!(shape, Shape::Line(_)) && runs_beside(roads, &others) {
                        beside.push(features.place_of(feature));
                    }
                    outlines.extend(others);
                    is_idle |= closed.len() == before;
                }
                idle.extend(is_idle.then(|| features.place_of(feature)));
            }
            if !beside.is_empty() {
                log.warn(Warning::ClosuresBeside(layer.clone(), beside));
            }
            if !idle.is_empty() && closed.len() > before {
                log.warn(Warning::IdleClosures(layer.clone(), idle));
            }
        } else {
            let mask = rasters.mask(layer, Cover::Touched, vectors, log)?;
            for section in 0..roads.sections.len() {
                let pieces = along(rasters.map.grid, roads.segment(section));
                closed.extend(spans(section, pieces, |it| {
                    it.is_all(&mask, false) == Some(false)
                }));
            }
            masks.push(mask);
        }
        if closed.len() == before {
            log.warn(Warning::ClosesNothing(layer.clone()));
        }
    }
    for section in roads.isolate(closed.into_iter()).into_iter().flatten() {
        roads.sections[section].marks.is_closed = true;
    }
    Ok(Closures::new(outlines, masks))
}

/// An exit takes the roads that it only touches too, and must not outlive a closure or a barrier by those.
pub fn trim_exits(roads: &mut Roads) {
    let closed = roads
        .sections
        .iter()
        .filter(|it| it.marks.is_exit && it.marks.is_closed);
    let ends = FxHashSet::from_iter(closed.flat_map(|it| it.ends));
    for at in 0..roads.sections.len() {
        let Section {
            marks, ends: own, ..
        } = roads.sections[at];
        if marks.is_way_out()
            && own.iter().any(|end| ends.contains(end))
            && roads.metres(at) < SLIVER
        {
            let marks = &mut roads.sections[at].marks;
            (marks.is_exit, marks.is_refuge) = (false, false);
        }
    }
}

/// Whether the sides of a closure follow roads without lying on them, as one traced by hand does.
fn runs_beside(roads: &Roads, outlines: &[Outline]) -> bool {
    let sides = outlines.iter().flat_map(|it| &it.sides.segments);
    let length: f64 = sides.clone().map(|it| it.length()).sum();
    let (touching, beside) = (TOUCHING / roads.unit, (BESIDE / roads.unit).min(length));
    let of_side = |&side: &Segment| {
        let near = roads.index().meeting(side.bounds().grown(beside));
        near.into_iter().map(move |it| {
            let within = |gap| alongside(side, roads.segment(it), gap);
            within(beside) - within(touching)
        })
    };
    sides.flat_map(of_side).sum::<f64>() > (length / 4.0).min(BESIDE / roads.unit)
}

/// For how far a segment runs along a side, within a gap and 30 degrees of it.
fn alongside(side: Segment, other: Segment, gap: f64) -> f64 {
    let length = side.length();
    let (x, y) = (side.to.x - side.from.x, side.to.y - side.from.y);
    // How far each end is along the side.
    let [start, end] = [other.from, other.to]
        .map(|at| ((at.x - side.from.x) * x + (at.y - side.from.y) * y) / length);
    let is_parallel = side.cosine(other).abs() > 30f64.to_radians().cos();
    let near = other.near(side, gap).filter(|_| is_parallel);
    near.map_or(0.0, |(from, to)| {
        let [from, to] = [from, to].map(|share| (start + share * (end - start)).clamp(0.0, length));
        (to - from).abs()
    })
}

/// The sections that a closure or an exit is a copy of, and the shapes that take all that they touch.
/// A copy of a road leaves those that meet or cross it alone.
pub fn sorted(roads: &Roads, shape: &Shape, reach: f64) -> (Vec<usize>, Vec<Shape>) {
    let (index, touching) = (roads.index(), TOUCHING / roads.unit);
    let (mut copies, mut others) = (Vec::new(), Vec::new());
    match shape {
        Shape::Point(point) => {
            // A link that was added for a join or an exit is closed as well as the road, not in its place.
            let is_given = |it: &Nearest| {
                roads.lines[roads.sections[it.segment].line]
                    .origin
                    .is_some()
            };
            let nearest = index
                .nearest(*point)
                .filter(|it| it.distance * roads.unit <= reach);
            let road = nearest.filter(|it| !is_given(it)).and_then(|_| {
                let near = index.within(*point, reach / roads.unit);
                near.into_iter().find(is_given)
            });
            others.extend(
                nearest
                    .into_iter()
                    .chain(road)
                    .map(|it| Shape::Point(roads.point(roads.place(it)))),
            );
        }
        Shape::Line(line) if line.len() > 1 => {
            for &[from, to] in line.array_windows().filter(|[from, to]| from != to) {
                let (side, before) = (Segment::new(from, to), copies.len());
                let is_copy = |&section: &usize| {
                    let own = roads.segment(section);
                    let is_on = [own.from, own.to].map(|end| side.nearest(end).0 <= touching);
                    is_on == [true; 2] && own.length() > 2.0 * touching
                };
                let near = index.meeting(side.bounds().grown(touching));
                copies.extend(near.iter().copied().filter(is_copy));
                let copied =
                    length_along(side, copies[before..].iter().map(|&it| roads.segment(it)));
                // A longer line may lie on the copy.
                let is_under = |section: usize| {
                    let own = roads.segment(section);
                    let shares = own.near(side, touching).filter(|_| !is_copy(&section));
                    shares.is_some_and(|(from, to)| (to - from) * roads.metres(section) > UNDER)
                };
                if near.into_iter().any(is_under)
                    || copies.len() == before
                    || copied < side.length() - 2.0 * touching
                {
                    others.push(Shape::Line(vec![from, to]));
                }
            }
            others.extend((copies.is_empty() && others.is_empty()).then(|| shape.clone()));
        }
        _ => others.push(shape.clone()),
    }
    (copies, others)
}

/// How much of a side lies under segments that run along it, and may overlap.
fn length_along(side: Segment, segments: impl Iterator<Item = Segment>) -> f64 {
    let mut spans = Vec::from_iter(segments.map(|it| {
        let [one, other] = [it.from, it.to].map(|end| side.from.distance(end));
        (one.min(other), one.max(other))
    }));
    spans.sort_by(|a, b| a.0.total_cmp(&b.0));
    let add = |(length, end): (f64, f64), (from, to): (f64, f64)| {
        (length + (to - from.max(end)).max(0.0), end.max(to))
    };
    spans.into_iter().fold((0.0, 0.0), add).0
}

/// Closes or slows a short stretch on every side of each barrier's vertex. Gives the vertices
/// at the ends of each closed stretch, the barrier's first.
pub fn put_up(roads: &mut Roads, barriers: &FxHashMap<usize, Option<f64>>) -> Vec<[usize; 2]> {
    let (mut stops, degrees) = (Vec::new(), roads.degrees());
    let (mut stubs, mut delays) = (Vec::new(), Vec::new());
    for (section, own) in roads.sections.iter().enumerate() {
        for (end, vertex) in own.ends.iter().enumerate() {
            if let Some(&seconds) = barriers.get(vertex) {
                let share = (TOUCHING / roads.metres(section)).min(0.5);
                let (from, to) = [(0.0, share), (1.0 - share, 1.0)][end];
                stubs.push(Span { section, from, to });
                // Half is spent on the way in, and half on the way out, unless the road ends there.
                delays.push(seconds.map(|it| it / f64::from(degrees[*vertex].min(2))));
            }
        }
    }
    for (sections, seconds) in roads.isolate(stubs.into_iter()).into_iter().zip(delays) {
        for at in sections {
            let (metres, section) = (roads.metres(at).max(SAME_PLACE), &mut roads.sections[at]);
            match seconds {
                Some(seconds) => section.speed = metres / (metres / section.speed + seconds),
                None => {
                    section.marks.is_closed = true;
                    let [from, to] = section.ends;
                    let ways = [[from, to], [to, from]].into_iter();
                    stops.extend(ways.filter(|[at, _]| barriers.get(at) == Some(&None)));
                }
            }
        }
    }
    stops
}
