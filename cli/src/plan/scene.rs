//! The order in which the layers and the options shape one another.

use anyhow::Result;

use super::doubts;
use super::exits::Exits;
use super::hazard::{self, Hazard};
use super::layers::Layers;
use super::study::Person;
use super::terrain::Terrain;
use super::values::Unknown;

/// The ground, the hazard and the exits, once every option has had its say.
pub struct Scene {
    pub terrain: Terrain,
    pub hazard: Hazard,
    pub exits: Exits,
    /// Whether the hazard reaches each person's own place, whatever the horizon.
    pub reached: Vec<bool>,
}

impl Scene {
    pub fn read(layers: &Layers, people: &[Person]) -> Result<Self> {
        let mut terrain = Terrain::read(layers)?;
        let opened = terrain.open_doors(layers)?;
        layers.log.stage("Finding the hazard's arrival");
        let (mut hazard, too_near) = Hazard::read(layers, &terrain, &opened)?;
        layers.log.stage("Finding the exits");
        terrain.restrict(layers)?;
        doubts::unknown_ground(layers, &terrain, &hazard);
        if layers.options.hazard.unknown == Unknown::Block {
            terrain.bar_unknown(&hazard.unknown);
        }
        let exits = Exits::find(layers, &mut terrain, &hazard, too_near)?;
        doubts::pockets(layers, &hazard, &exits);
        let cells = people
            .iter()
            .map(|person| layers.map.frame.cell_at(person.place?));
        let reached = cells
            .map(|cell| cell.is_some_and(|cell| hazard.arrival[cell].is_finite()))
            .collect();
        hazard::add_caution(&mut hazard.arrival, &layers.options.hazard);
        Ok(Self {
            terrain,
            hazard,
            exits,
            reached,
        })
    }
}
