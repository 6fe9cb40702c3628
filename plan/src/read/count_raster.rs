//! A raster of head counts, as a polygon for each cell. Counts are never resampled, so none is lost.

use std::sync::Arc;

use headstart_geo::raster::{Kind, Raster};
use headstart_geo::text::words;
use headstart_geo::vector::rings::sides;
use headstart_geo::vector::{Feature, Features, Shape, System};
use headstart_geo::{Bounds, GridSpec, Placement, Point, Source};

use super::placing::Target;
use super::stated;
use crate::error::{require, within};
use crate::log::Log;
use crate::map::Map;
use crate::options::values::AssumedCrs;
use crate::{Error, Result, Warning};

/// Each becomes a row of `people.csv` at least.
const MAX_AREAS: usize = 1_000_000;

/// In the map's coordinates. All cells that are beyond the map make one feature, with no shape.
pub fn read(
    layer: &Source,
    map: &Map,
    assumed: Option<&AssumedCrs>,
    log: &Log,
) -> Result<Features> {
    let mut raster = layer.raster(&[])?;
    if let Some(warning) = raster.warning.take() {
        log.warn(Warning::Reader(layer.clone(), warning));
    }
    if raster.stored.has_valid_max && raster.find(f32::is_nan).is_some() {
        log.warn(Warning::CappedCounts(layer.clone()));
    }
    if let Some(unit) = raster.unit.as_ref().filter(|it| !is_heads(it)) {
        log.warn(Warning::UnitIgnored(layer.clone(), unit.clone()));
    }
    stated::doubt_highest(layer, &raster, stated::in_file(&raster), log);
    let target = Target {
        crs: map.crs.as_ref(),
        area: None,
        assumed: assumed.filter(|_| raster.grid.georeferenced),
    };
    within(
        layer,
        check(&mut raster, map).and_then(|()| cells(layer, raster, map, target, log)),
    )
}

/// Whether a unit is plain heads in a cell, with no factor and no area.
fn is_heads(unit: &str) -> bool {
    const PLAIN: &str = "people person persons inhabitants residents population pop heads count counts number of total per cell pixel grid";
    let is_plain = |word: &String| PLAIN.split(' ').any(|it| it == word);
    unit == "1" || !unit.contains(char::is_numeric) && words(unit).iter().all(is_plain)
}

fn check(raster: &mut Raster, map: &Map) -> Result<()> {
    require(raster.kind == Kind::Values, Error::NotNumbers)?;
    if let Some(found) = raster.find(|value| value < 0.0 || value.is_infinite()) {
        return Err(Error::BadCount(found));
    }
    let is_density = |unit: &String| {
        ["km", "m2", "m^2", "m-2", "/ha", "hectare", "mile"]
            .iter()
            .any(|area| unit.to_lowercase().contains(area))
    };
    if let Some(unit) = raster.unit.take().filter(is_density) {
        return Err(Error::Density(unit));
    }
    if !raster.grid.georeferenced || !map.grid.georeferenced {
        let [own, wanted] = [raster.grid, map.grid].map(|grid| (grid.rows, grid.cols));
        require(own == wanted, Error::OtherShape { own, map: wanted })?;
        (raster.grid, raster.crs) = (map.grid, None);
    }
    Ok(())
}

fn cells(layer: &Source, raster: Raster, map: &Map, target: Target, log: &Log) -> Result<Features> {
    let (grid, counts) = (raster.grid, raster.values);
    let system = raster
        .crs
        .map_or(System::Unstated, |crs| System::Stated(Box::new(crs)));
    let columns = ["cell_row", "cell_column", "people"].map(str::to_owned);
    let mut read = Features::new(columns.into(), Vec::new(), system);
    let feature = |shapes, attributes: [String; 3], number| Feature {
        shapes,
        attributes: attributes.into(),
        number,
    };
    // A country's raster is searched only where the map is. Its system is told by its centre.
    read.features.push(feature(
        vec![Shape::Point(grid.bounds().centre())],
        Default::default(),
        1,
    ));
    let (window, own) = (window(&read, grid, map, target)?, target.system_of(&read)?);
    read.features.clear();
    let mut beyond = 0.0;
    for cell in counts.cells().filter(|&cell| counts[cell] > 0.0) {
        let (heads, min) = (
            f64::from(counts[cell]),
            Point::new(cell.col as f64, cell.row as f64),
        );
        let own = Bounds {
            min,
            max: Point::new(min.x + 1.0, min.y + 1.0),
        };
        if !window.is_some_and(|window| window.meets(own.grown(-1e-6))) {
            beyond += heads;
            continue;
        }
        let number = read.features.len() + 1;
        if number > MAX_AREAS {
            return Err(Error::TooManyAreas(MAX_AREAS));
        }
        let ring = own.corners().map(|corner| grid.to_map(corner));
        let attributes = [min.y, min.x, heads].map(|value| value.to_string());
        read.features.push(feature(
            vec![Shape::Polygon(vec![ring.into()])],
            attributes,
            number,
        ));
    }
    if beyond > 0.0 {
        if read.features.is_empty() {
            let systems = own.zip(map.crs.clone()).map(|both| Arc::new(both.into()));
            let on_map = Placement::new(grid, systems).bounds();
            return Err(map.missed_by(on_map.unwrap_or(grid.bounds())));
        }
        let attributes = [String::new(), String::new(), beyond.to_string()];
        read.features
            .push(feature(Vec::new(), attributes, read.features.len() + 1));
        log.warn(Warning::CountsBeyondMap(layer.clone(), beyond));
    }
    target.place(layer, &mut read, log)?;
    Ok(read)
}

/// The rectangle around the map, in the raster's columns and rows.
fn window(sample: &Features, grid: GridSpec, map: &Map, target: Target) -> Result<Option<Bounds>> {
    let corners = map.grid.bounds().corners();
    let border = sides(&corners)
        .flat_map(|(a, b)| (0..16).map(move |step| a.towards(b, f64::from(step) / 16.0)));
    let border: Vec<_> = match (target.system_of(sample)?, target.crs) {
        (Some(own), Some(crs)) if !crs.agrees_with(&own, map.grid.bounds()) => {
            let cells = Placement::new(grid, Some(Arc::new([own, crs.clone()])));
            border.filter_map(|at| cells.to_own(at)).collect()
        }
        (Some(own), None) if own.is_degrees() => {
            let utm = headstart_geo::crs::Crs::utm_at(grid.bounds().centre()).name;
            return Err(Error::DegreesOnPlainMap { utm });
        }
        _ => border.collect(),
    };
    Ok(Bounds::around(
        border.into_iter().map(|at| grid.to_grid(at)),
    ))
}
