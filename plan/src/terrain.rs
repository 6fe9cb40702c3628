//! Where people can walk and how fast.
//!
//! The ground as it was given is kept beside what is left of it, since people snap to that. Taking
//! ground away must not move them to some that is better.

use std::collections::HashMap;
use std::num::NonZero;

use headstart_core::terrain::{Ground, Layer, Moves};
use headstart_core::{Cell, Grid};
use headstart_geo::Point;
use headstart_geo::buffer::{MeasuredTo, buffer};
use headstart_geo::cellwise::{par_count, par_map, par_update, par_zip};

use headstart_geo::vector::Shape;

use crate::Result;
use crate::closures::Closures;
use crate::corners::Corners;
use crate::fences::Fences;
use crate::shelters::Shelters;

/// The threads that the engine may use for one search.
pub fn threads() -> NonZero<usize> {
    NonZero::new(rayon::current_num_threads()).unwrap_or(NonZero::<usize>::MIN)
}

pub struct Terrain {
    pub walkable: Grid<bool>,
    /// Before closures, unknown ground and missing heights, if those took any.
    given: Option<Grid<bool>>,
    pub closures: Closures,
    /// Ground that may or may not be floor. It stops people, but not a hazard.
    pub unexplored: Option<Grid<bool>>,
    /// The cells that cannot be walked only for want of data, until people have been placed.
    pub gaps: Option<Grid<bool>>,
    /// There if its cells were made of lines and polygons.
    pub fences: Option<Fences>,
    pub corners: Corners,
    /// Whether any of it was drawn as lines, whose cells are a staircase.
    pub has_lines: bool,
    /// Whether lines with speeds of their own lie on polygons.
    pub has_trails: bool,
    pub shelters: Shelters,
    /// Where speed varies; it is zero exactly where `walkable` is false.
    speeds: Option<Grid<f32>>,
    /// Those of walls too, if doors are to be opened.
    pub stated_speeds: Option<Grid<f32>>,
    /// The speeds that cells on the rim of a closure had, as people may still step out of those.
    closed_speeds: HashMap<Cell, f32>,
    /// The speed on the fastest ground before any is removed, so that a closure does not change
    /// what a person's own speed means.
    pub top_speed: f64,
    pub elevation: Option<Grid<f32>>,
    pub barriers: Grid<Barrier>,
    /// The narrowest gap that a person fits through, in metres.
    pub body: f64,
    pub edge: Edge,
    moves: Moves,
}

/// What not even a walk to the nearest walkable cell may cross.
#[derive(Clone, Copy, PartialEq)]
pub enum Barrier {
    None,
    Wall,
    /// Floor too near a wall for `--body`. It bars only a walk through a gap that is too narrow.
    Tight,
}

/// What the grid's edge is to a body.
#[derive(Clone, Copy, PartialEq)]
pub enum Edge {
    /// A way out.
    Open,
    /// The side of a gap. Floor along it is kept where there is room further in, as doors may be there.
    Side,
    Wall,
}

impl Terrain {
    /// Without `speeds`, all that is walkable has the `usual` one.
    pub fn new(
        mut walkable: Grid<bool>,
        mut speeds: Option<Grid<f32>>,
        usual: f64,
        moves: Moves,
    ) -> Result<Self> {
        let mut top_speed = usual;
        if let Some(speeds) = &mut speeds {
            par_zip(&mut walkable, speeds, |walkable, speed| {
                walkable & (speed > 0.0)
            });
            par_zip(
                speeds,
                &walkable,
                |speed, walkable| if walkable { speed } else { 0.0 },
            );
            top_speed = Ground::new(&*speeds)?.top_speed();
        }
        let barriers = Grid::filled(walkable.rows(), walkable.cols(), Barrier::None);
        Ok(Self {
            walkable,
            given: None,
            closures: Closures::default(),
            unexplored: None,
            gaps: None,
            fences: None,
            corners: Corners::default(),
            has_lines: false,
            has_trails: false,
            shelters: Shelters::default(),
            speeds,
            stated_speeds: None,
            closed_speeds: HashMap::new(),
            top_speed,
            elevation: None,
            barriers,
            body: 0.0,
            edge: Edge::Open,
            moves,
        })
    }

    pub fn is_empty(&self) -> bool {
        !self.walkable.values().contains(&true)
    }

    /// The speed on the slowest ground that can be walked.
    pub fn slowest(&self) -> f64 {
        let speeds = self.speeds.iter().flat_map(Grid::values);
        let moving = speeds.filter(|&&speed| speed > 0.0);
        moving.fold(self.top_speed, |slowest, &speed| slowest.min(speed.into()))
    }

    /// Makes the doors walkable at the slowest speed, or their own if that is less, and gives the
    /// cells that were shut.
    pub fn open(&mut self, doors: &Grid<bool>) -> Vec<Cell> {
        let slowest = self.slowest();
        let shut = doors
            .cells()
            .filter(|&cell| doors[cell] && !self.walkable[cell]);
        let shut = Vec::from_iter(shut);
        for &cell in &shut {
            let own = self.stated_speeds.as_ref().map(|it| f64::from(it[cell]));
            self.add(
                cell,
                own.filter(|&it| it > 0.0)
                    .map_or(slowest, |it| it.min(slowest)),
            );
        }
        shut
    }

    /// Takes all that cannot be walked for wall.
    pub fn build_walls(&mut self) {
        par_zip(&mut self.barriers, &self.walkable, |_, walkable| {
            if walkable {
                Barrier::None
            } else {
                Barrier::Wall
            }
        });
    }

    /// Keeps the cells whose centres are at least half of `body` from all that is not walkable.
    /// That is a part of the ground as it is given, so it comes before anything is taken away.
    pub fn fit_body(&mut self, body: f64, cell_size: Point, edge: Edge) {
        (self.body, self.edge) = (body, edge);
        let tight = self.beside(&par_map(&self.walkable, |walkable| !walkable), cell_size);
        par_zip(&mut self.barriers, &tight, |barrier, tight| {
            if tight { Barrier::Tight } else { barrier }
        });
        self.remove(&tight);
    }

    /// Closes cells, and counts those that were floor.
    pub fn close(
        &mut self,
        cells: Grid<bool>,
        shapes: Option<Vec<Shape>>,
        cell_size: Point,
    ) -> usize {
        let mut floor = cells.clone();
        par_update(&mut floor, |cell, closed| {
            *closed = *closed && self.is_floor(cell)
        });
        if let Some(speeds) = &self.speeds {
            let is_open = |row: usize, col: usize| {
                row < cells.rows() && col < cells.cols() && !cells[Cell::new(row, col)]
            };
            let is_rim = |&Cell { row, col }: &Cell| {
                [row.wrapping_sub(1), row + 1]
                    .into_iter()
                    .any(|row| is_open(row, col))
                    || [col.wrapping_sub(1), col + 1]
                        .into_iter()
                        .any(|col| is_open(row, col))
            };
            let closed = cells
                .cells()
                .filter(|&cell| cells[cell] && speeds[cell] > 0.0);
            self.closed_speeds
                .extend(closed.filter(is_rim).map(|cell| (cell, speeds[cell])));
        }
        if self.body > 0.0 {
            self.take_away(&self.beside(&floor, cell_size));
        }
        self.take_away(&cells);
        self.closures.add(cells, shapes);
        par_count(&floor, |closed| closed)
    }

    /// Counts the walkable cells that are lost for having no height.
    pub fn set_elevation(&mut self, elevation: Grid<f32>) -> usize {
        let lost = self.take_away(&par_map(&elevation, |height| !height.is_finite()));
        self.elevation = Some(elevation);
        lost
    }

    /// Makes cells unwalkable, though people still snap to them. Counts those that were walkable.
    pub fn take_away(&mut self, cells: &Grid<bool>) -> usize {
        self.given.get_or_insert_with(|| self.walkable.clone());
        self.remove(cells)
    }

    /// The ground that people snap to.
    pub fn given(&self) -> &Grid<bool> {
        self.given.as_ref().unwrap_or(&self.walkable)
    }

    /// Whether the cell was given as ground, however narrow.
    pub fn is_floor(&self, cell: Cell) -> bool {
        self.given()[cell] || self.barriers[cell] == Barrier::Tight
    }

    /// The walkable cells where some cells, and the grid's edge, leave no room for a body.
    fn beside(&self, cells: &Grid<bool>, cell_size: Point) -> Grid<bool> {
        let near = buffer(cells, cell_size, self.body / 2.0, MeasuredTo::Edge);
        let [top, left] = [cell_size.y, cell_size.x]
            .map(|size| (self.body / 2.0 * (1.0 - 1e-9) / size - 0.5).ceil() as usize);
        let inward = |at: usize, count: usize, rim: usize| {
            (rim < count.div_ceil(2)).then(|| at.clamp(rim, count - 1 - rim))
        };
        let mut tight = self.walkable.clone();
        par_update(&mut tight, |cell, is_tight| {
            let inner = inward(cell.row, near.rows(), top).zip(inward(cell.col, near.cols(), left));
            let inner = inner.map(|(row, col)| Cell::new(row, col));
            *is_tight &= near[cell]
                || match self.edge {
                    Edge::Open => false,
                    Edge::Side => inner.is_none_or(|it| near[it] || cells[it]),
                    Edge::Wall => inner != Some(cell),
                };
        });
        tight
    }

    pub fn has_speeds(&self) -> bool {
        self.speeds.is_some()
    }

    pub fn speed_at(&self, cell: Cell) -> f64 {
        match self.speeds.as_ref().map(|speeds| speeds[cell]) {
            Some(0.0) => self.closed_speeds.get(&cell).map_or(0.0, |&it| it.into()),
            speed => speed.map_or(self.top_speed, f64::from),
        }
    }

    pub fn add(&mut self, cell: Cell, speed: f64) {
        self.walkable[cell] = true;
        self.given.iter_mut().for_each(|given| given[cell] = true);
        if let Some(speeds) = &mut self.speeds {
            speeds[cell] = speed as f32;
        }
    }

    /// Makes cells unwalkable, and counts those that were walkable.
    fn remove(&mut self, cells: &Grid<bool>) -> usize {
        if let Some(speeds) = &mut self.speeds {
            par_zip(speeds, cells, |speed, gone| if gone { 0.0 } else { speed });
        }
        let before = par_count(&self.walkable, |walkable| walkable);
        par_zip(&mut self.walkable, cells, |walkable, gone| walkable & !gone);
        before - par_count(&self.walkable, |walkable| walkable)
    }

    /// The terrain as the engine takes it.
    pub fn ground(&self, cell_size: Point) -> Result<Ground<'_>> {
        let speed = self
            .speeds
            .as_ref()
            .map_or(Layer::masked(&self.walkable, self.top_speed), Layer::from);
        let ground = Ground::new(speed)?
            .with_cell_size(cell_size.x, cell_size.y)?
            .with_moves(self.moves);
        Ok(match &self.elevation {
            Some(elevation) => ground.with_elevation(elevation)?,
            None => ground,
        })
    }
}
