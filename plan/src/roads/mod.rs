//! Roads on the map: lines, cut into straight sections that meet at shared vertices.
//!
//! A section is one road of the engine's network, and a vertex is one of its junctions. Sections
//! are cut wherever something begins or ends, such as a closure or an exit, so that each is the
//! same all along but for the hazard.

pub mod capacity;
pub mod faults;
mod mend;
mod overlaid;
pub mod pieces;
pub mod profile;
pub mod snap;
pub mod tags;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::OnceLock;

use headstart_core::network::{Network, Place, Road};
use headstart_geo::Point;
use headstart_geo::segment::{Nearest, Segment, SegmentIndex};
use rustc_hash::FxHashMap;

use crate::Result;
use profile::Street;

/// Places that are no more metres apart than this are the same.
pub const SAME_PLACE: f64 = 1e-3;
/// Cuts that are nearer than this, in the map's units, differ only by rounding.
const SAME_CUT: f64 = 1e-8;

pub struct Roads {
    pub vertices: Vec<Point>,
    /// Those of one line are together, and in order.
    pub sections: Vec<Section>,
    pub lines: Vec<Line>,
    pub streets: Vec<Street>,
    /// Metres in one unit of the map's coordinates.
    pub unit: f64,
    /// The vertices where a line is meant to end, whatever is near.
    dead_ends: BTreeSet<usize>,
    /// Of the sections as they are now.
    index: OnceLock<SegmentIndex>,
}

/// A line of a file, or a way of OpenStreetMap, or else a link that was added.
#[derive(Clone, Copy)]
pub struct Line {
    /// Its file, as a position among those of `--roads`, and its number or way id there.
    pub origin: Option<(usize, i64)>,
    /// A position in [`Roads::streets`].
    pub street: usize,
    pub ends: [usize; 2],
    /// In m/s, without the time that barriers take.
    pub speed: f64,
    /// From `--capacity-attribute`, in units an hour each way.
    pub capacity: Option<f64>,
}

#[derive(Clone, Copy)]
pub struct Section {
    pub ends: [usize; 2],
    pub line: usize,
    /// In m/s.
    pub speed: f64,
    pub marks: Marks,
}

impl Section {
    /// The same for its copies, whichever way they are drawn.
    fn sorted_ends(&self) -> [usize; 2] {
        let [from, to] = self.ends;
        [from.min(to), from.max(to)]
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Marks {
    pub is_closed: bool,
    /// The hazard's layer does not cover it.
    pub is_unknown: bool,
    /// Nobody may use it, for being unknown.
    pub is_barred: bool,
    /// All of it is an exit, if it can be used.
    pub is_exit: bool,
    pub is_refuge: bool,
}

/// A stretch of a section, between two shares of it.
#[derive(Clone, Copy)]
pub struct Span {
    pub section: usize,
    pub from: f64,
    pub to: f64,
}

impl Span {
    pub fn whole(section: usize) -> Self {
        let (from, to) = (0.0, 1.0);
        Self { section, from, to }
    }
}

/// Where a section was cut.
#[derive(Clone, Copy, Default)]
pub struct Cut {
    pub vertex: usize,
    /// The first section after it.
    next: usize,
}

impl Cut {
    /// The sections between this and a later cut of the same one.
    pub fn until(self, later: Self) -> Range<usize> {
        self.next..later.next
    }
}

impl Marks {
    pub fn is_usable(self) -> bool {
        !self.is_closed && !self.is_barred
    }

    pub fn is_way_out(self) -> bool {
        self.is_exit && self.is_usable()
    }
}

impl Roads {
    pub fn new(unit: f64) -> Self {
        Self {
            vertices: Vec::new(),
            sections: Vec::new(),
            lines: Vec::new(),
            streets: Vec::new(),
            unit,
            dead_ends: BTreeSet::new(),
            index: OnceLock::new(),
        }
    }

    pub fn add_street(&mut self, street: Street) -> usize {
        self.streets.push(street);
        self.streets.len() - 1
    }

    pub fn add_vertex(&mut self, at: Point) -> usize {
        self.vertices.push(at);
        self.vertices.len() - 1
    }

    /// Adds a line through these vertices, unless they are all one. With no speed it is closed.
    pub fn add_line(
        &mut self,
        origin: Option<(usize, i64)>,
        street: usize,
        speed: f64,
        path: &[usize],
    ) {
        let (line, before) = (self.lines.len(), self.sections.len());
        let marks = Marks {
            is_closed: speed <= 0.0,
            ..Marks::default()
        };
        let steps = path.array_windows().filter(|[from, to]| from != to);
        self.sections.extend(steps.map(|&ends| Section {
            ends,
            line,
            speed,
            marks,
        }));
        if self.sections.len() > before {
            let ends = [path[0], path[path.len() - 1]];
            self.lines.push(Line {
                origin,
                street,
                ends,
                speed,
                capacity: None,
            });
            self.index.take();
        }
    }

    pub fn segment(&self, section: usize) -> Segment {
        let [from, to] = self.sections[section].ends.map(|end| self.vertices[end]);
        Segment { from, to }
    }

    pub fn point(&self, place: Place) -> Point {
        self.segment(place.road).at(place.share)
    }

    pub fn metres(&self, section: usize) -> f64 {
        self.segment(section).length() * self.unit
    }

    /// The time that a section takes. One between two nodes at one place may still hold a gate's delay.
    pub fn seconds(&self, section: usize) -> f64 {
        self.metres(section).max(SAME_PLACE) / self.sections[section].speed
    }

    pub fn street(&self, section: usize) -> &Street {
        &self.streets[self.lines[self.sections[section].line].street]
    }

    pub fn index(&self) -> &SegmentIndex {
        let segments = || {
            (0..self.sections.len())
                .map(|at| self.segment(at))
                .collect()
        };
        self.index.get_or_init(|| SegmentIndex::new(segments()))
    }

    /// Frees the index's memory until it is next asked for.
    pub fn drop_index(&mut self) {
        self.index.take();
    }

    /// A point that the index found, moved onto a vertex if that is the same place.
    pub fn place(&self, Nearest { segment, share, .. }: Nearest) -> Place {
        let is_at_end = (share - share.round()).abs() * self.metres(segment) <= SAME_PLACE;
        Place::new(segment, if is_at_end { share.round() } else { share })
    }

    /// How many sections meet at each vertex.
    pub fn degrees(&self) -> Vec<u8> {
        self.degrees_of(|_| true)
    }

    fn degrees_of(&self, counts: impl Fn(usize) -> bool) -> Vec<u8> {
        let mut degrees = vec![0u8; self.vertices.len()];
        let sections = (0..self.sections.len()).filter(|&at| counts(at));
        for end in sections.flat_map(|at| self.sections[at].ends) {
            degrees[end] = degrees[end].saturating_add(1);
        }
        degrees
    }

    /// The runs of sections that have no junction, and no change of marks, inside them.
    pub fn stretches(&self) -> Vec<Range<usize>> {
        self.stretches_of(|_| true)
    }

    /// As [`Self::stretches`], if the roads were only the sections that pass a test.
    pub fn stretches_of(&self, counts: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
        let degrees = self.degrees_of(&counts);
        let sections = Vec::from_iter((0..self.sections.len()).filter(|&at| counts(at)));
        let runs = sections.chunk_by(|&at, &after| {
            let (one, next) = (self.sections[at], self.sections[after]);
            (at + 1, one.line, one.marks, degrees[one.ends[1]]) == (after, next.line, next.marks, 2)
        });
        runs.map(|run| run[0]..run[0] + run.len()).collect()
    }

    /// For each section, the first that is like it and runs between the same two vertices.
    pub fn originals(&self) -> Vec<usize> {
        let key = |at: usize| {
            let section @ Section { marks, .. } = self.sections[at];
            let kind = (marks.is_usable(), marks.is_exit, self.street(at).is_fenced);
            (section.sorted_ends(), kind)
        };
        let mut firsts = FxHashMap::default();
        let first = |at| *firsts.entry(key(at)).or_insert(at);
        (0..self.sections.len()).map(first).collect()
    }

    /// The points along sections that follow one another.
    pub fn path(&self, sections: Range<usize>) -> impl Iterator<Item = Point> {
        let own = &self.sections[sections];
        let vertices = [own[0].ends[0]]
            .into_iter()
            .chain(own.iter().map(|it| it.ends[1]));
        vertices.map(|vertex| self.vertices[vertex])
    }

    /// Puts a vertex at each place. This renumbers the sections, but not the vertices.
    pub fn cut(&mut self, places: &[Place]) -> Vec<Cut> {
        let mut order = Vec::from_iter(0..places.len());
        order.sort_by(|&a, &b| {
            let (a, b) = (places[a], places[b]);
            a.road.cmp(&b.road).then(a.share.total_cmp(&b.share))
        });
        let (mut order, mut cuts) = (
            order.into_iter().peekable(),
            vec![Cut::default(); places.len()],
        );
        let mut sections = Vec::with_capacity(self.sections.len());
        for road in 0..self.sections.len() {
            let (whole, mut rest) = (self.segment(road), self.sections[road]);
            while let Some(at) = order.next_if(|&at| places[at].road == road) {
                let point = whole.at(places[at].share);
                let is_end = point.distance(whole.to) <= SAME_CUT && places[at].share > 0.0;
                if !is_end && point.distance(self.vertices[rest.ends[0]]) > SAME_CUT {
                    let ends = [rest.ends[0], self.add_vertex(point)];
                    sections.push(Section { ends, ..rest });
                    rest.ends[0] = ends[1];
                }
                cuts[at] = Cut {
                    vertex: rest.ends[usize::from(is_end)],
                    next: sections.len() + usize::from(is_end),
                };
            }
            sections.push(rest);
        }
        if sections.len() > self.sections.len() {
            self.index.take();
        }
        self.sections = sections;
        cuts
    }

    /// Cuts the spans out, and gives the sections that each has become.
    pub fn isolate(&mut self, spans: impl Iterator<Item = Span>) -> Vec<Range<usize>> {
        // Between two nodes at one place, there is no room for a part.
        let shares = |span: Span| match self.metres(span.section) <= SAME_PLACE {
            true => [0.0, 1.0],
            false => [span.from, span.to],
        };
        let ends = spans.flat_map(|span| shares(span).map(|share| Place::new(span.section, share)));
        let cuts = self.cut(&Vec::from_iter(ends));
        cuts.as_chunks()
            .0
            .iter()
            .map(|[from, to]| from.until(*to))
            .collect()
    }

    /// The roads as the engine takes them.
    pub fn network(&self) -> Result<Network> {
        let road = |(at, section): (usize, &Section)| {
            let is_usable = section.marks.is_usable();
            let seconds = if is_usable { self.seconds(at) } else { 0.0 };
            let [forth, back] = self
                .street(at)
                .directions
                .map(|is_open| is_open && is_usable);
            Road::new(section.ends[0], section.ends[1], seconds).with_directions(forth, back)
        };
        let roads = self.sections.iter().enumerate().map(road).collect();
        Ok(Network::new(self.vertices.len(), roads)?)
    }

    /// For each vertex, the first of those that it is joined to by sections that pass a test.
    pub fn components(&self, test: impl Fn(usize) -> bool) -> Vec<usize> {
        let sections = (0..self.sections.len()).filter(|&at| test(at));
        self.joined_by(sections.map(|at| self.sections[at].ends))
    }

    /// For each vertex, the first of those that it is joined to by these pairs.
    pub fn joined_by(&self, pairs: impl Iterator<Item = [usize; 2]>) -> Vec<usize> {
        let mut first = Vec::from_iter(0..self.vertices.len());
        for pair in pairs {
            let [one, other] = pair.map(|mut at| {
                while first[at] != at {
                    first[at] = first[first[at]];
                    at = first[at];
                }
                at
            });
            first[one.max(other)] = one.min(other);
        }
        for at in 0..first.len() {
            first[at] = first[first[at]];
        }
        first
    }
}
