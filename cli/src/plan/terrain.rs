//! Where people can walk and how fast: the ground's layers, with doors opened and closures cut.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use headstart_core::terrain::{Ground, Layer, Moves};
use headstart_core::{Cell, Grid};

use super::layers::Layers;
use super::values::Amount;
use super::words::count;
use crate::geo::align::{Overlap, bilinear, par_update};
use crate::geo::burn::{Cover, burn};
use crate::geo::named;
use crate::geo::regions::{MeasuredTo, near};
use crate::geo::vector::{Features, Shape, column_key};

/// The speed where `--speed` names a file that does not say.
const DEFAULT_SPEED: f64 = 1.1;

pub struct Terrain {
    pub walkable: Grid<bool>,
    /// Where speed varies; it is zero exactly where `walkable` is false.
    speeds: Option<Grid<f32>>,
    /// The speed on the fastest ground before any is removed, so that a closure does not change
    /// what a person's own speed means.
    pub top_speed: f64,
    pub elevation: Option<Grid<f32>>,
    pub barriers: Grid<Barrier>,
}

/// What not even a walk to the nearest walkable cell may cross.
#[derive(Clone, Copy, PartialEq)]
pub enum Barrier {
    None,
    Wall,
    Closure,
    /// Ground that could be walked if the hazard there were known.
    Unknown,
}

impl Terrain {
    /// The ground as it is drawn.
    pub fn read(layers: &Layers) -> Result<Self> {
        let options = &layers.options.ground;
        let usual = if let Amount::Everywhere(speed) = options.speed {
            speed
        } else {
            DEFAULT_SPEED
        };
        let drawn: Vec<&Path> = options.walkable.iter().map(|path| &**path).collect();
        let all_drawn = drawn.iter().all(|path| layers.vectors.contains_key(path));
        ensure!(
            all_drawn || drawn.len() == 1,
            "--walkable can be repeated only for files of lines and polygons"
        );
        let walkable = match drawn[..] {
            [] => layers.map.filled(true),
            [path] if !all_drawn => walkable_raster(layers, path)?,
            _ => painted(layers, &drawn, None, usual)?.map(|&speed| speed > 0.0),
        };
        let speeds = match (options.speed.file(), options.speed_attribute.as_deref()) {
            (Some(path), None) if !layers.vectors.contains_key(path) => {
                Some(speed_raster(layers, path)?)
            }
            (Some(path), None) => bail!(
                "{}: name the attribute that holds its speeds with --speed-attribute",
                path.display()
            ),
            (Some(path), name) if layers.vectors.contains_key(path) => {
                Some(painted(layers, &[path], name, usual)?)
            }
            (None, name @ Some(_)) if all_drawn && !drawn.is_empty() => {
                Some(painted(layers, &drawn, name, usual)?)
            }
            (_, Some(_)) => {
                bail!("--speed-attribute needs lines or polygons, in --speed or else in --walkable")
            }
            (None, None) => None,
        };
        let mut terrain = Self {
            walkable,
            speeds,
            top_speed: usual,
            elevation: None,
            barriers: layers.map.filled(Barrier::None),
        };
        if let Some(speeds) = &mut terrain.speeds {
            par_update(&mut terrain.walkable, |cell, walkable| {
                *walkable &= speeds[cell] > 0.0
            });
            par_update(speeds, |cell, speed| {
                *speed = if terrain.walkable[cell] { *speed } else { 0.0 }
            });
            terrain.top_speed = speeds.values().iter().copied().fold(0.0, f32::max).into();
        }
        if !terrain.walkable.values().contains(&true) {
            let files: Vec<_> = layers
                .options
                .ground_files()
                .map(|path| path.display().to_string())
                .collect();
            bail!("{}: no cell is walkable", files.join(" and "));
        }
        Ok(terrain)
    }

    /// Clears the doors, and gives the cells that were shut.
    pub fn open_doors(&mut self, layers: &Layers) -> Result<Vec<Cell>> {
        let mut opened = Vec::new();
        for path in &layers.options.ground.open {
            let (doors, before) = (layers.mask(path, Cover::Touched)?, opened.len());
            let moving = self
                .speeds
                .iter()
                .flat_map(Grid::values)
                .filter(|&&speed| speed > 0.0);
            let slowest = moving.fold(self.top_speed, |slowest, &speed| slowest.min(speed.into()));
            opened.extend(
                doors
                    .cells()
                    .filter(|&cell| doors[cell] && !self.walkable[cell]),
            );
            opened[before..]
                .iter()
                .for_each(|&cell| self.add(cell, slowest));
            if opened.len() == before {
                layers.log.warn(format!(
                    "{} opens nothing: all of it is walkable already",
                    path.display()
                ));
            }
        }
        Ok(opened)
    }

    /// Takes away what stops people but not the hazard: closures, narrow gaps and unknown heights.
    pub fn restrict(&mut self, layers: &Layers) -> Result<()> {
        let options = &layers.options.ground;
        if layers.is_floor_plan {
            self.barriers = self.walkable.map(|&walkable| {
                if walkable {
                    Barrier::None
                } else {
                    Barrier::Wall
                }
            });
        }
        for path in &options.closed {
            let closed = layers.mask(path, Cover::Touched)?;
            par_update(&mut self.barriers, |cell, barrier| {
                *barrier = if closed[cell] {
                    Barrier::Closure
                } else {
                    *barrier
                }
            });
            if self.remove(&closed) == 0 {
                layers.log.warn(format!(
                    "{} closes nothing: it is not on walkable ground",
                    path.display()
                ));
            }
        }
        if let Some(body) = options.body {
            let walls = self.walkable.map(|walkable| !walkable);
            self.remove(&near(
                &walls,
                layers.map.cell_size(),
                body / 2.0,
                MeasuredTo::Edge,
            ));
            ensure!(
                self.walkable.values().contains(&true),
                "no gap on the map is wide enough for a --body of {body} m"
            );
        }
        if let Some(path) = &options.dem {
            let elevation = elevation(layers, path)?;
            let lost = self.remove(&elevation.map(|height| !height.is_finite()));
            if lost > 0 {
                layers.log.warn(format!(
                    "{} has no elevation for {}, which cannot be walked",
                    path.display(),
                    count(lost, "walkable cell")
                ));
            }
            self.elevation = Some(elevation);
        }
        Ok(())
    }

    /// Bars the ground that the hazard's layer does not cover.
    pub fn bar_unknown(&mut self, unknown: &Grid<bool>) {
        par_update(&mut self.barriers, |cell, barrier| {
            if unknown[cell] && self.walkable[cell] {
                *barrier = Barrier::Unknown;
            }
        });
        self.remove(unknown);
    }

    /// Whether the cell is walkable, or barred only for being unknown.
    pub fn is_ground(&self, cell: Cell) -> bool {
        self.walkable[cell] || self.barriers[cell] == Barrier::Unknown
    }

    pub fn speed_at(&self, cell: Cell) -> f64 {
        self.speeds
            .as_ref()
            .map_or(self.top_speed, |speeds| speeds[cell].into())
    }

    pub fn add(&mut self, cell: Cell, speed: f64) {
        self.walkable[cell] = true;
        if let Some(speeds) = &mut self.speeds {
            speeds[cell] = speed as f32;
        }
    }

    /// Makes cells unwalkable, and counts those that were walkable.
    fn remove(&mut self, cells: &Grid<bool>) -> usize {
        if let Some(speeds) = &mut self.speeds {
            par_update(speeds, |cell, speed| {
                *speed = if cells[cell] { 0.0 } else { *speed }
            });
        }
        let pairs = self.walkable.values_mut().iter_mut().zip(cells.values());
        pairs
            .map(|(walkable, &gone)| {
                usize::from(std::mem::replace(walkable, *walkable & !gone) & gone)
            })
            .sum()
    }

    /// The terrain as the engine takes it.
    pub fn ground(&self, layers: &Layers) -> Result<Ground<'_>> {
        let speed = self
            .speeds
            .as_ref()
            .map_or(Layer::masked(&self.walkable, self.top_speed), Layer::from);
        let (size, moves) = (
            layers.map.cell_size(),
            Moves::from_count(layers.options.ground.moves),
        );
        let ground = Ground::new(speed)?
            .with_cell_size(size.x, size.y)?
            .with_moves(moves.unwrap_or_default());
        Ok(match &self.elevation {
            Some(elevation) => ground.with_elevation(elevation)?,
            None => ground,
        })
    }
}

fn walkable_raster(layers: &Layers, path: &Path) -> Result<Grid<bool>> {
    let raster = layers.raster(path, &[])?;
    if let Some(found) = raster.find(|value| value < 0.0) {
        layers.log.warn(format!("{}: {found}, which is not zero and so is walked; if it means nodata, the file must say so", path.display()));
    }
    Ok(raster.values.map(|value| value.abs() > 0.0))
}

fn speed_raster(layers: &Layers, path: &Path) -> Result<Grid<f32>> {
    let mut raster = layers.raster(path, &[])?;
    if let Some(found) = raster.find(|speed| speed < 0.0 || speed.is_infinite()) {
        bail!(
            "{}: {found}, but a speed cannot be negative or infinite",
            path.display()
        );
    }
    par_update(&mut raster.values, |_, speed| *speed = speed.max(0.0));
    let overlap = Overlap::new(raster.frame, layers.map.frame);
    let mut speeds = overlap.gather(raster.values, 0.0, f32::min);
    if !overlap.covers_all() {
        layers.log.warn(format!(
            "{} does not cover the whole map; the rest cannot be walked",
            path.display()
        ));
        par_update(&mut speeds, |cell, speed| {
            *speed = if overlap.covers(cell) { *speed } else { 0.0 }
        });
    }
    Ok(speeds)
}

/// The speeds of features, NaN where there are none. A line lies on top of polygons, as a street
/// does on sand; among lines, or among polygons, the slowest counts.
fn painted(
    layers: &Layers,
    paths: &[&Path],
    attribute: Option<&str>,
    usual: f64,
) -> Result<Grid<f32>> {
    let mut shapes: Vec<(&Shape, f32)> = Vec::new();
    let has_it =
        |path: &&Path| attribute.is_some_and(|name| layers.vectors[path].column(name).is_ok());
    for path in paths {
        let features = &layers.vectors[path];
        // Of several files, some may lack the attribute.
        let name = attribute.filter(|_| has_it(path) || !paths.iter().any(has_it));
        named(path, || add_shapes(features, name, usual, &mut shapes))?;
        if layers.options.ground.speed_attribute.is_none()
            && features
                .columns
                .iter()
                .any(|name| column_key(name) == "speed")
        {
            layers.log.warn(format!(
                "{} has an attribute speed, which is used only with --speed-attribute",
                path.display()
            ));
        }
    }
    shapes.sort_by(|a, b| {
        let on_top = |shape: &Shape| !matches!(shape, Shape::Polygon(_));
        on_top(a.0).cmp(&on_top(b.0)).then(b.1.total_cmp(&a.1))
    });
    let mut speeds = layers.map.filled(f32::NAN);
    for (shape, speed) in shapes {
        burn(shape, layers.map.frame, Cover::Centres, |cell| {
            speeds[cell] = speed
        });
    }
    Ok(speeds)
}

fn add_shapes<'a>(
    features: &'a Features,
    attribute: Option<&str>,
    usual: f64,
    shapes: &mut Vec<(&'a Shape, f32)>,
) -> Result<()> {
    let column = attribute.map(|name| features.column(name)).transpose()?;
    for feature in &features.features {
        let own = column
            .map(|column| features.amount(feature, column))
            .transpose()?
            .flatten();
        let speed = Some(own.unwrap_or(usual) as f32).filter(|speed| speed.is_finite());
        let speed = speed
            .with_context(|| format!("{}: the speed is too large", features.place_of(feature)))?;
        shapes.extend(feature.shapes.iter().map(|shape| (shape, speed)));
    }
    Ok(())
}

fn elevation(layers: &Layers, path: &Path) -> Result<Grid<f32>> {
    let mut raster = layers.raster(path, &[])?;
    let unit = raster.crs.as_ref().and_then(|crs| crs.keys.vertical_unit());
    if unit.is_none() && layers.map.frame.georeferenced && layers.map.unit != 1.0 {
        layers.log.warn(format!(
            "{}: its heights are read as metres, although the map's coordinates are not",
            path.display()
        ));
    }
    // No ground is so high or low: such a value is nodata that the file does not declare.
    let is_real = |height: f32| -9999.0 < height && height < 32767.0;
    let unit = unit.unwrap_or(1.0) as f32;
    par_update(&mut raster.values, |_, height| {
        *height = if is_real(*height) {
            *height * unit
        } else {
            f32::NAN
        }
    });
    Ok(bilinear(raster.values, raster.frame, layers.map.frame))
}
