//! The cells where a route may end.

use anyhow::{Result, bail};
use headstart_core::{Cell, Grid};

use super::choose_map::{ground_area, has_vector_ground};
use super::hazard::Hazard;
use super::layers::Layers;
use super::snap::{Snap, Snapper, Walk};
use super::terrain::{Barrier, Terrain};
use super::values::{ExitChoice, Place};
use super::words::{count, number, some_of};
use crate::geo::align::par_update;
use crate::geo::burn::{Cover, burn};
use crate::geo::frame::Point;
use crate::geo::vector::{Shape, column_key, is_blank};

/// An exit may lie this many cells beyond the grid, as a door in a plan's outer wall does.
const MAX_CELLS_OFF_GRID: f64 = 2.0;

pub struct Exits {
    /// Refuges included.
    pub cells: Grid<bool>,
    pub refuges: Vec<Cell>,
    /// A cell of each exit that was given by itself, with what the user calls it.
    pub names: Vec<(Cell, String)>,
}

/// An exit that was given by itself, once it has been looked for on the map.
struct Sought {
    name: String,
    is_refuge: bool,
    found: Result<Found, String>,
}

enum Found {
    Cells(Vec<Cell>),
    /// It is off the walkable ground, at the start of this walk.
    Beside(Walk),
}

impl Exits {
    /// Finds the exits. The walk to one that is off the walkable ground is added to the ground, so
    /// that it takes time and must stay ahead of the hazard like any other.
    pub fn find(
        layers: &Layers,
        terrain: &mut Terrain,
        hazard: &Hazard,
        too_near: Option<Grid<bool>>,
    ) -> Result<Self> {
        let options = &layers.options.exits;
        let mut exits = Self {
            cells: layers.map.filled(false),
            refuges: Vec::new(),
            names: Vec::new(),
        };
        let (mut sought, mut unused) = (Vec::new(), Vec::new());
        let snapper = Snapper::new(layers, terrain, hazard);
        for choice in &options.exits {
            match choice {
                ExitChoice::Edge if !exits.add(terrain, edge(layers)) => {
                    unused.push("edge (no cell on the map's border is walkable)".to_owned());
                }
                ExitChoice::Unreached
                    if !exits.add(terrain, unreached(layers, hazard, too_near.as_ref())?) =>
                {
                    unused.push("unreached (all walkable ground is reached, unknown or within --setback; if some value means \"not reached\", declare it with --nodata)".to_owned());
                }
                ExitChoice::At(place) => {
                    sought.extend(seek(layers, terrain, &snapper, place, false)?)
                }
                _ => {}
            }
        }
        for place in &options.refuges {
            sought.extend(seek(layers, terrain, &snapper, place, true)?);
        }
        if options.exits.is_empty() {
            exits.add_default(layers, terrain)?;
        }
        for Sought {
            name,
            is_refuge,
            found,
        } in sought
        {
            match found.and_then(|found| found.cells(layers, terrain)) {
                Ok(cells) => exits.add_named(name, &cells, is_refuge),
                Err(reason) => unused.push(format!("{name} ({reason})")),
            }
        }
        if !exits.cells.values().contains(&true) {
            bail!(
                "there is no walkable exit{}{}",
                if unused.is_empty() { "" } else { ": " },
                some_of(&unused)
            );
        }
        if !unused.is_empty() {
            layers.log.warn(format!(
                "{} cannot be used: {}",
                count(unused.len(), "exit"),
                some_of(&unused)
            ));
        }
        Ok(exits)
    }

    /// Adds the walkable cells that pass a test, and says whether there were any.
    fn add(&mut self, terrain: &Terrain, is_exit: impl Fn(Cell) -> bool + Sync) -> bool {
        let is_exit = |cell| terrain.walkable[cell] && is_exit(cell);
        par_update(&mut self.cells, |cell, exit| *exit |= is_exit(cell));
        self.cells.cells().any(is_exit)
    }

    fn add_named(&mut self, name: String, cells: &[Cell], is_refuge: bool) {
        cells.iter().for_each(|&cell| self.cells[cell] = true);
        self.refuges.extend(cells.iter().filter(|_| is_refuge));
        self.names.extend(cells.first().map(|&cell| (cell, name)));
    }

    /// Without `--exits`, a plain map's are its `E`s, or else its edge.
    fn add_default(&mut self, layers: &Layers, terrain: &Terrain) -> Result<()> {
        let marks = &layers.marks;
        marks
            .exits
            .iter()
            .for_each(|&cell| self.cells[cell] = terrain.walkable[cell]);
        if marks.exits.is_empty() && layers.options.exits.refuges.is_empty() {
            if marks.people.is_empty() && marks.fire.is_empty() {
                bail!(
                    "say where routes end: give --exits edge, unreached, X,Y or a file, or --refuges"
                );
            }
            self.add(terrain, edge(layers));
        }
        Ok(())
    }

    pub fn all(&self) -> impl Iterator<Item = Cell> {
        self.cells
            .cells()
            .zip(self.cells.values())
            .filter_map(|(cell, &exit)| exit.then_some(cell))
    }
}

/// The grid's border. A grid for vector ground also covers people, so there it is the ground's.
fn edge(layers: &Layers) -> impl Fn(Cell) -> bool + use<> {
    let frame = layers.map.frame;
    let drawn = ground_area(layers.options, &layers.vectors)
        .filter(|_| has_vector_ground(layers.options, &layers.vectors));
    let area = drawn.unwrap_or(frame.bounds());
    let (one, other) = (frame.to_grid(area.min), frame.to_grid(area.max));
    // The first and last whose centres are inside; a line's end may take one more.
    let inner = |a: f64, b: f64| {
        (
            (a.min(b) - 0.5).ceil() as usize,
            (a.max(b) - 0.5).floor() as usize,
        )
    };
    let (rows, cols) = (inner(one.y, other.y), inner(one.x, other.x));
    move |cell| cell.row <= rows.0 || cell.row >= rows.1 || cell.col <= cols.0 || cell.col >= cols.1
}

fn unreached(
    layers: &Layers,
    hazard: &Hazard,
    too_near: Option<&Grid<bool>>,
) -> Result<impl Fn(Cell) -> bool> {
    if !layers.options.hazard.is_given() {
        bail!("--exits unreached needs a hazard: give --arrival, --slices or --ignite");
    }
    Ok(move |cell| {
        hazard.arrival[cell].is_infinite()
            && !hazard.unknown[cell]
            && too_near.is_none_or(|near| !near[cell])
    })
}

fn seek(
    layers: &Layers,
    terrain: &Terrain,
    snapper: &Snapper,
    place: &Place,
    is_refuge: bool,
) -> Result<Vec<Sought>> {
    let sought = |name, found| Sought {
        name,
        is_refuge,
        found,
    };
    let path = match place {
        Place::Point(point) => {
            return Ok(vec![sought(
                point.to_string(),
                locate(layers, terrain, snapper, &Shape::Point(*point)),
            )]);
        }
        Place::File(path) => path,
    };
    let file = path.file_name().unwrap_or_default().display();
    let Some(features) = layers.vectors.get(&**path) else {
        let mask = layers.mask(path, Cover::Centres)?;
        let cells: Vec<_> = mask
            .cells()
            .filter(|&cell| mask[cell] && terrain.walkable[cell])
            .collect();
        let found = if cells.is_empty() {
            Err("none of its cells is walkable".into())
        } else {
            Ok(Found::Cells(cells))
        };
        return Ok(vec![sought(file.to_string(), found)]);
    };
    let column = |key| {
        features
            .columns
            .iter()
            .position(|name| column_key(name) == key)
    };
    let mut all = Vec::new();
    for feature in &features.features {
        let label = |key| {
            column(key)
                .map(|column| feature.attributes[column].trim())
                .filter(|label| !is_blank(label))
        };
        let name = match (label("name"), label("id")) {
            (Some(name), _) => name.to_owned(),
            (None, Some(id)) => format!("{file} id {id}"),
            (None, None) => format!("{file} {}", features.place_of(feature)),
        };
        all.extend(
            feature
                .shapes
                .is_empty()
                .then(|| sought(name.clone(), Err("it has no coordinates".into()))),
        );
        all.extend(
            feature
                .shapes
                .iter()
                .map(|shape| sought(name.clone(), locate(layers, terrain, snapper, shape))),
        );
    }
    all.extend(
        all.is_empty()
            .then(|| sought(file.to_string(), Err("it is empty".into()))),
    );
    Ok(all)
}

/// A shape's walkable cells, or else the shortest walk to it, or else why there is none.
fn locate(
    layers: &Layers,
    terrain: &Terrain,
    snapper: &Snapper,
    shape: &Shape,
) -> Result<Found, String> {
    let frame = layers.map.frame;
    let mut cells = Vec::new();
    burn(shape, frame, Cover::Centres, |cell| cells.push(cell));
    if cells.iter().any(|&cell| terrain.walkable[cell]) {
        cells.retain(|&cell| terrain.walkable[cell]);
        return Ok(Found::Cells(cells));
    }
    let places: Vec<Point> = match shape {
        Shape::Line(_) | Shape::Polygon(_) if !cells.is_empty() => {
            cells.iter().map(|&cell| frame.centre(cell)).collect()
        }
        _ => shape.points().collect(),
    };
    let at_edge = frame
        .bounds()
        .grown(MAX_CELLS_OFF_GRID * frame.step.x.abs().max(frame.step.y.abs()));
    let snaps = places
        .into_iter()
        .filter(|&place| at_edge.contains(place))
        .map(|place| match frame.cell_at(place) {
            Some(_) => snapper.snap(place),
            None => snapper.walk_from(frame.to_grid(place)),
        });
    let metres = |snap: &Snap| match *snap {
        Snap::Joined(Walk { metres, .. }) | Snap::TooFar(metres) => metres,
        _ => f64::INFINITY,
    };
    Err(match snaps.min_by(|a, b| metres(a).total_cmp(&metres(b))) {
        Some(Snap::Joined(walk)) => return Ok(Found::Beside(walk)),
        Some(Snap::TooFar(metres)) => format!(
            "{} m from walkable ground, which is more than --snap",
            number(metres, 2)
        ),
        Some(Snap::Barred) => "a wall, a closure or unknown ground is in the way".into(),
        Some(Snap::Unknown) => "on ground that the hazard does not cover".into(),
        None => format!("off the map, which runs from {}", frame.bounds()),
    })
}

impl Found {
    fn cells(self, layers: &Layers, terrain: &mut Terrain) -> Result<Vec<Cell>, String> {
        let walk = match self {
            Self::Cells(cells) => return Ok(cells),
            Self::Beside(walk) => walk,
        };
        let frame = layers.map.frame;
        let path: Vec<Cell> = walk
            .crossings()
            .filter_map(|at| frame.cell(at.row, at.col))
            .collect();
        if terrain
            .elevation
            .as_ref()
            .is_some_and(|heights| path.iter().any(|&cell| !heights[cell].is_finite()))
        {
            return Err("the way to it has no elevation".into());
        }
        let end = path.first().copied().unwrap_or(walk.to);
        if terrain.barriers[end] == Barrier::Closure {
            return Err("it is closed".into());
        }
        let speed = terrain.speed_at(walk.to);
        for cell in path {
            if !terrain.walkable[cell] {
                terrain.add(cell, speed);
            }
        }
        Ok(vec![end])
    }
}
