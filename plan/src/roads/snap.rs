//! The straight walk from where someone is to the nearest point of a road.
//!
//! The nearest point is that of the roads as they were given, so that a closure or a hole in the
//! hazard's layer never moves anyone to a better road.

use headstart_core::Grid;
use headstart_core::network::Place;
use headstart_geo::outline::Outline;
use headstart_geo::segment::{Nearest, Segment, SegmentIndex};
use headstart_geo::{Bounds, GridSpec, Point};

use super::pieces::{Piece, along};
use super::{Roads, SAME_PLACE};
use crate::hazard::{Hazard, Unknown};
use crate::results::Status;

/// What `--closed` gave, which no walk may cross.
pub struct Closures {
    outlines: Vec<Outline>,
    /// The diagonal of each outline's bounds.
    index: SegmentIndex,
    masks: Vec<Grid<bool>>,
}

impl Closures {
    pub fn new(outlines: Vec<Outline>, masks: Vec<Grid<bool>>) -> Self {
        let diagonal = |Bounds { min, max }| Segment::new(min, max);
        let bounded = outlines
            .into_iter()
            .filter_map(|it| Some((diagonal(it.sides.bounds()?), it)));
        let (diagonals, outlines) = bounded.unzip();
        Self {
            outlines,
            index: SegmentIndex::new(diagonals),
            masks,
        }
    }

    /// One may walk out of a closure that one is in.
    fn bar(&self, walk: Segment, grid: GridSpec, reach: f64) -> bool {
        let enters = |&at: &usize| {
            self.outlines[at]
                .covered(walk, reach)
                .iter()
                .any(|span| span.0 > 0.0)
        };
        let enters_cells = |mask: &Grid<bool>| {
            let closed = along(grid, walk).map(|piece| piece.is_all(mask, false) == Some(false));
            closed
                .skip_while(|&is_closed| is_closed)
                .any(|is_closed| is_closed)
        };
        self.index.meeting(walk.bounds()).iter().any(enters) || self.masks.iter().any(enters_cells)
    }
}

/// Where someone joins the roads.
#[derive(Clone, Copy)]
pub struct Walk {
    pub way: Segment,
    pub to: Place,
    /// 0 for someone who is on the road already.
    pub metres: f64,
}

impl Walk {
    /// The time before which it must start, if it takes so many seconds; and the place that sets
    /// that time, with its arrival.
    pub fn leave_by(
        &self,
        grid: GridSpec,
        arrival: &Grid<f32>,
        seconds: f64,
    ) -> (f64, Option<(Point, f64)>) {
        let limit = |piece: Piece| {
            let time = f64::from(piece.arrival(arrival));
            (
                time - piece.end * seconds,
                Some((self.way.at(piece.end), time)),
            )
        };
        let limits = along(grid, self.way)
            .filter(|_| self.metres > 0.0)
            .map(limit);
        limits
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap_or((f64::INFINITY, None))
    }
}

/// Someone who is no more metres than this from the middle of a motorway or a bridge is on it.
const HALF_WIDTH: f64 = 5.0;
/// In metres, how far rounded coordinates may move someone from a junction.
const ROUNDING: f64 = 0.5;

impl Roads {
    /// The nearest point at which someone can get onto a road. It may be beyond `reach`, in metres.
    pub fn way_on(&self, from: Point, reach: f64) -> Option<Nearest> {
        let can_join = |it: &Nearest| {
            let street = self.street(it.segment);
            let within = if street.level < 0 {
                ROUNDING
            } else {
                HALF_WIDTH
            };
            !street.is_fenced || it.distance * self.unit <= within
        };
        let found = self.nearest_that(can_join, from, reach)?;
        // A junction that is hardly further off is where they are, and not on a one-way from it.
        let distance = from.distance(self.segment(found.segment).at(found.share.round()));
        let is_at_end = self.street(found.segment).directions != [true; 2]
            && distance <= (10.0 * found.distance).min(ROUNDING / self.unit);
        let share = found.share.round();
        Some(if is_at_end {
            Nearest {
                distance,
                share,
                ..found
            }
        } else {
            found
        })
    }

    /// As [`Roads::way_on`], for an exit, which may be beside a motorway but not above a tunnel.
    pub fn way_off(&self, to: Point, reach: f64) -> Option<Nearest> {
        let can_leave = |it: &Nearest| {
            self.street(it.segment).level >= 0
                || it.distance * self.unit <= HALF_WIDTH
                || !self.street(it.segment).is_fenced
        };
        self.nearest_that(can_leave, to, reach)
    }

    fn nearest_that(
        &self,
        test: impl Fn(&Nearest) -> bool,
        from: Point,
        reach: f64,
    ) -> Option<Nearest> {
        let nearest = self.index().nearest(from)?;
        if nearest.distance * self.unit > reach * (1.0 + 1e-9) {
            return Some(nearest);
        }
        let (mut found, mut radius) = (Some(nearest).filter(&test), nearest.distance);
        while found.is_none() && radius * self.unit <= reach {
            radius *= 2.0;
            found = self.index().within(from, radius).into_iter().find(&test);
        }
        found
    }
}

pub struct Snapper<'a> {
    pub roads: &'a Roads,
    pub closures: &'a Closures,
    pub grid: GridSpec,
    pub hazard: &'a Hazard,
    pub unknown: Unknown,
    /// The longest walk, in metres.
    pub reach: f64,
}

impl Snapper<'_> {
    /// The walk, or else the status of someone who has none, and how far the road is.
    pub fn snap(&self, from: Point) -> Result<Walk, (Status, Option<f64>)> {
        let roads = self.roads;
        let nearest = roads
            .way_on(from, self.reach)
            .ok_or((Status::OffMap, None))?;
        let (to, metres) = (roads.place(nearest), nearest.distance * roads.unit);
        let walk = Walk {
            way: Segment::new(from, roads.point(to)),
            to,
            metres: if metres > SAME_PLACE { metres } else { 0.0 },
        };
        let (section, own) = (roads.sections[walk.to.road], self.grid.cell_at(from));
        let is_unknown = own.is_none_or(|cell| self.hazard.bars(self.unknown, Some(cell)));
        if walk.metres > self.reach * (1.0 + 1e-9) && !(is_unknown && own.is_some()) {
            return Err((Status::OffMap, Some(walk.metres)));
        }
        if is_unknown && (walk.metres > 0.0 || section.marks.is_barred) {
            return Err((Status::Unknown, None));
        }
        let is_barred = |piece: Piece| {
            let is_known = piece.is_all(self.hazard.unknown(), false);
            is_known.is_none_or(|is_known| !is_known && self.unknown == Unknown::Block)
        };
        let is_blocked = || {
            let touching = SAME_PLACE / roads.unit;
            self.closures.bar(walk.way, self.grid, touching)
                || along(self.grid, walk.way).any(is_barred)
        };
        match walk.metres > 0.0 && is_blocked() {
            true => Err((Status::NoRoute, Some(walk.metres))),
            false => Ok(walk),
        }
    }
}
