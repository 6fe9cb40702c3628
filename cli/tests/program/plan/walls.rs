//! Nobody, and no exit, is moved to the far side of a wall or a closure.

use serde_json::{Value, json};

use super::Site;

const HAZARD: &str = "--arrival late.asc --time-unit s --crs local --cell-size 10";

fn site() -> Site {
    let site = Site::new();
    site.grid("late.asc", (0.0, 0.0), 600.0, "900 900 / 900 900");
    site
}

fn ring(west: f64, south: f64, east: f64, north: f64) -> Value {
    json!([
        [west, south],
        [east, south],
        [east, north],
        [west, north],
        [west, south]
    ])
}

/// The way round is a kilometre long, and so too long.
#[test]
fn a_wall_keeps_people_and_exits_on_their_own_side() {
    let (site, park) = (site(), ring(0.0, 0.0, 1200.0, 1200.0));
    let (open, shut) = (json!({"speed": 1}), json!({"speed": 0}));
    let ground = ("Polygon", json!([park]), open.clone());
    let thin = ring(608.5, 60.0, 609.5, 1140.0);
    let flags = format!("--walkable ground.json --speed-attribute speed {HAZARD}");
    for features in [
        vec![
            ground.clone(),
            ("LineString", json!([[609, 60], [609, 1140]]), shut.clone()),
        ],
        vec![ground, ("Polygon", json!([thin]), shut)],
        vec![("Polygon", json!([park, thin]), open)],
    ] {
        site.features("ground.json", &features);
        for (near, far, status) in [
            ("606,605", "805,605", "too_late"),
            ("606,605", "405,605", "escapes"),
            ("609.9,605", "405,605", "too_late"),
            ("609.9,605", "805,605", "escapes"),
        ] {
            for (from, exit) in [(near, far), (far, near)] {
                site.plan(&format!("{flags} --from {from} --exits {exit}"));
                assert_eq!(site.column("status"), status, "{from} {exit} {features:?}");
            }
        }
    }
}

#[test]
fn one_may_walk_out_of_a_building_and_into_one() {
    let site = site();
    let park = (
        "Polygon",
        json!([ring(0.0, 0.0, 1200.0, 600.0)]),
        json!({"speed": 1}),
    );
    let house = (
        "Polygon",
        json!([ring(600.0, 40.0, 640.0, 80.0)]),
        json!({"speed": 0}),
    );
    site.features("ground.json", &[park, house]);
    let flags = format!("--walkable ground.json --speed-attribute speed {HAZARD} --snap 40");
    for (from, exit) in [("622,61", "805,55"), ("805,55", "622,61")] {
        site.plan(&format!("{flags} --from {from} --exits {exit}"));
        assert_eq!(site.column("status"), "escapes");
    }
}

#[test]
fn a_closure_does_not_move_a_shelter_to_another_street() {
    let site = site();
    let line = |points| [("LineString", points, json!({}))];
    let streets = json!([[505, 305], [1195, 305], [1195, 385], [505, 385]]);
    let shelter = (
        "Polygon",
        json!([ring(590.0, 330.0, 620.0, 350.0)]),
        json!({}),
    );
    site.features("streets.json", &line(streets))
        .features(
            "closed.json",
            &line(json!([[505, 305], [505, 318], [650, 318]])),
        )
        .features("shelter.json", &[shelter]);
    let flags =
        format!("--walkable streets.json {HAZARD} --exits shelter.json --from 525,385 --snap 60");
    site.plan(&flags);
    assert_eq!(site.column("status"), "too_late");
    site.refuses(
        &format!("{flags} --closed closed.json"),
        &["no walkable exit"],
    );
}

#[test]
fn an_exit_that_shares_the_cells_of_a_wall_keeps_its_side() {
    let site = site();
    let park = (
        "Polygon",
        json!([ring(0.0, 0.0, 1200.0, 1200.0)]),
        json!({"speed": 1}),
    );
    let wall = (
        "LineString",
        json!([[606, 60], [606, 1140]]),
        json!({"speed": 0}),
    );
    site.features("ground.json", &[park, wall]);
    let flags =
        format!("--walkable ground.json --speed-attribute speed {HAZARD} --exits exit.json");
    for (kind, points) in [
        ("LineString", json!([[608, 590], [608, 620]])),
        ("Polygon", json!([ring(607.0, 601.0, 609.5, 604.0)])),
    ] {
        site.features("exit.json", &[(kind, points, json!({}))]);
        site.plan(&format!("{flags} --from 580,605 --from 640,605"));
        assert_eq!(site.column("status"), "too_late escapes");
    }
}

#[test]
fn a_door_that_the_cells_shut_is_warned_of() {
    let site = site();
    let floor = (
        "Polygon",
        json!([ring(0.0, 0.0, 30.0, 20.0)]),
        json!({"speed": 1}),
    );
    let wall = |from, to| {
        (
            "LineString",
            json!([[10.1, from], [10.1, to]]),
            json!({"speed": 0}),
        )
    };
    let flags = "--walkable ground.json --speed-attribute speed --crs local --indoors \
        --spread 0.5m/s --ignite 5,5 --exits 1,1 --exits 29,1 --cell-size";
    for walls in [
        vec![wall(0.0, 9.1), wall(10.0, 20.0)],
        vec![wall(0.0, 19.2)],
    ] {
        site.features("ground.json", &[vec![floor.clone()], walls].concat());
        for (cell, is_shut) in [(1.0, true), (0.25, false)] {
            let warnings = site.plan(&format!("{flags} {cell}")).err;
            assert_eq!(
                warnings.contains("shut a narrow way"),
                is_shut,
                "{warnings}"
            );
        }
    }
}

#[test]
fn a_levee_that_is_narrower_than_the_cells_is_warned_of() {
    let site = site();
    site.grid("ground.asc", (0.0, 0.0), 10.0, "1 1");
    for (height, is_steep) in [(6, true), (1, false)] {
        let row = format!("0 0 0 0 {height} 0 0 0 0 0");
        site.grid("dem.asc", (0.0, 0.0), 2.0, &[&*row; 5].join(" / "));
        let ran = site.plan("--walkable ground.asc --dem dem.asc --crs local --exits 5,5");
        assert_eq!(ran.err.contains("steep steps"), is_steep);
    }
}

#[test]
fn cells_that_are_too_large_for_a_door_or_a_body() {
    let site = site();
    let floor = (
        "Polygon",
        json!([ring(0.0, 0.0, 40.0, 20.0)]),
        json!({"speed": 1}),
    );
    let wall = |x| ("LineString", json!([[x, 0], [x, 20]]), json!({"speed": 0}));
    let door = ("Polygon", json!([ring(21.0, 5.0, 23.0, 6.0)]), json!({}));
    site.features("ground.json", &[floor, wall(22), wall(27)])
        .features("door.json", &[door]);
    let flags = "--walkable ground.json --speed-attribute speed --crs local --open door.json \
        --body 1 --exits 35,5 --cell-size";
    for (cell, is_coarse) in [(10.0, true), (0.5, false)] {
        let warnings = site.plan(&format!("{flags} {cell}")).err;
        assert_eq!(warnings.contains("does not touch"), is_coarse, "{warnings}");
        assert_eq!(warnings.contains("narrower than --body"), is_coarse);
    }
}

/// Land with a river 3 m wide from x = 203, and more features, each with its speed.
fn river(site: &Site, more: &[(&str, Value, Value)]) -> &'static str {
    let strip = |from, to, speed| {
        let ring = json!([[[from, 0], [to, 0], [to, 50], [from, 50], [from, 0]]]);
        ("Polygon", ring, json!({"v": speed}))
    };
    site.features(
        "land.json",
        &[&[strip(0, 400, 1), strip(203, 206, 0)], more].concat(),
    )
    .features("speeds.json", &[strip(0, 400, 1)]);
    "--walkable land.json --speed-attribute v --cell-size 10 --crs local --from 5,25 --exits 395,25"
}

#[test]
fn a_path_that_stops_short_of_a_river_is_no_bridge() {
    let site = Site::new();
    for (end, is_doubted) in [(202, true), (203, true), (230, false), (190, false)] {
        let path = ("LineString", json!([[100, 25], [end, 25]]), json!({"v": 1}));
        let warnings = site.plan(river(&site, &[path])).err;
        assert_eq!(warnings.contains("lose a wall"), is_doubted, "{end}");
    }
    site.plan(river(
        &site,
        &[("Point", json!([202, 25]), json!({"v": 1}))],
    ));
    assert_eq!(site.column("status"), "no_route");
}

#[test]
fn a_layer_of_speeds_leaves_the_rivers_of_the_ground() {
    let site = Site::new();
    site.plan(&format!("{} --speed speeds.json", river(&site, &[])));
    assert_eq!(site.column("status"), "no_route");
}

#[test]
fn a_door_that_speeds_lose_is_told_of_indoors() {
    let site = Site::new();
    let flags = "--walkable floor.asc --indoors --ignite 7,1 --spread 1m/s --exits 1,1 --crs local";
    site.grid("floor.asc", (0.0, 0.0), 2.0, "1 1 1 1").grid(
        "fine.asc",
        (0.0, 0.0),
        1.0,
        "1 1 0 0 1 1 1 1 / 1 1 1 1 1 1 1 1",
    );
    assert!(
        site.plan(&format!("{flags} --speed fine.asc"))
            .err
            .contains("narrowest doors")
    );
    let room = |from, to| {
        let ring = json!([[[from, 0], [to, 0], [to, 2], [from, 2], [from, 0]]]);
        ("Polygon", ring, json!({"v": 1}))
    };
    site.features("rooms.json", &[room(0, 2), room(4, 8)]);
    let ran = site.plan(&format!("{flags} --speed rooms.json --speed-attribute v"));
    assert!(ran.err.contains("no data for 1 cell"), "{}", ran.err);
}

#[test]
fn a_closure_or_a_hazard_on_a_bend_is_not_walked_round_in_silence() {
    let site = Site::new();
    let street = json!([[8, 4], [52.7, 50.3], [99, 5]]);
    site.features("street.json", &[("LineString", street, json!({}))])
        .features("closed.json", &[("Point", json!([52.7, 50.3]), json!({}))])
        .grid("tip.asc", (50.0, 50.0), 10.0, "0");
    let flags = "--walkable street.json --cell-size 10 --crs local --from 8,4 --exits 99,5";
    for (more, is_cut) in [
        ("", false),
        ("--closed closed.json", true),
        ("--arrival tip.asc --time-unit s --unknown walk", true),
    ] {
        let warnings = site.plan(&format!("{flags} {more}")).err;
        assert_eq!(warnings.contains("cut the corners"), is_cut, "{more}");
    }
}

/// Places a drawing's points around an origin, at another angle for each `turn`.
fn turned(turn: i32, [east, north]: [f64; 2]) -> impl Fn(f64, f64) -> [f64; 2] {
    let (sin, cos) = (0.27 * f64::from(turn)).sin_cos();
    move |x, y| [east + x * cos - y * sin, north + x * sin + y * cos]
}

#[test]
fn a_closed_bend_or_gate_stops_people_or_is_told_of_however_it_is_turned() {
    let site = Site::new();
    let mut leaks = 0;
    for turn in 0..30 {
        let at = turned(turn, [203.0 + 1.7 * f64::from(turn), 206.0]);
        let line = |points: &[[f64; 2]]| ("LineString", json!(points), json!({}));
        let (home, tip, end) = (at(-45.0, 90.0), at(0.0, 0.0), at(45.0, -90.0));
        let park = json!([[
            at(-90.0, 0.0),
            at(90.0, 0.0),
            at(90.0, -99.0),
            at(-90.0, -99.0),
            at(-90.0, 0.0)
        ]]);
        let (gate, other) = (at(-0.5, 1.0), at(45.0, 90.0));
        for (ground, exit) in [
            (
                vec![line(&[home, gate, tip]), ("Polygon", park, json!({}))],
                end,
            ),
            (vec![line(&[home, gate, tip]), line(&[tip, other])], other),
        ] {
            site.features("ground.json", &ground)
                .features("gate.json", &[("Point", json!(gate), json!({}))]);
            let ([x, y], [to_x, to_y]) = (home, exit);
            let ran = site.plan(&format!(
                "--walkable ground.json --cell-size 10 --crs local --closed gate.json --from {x},{y} --exits {to_x},{to_y}"
            ));
            let is_leak = site.column("status") == "escapes";
            assert!(!is_leak || ran.err.contains("cut the corners"), "{turn}");
            leaks += usize::from(is_leak);
        }
    }
    assert!(leaks > 0);
}

#[test]
fn a_slanting_door_lets_smoke_through_or_is_told_of() {
    let (site, mut shut) = (Site::new(), 0);
    for turn in 0..30 {
        let at = turned(turn, [503.1, 506.2]);
        let hall = json!([[
            at(-9.0, -9.0),
            at(9.0, -9.0),
            at(9.0, 9.0),
            at(-9.0, 9.0),
            at(-9.0, -9.0)
        ]]);
        let wall = |from, to| {
            (
                "LineString",
                json!([at(from, 0.0), at(to, 0.0)]),
                json!({"v": 0}),
            )
        };
        let floor = [
            ("Polygon", hall, json!({"v": 1})),
            wall(-9.0, -0.45),
            wall(0.45, 9.0),
        ];
        let [fire, exit] = [-4.0, 4.0].map(|y| at(0.0, y).map(|it| it.to_string()).join(","));
        let ran = site.features("floor.json", &floor).plan(&format!(
            "--walkable floor.json --speed-attribute v --indoors --crs local --cell-size 0.5 \
            --ignite {fire} --spread 0.1m/s --from {exit} --exits {exit} --delay 10min"
        ));
        let is_shut = site.column("status") == "escapes";
        assert!(!is_shut || ran.err.contains("shut a narrow way"), "{turn}");
        shut += usize::from(is_shut);
    }
    assert!(shut > 0);
}

#[test]
fn a_barrier_that_ends_at_a_sharp_notch_is_not_walked_round_in_silence() {
    let site = Site::new();
    let yard = json!([[
        [0, 0],
        [200, 0],
        [200, 200],
        [140, 200],
        [100, 71],
        [60, 200],
        [0, 200],
        [0, 0]
    ]]);
    site.features("yard.json", &[("Polygon", yard, json!({}))]);
    let flags = "--walkable yard.json --cell-size 10 --crs local --from 8,4 --exits 195,5";
    for (top, status, is_cut) in [
        (30, "escapes", false),
        (72, "escapes", true),
        (99, "no_route", false),
    ] {
        site.features(
            "fence.json",
            &[("LineString", json!([[101, 0], [101, top]]), json!({}))],
        );
        let warnings = site.plan(&format!("{flags} --closed fence.json")).err;
        assert_eq!(site.column("status"), status);
        assert_eq!(warnings.contains("cut the corners"), is_cut, "{top}");
    }
}

#[test]
fn a_street_has_the_speed_of_the_ground_that_it_lies_on() {
    let site = Site::new();
    let band = |from, to, speed| {
        let ring = json!([[[0, from], [400, from], [400, to], [0, to], [0, from]]]);
        ("Polygon", ring, json!({"v": speed}))
    };
    let street = |y| ("LineString", json!([[5, y], [105, y]]), json!({"v": 1}));
    site.features("street.json", &[street(22)]);
    for (speeds, seconds) in [
        ([band(0, 24, 0.5), band(24, 50, 1.0)], "200.000"),
        ([band(0, 50, 0.5), street(29)], "200.000"),
        ([band(0, 50, 0.5), street(22)], "100.000"),
    ] {
        site.features("speeds.json", &speeds).plan(
            "--walkable street.json --speed speeds.json --speed-attribute v --cell-size 10 \
             --crs local --from 5,22 --exits 105,22",
        );
        assert_eq!(site.column("escape_s"), seconds);
    }
}

#[test]
fn an_outer_wall_narrows_a_passage_and_a_point_shuts_a_street() {
    let site = Site::new();
    let room = json!([[
        [0, 0],
        [10, 0],
        [10, 4],
        [6, 4],
        [6, 0.4],
        [4, 0.4],
        [4, 4],
        [0, 4],
        [0, 0]
    ]]);
    site.features("g.json", &[("Polygon", room, json!({}))]);
    let flags = "--walkable g.json --crs local --cell-size 0.1 --from 1,2 --exits 9,2";
    for (body, status) in [(0.3, "escapes"), (0.6, "no_route")] {
        site.plan(&format!("{flags} --body {body}"));
        assert_eq!(site.column("status"), status);
    }
    let street = ("LineString", json!([[1, 2], [9, 2]]), json!({"v": 1}));
    site.features(
        "g.json",
        &[street, ("Point", json!([5, 2]), json!({"v": 0}))],
    );
    site.plan(&format!("{flags} --speed-attribute v"));
    assert_eq!(site.column("status"), "no_route");
}
