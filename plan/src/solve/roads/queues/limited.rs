//! People who start inside a refuge that takes only so many.

use headstart_core::network::Place;
use rustc_hash::FxHashMap;

use crate::inputs::RoadGround;
use crate::results::Evacuee;
use crate::solve::Study;
use crate::solve::roads::snapper;

/// Finds the limited refuge that a place is in.
pub struct Limited<'a> {
    ground: &'a RoadGround,
    /// The position of each junction's refuge.
    refuges: FxHashMap<usize, usize>,
}

impl<'a> Limited<'a> {
    pub fn new(ground: &'a RoadGround) -> Self {
        let all = ground.exits.limited.iter().zip(0..);
        let junctions = all.flat_map(|(it, own)| it.junctions.iter().map(move |&at| (at, own)));
        let refuges = junctions.collect();
        Self { ground, refuges }
    }

    pub fn holding(&self, place: Place) -> Option<usize> {
        let section = self.ground.roads.sections[place.road];
        let refuge = self.refuges.get(&section.ends[0]).copied();
        refuge.filter(|_| section.marks.is_refuge && section.marks.is_way_out())
    }
}

/// Gives each of them a junction of the refuge where they stand. The engine asks for room only at
/// junctions, and whoever is turned away goes on from there.
pub fn add_junctions(ground: &mut RoadGround, study: &Study, people: &[Evacuee]) {
    if ground.exits.limited.is_empty() {
        return;
    }
    let (snapper, limited) = (snapper(ground, study), Limited::new(ground));
    let inside = |person: &Evacuee| {
        let place = snapper.snap(person.place?).ok()?.to;
        Some((place, limited.holding(place)?))
    };
    let (places, refuges): (Vec<_>, Vec<_>) = people.iter().filter_map(inside).unzip();
    for (cut, refuge) in ground.roads.cut(&places).into_iter().zip(refuges) {
        ground.exits.limited[refuge].junctions.push(cut.vertex);
    }
    for refuge in &mut ground.exits.limited {
        refuge.junctions.sort_unstable();
        refuge.junctions.dedup();
    }
}
