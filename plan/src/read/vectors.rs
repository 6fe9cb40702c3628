//! The layers of features, which are all read at the start since they help to choose the map.

use headstart_geo::vector::{CoordinateColumns, Feature, Features, Hints, System};
use headstart_geo::{Bounds, Source, units};

use crate::log::Log;
use crate::map::Map;
use crate::options::GroundOptions;
use crate::options::values::AssumedCrs;
use crate::warning::RowFault;
use crate::{Options, Result, Warning};

pub struct Vectors(pub Vec<(Source, Features)>);

impl Vectors {
    pub fn read(options: &Options, log: &Log) -> Result<Self> {
        let mut vectors = Self(Vec::new());
        for layer in options.layers() {
            let is_people = options.people.people.as_ref() == Some(layer);
            let only_raster = options.hazard.layers().contains(layer)
                || options.ground.dem.as_ref() == Some(layer);
            let coordinates = match &options.people.coordinates {
                Some((x, y)) if is_people => CoordinateColumns::Named(x, y),
                Some((x, y)) => CoordinateColumns::Preferred(x, y),
                None => CoordinateColumns::Unnamed,
            };
            if layer.is_vector()? && (is_people || !only_raster) && vectors.get(layer).is_none() {
                let encoding = options.people.encoding;
                let features = layer.features(Hints {
                    coordinates,
                    encoding,
                })?;
                if is_people && options.people.coordinates.is_some() && !features.is_table {
                    log.warn(Warning::IdleCoordinateColumns(layer.clone()));
                }
                for warning in &features.warnings {
                    log.warn(Warning::Reader(layer.clone(), warning.clone()));
                }
                vectors.0.push((layer.clone(), features));
            }
        }
        Ok(vectors)
    }

    /// Warns of tables whose coordinates are named in another unit than they are read in.
    pub fn doubt_units(&self, options: &Options, map: &Map, log: &Log) {
        let assumed = options.ground.crs.as_ref().and_then(AssumedCrs::known);
        for (layer, table) in self.0.iter().filter(|(_, it)| it.is_table) {
            let system = match &table.system {
                System::Stated(own) => Some(&**own),
                _ => assumed,
            };
            let unit = system.and_then(|it| it.unit).unwrap_or(map.unit);
            if let Some(name) = table.x_column.map(|at| &table.columns[at])
                && units::in_name(name, units::metres).is_some_and(|it| !units::agree(it, unit))
            {
                log.warn(Warning::CoordinateUnit(layer.clone(), name.clone(), unit));
            }
        }
    }

    /// `None` for a raster.
    pub fn get(&self, layer: &Source) -> Option<&Features> {
        let found = self.0.iter().find(|(own, _)| own == layer);
        found.map(|(_, features)| features)
    }

    /// The layer that sets the grid, if it is one of features.
    pub fn ground<'a>(&self, ground: &'a GroundOptions) -> Option<(&'a Source, &Features)> {
        let first = ground.layers().next()?;
        Some((first, self.get(first)?))
    }

    /// The rectangle around the ground's lines and polygons, if they set the grid.
    pub fn ground_area(&self, ground: &GroundOptions) -> Option<Bounds> {
        self.ground(ground)?;
        let drawn = ground.layers().filter_map(|layer| self.get(layer));
        Bounds::around(drawn.flat_map(Features::points))
    }
}

pub fn warn_of_shapeless(layer: &Source, features: &Features, log: &Log) {
    let shapeless = features.features.iter().filter(|feature| {
        feature
            .shapes
            .iter()
            .all(|shape| shape.points().next().is_none())
    });
    let rows = Vec::from_iter(shapeless.map(|feature| features.place_of(feature)));
    if !rows.is_empty() {
        log.warn(Warning::Shapeless(layer.clone(), rows));
    }
}

/// Warns of the features that have a fault, if any do.
pub fn warn_of_rows(
    layer: &Source,
    features: &Features,
    fault: RowFault,
    has_it: impl Fn(&Feature) -> bool,
    log: &Log,
) {
    let faulty = features.features.iter().filter(|it| has_it(it));
    let rows = Vec::from_iter(faulty.map(|it| features.place_of(it)));
    log.warn_of(layer, fault, rows);
}
