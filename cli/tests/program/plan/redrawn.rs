//! The same roads give the same answers however they are drawn: seeded, with and without queues.

use serde_json::{Value, json};

use super::dice::Dice;
use super::{Site, finish};

/// Junctions on a side, about 100 m apart.
const SIDE: usize = 4;
const STUDIES: u64 = 40;

#[derive(Clone)]
struct Road {
    points: Vec<[f64; 2]>,
    speed: f64,
    /// 1 is forth only, -1 back only, and 0 both ways.
    oneway: i32,
    bridge: &'static str,
}

fn between(from: [f64; 2], to: [f64; 2], share: f64) -> [f64; 2] {
    [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share)
}

fn lattice(dice: &mut Dice) -> Vec<Road> {
    let junction =
        |at: usize| [at % SIDE, at / SIDE].map(|it| 100.0 * it as f64 + 60.0 * dice.unit());
    let junctions = Vec::from_iter((0..SIDE * SIDE).map(junction));
    let east = (0..SIDE * SIDE)
        .filter(|at| at % SIDE > 0)
        .map(|at| [at - 1, at]);
    let north = (SIDE..SIDE * SIDE).map(|at| [at - SIDE, at]);
    let road = |ends: [usize; 2]| Road {
        points: ends.map(|at| junctions[at]).to_vec(),
        speed: 0.8 + dice.unit(),
        oneway: dice.pick(&[0, 0, 0, 0, 1, -1]),
        bridge: dice.pick(&["no", "no", "no", "no", "yes"]),
    };
    east.chain(north).map(road).collect()
}

fn reversed(mut roads: Vec<Road>) -> Vec<Road> {
    for road in &mut roads {
        road.points.reverse();
        road.oneway = -road.oneway;
    }
    roads.reverse();
    roads
}

fn with_more_vertices(mut roads: Vec<Road>) -> Vec<Road> {
    for road in &mut roads {
        let inner = [0.13, 0.5, 0.71].map(|it| between(road.points[0], road.points[1], it));
        road.points.splice(1..1, inner);
    }
    roads
}

/// Writes all but the roads, and gives the flags.
fn study(site: &Site, roads: &[Road], dice: &mut Dice) -> String {
    let on_road = |dice: &mut Dice| {
        let road = &roads[dice.below(roads.len())];
        between(road.points[0], road.points[1], dice.unit())
    };
    for (name, reach) in [("exit", 30.0), ("refuge", 90.0), ("closed", 20.0)] {
        let ([x, y], half) = (on_road(dice), 3.0 + reach * dice.unit());
        let corners = [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)];
        let ring = corners.map(|(a, b)| [x + half * f64::from(a), y + half * f64::from(b)]);
        let (kind, shape) = match dice.below(4) {
            0 => ("Point", json!([x + 1.0, y + 1.0])),
            _ => ("Polygon", json!([ring])),
        };
        let tags = json!({"capacity": 1 + dice.below(8)});
        site.features(&format!("{name}.json"), &[(kind, shape, tags)]);
    }
    let person = |_| {
        let [x, y] = on_road(dice).map(|it| it + dice.pick(&[0.0, 0.0, 4.0]));
        format!("{x},{y},{}\n", 60.0 * dice.unit())
    };
    let people = String::from_iter((0..40).map(person));
    site.file("people.csv", format!("x,y,delay_s\n{people}"));
    let mut cell = |col: usize| match col {
        11 => "_".to_owned(),
        _ => (80.0 + 25.0 * col as f64 + 200.0 * dice.unit()).to_string(),
    };
    let rows = [(); 13].map(|()| Vec::from_iter((0..12).map(&mut cell)).join(" "));
    site.grid("hazard.asc", (-17.0, -13.0), 33.0, &rows.join("/"));
    format!(
        "--roads roads.json --speed-attribute speed --capacity-attribute flow --crs local \
         --arrival hazard.asc --time-unit s --nodata-means never --people people.csv --refuges refuge.json \
         --closed closed.json --exits {} --bridges {} --by {} --queues unmanaged",
        dice.pick(&["exit.json", "exit.json", "unreached"]),
        dice.pick(&["fall", "stand"]),
        dice.pick(&["foot", "car"]),
    )
}

/// These columns of `people.csv`, one after another, unless the study is refused.
fn answers(site: &Site, roads: &[Road], flags: &str, columns: &[&str]) -> Option<String> {
    let feature = |road: &Road| -> (&str, Value, Value) {
        let oneway = ["-1", "no", "yes"][(road.oneway + 1) as usize];
        let tags =
            json!({"speed": road.speed, "oneway": oneway, "bridge": road.bridge, "flow": 1e6});
        ("LineString", json!(road.points), tags)
    };
    site.features("roads.json", &Vec::from_iter(roads.iter().map(feature)));
    let is_solved = finish(site.command(flags)).status == 0;
    is_solved.then(|| Vec::from_iter(columns.iter().map(|it| site.column(it))).join(" "))
}

fn changes_nothing(redraw: fn(Vec<Road>) -> Vec<Road>, columns: &[&str]) {
    let mut solved = 0;
    for seed in 0..STUDIES {
        let (site, dice) = (Site::new(), &mut Dice(seed));
        let roads = lattice(dice);
        let flags = study(&site, &roads, dice);
        let both = [roads.clone(), redraw(roads)].map(|it| answers(&site, &it, &flags, columns));
        let [Some(plain), Some(redrawn)] = both else {
            assert_eq!(both, [None, None], "seed {seed}");
            continue;
        };
        solved += 1;
        for (one, other) in plain.split(' ').zip(redrawn.split(' ')) {
            let times = one.parse::<f64>().ok().zip(other.parse::<f64>().ok());
            let is_near = times.is_some_and(|(a, b)| (a - b).abs() < 0.1);
            assert!(one == other || is_near, "seed {seed}: {one} and {other}");
        }
    }
    assert!(solved > STUDIES * 3 / 4, "{solved}");
}

#[test]
fn the_direction_and_order_of_lines_change_no_answer() {
    let columns = [
        "status",
        "deadline_s",
        "escape_s",
        "queue_status",
        "queue_escape_s",
    ];
    changes_nothing(reversed, &columns);
}

/// In a queue they can: whoever joins a link part of the way along waits for all who are on it.
#[test]
fn more_vertices_change_no_answer_for_someone_alone() {
    changes_nothing(with_more_vertices, &["status", "deadline_s", "escape_s"]);
}
