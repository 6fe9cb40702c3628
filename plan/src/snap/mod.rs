//! The straight walk between a place off the walkable ground and the nearest cell on it.
//!
//! The cell is chosen on the ground as it was given. Closures and unknown ground may then spoil the
//! walk, but never lead to another street.

mod clearance;
mod gaps;
mod sight;

use std::sync::OnceLock;
use std::sync::atomic::AtomicU8;

use headstart_core::terrain::tobler;
use headstart_core::{Cell, Grid};

use crate::hazard::{Hazard, Unknown};
use crate::map::Map;
use crate::terrain::{Barrier, Terrain};
use headstart_geo::cellwise::par_grid;
use headstart_geo::rasterize::{Crossing, trace};
use headstart_geo::regions::Runs;
use headstart_geo::{Point, grid_centre};

/// Where someone joins the walkable ground. A walk of no length is someone already on it.
#[derive(Clone, Copy, Debug)]
pub struct Walk {
    /// In grid space.
    pub from: Point,
    pub to: Cell,
    pub metres: f64,
    /// At the ground's own speed.
    pub seconds: f64,
    /// The closed cell that it would have led to, and the seconds to that. It must be in time there
    /// too, or a closure could steer someone clear of the hazard.
    instead_of: Option<(Cell, f64)>,
}

#[derive(Clone, Copy, Debug)]
pub enum Snap {
    Joined(Walk),
    /// The place is on ground about which the hazard's layer says nothing.
    Unknown,
    /// The nearest walkable cell is this many metres away, which is more than `--snap`.
    TooFar(f64),
    /// The ground that it belongs to, this many metres away, is closed or has no height.
    Closed(f64),
    /// A wall, a closure, a narrow gap or unknown ground is in the way.
    Barred,
}

pub struct Snapper<'a> {
    pub map: &'a Map,
    pub terrain: &'a Terrain,
    pub hazard: &'a Hazard,
    /// The longest walk, in metres.
    reach: f64,
    /// The part of it that may be off the floor. What `--body` adds to the default is for floor alone.
    reach_to_floor: f64,
    unknown: Unknown,
    /// Built only if someone is off the walkable ground.
    walkable: OnceLock<Runs>,
    /// The same with the floor that `--body` takes.
    floor: OnceLock<Runs>,
    /// For each cell: 0 until it is measured, and then 2 if it is too narrow for `--body`, or else 1.
    narrow: OnceLock<Vec<AtomicU8>>,
    clearance: OnceLock<clearance::Clearance>,
}

impl Walk {
    pub fn crossings(&self) -> impl Iterator<Item = Crossing> + use<> {
        let crossings = (self.metres > 0.0).then(|| trace(self.from, grid_centre(self.to)));
        crossings.into_iter().flatten()
    }

    /// The time before which the walk must start to stay ahead of the hazard, for someone who is
    /// `pace` times as fast as the ground's speeds; and the cell that sets it.
    pub fn leave_by(&self, arrival: &Grid<f32>, pace: f64) -> (f64, Cell) {
        let own = self.crossings().map(|at| (at, self.seconds));
        let given = self.instead_of.into_iter().flat_map(|(cell, seconds)| {
            trace(self.from, grid_centre(cell)).map(move |at| (at, seconds))
        });
        let limits = own.chain(given).map(|(at, seconds)| {
            // Beyond the grid, the nearest cell on it is all that is known.
            let clamped = |index: i64, count: usize| index.clamp(0, count as i64 - 1) as usize;
            let cell = Cell::new(
                clamped(at.row, arrival.rows()),
                clamped(at.col, arrival.cols()),
            );
            (f64::from(arrival[cell]) - at.left * seconds / pace, cell)
        });
        limits
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap_or((f64::INFINITY, self.to))
    }

    /// The walker's deadline, given that of the cell where the walk ends.
    pub fn deadline(&self, at_end: f64, arrival: &Grid<f32>, pace: f64) -> f64 {
        self.leave_by(arrival, pace)
            .0
            .min(at_end - self.seconds / pace)
    }
}

impl<'a> Snapper<'a> {
    pub fn new(
        map: &'a Map,
        terrain: &'a Terrain,
        hazard: &'a Hazard,
        reach: f64,
        unknown: Unknown,
    ) -> Self {
        let is_usual = reach == map.usual_snap(terrain.body);
        Self {
            map,
            reach: reach * (1.0 + 1e-9),
            reach_to_floor: if is_usual { map.usual_snap(0.0) } else { reach } * (1.0 + 1e-9),
            unknown,
            terrain,
            hazard,
            walkable: OnceLock::new(),
            floor: OnceLock::new(),
            narrow: OnceLock::new(),
            clearance: OnceLock::new(),
        }
    }

    /// Indexes the walkable ground on all cores. Call it before snapping on many threads.
    pub fn prepare(&self) -> &Runs {
        self.floor();
        let walkable = self.terrain.given();
        self.walkable
            .get_or_init(|| Runs::new(walkable, |walkable| walkable))
    }

    pub fn snap(&self, place: Point) -> Snap {
        let grid = self.map.grid;
        match grid.cell_at(place) {
            Some(cell) if self.terrain.walkable[cell] => {
                let outside = (self.terrain.shelters).metres_from(place, cell, self.map.unit);
                Snap::Joined(Walk {
                    from: outside.map_or(grid_centre(cell), |_| grid.to_grid(place)),
                    to: cell,
                    metres: outside.unwrap_or(0.0),
                    seconds: outside.map_or(0.0, |it| it / self.terrain.speed_at(cell)),
                    instead_of: None,
                })
            }
            own @ Some(_) if self.is_unknown(own) => Snap::Unknown,
            Some(cell) if self.terrain.given()[cell] => {
                self.around_closures(grid.to_grid(place), cell, 0.0)
            }
            own => match self.walk_from(grid.to_grid(place)) {
                Snap::Joined(_) | Snap::Closed(_) if self.is_unknown(own) => Snap::Unknown,
                snap => snap,
            },
        }
    }

    /// As [`Self::snap`]. But an exit is vouched for, so beyond the grid only a known hazard bars it.
    pub fn snap_exit(&self, place: Point) -> Snap {
        let grid = self.map.grid;
        match grid.cell_at(place) {
            Some(_) => self.snap(place),
            None if self.hazard.leaves_map() && !grid.bounds().contains(place) => Snap::Unknown,
            None => self.walk_from(grid.to_grid(place)),
        }
    }

    /// The walk to the nearest cell in plain sight, whatever is known of the ground off the grid.
    fn walk_from(&self, from: Point) -> Snap {
        match self.target(from) {
            Some((metres, _)) if metres > self.reach => Snap::TooFar(metres),
            Some((metres, to)) => self.around_closures(from, to, metres),
            None => Snap::Barred,
        }
    }

    /// The metres from a place to the floor, and to the ground as it was given. Nothing that is taken
    /// away can change them.
    pub fn metres_to_ground(&self, place: Point) -> [f64; 2] {
        let from = self.map.grid.to_grid(place);
        let to_floor = self.step_to_floor(from).map_or(0.0, |(metres, _)| metres);
        [
            to_floor,
            self.target(from)
                .map_or(f64::INFINITY, |(metres, _)| metres),
        ]
    }

    /// Where walls are not known, the cell that a place off the floor would join but for `--body`.
    fn step_to_floor(&self, from: Point) -> Option<(f64, Cell)> {
        let (grid, terrain) = (self.map.grid, self.terrain);
        let is_on_floor = grid
            .cell_holding(from)
            .is_some_and(|it| terrain.is_floor(it));
        self.nearest(self.floor().filter(|_| !is_on_floor)?, from)
    }

    /// Only where `--body` has taken some, and no walls are known to keep a walk on it.
    fn floor(&self) -> Option<&Runs> {
        let (grid, terrain) = (self.map.grid, self.terrain);
        let index = || {
            let floor = par_grid(grid.rows, grid.cols, |cell| terrain.is_floor(cell));
            Runs::new(&floor, |it| it)
        };
        (terrain.body > 0.0 && !self.map.is_floor_plan).then(|| self.floor.get_or_init(index))
    }

    /// The nearest cell of the given ground in plain sight. One that hides behind a nearer is looked
    /// for only within reach.
    fn target(&self, from: Point) -> Option<(f64, Cell)> {
        // The body must fit on from where the floor is entered, and not cut through the wall beside it.
        let step = self.step_to_floor(from);
        if let Some((metres, entry)) =
            step.filter(|it| self.terrain.barriers[it.1] == Barrier::Tight)
        {
            let (_, to) = self.target(grid_centre(entry))?;
            let whole = self.metres(from, to);
            let is_open = metres <= self.reach_to_floor && self.is_clear(from, to);
            return (is_open || whole > self.reach).then_some((whole, to));
        }
        let nearest = self.nearest(self.prepare(), from)?;
        match self.is_clear(from, nearest.1) {
            true => Some(nearest),
            false => self.nearest_in_sight(from, self.reach),
        }
    }

    /// The walk to a cell of the given ground, which is so many metres long. If a closure takes that
    /// cell, it goes to the next one along on the walker's own side, and takes no less time than by
    /// way of the first.
    fn around_closures(&self, from: Point, target: Cell, metres: f64) -> Snap {
        let (terrain, grid, centre) = (self.terrain, self.map.grid, grid_centre(target));
        let seconds = |from: Point, to: Cell, metres: f64, speed: f64| {
            metres / speed * self.slope_factor(from, to)
        };
        let walk = |to: Cell, seconds: f64| Walk {
            from,
            to,
            metres: self.metres(from, to),
            seconds,
            instead_of: None,
        };
        let to_target = || seconds(from, target, metres, terrain.speed_at(target));
        let is_known = |to| {
            self.cells_between(from, to)
                .all(|cell| !self.is_unknown(Some(cell)))
        };
        if terrain.walkable[target] {
            let (ahead, side) = (
                Point::new(centre.x - from.x, centre.y - from.y),
                Point::new(from.y - centre.y, centre.x - from.x),
            );
            let mut axes = [ahead, side, Point::new(1.0, 0.0), Point::new(0.0, 1.0)]
                .into_iter()
                .flat_map(|it| [it, Point::new(-it.x, -it.y)]);
            let is_open =
                is_known(target) && axes.any(|axis| self.leaves_behind(from, target, None, axis));
            return if is_open {
                Snap::Joined(walk(target, to_target()))
            } else {
                Snap::Barred
            };
        }
        if self.is_unknown(Some(target)) {
            return Snap::Unknown;
        }
        let is_beside =
            |to: &Cell| terrain.walkable[*to] && (to.row == target.row || to.col == target.col);
        let is_own_side = |&to: &Cell| {
            let axis = Point::new(
                to.col as f64 - target.col as f64,
                to.row as f64 - target.row as f64,
            );
            self.leaves_behind(from, to, Some(target), axis)
                && self.is_clear(from, to)
                && is_known(to)
        };
        let beside = grid
            .around(target)
            .filter(|_| terrain.closures.contains(target) && terrain.speed_at(target) > 0.0)
            .filter(is_beside)
            .filter(is_own_side);
        let nearest = beside.min_by(|&a, &b| self.metres(from, a).total_cmp(&self.metres(from, b)));
        nearest.map_or(Snap::Closed(metres), |to| {
            let speed = terrain.speed_at(to).min(terrain.speed_at(target));
            let onwards = seconds(centre, to, self.metres(centre, to), speed);
            let straight = seconds(from, to, self.metres(from, to), speed);
            Snap::Joined(Walk {
                instead_of: Some((target, to_target())),
                ..walk(to, straight.max(to_target() + onwards))
            })
        })
    }

    /// Whether, along an axis, all that is closed in the cells of a walk and in one more lies behind
    /// both of its ends.
    fn leaves_behind(&self, from: Point, to: Cell, also: Option<Cell>, axis: Point) -> bool {
        let (closures, least) = (
            &self.terrain.closures,
            from.dot(axis).min(grid_centre(to).dot(axis)),
        );
        let closed = self
            .cells_between(from, to)
            .chain(also)
            .filter(|&cell| closures.contains(cell));
        closed
            .flat_map(|cell| closures.corners_in(cell, self.map.grid))
            .all(|corner| corner.dot(axis) < least - 1e-9)
    }

    fn is_unknown(&self, cell: Option<Cell>) -> bool {
        self.hazard.bars(self.unknown, cell)
    }

    fn metres(&self, from: Point, to: Cell) -> f64 {
        let (size, to) = (self.map.cell_size(), grid_centre(to));
        ((to.x - from.x) * size.x).hypot((to.y - from.y) * size.y)
    }

    /// Tobler's factor between the two cells, where both have a height.
    fn slope_factor(&self, from: Point, to: Cell) -> f64 {
        let grid = self.map.grid;
        let slope = self.terrain.elevation.as_ref().zip(grid.cell_holding(from));
        let slope = slope.map(|(height, own)| {
            f64::from(height[to] - height[own]) / self.metres(grid_centre(own), to)
        });
        slope
            .filter(|slope| slope.is_finite())
            .map_or(1.0, |slope| tobler(slope).min(1e30))
    }
}
