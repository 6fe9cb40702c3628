//! The grid's own error, and who escapes by less.

use std::f64::consts::FRAC_PI_2;

use headstart_core::Cell;
use headstart_core::terrain::tobler;
use headstart_geo::gaps::SHORTCUT;

use super::walkers::Walker;
use crate::Warning;
use crate::hazard::Hazard;
use crate::map::Map;
use crate::results::{Evacuee, Status, tidy};
use crate::terrain::Terrain;

/// In seconds. Cells that take longer to cross are worth a warning.
const COARSE: f64 = 180.0;
/// Routes go round ground that is steeper than this.
const STEEPEST: f64 = 0.5;
/// The cells that may be cut off a right angle between lines.
const CUT: f64 = 2.0;
/// The cells that may be gained at a change of speed: usually, and where lines lie on polygons, since
/// the cells of one that runs askew are two wide.
const EDGE: [f64; 2] = [0.5, 1.25];
/// Over so many moves, the steps of a straight line's cells turn by less than `STRAIGHT` radians.
const STRIDE: usize = 4;
const STRAIGHT: f64 = 0.52;

#[derive(Default)]
pub struct GridError {
    /// The largest of anyone's, in seconds.
    pub seconds: f64,
    marginal: f64,
    /// The part of `seconds` that finer cells would remove.
    of_cells: f64,
    /// The share by which the map's projection may misstate a length.
    distortion: f64,
}

impl GridError {
    /// Before anyone is counted.
    pub fn on(map: &Map) -> Self {
        let distortion = map
            .crs
            .as_ref()
            .and_then(|it| it.distortion(map.grid.bounds()));
        Self {
            distortion: distortion.unwrap_or(0.0),
            ..Self::default()
        }
    }

    /// `tightest` and `ends` are those of [`super::routing::Routed`].
    pub fn new(
        map: &Map,
        terrain: &Terrain,
        hazard: &Hazard,
        walkers: &[Walker],
        people: &[Evacuee],
        tightest: &[(Option<Cell>, f64)],
        ends: &[Option<Cell>],
    ) -> Self {
        let size = map.cell_size();
        // People and times sit at cell centres, and cells cut the corners of what is drawn on them.
        let metres = if terrain.fences.is_some() {
            SHORTCUT * size.x.max(size.y)
        } else {
            size.x.hypot(size.y)
        };
        // A polygon of slow ground may lose a cell of its width, wherever a route crosses it.
        let across = match terrain.fences {
            Some(_) => size.x.hypot(size.y) / terrain.slowest(),
            None => 0.0,
        };
        let mut all = Self::on(map);
        // Without people, the middle of the map stands for all of it.
        let middle = Cell::new(map.grid.rows / 2, map.grid.cols / 2);
        all.add(
            hazard,
            across.max(metres / terrain.top_speed),
            0.0,
            people.is_empty().then_some(middle),
        );
        for walker in walkers {
            let (tightest, on_route) = tightest[walker.person];
            let cells = tightest.into_iter().chain([walker.walk.to]);
            let seconds = |cell| metres / terrain.speed_at(cell) * slope_factor(map, terrain, cell);
            let own = cells.clone().chain(ends[walker.person]).map(seconds);
            let walking = own.fold(across.max(on_route), f64::max) / walker.pace;
            all.add_person(hazard, &people[walker.person], walking, cells);
        }
        all
    }

    /// Counts someone who escapes with a deadline. `walking` is the error of their own times, and
    /// `cells` are those whose arrivals limit them.
    pub fn add_person(
        &mut self,
        hazard: &Hazard,
        person: &Evacuee,
        walking: f64,
        cells: impl IntoIterator<Item = Cell>,
    ) {
        let deadline = person.outcome.deadline.filter(|it| it.is_finite());
        let own = person.outcome.escape.map_or(0.0, |it| it - person.delay);
        // A spreading hazard has travelled until it cuts the way out.
        let travel = own
            + deadline
                .filter(|_| hazard.is_spread())
                .map_or(0.0, |it| it + own);
        if let (Some(deadline), Status::Escapes) = (deadline, person.outcome.status)
            && deadline - person.delay < self.add(hazard, walking, travel, cells)
        {
            self.marginal += person.heads;
        }
    }

    fn add(
        &mut self,
        hazard: &Hazard,
        walking: f64,
        travel: f64,
        cells: impl IntoIterator<Item = Cell>,
    ) -> f64 {
        let errors = cells.into_iter().map(|cell| hazard.error_at(cell));
        let [crossing, drift] = errors.fold([0.0f64; 2], |most, own| {
            [most[0].max(own[0]), most[1].max(own[1])]
        });
        let error = walking.max(crossing + drift) + self.distortion * travel;
        self.seconds = self.seconds.max(error);
        self.of_cells = self.of_cells.max(walking).max(crossing);
        error
    }

    /// The heads that escape by less than their own error.
    pub fn marginal(&self) -> f64 {
        tidy(self.marginal)
    }

    pub fn warning(&self) -> Option<Warning> {
        (self.of_cells > COARSE).then_some(Warning::CoarseGrid {
            error: self.seconds,
            marginal: self.marginal(),
        })
    }
}

/// The seconds that a route may gain from the cells of lines and polygons, which move each edge
/// between speeds that it crosses, and cut each corner that it turns.
pub fn gain(map: &Map, terrain: &Terrain, route: impl Iterator<Item = Cell>) -> f64 {
    if terrain.fences.is_none() || !(terrain.has_lines || terrain.has_speeds()) {
        return 0.0;
    }
    let (route, size) = (Vec::from_iter(route), map.cell_size());
    let pace = |cell| 1.0 / terrain.speed_at(cell);
    let at_edges = route
        .array_windows()
        .map(|&[a, b]| (pace(a) - pace(b)).abs() * EDGE[usize::from(terrain.has_trails)]);
    let marks = Vec::from_iter(route.iter().step_by(STRIDE).filter(|_| terrain.has_lines));
    let at_corners = marks.array_windows().map(|&[&a, &b, &c]| {
        let [one, other] = [(a, b), (b, c)].map(|(from, to)| {
            (
                to.col as f64 - from.col as f64,
                to.row as f64 - from.row as f64,
            )
        });
        let turn = (one.0 * other.1 - one.1 * other.0)
            .atan2(one.0 * other.0 + one.1 * other.1)
            .abs();
        if turn > STRAIGHT {
            CUT * turn / FRAC_PI_2 * pace(b)
        } else {
            0.0
        }
    });
    size.x.max(size.y) * at_edges.chain(at_corners).sum::<f64>()
}

/// Tobler's factor for the steepest way between a cell and the ground around it.
fn slope_factor(map: &Map, terrain: &Terrain, cell: Cell) -> f64 {
    let Some(heights) = &terrain.elevation else {
        return 1.0;
    };
    let slope = |other: Cell| {
        let run = map.grid.centre(cell).distance(map.grid.centre(other)) * map.unit;
        f64::from(heights[other] - heights[cell]).abs() / run
    };
    let around = map.grid.around(cell).filter(|&it| terrain.walkable[it]);
    tobler(around.map(slope).fold(0.0, f64::max).min(STEEPEST))
}
