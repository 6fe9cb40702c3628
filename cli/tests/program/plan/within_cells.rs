//! Where in a cell something is may matter far more than the cell's size suggests.

use serde_json::json;

use super::Site;

fn deadline(site: &Site) -> f64 {
    site.column("deadline_s").parse().unwrap()
}

fn error(site: &Site) -> f64 {
    let counts = &site.json("summary.json")["counts"];
    counts["grid_error_s"].as_f64().unwrap()
}

#[test]
fn to_share_a_cell_with_a_refuge_is_not_to_be_in_it() {
    let site = Site::new();
    let tower = json!([[[25, 25], [35, 25], [35, 35], [25, 35], [25, 25]]]);
    site.grid("a.asc", (0.0, 0.0), 30.0, "300 300 / 300 300")
        .features("tower.json", &[("Polygon", tower, json!({}))]);
    let flags = "--arrival a.asc --time-unit s --speed 1 --crs local";
    site.plan(&format!("{flags} --refuges 1,1 --from 1,1 --from 21,1"));
    assert_eq!(site.column("deadline_s"), "inf 280.000");
    site.plan(&format!(
        "{flags} --refuges tower.json --from 27,27 --from 5,27"
    ));
    assert_eq!(site.column("deadline_s"), "inf 280.000");
}

#[test]
fn a_fire_starts_where_it_is_lit_in_a_slow_cell() {
    let site = Site::new();
    let burning = json!([[[40, 5], [59, 5], [59, 25], [40, 25], [40, 5]]]);
    site.grid("rate.asc", (0.0, 0.0), 30.0, "0.01 0.01 1 1 1")
        .features("fire.json", &[("Polygon", burning, json!({}))]);
    let flags = "--spread rate.asc --spread-unit m/s --from 135,15 --exits 135,15 --crs local";
    for (ignition, seconds) in [
        ("45,15", 1575.0),
        ("59,15", 175.0),
        ("29,15", 3175.0),
        ("fire.json", 90.0),
    ] {
        site.plan(&format!("{flags} --ignite {ignition}"));
        assert!((deadline(&site) - seconds).abs() < 0.1, "{ignition}");
    }
}

#[test]
fn smoke_does_not_go_round_the_steps_of_a_line() {
    let site = Site::new();
    for degrees in [10.0f64, 20.0, 30.0, 34.0, 40.0, 44.0] {
        let (y, x) = degrees.to_radians().sin_cos();
        let (x, y) = (1.0 + 1000.0 * x, 1.0 + 1000.0 * y);
        site.features(
            "tunnel.json",
            &[("LineString", json!([[1, 1], [x, y]]), json!({}))],
        );
        site.plan(&format!(
            "--walkable tunnel.json --indoors --spread 1m/s --ignite 1,1 --crs local \
             --from {x},{y} --exits {x},{y}"
        ));
        assert!(deadline(&site) <= 1000.0 + error(&site), "{degrees}");
    }
}

#[test]
fn the_grids_error_allows_for_slopes_and_for_slow_ground_at_the_exit() {
    let site = Site::new();
    site.grid("a.asc", (0.0, 0.0), 30.0, "900 900 900")
        .grid("dem.asc", (0.0, 0.0), 30.0, "0 9 18")
        .grid("speed.asc", (0.0, 0.0), 30.0, "1 1 0.2");
    let flags = "--arrival a.asc --time-unit s --from 1,15 --exits 89,15 --crs local";
    for (ground, walk) in [
        ("--speed 1 --dem dem.asc", 88.0 * (3.5f64 * 0.3).exp()),
        ("--speed speed.asc", 59.0 + 29.0 / 0.2),
    ] {
        site.plan(&format!("{flags} {ground}"));
        assert!(deadline(&site) - error(&site) <= 900.0 - walk, "{ground}");
    }
}

#[test]
fn a_raster_of_ignitions_burns_to_the_sides_of_its_cells() {
    let site = Site::new();
    site.grid("rate.asc", (0.0, 0.0), 30.0, "0.01 1 1")
        .grid("fire.asc", (0.0, 0.0), 30.0, "1 0 0");
    site.plan("--spread rate.asc --spread-unit m/s --ignite fire.asc --from 75,15 --exits 75,15");
    assert_eq!(site.column("deadline_s"), "60.000");
}

#[test]
fn people_of_an_area_are_not_all_in_its_refuge() {
    let site = Site::new();
    site.grid("a.asc", (0.0, 0.0), 100.0, "600 600")
        .grid("heads.asc", (0.0, 0.0), 100.0, "3 0");
    site.plan("--arrival a.asc --time-unit s --people heads.asc --refuges 50,50 --delay 20min");
    assert_eq!(site.json("summary.json")["counts"]["people"]["too_late"], 3);
}

#[test]
fn the_grids_error_allows_for_every_ditch_and_for_patchy_rates() {
    let site = Site::new();
    let band = |from: f64, to: f64, speed: f64| {
        let ring = json!([[[from, 0], [to, 0], [to, 40], [from, 40], [from, 0]]]);
        ("Polygon", ring, json!({"v": speed}))
    };
    let ditches = (1..10)
        .map(|at| f64::from(at) * 40.0)
        .map(|x| band(x + 6.0, x + 34.0, 0.1));
    site.grid("a.asc", (0.0, 0.0), 500.0, "9000").features(
        "land.json",
        &Vec::from_iter(ditches.chain([band(0.0, 440.0, 1.0)])),
    );
    site.plan(
        "--walkable land.json --speed-attribute v --cell-size 10 --arrival a.asc --time-unit s \
         --crs local --from 5,15 --exits 435,15",
    );
    let walk = 430.0 + 9.0 * 28.0 * 9.0;
    assert!(deadline(&site) - error(&site) <= 9000.0 - walk);

    let site = Site::new();
    site.grid(
        "rate.asc",
        (0.0, 0.0),
        1.0,
        &format!("{} 2", "1 ".repeat(101)),
    );
    site.plan(
        "--spread rate.asc --spread-unit m/s --ignite 0.5,0.5 --from 100.5,0.5 --exits 100.5,0.5",
    );
    assert_eq!(error(&site), 16.0);
}

#[test]
fn a_thin_arm_of_a_marsh_is_not_lost() {
    let site = Site::new();
    let land = json!([[[0, 0], [200, 0], [200, 300], [0, 300], [0, 0]]]);
    #[rustfmt::skip]
    let marsh = json!([[[0, 300], [0, 100], [96, 100], [96, 0], [104, 0], [104, 100], [200, 100], [200, 300], [0, 300]]]);
    let areas = [
        ("Polygon", land, json!({"v": 1})),
        ("Polygon", marsh, json!({"v": 0.5})),
    ];
    site.features("land.json", &areas).plan(
        "--walkable land.json --speed-attribute v --cell-size 10 --crs local --from 5,15 --exits 195,15",
    );
    assert_eq!(site.column("escape_s"), "210.000");
}

#[test]
fn a_thin_path_has_its_own_speed_and_not_its_neighbours() {
    let site = Site::new();
    let band = |from: f64, to: f64, speed: f64| {
        let ring = json!([[[0, from], [110, from], [110, to], [0, to], [0, from]]]);
        ("Polygon", ring, json!({"v": speed}))
    };
    let flags = "--speed-attribute v --cell-size 10 --crs local --people in.csv --exits 105,22";
    site.features("path.json", &[band(21.0, 23.0, 1.0)])
        .features("land.json", &[band(0.0, 24.0, 0.5), band(24.0, 50.0, 1.0)])
        .file("in.csv", "x,y,speed\n5,22,1\n")
        .plan(&format!("--walkable path.json --speed land.json {flags}"));
    assert_eq!(site.column("escape_s"), "200.000");
    // The fastest ground gets no cell, but an own speed still refers to it.
    site.features(
        "land.json",
        &[
            band(0.0, 21.0, 0.5),
            band(21.0, 23.0, 1.0),
            band(23.0, 50.0, 0.5),
        ],
    )
    .plan(&format!("--walkable land.json {flags}"));
    assert_eq!(site.column("escape_s"), "200.000");
}

#[test]
fn the_grids_error_allows_for_every_corner_of_a_turned_town() {
    let (site, block) = (Site::new(), 80.0 / 2f64.sqrt());
    let at = |u: i32, v: i32| {
        [
            f64::from(u + v) * block + 3.0,
            f64::from(u - v) * block + 1203.0,
        ]
    };
    let street = |points: Vec<[f64; 2]>| ("LineString", json!(points), json!({}));
    let streets = (0..=20).flat_map(|u| {
        [
            street((0..=20).map(|v| at(u, v)).collect()),
            street((0..=20).map(|v| at(v, u)).collect()),
        ]
    });
    let [x, y] = at(20, 20);
    site.grid("a.asc", (0.0, 0.0), 2500.0, "9000")
        .features("town.json", &Vec::from_iter(streets));
    site.plan(&format!(
        "--walkable town.json --cell-size 10 --speed 1 --arrival a.asc --time-unit s --crs local \
         --from 3,1203 --exits {x},{y}"
    ));
    assert!(deadline(&site) - error(&site) <= 9000.0 - 3200.0);
}

#[test]
fn cells_that_join_a_hairpin_across_slow_ground_are_told_of() {
    let site = Site::new();
    let scrub = json!([[[0, 0], [300, 0], [300, 90], [0, 90], [0, 0]]]);
    let trail = json!([[45, 38], [250, 38], [250, 49], [45, 49]]);
    site.features(
        "land.json",
        &[
            ("Polygon", scrub, json!({"v": 0.2})),
            ("LineString", trail, json!({"v": 1})),
        ],
    );
    let flags = "--walkable land.json --speed-attribute v --cell-size 10 --crs local --exits 45,49";
    assert!(site.plan(flags).err.contains("join"));
}

#[test]
fn a_fire_inside_a_drawn_desk_is_doubted() {
    let site = Site::new();
    let floor = "1 ".repeat(50);
    site.grid("floor.asc", (0.0, 0.0), 1.0, &format!("1 1 0 {floor}"));
    let flags = "--walkable floor.asc --indoors --spread 1m/s --exits 50.5,0.5";
    for (x, is_doubted) in [(0.5, true), (9.5, false)] {
        let warnings = site.plan(&format!("{flags} --ignite {x},0.5")).err;
        assert_eq!(warnings.contains("drawn furniture"), is_doubted);
    }
}
