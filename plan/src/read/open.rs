//! Brings the layers to one map.

use headstart_geo::Placement;
use headstart_geo::raster::{Kind, Marks};

use super::placing::{Target, check_order};
use super::rasters::{Base, Rasters};
use super::roads::{self, Drawn, Extracts};
use super::vectors::Vectors;
use super::{choose_map, reproject, unused};
use crate::error::within;
use crate::log::Log;
use crate::options::{GroundOptions, HazardOptions};
use crate::{Error, Options, Result};

pub struct Opened<'a> {
    pub rasters: Rasters,
    /// In the map's coordinates.
    pub vectors: Vectors,
    /// The letters of a plain map.
    pub marks: Marks,
    pub drawn: Option<Drawn<'a>>,
}

/// `hazard` has the rasters in the files that `options` name.
pub fn open<'a>(options: &'a Options, hazard: &HazardOptions, log: &Log) -> Result<Opened<'a>> {
    let mut vectors = Vectors::read(options, log)?;
    unused::warn(options, &vectors, log);
    let mut base = base(&options.ground, hazard, &vectors)?;
    let on_roads = options.ground.roads.as_ref();
    if let Some(on_roads) = on_roads {
        roads::layers(on_roads, &vectors)?;
    }
    // With no raster, OpenStreetMap has no area to be cropped to, and may give the map its system.
    let whole = on_roads.filter(|_| base.is_none());
    let whole = whole
        .map(|roads| Extracts::read(roads, None, log))
        .transpose()?;
    let crs = match whole.as_ref().and_then(|it| it.system(options, log)) {
        None => choose_map::system(options, base.as_mut(), &mut vectors, log)?,
        utm => utm,
    };
    let placement = base.as_ref().map(|base| base.raster.placement());
    let (area, assumed) = (
        placement.as_ref().and_then(Placement::bounds),
        options.ground.crs.as_ref(),
    );
    let target = Target {
        crs: crs.as_ref(),
        area,
        assumed,
    };
    for (layer, features) in &mut vectors.0 {
        within(&layer, target.place(layer, features, log))?;
    }
    let (mut drawn, ground) = (None, vectors.ground_area(&options.ground));
    let upright = |base: &Base| within(&base.layer, reproject::grid(base, None, ground));
    let mut map = match (vectors.ground(&options.ground), &base) {
        _ if let Some(on_roads) = on_roads => {
            let grid = base.as_ref().map(upright).transpose()?;
            let (map, roads) = roads::open(options, on_roads, (grid, crs), whole, &vectors, log)?;
            drawn = Some(roads);
            // The network holds all that is needed of its layers, which can be large.
            let uses = |layer: &_| options.layers().filter(|it| *it == layer).count();
            vectors
                .0
                .retain(|(layer, _)| !on_roads.files.contains(layer) || uses(layer) > 1);
            map
        }
        (Some((layer, _)), _) => {
            let grid = base.as_ref().map(upright).transpose()?;
            within(layer, choose_map::on_vectors(options, grid, crs, &vectors))?
        }
        (None, Some(base)) => within(
            &base.layer,
            choose_map::on_raster(base, options.ground.cell_size, crs),
        )?,
        (None, None) => return Err(Error::NoMap),
    };
    // With no raster, the map's area is known only now.
    let target = Target {
        crs: None,
        area: area.is_none().then(|| map.grid.bounds()),
        assumed: None,
    };
    for (layer, features) in &vectors.0 {
        within(layer, target.check_order(features, Some))?;
    }
    for point in options.points() {
        check_order(&[point], map.grid.bounds(), Some)?;
    }
    let kind = base
        .as_ref()
        .map_or(&Kind::Values, |base| &base.raster.kind);
    let marks = if let Kind::TextMap(marks) = kind {
        marks.clone()
    } else {
        Marks::default()
    };
    map.is_floor_plan = *kind != Kind::Values || options.hazard.is_indoors();
    // The edge of lines and polygons is their own, but that of roads is the hazard's.
    let is_drawn = on_roads.is_none() && vectors.ground(&options.ground).is_some();
    let outline = placement.filter(|it| !it.is_upright() && !is_drawn);
    let rasters = Rasters::new(map, outline, assumed, base);
    Ok(Opened {
        rasters,
        vectors,
        marks,
        drawn,
    })
}

/// The ground's raster, or else the hazard's, or else any other of the ground.
fn base(ground: &GroundOptions, hazard: &HazardOptions, vectors: &Vectors) -> Result<Option<Base>> {
    let of_hazard = hazard
        .layers()
        .iter()
        .map(|layer| (layer, &hazard.nodata.values[..], false));
    let of_ground = (ground.walkable.iter().chain(ground.speed.layer()))
        .map(|layer| (layer, &[][..], true))
        .chain(ground.dem.iter().map(|layer| (layer, &[][..], false)));
    let first = of_ground.clone().take(ground.layers().take(1).count());
    let base = first
        .chain(of_hazard)
        .chain(of_ground)
        .find(|(layer, ..)| vectors.get(layer).is_none());
    let Some((layer, nodata, is_ground)) = base else {
        return Ok(None);
    };
    Ok(Some(Base {
        layer: layer.clone(),
        raster: layer.raster(nodata)?,
        is_ground,
    }))
}
