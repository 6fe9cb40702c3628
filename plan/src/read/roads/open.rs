//! Reads the roads, and chooses the map that they and the hazard share.

use headstart_geo::crs::Crs;
use headstart_geo::osm::{self, Extract};
use headstart_geo::segment::Segment;
use headstart_geo::vector::Features;
use headstart_geo::{Bounds, GridSpec, Point, Source, check_size};

use super::capacities;
use super::lines::{Drawing, columns_named};
use crate::error::{require, within};
use crate::hazard::Unknown;
use crate::log::Log;
use crate::map::Map;
use crate::options::values::{Amount, AssumedCrs, ExitChoice, Place};
use crate::options::{AreaRule, RoadOptions, WALKING};
use crate::read::choose_map::{distorts, grid_over, unit_of};
use crate::read::placing::must_move;
use crate::read::vectors::Vectors;
use crate::read::{cell_size, people, speeds};
use crate::roads::profile::By;
use crate::roads::tags::KEYS;
use crate::{Error, Options, Result, Warning};

/// OpenStreetMap is read this many metres beyond the area that is studied.
const MARGIN: f64 = 500.0;
/// A wide `--snap` adds no more metres than this around an area.
const WIDEST_MARGIN: f64 = 5000.0;
/// Among this many real ways, some node has a tag.
const TOWN_WAYS: usize = 50;
/// A grid that follows no raster starts with no more cells than this.
const MOST_CELLS: f64 = 4e6;

/// The files of OpenStreetMap, each with its position among those of `--roads`.
pub struct Extracts(Vec<(usize, Extract)>);

impl Extracts {
    /// `area` is in degrees.
    pub fn read(options: &RoadOptions, area: Option<Bounds>, log: &Log) -> Result<Self> {
        let mut extracts = Vec::<(_, Extract)>::new();
        for (file, layer) in options
            .files
            .iter()
            .enumerate()
            .filter(|(_, it)| RoadOptions::is_osm(it))
        {
            let extract = osm::read(layer.name(), area, KEYS)?;
            if !extract.broken.is_empty() {
                log.warn(Warning::BrokenWays(
                    layer.clone(),
                    extract.broken.iter().map(i64::to_string).collect(),
                ));
            }
            if extract.ways.is_empty() {
                log.warn(Warning::NoWays(layer.clone()));
            }
            if !extract.has_node_tags && extract.ways.len() >= TOWN_WAYS {
                log.warn(Warning::BareNodes(layer.clone()));
            }
            let earlier = extracts.iter().map(|(_, it)| it);
            let shared = earlier.flat_map(|it| extract.shared_with(it));
            let shared = Vec::from_iter(shared.map(|id| id.to_string()));
            if !shared.is_empty() {
                log.warn(Warning::WayVersions(layer.clone(), shared));
            }
            extracts.push((file, extract));
        }
        Ok(Self(extracts))
    }

    /// The system to draw them in, unless `--crs` gives one in true metres.
    pub fn system(&self, options: &Options, log: &Log) -> Option<Crs> {
        let given = options.ground.crs.as_ref().and_then(AssumedCrs::known);
        let (file, extract) = self.0.first()?;
        let nodes = extract.ways.iter().flat_map(|way| &way.nodes);
        let area = Bounds::around(nodes.map(|node| node.at))?;
        if given.is_some_and(|crs| !crs.is_degrees() && !distorts(crs, &Crs::wgs84(), area)) {
            return None;
        }
        let utm = Crs::utm_at(area.centre());
        log.warn(Warning::DrawnInUtm(
            options.ground.roads.as_ref()?.files[*file].clone(),
            utm.name.clone(),
        ));
        Some(utm)
    }
}

/// The roads as they were given, on the map.
pub struct Drawn<'a> {
    pub drawing: Drawing<'a>,
    /// Where they leave this, they are at the `edge`.
    pub edge: Bounds,
}

/// `base` is the grid of the hazard's raster. Without one, the extracts have been read `whole`.
pub fn open<'a>(
    options: &Options,
    roads: &'a RoadOptions,
    (base, crs): (Option<GridSpec>, Option<Crs>),
    whole: Option<Extracts>,
    vectors: &Vectors,
    log: &Log,
) -> Result<(Map, Drawn<'a>)> {
    require(
        base.is_none_or(|grid| grid.georeferenced),
        Error::VectorsOnPixels,
    )?;
    let (unit, names) = (
        unit_of(crs.as_ref()),
        Vec::from_iter(roads.files.iter().map(Source::to_string)).join(" and "),
    );
    // Roads beyond the hazard's layer matter only if they may be used.
    let studied = base.map(|grid| match options.hazard.unknown {
        Unknown::Block => grid.bounds(),
        Unknown::Walk => {
            let area = points(options.places(), vectors).fold(grid.bounds(), Bounds::including);
            area.grown(area.diagonal() / 4.0)
        }
    });
    speeds::doubt_flag(&options.ground.speed, roads.profile.by, log);
    let mut drawing = Drawing::new(roads, unit);
    if let Some(first) = roads.files.iter().find(|layer| RoadOptions::is_osm(layer)) {
        let crs = within(first, crs.as_ref().ok_or(Error::OsmOnPlainMap))?;
        // Someone's nearest road may lie outside the area.
        let margin = options
            .people
            .snap
            .unwrap_or(0.0)
            .clamp(MARGIN, WIDEST_MARGIN)
            / unit;
        let area = studied.map(|area| in_degrees(area.grown(margin), crs));
        let area = within(first, area.transpose())?;
        for (file, extract) in whole
            .map_or_else(|| Extracts::read(roads, area, log), Ok)?
            .0
        {
            let (layer, nodes) = (
                &roads.files[file],
                extract.ways.iter().flat_map(|way| &way.nodes),
            );
            if let Some(own) = Bounds::around(nodes.map(|node| node.at)) {
                within(layer, must_move(layer, &Crs::wgs84(), crs, own, log))?;
            }
            within(layer, drawing.add_extract(file, &extract, crs))?;
        }
        drawing.add_barriers();
    }
    let first = drawing.roads.sections.len();
    add_layers(
        &mut drawing,
        roads,
        options.ground.speed_attribute.as_deref(),
        vectors,
        log,
    )?;
    if !drawing.odd_access.is_empty() {
        log.warn(Warning::OddAccess(
            drawing.odd_access.iter().cloned().collect(),
        ));
    }
    let has_queues = options.questions.queues.mode.is_some();
    if has_queues {
        capacities::doubt(&drawing.roads, roads, &layers(roads, vectors)?, log);
    }
    let counts_roads = options.questions.advice.closures.is_some()
        || people::area_rule(&options.people, vectors) == AreaRule::Spread;
    if (has_queues || counts_roads)
        && let doubled @ [at, ..] = &drawing.roads.doubled(first)[..]
    {
        if has_queues {
            log.warn(Warning::DoubledRoads(doubled.len(), *at));
        }
        if counts_roads {
            log.warn(Warning::UnevenCopies(doubled.len(), *at));
        }
    }
    let drawn = Bounds::around(drawing.roads.vertices.iter().copied())
        .filter(|_| !drawing.roads.sections.is_empty());
    let drawn = within(&names, drawn.ok_or(Error::NoRoads(drawing.left_out)))?;
    let map = choose_map(options, base.zip(studied), drawn, crs, vectors)?;
    within(
        &names,
        require(drawn.meets(map.grid.bounds()), map.missed_by(drawn)),
    )?;
    if base.is_none() && options.exits.exits.contains(&ExitChoice::Edge) {
        log.warn(Warning::EdgeOfRoads);
    }
    let edge = base.map_or(drawn, GridSpec::bounds);
    Ok((map, Drawn { drawing, edge }))
}

/// The layers of features, each with its position among those of `--roads`.
pub fn layers<'a>(
    roads: &'a RoadOptions,
    vectors: &'a Vectors,
) -> Result<Vec<(usize, &'a Source, &'a Features)>> {
    let others = roads.files.iter().enumerate();
    let others = others.filter(|(_, it)| !RoadOptions::is_osm(it));
    let found = others.map(|(file, layer)| {
        let features = within(layer, vectors.get(layer).ok_or(Error::RasterForRoads))?;
        Ok((file, layer, features))
    });
    found.collect()
}

fn add_layers(
    drawing: &mut Drawing,
    roads: &RoadOptions,
    attribute: Option<&str>,
    vectors: &Vectors,
    log: &Log,
) -> Result<()> {
    let layers = layers(roads, vectors)?;
    let speeds = columns_named(&layers, attribute, Error::NoFeaturesForSpeeds)?;
    let capacity = roads.capacity_attribute.as_deref();
    let capacities = columns_named(&layers, capacity, Error::NoFeaturesForCapacities)?;
    let columns = speeds.into_iter().zip(capacities).map(<[_; 2]>::from);
    let first = drawing.roads.sections.len();
    for (&(file, layer, features), columns) in layers.iter().zip(columns) {
        if let (Some(name), None) = (attribute, columns[0]) {
            log.warn(Warning::MissingSpeedAttribute(
                layer.clone(),
                name.to_owned(),
            ));
        }
        within(
            layer,
            drawing.add_features(file, layer, features, columns, log),
        )?;
    }
    drawing.roads.slow_copies(first);
    let mut overlaid = drawing.roads.overlaid(first, &drawing.banned);
    overlaid.extend(
        drawing
            .roads
            .bypassed(first, drawing.barriers.keys().copied()),
    );
    if let Some(at) = overlaid.first() {
        log.warn(Warning::OverlaidRoads(overlaid.len(), *at));
    }
    let stacked = drawing.may_be_noded.then(|| drawing.roads.stacked());
    if let Some(stacked @ &[first, ..]) = stacked.as_deref() {
        let at = drawing.roads.vertices[first];
        log.warn(Warning::JoinedLevels(stacked.len(), at));
    }
    if roads.profile.by == By::Car && roads.speed.is_some_and(|it| it > WALKING) {
        if !drawing.uses_speed {
            log.warn(Warning::IdleDrivingSpeed);
        } else if drawing.exceeds_speed {
            log.warn(Warning::ExceededDrivingSpeed);
        }
    }
    Ok(())
}

fn points<'a>(
    places: impl Iterator<Item = &'a Place>,
    vectors: &'a Vectors,
) -> impl Iterator<Item = Point> {
    places.flat_map(|place| {
        let features = place.layer().and_then(|layer| vectors.get(layer));
        features
            .into_iter()
            .flat_map(Features::points)
            .chain(place.point())
    })
}

/// The longitudes and latitudes around an area, whose sides are curved in those.
fn in_degrees(area: Bounds, crs: &Crs) -> Result<Bounds> {
    let corners = area.corners();
    let on_side = |at: usize| {
        Segment::new(corners[at / 16], corners[(at / 16 + 1) % 4]).at((at % 16) as f64 / 16.0)
    };
    let outline = (0..64).map(|at| crs.locate(on_side(at)));
    Ok(Bounds::around(outline.collect::<anyhow::Result<Vec<_>>>()?).expect("it has sides"))
}

/// A model's own cells, or else cells that are fine enough for a hazard to spread on.
fn choose_map(
    options: &Options,
    base: Option<(GridSpec, Bounds)>,
    drawn: Bounds,
    crs: Option<Crs>,
    vectors: &Vectors,
) -> Result<Map> {
    let (unit, spread) = (unit_of(crs.as_ref()), options.hazard.spread());
    let roads = drawn.grown(
        options
            .people
            .snap
            .unwrap_or(super::USUAL_SNAP)
            .min(WIDEST_MARGIN)
            / unit,
    );
    let cell_of = |grid: GridSpec| Point::new(grid.step.x.abs(), grid.step.y.abs());
    let (area, anchor, cell) = match base {
        // It can come round by way of the roads that lie beyond its rates.
        Some((grid, _)) if spread.is_some() => {
            let area = grid.bounds().including(drawn.min).including(drawn.max);
            (area, grid.origin, cell_of(grid))
        }
        Some((grid, studied)) => {
            let inside = |at: Point| {
                Point::new(
                    at.x.clamp(studied.min.x, studied.max.x),
                    at.y.clamp(studied.min.y, studied.max.y),
                )
            };
            let area = grid
                .bounds()
                .including(inside(roads.min))
                .including(inside(roads.max));
            (area, grid.origin, cell_of(grid))
        }
        None => {
            let area = points(spread.iter().flat_map(|it| &it.ignitions), vectors)
                .fold(roads, Bounds::including);
            let least = ((area.max.x - area.min.x) * (area.max.y - area.min.y) / MOST_CELLS).sqrt();
            let side = cell_size::for_area(area, unit).max(least.round());
            (area, Point::default(), Point::new(side, side))
        }
    };
    let (cell, divisions) = match (options.ground.cell_size, spread) {
        (Some(metres), _) => (Point::new(metres / unit, metres / unit), 1.0),
        (None, None) => (cell, 1.0),
        (None, Some(spread)) => {
            let rate = match spread.rate {
                Amount::Everywhere(rate) | Amount::MetresASecond(rate) => Some(rate * spread.unit),
                Amount::Layer(_) => None,
            };
            (cell, cell_size::divisions(&[], cell, area, unit, rate))
        }
    };
    let grid = match base {
        Some((grid, _)) if spread.is_none() && area == grid.bounds() => {
            check_size(grid.rows, grid.cols).map_err(Error::TooManyCells)?;
            grid
        }
        _ => grid_over(
            area,
            anchor,
            Point::new(cell.x / divisions, cell.y / divisions),
        )?,
    };
    Ok(Map {
        grid,
        crs,
        unit,
        is_floor_plan: false,
        divisions,
    })
}
