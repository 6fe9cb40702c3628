//! How many cars, or walkers, a road passes and holds in each direction.

use headstart_core::network::queues::Capacity;

use super::profile::{By, Street};
use super::{Line, Roads};

const MPH: f64 = 0.44704;
/// Speeds, and the cars that a lane passes in an hour at each. It is straight between them.
const LANE_FLOWS: [(f64, f64); 3] = [
    (20.0 * MPH, 900.0),
    (30.0 * MPH, 1350.0),
    (40.0 * MPH, 1700.0),
];
const MOTORWAY_FLOW: f64 = 2250.0;
/// The metres of a lane that a standing car takes.
const CAR_LENGTH: f64 = 7.5;
/// For a metre of width: the walkers that pass in an hour, and that stand on a metre of length.
const FOOT_FLOW: f64 = 1.3 * 3600.0;
const FOOT_DENSITY: f64 = 5.4;
/// In metres, where the tags give no width: a path or a line of no class, and a lane of a street.
pub(super) const PATH_WIDTH: f64 = 1.5;
const LANE_WIDTH: f64 = 2.5;
/// One walker's.
const LEAST_WIDTH: f64 = 0.5;
/// More lanes, or metres, than these are taken for a mistake or for nodata.
const MOST_LANES: f64 = 12.0;
const MOST_WIDTH: f64 = 40.0;

/// The units an hour that no road passes.
pub fn most_flow(by: By) -> f64 {
    match by {
        By::Foot => MOST_WIDTH * FOOT_FLOW,
        By::Car => MOST_LANES / 2.0 * MOTORWAY_FLOW,
    }
}

impl Roads {
    /// For each section. The walk to an exit has no limit, and a link that `--join` added is like
    /// the widest line that it continues.
    pub fn capacities(&self, by: By) -> Vec<Capacity> {
        let own = |line: &Line| of_line(line, &self.streets[line.street], by);
        let mut widest = vec![(0.0, 0.0); self.vertices.len()];
        for line in self.lines.iter().filter(|line| line.origin.is_some()) {
            for end in line.ends {
                if own(line) > widest[end] {
                    widest[end] = own(line);
                }
            }
        }
        let lines = self.lines.iter().map(|line| match line.origin {
            Some(_) => own(line),
            None if self.streets[line.street].class == Street::JOIN => widest[line.ends[0]],
            None => (f64::INFINITY, f64::MAX),
        });
        let lines = Vec::from_iter(lines);
        let of_section = |at: usize| {
            let (flow, density) = lines[self.sections[at].line];
            // A line with no speed has no flow, but is closed.
            let flow = (flow / 3600.0).max(f64::MIN_POSITIVE);
            let storage = density * self.metres(at);
            Capacity { flow, storage }
        };
        (0..self.sections.len()).map(of_section).collect()
    }

    /// How many lines have nothing at all from which to tell their capacity.
    pub fn without_capacity(&self, by: By) -> usize {
        let is_bare = |line: &&Line| {
            let street = &self.streets[line.street];
            let has_width = by == By::Foot && width(street).is_some();
            let is_told = street.for_cars.is_some() || lanes(street).is_some() || has_width;
            line.origin.is_some() && line.capacity.is_none() && !is_told
        };
        self.lines.iter().filter(is_bare).count()
    }
}

fn lanes(street: &Street) -> Option<f64> {
    street.lanes.filter(|&lanes| lanes <= MOST_LANES)
}

fn width(street: &Street) -> Option<f64> {
    street.width.filter(|&width| width <= MOST_WIDTH)
}

/// The units that pass in an hour, and that stand on a metre.
fn of_line(line: &Line, street: &Street, by: By) -> (f64, f64) {
    let (flow, density) = match by {
        By::Car => {
            let ways = if street.directions == [true; 2] {
                2.0
            } else {
                1.0
            };
            let needed = line.capacity.map(|flow| (flow / MOTORWAY_FLOW).ceil());
            let lanes = lanes(street).map(|both| (both / ways).floor());
            let lanes = lanes.or(needed).unwrap_or(1.0).max(1.0);
            (
                lanes * lane_flow(line.speed, &street.class),
                lanes / CAR_LENGTH,
            )
        }
        By::Foot => {
            let needed = line
                .capacity
                .map(|flow| (flow / FOOT_FLOW).max(LEAST_WIDTH));
            // Those of a cycleway or of steps are far narrower than a street's.
            let lanes = lanes(street).filter(|_| street.for_cars != Some(false));
            let lanes = lanes.or((street.for_cars == Some(true)).then_some(2.0));
            let usual = lanes.map_or(PATH_WIDTH, |lanes| lanes * LANE_WIDTH);
            let width = width(street).or(needed).unwrap_or(usual);
            (width * FOOT_FLOW, width * FOOT_DENSITY)
        }
    };
    // Even a slow stream needs twice the room of a standing one.
    let most = line.speed * density / 2.0 * 3600.0;
    (line.capacity.unwrap_or(flow.min(most)), density)
}

fn lane_flow(speed: f64, class: &str) -> f64 {
    let (least, most) = (LANE_FLOWS[0], LANE_FLOWS[LANE_FLOWS.len() - 1]);
    match LANE_FLOWS.array_windows().find(|[_, high]| speed < high.0) {
        _ if speed <= least.0 => least.1,
        Some([low, high]) => low.1 + (high.1 - low.1) * (speed - low.0) / (high.0 - low.0),
        None if class == "motorway" => MOTORWAY_FLOW,
        None => most.1,
    }
}
