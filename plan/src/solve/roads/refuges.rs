//! The stranded and the sites for refuges, on roads.
//!
//! The search wants each of them at a junction. So it gets a network of its own: the roads that
//! have a deadline or no route, cut at every person and site, and at the end of every piece.

use headstart_core::network::{Arrivals, Network, Piece, Place, Road, Scenario};
use headstart_core::terrain::escapes;
use headstart_geo::Point;
use headstart_geo::segment::Segment;

use super::{Run, Walker, snapper};
use crate::advice::RefugeSite;
use crate::results::{Evacuee, Status};
use crate::roads::pieces::along;
use crate::roads::snap::Snapper;
use crate::solve::Study;
use crate::solve::advice::refuges::{EFFORT, Site, Stranded, choose};
use crate::solve::advice::{given_sites, is_stranded, site};
use crate::{ExitFault, Result};

/// Sites along a road are no more metres apart than this.
const SPACING: f64 = 10.0;

/// `deadlines` are those of the pieces.
pub fn sites(
    count: usize,
    (run, deadlines): (&Run, &[f32]),
    study: &Study,
    walkers: &[Walker],
    people: &mut [Evacuee],
) -> Result<Vec<RefugeSite>> {
    let (engine, roads) = (run.engine, &run.engine.ground.roads);
    // Whoever can get to a road with no deadline escapes, so the stranded never use one.
    let is_used = |section: usize| {
        let own = &deadlines[engine.pieces.of(section)];
        own.iter().any(|&it| it < f32::INFINITY)
    };
    // People and sites are first given positions in this list for their places.
    let (mut places, mut stranded) = (Vec::new(), Vec::new());
    let mut position = |place: Place| {
        places.push(place);
        places.len() - 1
    };
    for walker in walkers.iter().filter(|it| is_stranded(&people[it.person])) {
        let Walker { walk, pace, .. } = walker;
        if escapes(run.deadline(walk, f64::INFINITY, *pace), walker.delay) {
            stranded.push(Stranded {
                person: walker.person,
                place: position(walk.to),
                ready: walker.delay + engine.walking_seconds(walk, *pace),
                pace: *pace,
            });
        }
    }
    let snapper = snapper(engine.ground, study);
    let given = given_sites(study, |at| {
        locate(run, &snapper, at).map(|(place, walk)| (position(place), walk))
    });
    let mut sites = given.unwrap_or_else(|| {
        let is_ground = |&section: &usize| {
            let own = roads.sections[section];
            let is_drawn = roads.lines[own.line].origin.is_some();
            is_drawn && !own.marks.is_unknown && !roads.street(section).is_fenced
        };
        let sections = (0..roads.sections.len()).filter(is_ground);
        let (mut sites, mut is_site) = (Vec::new(), vec![false; roads.vertices.len()]);
        for section in sections.filter(|&at| is_used(at)) {
            let steps = (roads.metres(section) / SPACING).ceil().max(1.0) as usize;
            for step in 0..=steps {
                let end = &mut is_site[roads.sections[section].ends[step / steps]];
                if step % steps != 0 || !std::mem::replace(end, true) {
                    let place = Place::new(section, step as f64 / steps as f64);
                    sites.extend(site(study, roads.point(place), position(place)));
                }
            }
        }
        sites
    });
    let (network, arrivals, junctions) = cut(run, &places, is_used)?;
    let scenario = Scenario::new(&network, &arrivals, [])?;
    stranded
        .iter_mut()
        .for_each(|it| it.place = junctions[it.place]);
    sites
        .iter_mut()
        .for_each(|it| it.place = junctions[it.place]);
    let reachable = |places: &[usize]| {
        let mut places = places.to_vec();
        places.sort_unstable();
        sites.retain(|site: &Site| places.binary_search(&site.place).is_ok());
        sites
    };
    let names = study.asked.sites.as_deref().unwrap_or_default();
    let ground = (&scenario, &stranded[..]);
    choose(ground, reachable, (count, EFFORT), names, people, study.log)
}

/// Where one leaves the roads for a site, and the walk from there.
fn locate(run: &Run, snapper: &Snapper, at: Point) -> Result<(Place, Vec<(f64, f64)>), ExitFault> {
    let walk = snapper.snap(at).map_err(|outcome| match outcome {
        (Status::OffMap, Some(metres)) => ExitFault::TooFar(metres),
        (Status::Unknown, _) => ExitFault::Unknown,
        _ => ExitFault::Barred,
    })?;
    let is_inside = 0.0 < walk.to.share && walk.to.share < 1.0;
    if is_inside && !snapper.roads.sections[walk.to.road].marks.is_usable() {
        return Err(ExitFault::Closed);
    }
    let seconds = walk.metres / run.engine.ground.walking;
    let pieces = along(snapper.grid, Segment::new(walk.way.to, at)).filter(|_| seconds > 0.0);
    let steps = pieces.map(|it| (it.end * seconds, it.arrival(run.arrival).into()));
    Ok((walk.to, steps.collect()))
}

/// The sections that pass a test as a network with a junction at each place, and those junctions.
fn cut(
    run: &Run,
    places: &[Place],
    is_used: impl Fn(usize) -> bool,
) -> Result<(Network, Arrivals, Vec<usize>)> {
    let roads = &run.engine.ground.roads;
    let mut order = Vec::from_iter(0..places.len());
    order.sort_by(|&a, &b| {
        let (a, b) = (places[a], places[b]);
        a.road.cmp(&b.road).then(a.share.total_cmp(&b.share))
    });
    let (mut order, mut junctions) = (order.into_iter().peekable(), vec![0; places.len()]);
    let (mut parts, mut arrivals, mut count) =
        (Vec::new(), Arrivals::default(), roads.vertices.len());
    for (road, section) in roads.sections.iter().enumerate() {
        let (is_used, [forth, back]) = (is_used(road), roads.street(road).directions);
        let (mut from, mut done) = (section.ends[0], 0.0);
        let mut go_to = |share: f64, arrival: f64| {
            if share > done {
                let to = if share == 1.0 { section.ends[1] } else { count };
                count += usize::from(share < 1.0);
                if is_used {
                    let seconds = (share - done) * roads.seconds(road);
                    parts.push(Road::new(from, to, seconds).with_directions(forth, back));
                    arrivals.push([Piece::new(1.0, arrival)])?;
                }
                (from, done) = (to, share);
            }
            Result::<usize>::Ok(from)
        };
        for piece in run.arrivals.of(road) {
            let is_in = |&at: &usize| places[at].road == road && places[at].share <= piece.end;
            while let Some(at) = order.next_if(is_in) {
                junctions[at] = go_to(places[at].share, piece.arrival)?;
            }
            if is_used {
                go_to(piece.end, piece.arrival)?;
            }
        }
    }
    Ok((Network::new(count, parts)?, arrivals, junctions))
}
