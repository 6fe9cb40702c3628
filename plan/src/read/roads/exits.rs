//! The vertices and the sections where a route may end.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use headstart_core::Grid;
use headstart_core::network::Place as OnRoad;
use headstart_core::network::queues::Refuge;
use headstart_geo::outline::Outline;
use headstart_geo::segment::{Nearest, Segment, SegmentIndex};
use headstart_geo::vector::Shape;
use headstart_geo::{Bounds, GridSpec, Placement, Point};

use super::closures::{SLIVER, sorted};
use super::{TOUCHING, USUAL_SNAP, capacities, covered, where_marked, where_pieces};
use crate::error::{require, within};
use crate::inputs::RoadExits;
use crate::log::Log;
use crate::options::ExitOptions;
use crate::options::values::{ExitChoice, Place};
use crate::read::exits::{name_of, name_of_file};
use crate::read::rasters::Rasters;
use crate::read::vectors::{Vectors, warn_of_rows};
use crate::roads::profile::Street;
use crate::roads::{Cut, Roads, SAME_PLACE, Span};
use crate::warning::RowFault;
use crate::{Error, ExitFault, Options, Result, Warning};

/// The class of the link from a road to an exit.
const WALK: &str = "walk";

/// An exit that was given by itself.
pub struct Named {
    name: String,
    /// If it is a refuge.
    room: Option<Room>,
    /// Its vertices, once it has been put on the roads.
    found: Result<Vec<usize>, ExitFault>,
    /// The stretches of road that end at those, unless it is a point.
    stretches: Vec<Segment>,
}

/// The heads that a refuge takes. The parts of one feature share them.
#[derive(Clone, Copy)]
struct Room {
    /// The positions of its place among all, and of its feature there.
    owner: (usize, usize),
    heads: f64,
}

enum Found {
    Spans(Vec<Span>),
    /// It is at this point, which is so many metres from the nearest road.
    Beside(Point, OnRoad, f64),
}

/// Puts the exits and refuges that are given as places on the roads. The walk to one that is beside
/// them becomes a road, so that it takes time and must stay ahead of the hazard like any other.
pub fn add_named(
    roads: &mut Roads,
    options: &Options,
    (reach, walking): (f64, f64),
    rasters: &Rasters,
    vectors: &Vectors,
    log: &Log,
) -> Result<Vec<Named>> {
    let (has_queues, options) = (options.questions.queues.mode.is_some(), &options.exits);
    let exits = options
        .exits
        .iter()
        .filter_map(ExitChoice::place)
        .map(|place| (place, false));
    let (mut named, mut places, mut sought) = (Vec::new(), Vec::new(), Vec::new());
    let refuges = options.refuges.iter().map(|place| (place, true));
    for (position, (place, is_refuge)) in exits.chain(refuges).enumerate() {
        let layer = place.layer().filter(|_| is_refuge && has_queues);
        let table = layer.and_then(|layer| Some((layer, vectors.get(layer)?)));
        for (name, feature, found) in seek(roads, place, (reach, is_refuge), rasters, vectors, log)?
        {
            let heads = table.and_then(|(layer, features)| {
                let own = features.features.get(feature)?;
                Some(within(layer, capacities::of_refuge(features, own)))
            });
            let room = is_refuge.then_some(Room {
                owner: (position, feature),
                heads: heads.transpose()?.unwrap_or(f64::INFINITY),
            });
            let first = places.len();
            let walk = found.map(|found| match found {
                Found::Spans(spans) => {
                    places.extend(spans.iter().flat_map(|it| {
                        [it.from, it.to].map(|share| OnRoad::new(it.section, share))
                    }));
                    None
                }
                Found::Beside(point, place, metres) => {
                    places.push(place);
                    Some((point, metres, roads.street(place.road).is_fenced))
                }
            });
            sought.push((name, room, walk, first..places.len()));
        }
    }
    let (cuts, mut long) = (roads.cut(&places), Vec::new());
    // The walk from a motorway or a bridge is no way onto it.
    let streets = [true, false].map(|is_two_way| {
        roads.add_street(Street {
            directions: [true, is_two_way],
            ..Street::link(WALK)
        })
    });
    for (name, room, walk, own) in sought {
        let pairs = cuts[own.clone()]
            .as_chunks()
            .0
            .iter()
            .filter(|_| matches!(walk, Ok(None)));
        let stretch = |ends: &[_; 2]| {
            let [from, to] = ends.map(|it: Cut| roads.vertices[it.vertex]);
            Segment::new(from, to)
        };
        let stretches = pairs.map(stretch).collect();
        let found = walk.map(|walk| {
            let cuts = &cuts[own];
            let Some((point, metres, is_fenced)) = walk else {
                for section in cuts
                    .as_chunks()
                    .0
                    .iter()
                    .flat_map(|[from, to]| from.until(*to))
                {
                    let marks = &mut roads.sections[section].marks;
                    (marks.is_exit, marks.is_refuge) = (true, marks.is_refuge || room.is_some());
                }
                return cuts.iter().map(|cut| cut.vertex).collect();
            };
            long.extend((metres > USUAL_SNAP).then(|| (name.clone(), metres)));
            let end = if metres > SAME_PLACE {
                roads.add_vertex(point)
            } else {
                cuts[0].vertex
            };
            roads.add_line(
                None,
                streets[usize::from(is_fenced)],
                walking,
                &[cuts[0].vertex, end],
            );
            vec![end]
        });
        named.push(Named {
            name,
            room,
            found,
            stretches,
        });
    }
    if !long.is_empty() {
        log.warn(Warning::LongWalks(long));
    }
    Ok(named)
}

/// Warns of lines that are copies of roads which were `left_out`. As exits, they take the roads that
/// pass under them.
pub fn doubt_copies(
    options: &ExitOptions,
    left_out: Vec<Point>,
    unit: f64,
    vectors: &Vectors,
    log: &Log,
) {
    let index = LazyCell::new(|| {
        SegmentIndex::new(
            left_out
                .into_iter()
                .map(|at| Segment::new(at, at))
                .collect(),
        )
    });
    let is_copy = |shape: &Shape| {
        let is_left_out = |&at: &Point| !index.within(at, TOUCHING / unit).is_empty();
        matches!(shape, Shape::Line(_)) && shape.points().filter(is_left_out).count() > 1
    };
    let places = options
        .exits
        .iter()
        .filter_map(ExitChoice::place)
        .chain(&options.refuges);
    for layer in places.filter_map(Place::layer) {
        if let Some(features) = vectors.get(layer) {
            warn_of_rows(
                layer,
                features,
                RowFault::LeftOut,
                |row| row.shapes.iter().any(is_copy),
                log,
            );
        }
    }
}

/// The longest walk from a road, in metres, and whether it leads to a refuge.
type Reach = (f64, bool);

/// A name, the position of the feature that it is part of, and where it is.
type Sought = (String, usize, Result<Found, ExitFault>);

fn seek(
    roads: &Roads,
    place: &Place,
    reach: Reach,
    rasters: &Rasters,
    vectors: &Vectors,
    log: &Log,
) -> Result<Vec<Sought>> {
    let layer = match place {
        Place::Point(point) => {
            return Ok(vec![(
                point.to_string(),
                0,
                locate(roads, &Shape::Point(*point), reach),
            )]);
        }
        Place::Layer(layer) => layer,
    };
    let Some(features) = vectors.get(layer) else {
        let (marks, cells) = rasters.marks(layer, log)?;
        let mut spans = where_marked(roads, &marks, &cells);
        spans.retain(|span| is_way_in(roads, span, reach.1));
        let found = (!spans.is_empty()).then_some(Found::Spans(spans));
        return Ok(vec![(
            name_of_file(layer),
            0,
            found.ok_or(ExitFault::NotWalkable),
        )]);
    };
    let mut all = Vec::new();
    for (position, feature) in features.features.iter().enumerate() {
        let placeless = feature.shapes.is_empty().then_some(Err(ExitFault::NoPlace));
        let located = feature
            .shapes
            .iter()
            .map(|shape| locate(roads, shape, reach));
        let with_source =
            |fault| ExitFault::At(Box::new(fault), layer.clone(), features.place_of(feature));
        all.extend(located.chain(placeless).map(|found| {
            (
                name_of(layer, features, feature),
                position,
                found.map_err(with_source),
            )
        }));
    }
    all.extend(
        all.is_empty()
            .then(|| (name_of_file(layer), 0, Err(ExitFault::Empty))),
    );
    Ok(all)
}

/// An exit may well be on a motorway, but no building has its door on one.
fn is_way_in(roads: &Roads, span: &Span, is_refuge: bool) -> bool {
    !(is_refuge && roads.street(span.section).is_fenced)
}

/// The roads that a shape covers, or else the shortest walk to one of its points.
fn locate(roads: &Roads, shape: &Shape, (reach, is_refuge): Reach) -> Result<Found, ExitFault> {
    if !matches!(shape, Shape::Point(_)) {
        let (copies, others) = sorted(roads, shape, reach);
        let mut spans = Vec::from_iter(copies.into_iter().map(Span::whole));
        spans.extend(
            others
                .iter()
                .flat_map(|it| covered(roads, &Outline::new(it))),
        );
        spans.retain(|span| is_way_in(roads, span, is_refuge));
        if !spans.is_empty() {
            return Ok(Found::Spans(spans));
        }
    }
    let is_door =
        |it: &Nearest| matches!(shape, Shape::Point(_)) || !roads.street(it.segment).is_fenced;
    let nearest = |point| match is_refuge {
        true => roads.way_on(point, reach).filter(is_door),
        false => roads.way_off(point, reach),
    };
    let walks = shape
        .points()
        .filter_map(|point| Some((point, nearest(point)?)));
    let (point, nearest) = walks
        .min_by(|a, b| a.1.distance.total_cmp(&b.1.distance))
        .ok_or(if shape.points().next().is_some() {
            ExitFault::NotWalkable
        } else {
            ExitFault::NoPlace
        })?;
    match nearest.distance * roads.unit {
        metres if metres > (reach * (1.0 + 1e-9)).max(SAME_PLACE) => Err(ExitFault::TooFar(metres)),
        metres => Ok(Found::Beside(point, roads.place(nearest), metres)),
    }
}

/// The metres of a stretch that are still a way out.
fn open_metres(roads: &Roads, stretch: Segment) -> f64 {
    let same = SAME_PLACE / roads.unit;
    let near = roads.index().meeting(stretch.bounds().grown(same));
    let is_open = |&it: &usize| {
        roads.sections[it].marks.is_way_out()
            && stretch.nearest(roads.segment(it).at(0.5)).0 <= same
    };
    near.into_iter()
        .filter(is_open)
        .map(|it| roads.metres(it))
        .sum()
}

/// Gathers the exits of every kind, once it is known which roads can be used. The `outline` is that
/// of a reprojected hazard, which lies askew inside the `edge`.
pub fn gather(
    roads: &mut Roads,
    options: &ExitOptions,
    named: Vec<Named>,
    unreached: Option<Grid<bool>>,
    (grid, edge, outline): (GridSpec, Bounds, Option<&Placement>),
) -> Result<(RoadExits, Vec<(String, ExitFault)>)> {
    require(
        !options.exits.is_empty() || !options.refuges.is_empty(),
        Error::ExitsNotGiven,
    )?;
    let (mut exits, mut unusable) = (RoadExits::default(), Vec::new());
    if options.exits.contains(&ExitChoice::Unreached) {
        let cells = unreached.ok_or(Error::UnreachedWithoutHazard)?;
        let (spans, mut is_any) = (
            where_pieces(roads, grid, |it| it.is_all(&cells, true) == Some(true)),
            false,
        );
        for section in roads.isolate(spans.into_iter()).into_iter().flatten() {
            roads.sections[section].marks.is_exit = true;
            is_any |= roads.sections[section].marks.is_usable();
        }
        unusable.extend((!is_any).then(|| ("unreached".to_owned(), ExitFault::NothingUnreached)));
    }
    // At each vertex: whether any section can be used, is a known road too, is unknown, is closed,
    // and is an exit that is not.
    let [
        mut usable,
        mut known,
        mut unknown,
        mut closed,
        mut open_exit,
    ] = [(); 5].map(|()| vec![false; roads.vertices.len()]);
    for (at, section) in roads.sections.iter().enumerate() {
        // The walk to an exit or a refuge leads only there, even if it crosses the edge.
        let is_road = roads.lines[section.line].origin.is_some() || roads.street(at).class != WALK;
        for end in section.ends {
            usable[end] |= section.marks.is_usable();
            known[end] |= is_road && section.marks.is_usable() && !section.marks.is_unknown;
            unknown[end] |= section.marks.is_unknown;
            closed[end] |= section.marks.is_closed;
            open_exit[end] |= section.marks.is_exit && !section.marks.is_closed;
        }
    }
    if options.exits.contains(&ExitChoice::Edge) {
        let inside = edge.grown(-SAME_PLACE / roads.unit);
        let (is_wide, is_high) = (inside.min.x < inside.max.x, inside.min.y < inside.max.y);
        // A single straight road has no breadth, and only its ends are at the edge.
        let is_edge = |at: Point| {
            (is_wide && !(inside.min.x..=inside.max.x).contains(&at.x))
                || (is_high && !(inside.min.y..=inside.max.y).contains(&at.y))
        };
        // The cells across that outline are unknown, so a known road ends within one cell of it.
        let leaves_outline = |at: Point| {
            let around = Bounds { min: at, max: at }.grown(grid.cell_sides().x * 1.01);
            let is_off =
                |it: &Placement| around.corners().iter().any(|&at| it.cell_at(at).is_none());
            outline.is_some_and(is_off)
        };
        let found = (0..roads.vertices.len()).filter(|&at| {
            let place = roads.vertices[at];
            known[at] && (is_edge(place) || unknown[at] && leaves_outline(place))
        });
        exits.vertices.extend(found);
        unusable.extend(
            exits
                .vertices
                .is_empty()
                .then(|| ("edge".to_owned(), ExitFault::NoRoadAtEdge)),
        );
    }
    let mut refuges = BTreeMap::new();
    for Named {
        name,
        room,
        found,
        stretches,
    } in named
    {
        let is_stretch = !stretches.is_empty();
        let whole: f64 = stretches.iter().map(|it| it.length() * roads.unit).sum();
        let left: f64 = stretches.iter().map(|&it| open_metres(roads, it)).sum();
        let open = found.and_then(|mut vertices| {
            let fault = if vertices.iter().any(|&at| closed[at])
                || is_stretch && !vertices.iter().any(|&at| unknown[at])
            {
                ExitFault::Closed
            } else {
                ExitFault::Unknown
            };
            // Neither the road that leads up to a closed stretch keeps it open, nor another exit.
            vertices.retain(|&at| !is_stretch || left > 0.0 && open_exit[at]);
            let first = vertices.iter().find(|&&at| usable[at]).ok_or(fault)?;
            Ok((*first, vertices))
        });
        match open {
            Ok((vertex, all)) => {
                exits.vertices.push(vertex);
                if let Some(Room { owner, heads }) = room {
                    let refuge = refuges.entry(owner).or_insert(Refuge {
                        junctions: Vec::new(),
                        heads: 0.0,
                    });
                    // A sliver that a closure leaves may be a neighbour's, which must not gain this room.
                    if left >= SLIVER.min(whole / 2.0) {
                        refuge.heads = heads;
                    }
                    refuge.junctions.extend(all);
                    exits.refuges.push(vertex);
                }
                exits.names.push((vertex, name));
            }
            Err(fault) => unusable.push((name, fault)),
        }
    }
    exits.limited = capacities::limited(
        roads,
        &Vec::from_iter(refuges.into_values()),
        &exits.refuges,
    );
    Ok((exits, unusable))
}
