//! What is known of the hazard at every place.
//!
//! A cell has the time until which it is known to be clear: when the hazard arrives, or when it was
//! last seen clear, or infinity. Or else it is unknown, as all ground off the grid is.
//!
//! Only this type merges runs, resamples, applies the standoff, the horizon and the margin, and
//! says what is unreached.

use headstart_core::rounding::rounded_down;
use headstart_core::{Cell, Grid};
use headstart_geo::buffer::{MeasuredTo, buffer, least_within};
use headstart_geo::cellwise::{par_count, par_map, par_update, par_zip};
use headstart_geo::resample::{Overlap, crop};
use headstart_geo::{GridSpec, Placement, Point};
use serde::{Deserialize, Serialize};

/// The most that a way of 16 directions is longer than a straight one: 2.8% on square cells.
fn sixteen_moves_excess(cell: Point) -> f64 {
    let widest_angle = (cell.x.max(cell.y) / cell.x.min(cell.y) / 2.0).atan();
    (1.0 / (widest_angle / 2.0).cos() - 1.0).max(0.028)
}

/// What rates that change at every cell add to that, as measured on a real fuel map.
const PATCHY_EXCESS: f64 = 0.12;

/// Seconds as they are stored: `f32` for a study's large grids, or `f64`.
pub trait Time: Copy + Default + PartialOrd + Into<f64> + Send + Sync {
    const NEVER: Self;

    /// The latest that is not later.
    fn at_most(seconds: f64) -> Self;
}

impl Time for f32 {
    const NEVER: Self = Self::INFINITY;

    #[inline]
    fn at_most(seconds: f64) -> Self {
        rounded_down(seconds)
    }
}

impl Time for f64 {
    const NEVER: Self = Self::INFINITY;

    #[inline]
    fn at_most(seconds: f64) -> Self {
        seconds
    }
}

/// How far a hazard model is trusted.
#[derive(Clone, Copy, Debug, Default)]
pub struct Caution {
    /// Every place counts as reached by then.
    pub horizon: Option<f64>,
    /// Subtracted after that.
    pub margin: f64,
}

/// What people do about ground where the hazard is not known.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Unknown {
    Block,
    Walk,
}

/// What the hazard does to a place, whatever the horizon. Of several runs, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exposure {
    Spared,
    Unknown,
    Reached,
}

#[derive(Clone)]
pub struct Hazard<T = f32> {
    /// Upright on the map, once it is resampled.
    placement: Placement,
    /// Never NaN. On unknown ground, the earliest that is known.
    arrival: Grid<T>,
    /// Mostly there is none, and the mask then takes no memory so long as it is not written to.
    unknown: Grid<bool>,
    /// That of the ground off the map, at its worst.
    beyond: Exposure,
    /// That of each place that was asked about.
    exposures: Vec<Exposure>,
    /// The share by which its times may be late, if they were worked out on these cells.
    excess: Option<f64>,
    /// What has been taken off them.
    margin: f64,
    /// Whether a cell may count as taken when the hazard's layer has only a part of it.
    is_widened: bool,
}

impl Caution {
    fn applied<T: Time>(self, time: T) -> T {
        T::at_most(time.into().min(self.horizon.unwrap_or(f64::INFINITY)) - self.margin)
    }
}

impl<T: Time> Hazard<T> {
    /// No hazard at all, on the grid or off it.
    pub fn absent(grid: GridSpec) -> Self {
        let beyond = Exposure::Spared;
        Self {
            beyond,
            ..Self::new(grid, Grid::filled(grid.rows, grid.cols, T::NEVER))
        }
    }

    /// From seconds, with infinity for never and NaN for not known. Nothing is known off the grid.
    pub fn new(cells: impl Into<Placement>, mut arrival: Grid<T>) -> Self {
        let placement = cells.into();
        let grid = placement.grid;
        let is_unknown = |time: T| time.into().is_nan();
        let mut unknown = Grid::filled(grid.rows, grid.cols, false);
        if par_count(&arrival, is_unknown) > 0 {
            unknown = par_map(&arrival, is_unknown);
            par_update(&mut arrival, |_, time| *time = earlier(T::NEVER, *time));
        }
        Self {
            placement,
            arrival,
            unknown,
            beyond: Exposure::Unknown,
            exposures: Vec::new(),
            excess: None,
            margin: 0.0,
            is_widened: false,
        }
    }

    /// One that has taken every cell that its outlines touch.
    pub fn outlined(grid: GridSpec, arrival: Grid<T>) -> Self {
        Self {
            is_widened: true,
            ..Self::new(grid, arrival)
        }
    }

    /// As [`Self::new`], for times that a search over these cells gave.
    pub fn spread(grid: GridSpec, arrival: Grid<T>, patchiness: f64) -> Self {
        Self {
            excess: Some(sixteen_moves_excess(grid.cell_sides()) + PATCHY_EXCESS * patchiness),
            ..Self::new(grid, arrival)
        }
    }

    /// Notes that it reaches ground beyond its grid, and which of the `places` there.
    pub fn reach_beyond(&mut self, places: &[Option<Point>], is_reached: impl Fn(Point) -> bool) {
        self.beyond = Exposure::Reached;
        for (exposure, place) in self.exposures.iter_mut().zip(places) {
            if place.is_some_and(&is_reached) {
                *exposure = Exposure::Reached;
            }
        }
    }

    /// Takes more of its cells for unknown. They keep their times.
    pub fn doubt(&mut self, cells: &Grid<bool>) {
        if par_count(cells, |cell| cell) > 0 {
            par_zip(&mut self.unknown, cells, |one, other| one | other);
        }
    }

    /// The same on another grid, which is the `map` or that with a border. It keeps what it knows
    /// of the `places`, which may lie off both.
    pub fn resampled(self, target: GridSpec, map: GridSpec, places: &[Option<Point>]) -> Self {
        let (overlap, on_map) = (
            Overlap::new(self.placement.clone(), target),
            Overlap::new(map, self.placement.clone()),
        );
        let is_beyond = |cell| !on_map.covers(cell) && self.is_reached(cell);
        let beyond = match !on_map.covers_all() && self.arrival.cells().any(is_beyond) {
            true => Exposure::Reached,
            false => self.beyond,
        };
        let own = |place: &Option<Point>| place.map_or(self.beyond, |at| self.exposure_at(at));
        let exposures = places.iter().map(own).collect();
        let gaps = self
            .has_unknown()
            .then(|| overlap.gather(self.unknown, true, |a, b| a | b));
        let mut resampled = Self {
            placement: target.into(),
            arrival: overlap.gather(self.arrival, T::NEVER, earlier),
            unknown: overlap.uncovered(),
            beyond,
            exposures,
            excess: self.excess,
            margin: self.margin,
            is_widened: self.is_widened || overlap.mixes(),
        };
        gaps.iter().for_each(|gaps| resampled.doubt(gaps));
        // On the map, a place shares its cell's fate, which the layer's own cells may not.
        for (index, place) in places.iter().enumerate() {
            if let Some(place) = place.filter(|&at| target.cell_at(at).is_some()) {
                resampled.exposures[index] = resampled.exposure_at(place);
            }
        }
        resampled
    }

    /// Takes the worse of this run and another on the same grid.
    pub fn merge(&mut self, other: &Self) {
        par_zip(&mut self.arrival, &other.arrival, earlier);
        self.doubt(&other.unknown);
        self.beyond = self.beyond.max(other.beyond);
        self.is_widened |= other.is_widened;
        for (exposure, &other) in self.exposures.iter_mut().zip(&other.exposures) {
            *exposure = other.max(*exposure);
        }
    }

    /// Has each cell taken once the hazard is less than `distance` from any point of it, in the unit
    /// of `cell_size`. The hazard may be on unknown ground inside the border, so that grows as far.
    pub fn stand_off(
        &mut self,
        distance: f64,
        cell_size: Point,
        border: usize,
        places: &[Option<Point>],
    ) {
        if distance <= 0.0 {
            return;
        }
        self.arrival = least_within(&self.arrival, cell_size, distance);
        // A spreading hazard has crossed such ground already.
        if !self.is_spread() && self.has_unknown() {
            self.doubt(&self.near_unknown(distance, cell_size, border, true));
        }
        for (index, place) in places.iter().enumerate() {
            if let Some(place) = place.filter(|&at| self.placement.cell_at(at).is_some()) {
                self.exposures[index] = self.exposure_at(place).max(self.exposures[index]);
            }
        }
    }

    /// The known cells inside the border that are less than `distance` from unknown ground on it.
    pub fn near_edge(&self, distance: f64, cell_size: Point, border: usize) -> Grid<bool> {
        let mut near = self.near_unknown(distance, cell_size, border, false);
        par_zip(&mut near, &self.unknown, |near, unknown| near & !unknown);
        crop(near, border)
    }

    /// The cells less than `distance` from unknown ground: that inside the border, or that on it.
    fn near_unknown(
        &self,
        distance: f64,
        cell_size: Point,
        border: usize,
        inside: bool,
    ) -> Grid<bool> {
        let [rows, cols] =
            [self.arrival.rows(), self.arrival.cols()].map(|count| border..count - border);
        let mut clear = self.unknown.clone();
        par_update(&mut clear, |cell, it| {
            *it = !*it || inside != (rows.contains(&cell.row) && cols.contains(&cell.col));
        });
        par_map(&least_within(&clear, cell_size, distance), |clear| !clear)
    }

    /// Whether its times were worked out on these cells.
    pub fn is_spread(&self) -> bool {
        self.excess.is_some()
    }

    /// The cells of `floor` that have no arrival, whether or not they are known.
    pub fn spared(&self, floor: &Grid<bool>) -> Grid<bool> {
        let mut spared = floor.clone();
        par_zip(&mut spared, &self.arrival, |floor, time| {
            floor & (time == T::NEVER)
        });
        spared
    }

    /// The cells that are known never to be reached.
    pub fn unreached(&self) -> Grid<bool> {
        let mut cells = par_map(&self.arrival, |time| time == T::NEVER);
        par_zip(&mut cells, &self.unknown, |spared, unknown| {
            spared & !unknown
        });
        cells
    }

    /// The unreached cells inside a border that keep their distance from all that may be unsafe:
    /// the hazard, unknown ground inside the border, and `unexplored` ground there. And then those
    /// of them that do not keep it from unknown ground on the border.
    pub fn set_back(
        &self,
        setback: f64,
        cell_size: Point,
        border: usize,
        unexplored: Option<&Grid<bool>>,
    ) -> [Grid<bool>; 2] {
        let near = |cells: &Grid<bool>| match par_count(cells, |cell| cell) {
            0 => cells.clone(),
            _ => buffer(cells, cell_size, setback, MeasuredTo::Centre),
        };
        let (mut clear, mut unknown) = (
            crop(self.unreached(), border),
            crop(self.unknown.clone(), border),
        );
        unexplored
            .iter()
            .for_each(|cells| par_zip(&mut unknown, cells, |one, other| one | other));
        for unsafe_cells in [
            crop(
                near(&par_map(&self.arrival, |time| time < T::NEVER)),
                border,
            ),
            near(&unknown),
        ] {
            par_zip(&mut clear, &unsafe_cells, |clear, near| clear & !near);
        }
        let mut doubtful = crop(near(&self.unknown), border);
        par_zip(&mut doubtful, &clear, |near, clear| near & clear);
        [clear, doubtful]
    }

    /// Without so many cells on every side.
    pub fn cropped(self, border: usize) -> Self {
        Self {
            placement: self.placement.grid.cropped(border).into(),
            arrival: crop(self.arrival, border),
            unknown: crop(self.unknown, border),
            ..self
        }
    }

    /// How much too late a spreading hazard's arrival may be: the time that it takes to cross the
    /// cell, and what 16 directions add to its way. A model's times are taken as they are.
    pub fn error_at(&self, cell: Cell) -> [f64; 2] {
        let own: f64 = self.arrival[cell].into();
        let Some(excess) = self.excess.filter(|_| !own.is_infinite()) else {
            return [0.0; 2];
        };
        let steps = self
            .placement
            .grid
            .around(cell)
            .map(|other| (self.arrival[other].into() - own).abs());
        [
            steps.filter(|step| step.is_finite()).fold(0.0, f64::max),
            (own + self.margin).max(0.0) * excess,
        ]
    }

    /// By how much a spreading hazard may be in a cell before someone passes it at this time. In slow
    /// fuel it reaches the cell's edge long before its centre, but not before any cell around it.
    pub fn shortfall(&self, cell: Cell, passed: f64) -> f64 {
        let own: f64 = self.arrival[cell].into();
        let around = self.placement.grid.around(cell);
        let earliest = around.map(|it| self.arrival[it].into()).fold(own, f64::min);
        match self.is_spread() && own.is_finite() {
            true => (passed.min(own) - earliest).max(0.0),
            false => 0.0,
        }
    }

    /// Whether a model gave it, and it may go beyond the map unseen.
    pub fn is_unknown_beyond(&self) -> bool {
        self.beyond == Exposure::Unknown && !self.is_spread()
    }

    /// Applies the horizon, and then the margin.
    pub fn apply(&mut self, caution: Caution) {
        self.margin += caution.margin;
        if caution.horizon.is_some() || caution.margin > 0.0 {
            par_update(&mut self.arrival, |_, time| *time = caution.applied(*time));
        }
    }

    pub fn is_widened(&self) -> bool {
        self.is_widened
    }

    /// The time from which each cell cannot be used, for the engine. Infinity is never.
    pub fn arrival(&self) -> &Grid<T> {
        &self.arrival
    }

    pub fn into_arrival(self) -> Grid<T> {
        self.arrival
    }

    /// As [`Self::into_arrival`] once `caution` is applied, with NaN where "never" is "not known".
    pub fn into_raster(mut self, caution: Caution) -> Grid<T> {
        let (never, nan) = (caution.applied(T::NEVER), T::at_most(f64::NAN));
        par_zip(&mut self.arrival, &self.unknown, move |time, unknown| {
            if unknown & (time >= never) { nan } else { time }
        });
        self.arrival
    }

    /// The cells that some run does not wholly cover.
    pub fn unknown(&self) -> &Grid<bool> {
        &self.unknown
    }

    pub fn has_unknown(&self) -> bool {
        par_count(&self.unknown, |unknown| unknown) > 0
    }

    pub fn reaches_any(&self) -> bool {
        par_count(&self.arrival, |time| time < T::NEVER) > 0
    }

    /// Whether it is known to reach ground off the map.
    pub fn leaves_map(&self) -> bool {
        self.beyond == Exposure::Reached
    }

    /// That of a place that was asked about, by its position among them.
    pub fn exposure(&self, place: usize) -> Exposure {
        self.exposures.get(place).copied().unwrap_or(self.beyond)
    }

    /// Whether nobody may set foot on this cell for want of knowledge. `None` is off the grid.
    pub fn bars(&self, rule: Unknown, cell: Option<Cell>) -> bool {
        let is_unknown = cell.map_or(self.beyond == Exposure::Unknown, |cell| self.unknown[cell]);
        (is_unknown && rule == Unknown::Block) || (cell.is_none() && self.leaves_map())
    }

    fn is_reached(&self, cell: Cell) -> bool {
        self.arrival[cell] < T::NEVER
    }

    fn exposure_at(&self, place: Point) -> Exposure {
        match self.placement.cell_at(place) {
            Some(cell) if self.is_reached(cell) => Exposure::Reached,
            Some(cell) if !self.unknown[cell] => Exposure::Spared,
            _ => Exposure::Unknown,
        }
    }
}

/// The first, unless the second is earlier.
#[inline]
fn earlier<T: Time>(one: T, other: T) -> T {
    if other < one { other } else { one }
}
