//! Reads rasters, and checks that they lie on the map.

use std::sync::{Arc, Mutex, PoisonError};

use headstart_core::Grid;
use headstart_geo::cellwise::par_count;
use headstart_geo::crs::Crs;
use headstart_geo::raster::{Kind, Raster};
use headstart_geo::rasterize::{Cover, rasterize};
use headstart_geo::resample::Overlap;
use headstart_geo::{Bounds, Placement, Source};

use super::choose_map::unit_of;
use super::placing::{completed, reprojection};
use super::stated;
use super::vectors::{Vectors, warn_of_shapeless};
use crate::error::{require, within};
use crate::log::Log;
use crate::map::Map;
use crate::options::values::AssumedCrs;
use crate::{Error, Result, Warning};

pub struct Rasters {
    pub map: Map,
    /// The cells of the raster that sets the map's grid, if they are not upright on it.
    pub outline: Option<Placement>,
    /// The system of those that state none.
    assumed: Option<AssumedCrs>,
    /// Or else that of a base that is reprojected, for those that lie on the same numbers.
    of_base: Option<(Crs, Bounds)>,
    /// Whether the base states no system either, which the user has been told.
    is_borrowed: bool,
    /// The one that the map was built on, kept until it is asked for so that it is not read twice.
    base: Mutex<Option<Base>>,
    /// The last cells that were found to overlap the map, which a series of slices repeats.
    overlapping: Mutex<Option<Placement>>,
}

/// The raster that the map is built on: it is the grid, or the grid is aligned with it or covers it.
pub struct Base {
    pub layer: Source,
    pub raster: Raster,
    /// Whether it says where people can walk.
    pub is_ground: bool,
}

impl Rasters {
    pub fn new(
        map: Map,
        outline: Option<Placement>,
        assumed: Option<&AssumedCrs>,
        base: Option<Base>,
    ) -> Self {
        let of_base = base.as_ref().and_then(|Base { raster, .. }| {
            Some((
                raster.reprojection.as_ref()?[0].clone(),
                raster.grid.bounds(),
            ))
        });
        Self {
            map,
            outline,
            assumed: assumed.cloned(),
            of_base,
            is_borrowed: base.as_ref().is_some_and(|base| base.raster.crs.is_none()),
            base: Mutex::new(base),
            overlapping: Mutex::default(),
        }
    }

    /// A raster that overlaps the map. It keeps its own cells, which may be rotated or in another
    /// system: [`Raster::placement`] says where they lie.
    pub fn read(&self, layer: &Source, nodata: &[f64], log: &Log) -> Result<Raster> {
        let kept = self
            .base
            .lock()
            .ok()
            .and_then(|mut base| base.take_if(|base| base.layer == *layer));
        let mut raster = kept.map_or_else(|| layer.raster(nodata), |base| Ok(base.raster))?;
        let is_placed = raster.grid.georeferenced;
        within(layer, self.place(layer, &mut raster, log))?;
        if let Some(crs) = self.map.crs.as_ref().filter(|_| self.assumed.is_none())
            && raster.crs.is_none()
            && is_placed
            && !self.is_borrowed
        {
            log.warn(Warning::UnstatedCrs("a raster".into(), crs.name.clone()));
        }
        if let Some(warning) = raster.warning.take() {
            log.warn(Warning::Reader(layer.clone(), warning));
        }
        Ok(raster)
    }

    /// As [`Self::read`], for times, depths, rates, speeds or heights.
    pub fn quantities(&self, layer: &Source, nodata: &[f64], log: &Log) -> Result<Raster> {
        let raster = self.read(layer, nodata, log)?;
        within(
            layer,
            require(raster.kind == Kind::Values, Error::NotNumbers),
        )?;
        Ok(raster)
    }

    fn place(&self, layer: &Source, raster: &mut Raster, log: &Log) -> Result<()> {
        let map = self.map.grid;
        if !raster.grid.georeferenced || !map.georeferenced {
            self.doubt_overlay(layer, raster, log);
            // It can only have the cells of the raster that sets the grid.
            let like = self.outline.as_ref().map_or(map, |outline| outline.grid);
            let (own, map) = ((raster.grid.rows, raster.grid.cols), (like.rows, like.cols));
            let systems = self.of_base.clone().zip(self.map.crs.clone());
            raster.reprojection = (systems.filter(|_| self.outline.is_some()))
                .map(|((own, _), map)| Arc::new([own, map]));
            raster.grid = like;
            return require(own == map, Error::OtherShape { own, map });
        }
        match (self.system_of(raster), &self.map.crs) {
            (Some(own), Some(wanted)) => {
                let (own, map) = (
                    (&own, raster.grid.bounds()),
                    (wanted, map.bounds().centre()),
                );
                raster.reprojection = reprojection(layer, own, map, log)?;
            }
            (Some(own), None) if own.is_degrees() => {
                let utm = Crs::utm_at(raster.grid.bounds().centre()).name;
                return Err(Error::DegreesOnPlainMap { utm });
            }
            (Some(own), None) => log.warn(Warning::CrsIgnored(layer.clone(), own.name)),
            (None, _) => {}
        }
        let (placement, last) = (raster.placement(), || {
            self.overlapping
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        });
        if !last()
            .as_ref()
            .is_some_and(|it| it.has_cells_of(&placement))
        {
            let own = || placement.bounds().unwrap_or(placement.grid.bounds());
            if Overlap::new(placement.clone(), map).is_empty() {
                return Err(self.map.missed_by(own()));
            }
            *last() = Some(placement);
        }
        Ok(())
    }

    /// Warns if a raster that is laid on an image cell for cell says that its cells are otherwise.
    fn doubt_overlay(&self, layer: &Source, raster: &Raster, log: &Log) {
        let (own, map) = (raster.grid, self.map.cell_size().x);
        let metres = own.cell_sides().x * unit_of(raster.crs.as_ref());
        let is_bare = self.map.grid.georeferenced && !own.georeferenced;
        // An image never has coordinates to lose, and a reader may have said so already.
        if is_bare
            && layer.path().is_some()
            && raster.kind == Kind::Values
            && raster.warning.is_none()
        {
            log.warn(Warning::Unplaced(layer.clone()));
        }
        // Its y may count the image's rows, or go up the page.
        if own.georeferenced && raster.crs.is_none() && raster.stored.reversed[0] {
            log.warn(Warning::OverlaidUpwards(layer.clone()));
        }
        // Without a system, cells of 1 are only what a writer puts by default.
        if !own.georeferenced || raster.crs.is_none() && metres == 1.0 {
            return;
        }
        if own.step.y > 0.0 || own.step.x < 0.0 || !raster.placement().is_upright() {
            log.warn(Warning::OverlaidAskew(layer.clone()));
        }
        if metres > 1.01 * map {
            log.warn(Warning::OverlaidSmaller(layer.clone(), metres, map));
        }
    }

    /// `None` for a raster that is taken to be in the map's own coordinates.
    fn system_of(&self, raster: &Raster) -> Option<Crs> {
        let (assumed, area) = (self.assumed.as_ref(), raster.grid.bounds());
        let fits = |crs: &&Crs| !crs.is_degrees() || area.centre().could_be_degrees();
        let of_base = self.of_base.as_ref().filter(|(_, base)| base.meets(area));
        match &raster.crs {
            Some(own) => Some(completed(own, assumed)),
            None => (assumed.and_then(AssumedCrs::known).filter(fits))
                .or(of_base.map(|(crs, _)| crs))
                .cloned(),
        }
    }

    /// The cells that a layer takes: those of its features, or where a raster is not zero.
    pub fn mask(
        &self,
        layer: &Source,
        cover: Cover,
        vectors: &Vectors,
        log: &Log,
    ) -> Result<Grid<bool>> {
        let map = &self.map;
        if let Some(features) = vectors.get(layer) {
            if let Some(own) =
                Bounds::around(features.points()).filter(|own| !own.meets(map.grid.bounds()))
            {
                return Err(map.missed_by(own).at(layer));
            }
            warn_of_shapeless(layer, features, log);
            let mut mask = map.filled(false);
            for shape in features.shapes() {
                rasterize(shape, map.grid, cover, |cell| mask[cell] = true);
            }
            return Ok(mask);
        }
        let (marked, cells) = self.marks(layer, log)?;
        let overlap = Overlap::new(cells, map.grid);
        Ok(match cover {
            Cover::Touched => overlap.gather(marked, false, |one, other| one | other),
            Cover::Centres => overlap.sample(&marked, false),
        })
    }

    /// Where a raster is not zero, on its own cells.
    pub fn marks(&self, layer: &Source, log: &Log) -> Result<(Grid<bool>, Placement)> {
        let raster = self.read(layer, &[], log)?;
        if let Some(found) = raster.find(|value| value < 0.0) {
            return Err(Error::NegativeMask(found).at(layer));
        }
        stated::refuse_undeclared(layer, &raster)?;
        stated::doubt_mask(layer, &raster, log);
        if raster.kind == Kind::FloorPlan {
            let light = par_count(&raster.values, |value| value > 0.0);
            let is_unclear = raster.stored.has_transparency || raster.stored.has_dim_pixels;
            if is_unclear || 2 * light > raster.values.values().len() {
                log.warn(Warning::ImageMask(layer.clone(), light));
            }
        }
        if stated::lacks_zero(&raster) {
            log.warn(Warning::AllMarked(layer.clone()));
        }
        Ok((raster.values.map(|&value| value > 0.0), raster.placement()))
    }
}
