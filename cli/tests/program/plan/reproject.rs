//! Rasters that are rotated, in degrees, or in another system than the map.

use serde_json::json;

use super::Site;

/// Far from its zone's central meridian, so that rows of longitude are turned on the map.
const DEGREES: (f64, f64) = (-107.9, 60.0);

fn in_degrees(site: &Site, name: &str, rows: &str) {
    site.grid(&format!("{name}.asc"), DEGREES, 0.001, rows)
        .file(&format!("{name}.prj"), "EPSG:4326");
}

/// People at the centres of these columns, in the middle one of three rows.
fn people(site: &Site, cols: &[f64]) {
    let at = |col| json!([DEGREES.0 + 0.001 * (col + 0.5), DEGREES.1 + 0.0015]);
    let each = cols.iter().map(|&col| ("Point", at(col), json!({})));
    site.features("people.geojson", &Vec::from_iter(each));
}

#[test]
fn the_corners_around_a_raster_in_degrees_are_no_exits() {
    let site = Site::new();
    in_degrees(&site, "wet", "5 5 5/5 5 5/5 5 5");
    for meaning in ["", "--nodata-means never", "--unknown walk"] {
        let flags = format!("--arrival wet.asc --time-unit h --exits unreached {meaning}");
        site.refuses(&flags, &["no walkable exit"]);
    }
}

#[test]
fn the_edge_is_the_rasters_own_and_the_map_is_in_its_utm_zone() {
    let site = Site::new();
    in_degrees(&site, "wet", &["5 5 5 5 5 5 5"; 3].join("/"));
    people(&site, &[3.0]);
    let flags = "--arrival wet.asc --time-unit h --exits edge --people people.geojson --speed 1";
    let ran = site.plan(&format!("{flags} --cell-size 5"));
    assert!(ran.err.contains("drawn in EPSG:32613"), "{}", ran.err);
    // A row and a half is 167 m.
    let seconds: f64 = site.column("escape_s").parse().unwrap();
    assert!((155.0..172.0).contains(&seconds), "{seconds}");
}

#[test]
fn a_road_is_at_the_edge_where_it_leaves_the_raster_and_not_at_a_hole_in_it() {
    let site = Site::new();
    let (whole, holed) = ("5 ".repeat(21), "5 ".repeat(8) + "_ " + &"5 ".repeat(12));
    let mut rows = [&*whole; 7];
    rows[3] = &holed;
    in_degrees(&site, "wet", &rows.join("/"));
    let at = |col: f64| json!([DEGREES.0 + 0.001 * col, DEGREES.1 + 0.0035]);
    let road = ("LineString", json!([at(-9.0), at(30.0)]), json!({}));
    site.features("road.geojson", &[road])
        .features("people.geojson", &[("Point", at(11.0), json!({}))]);
    site.plan(
        "--arrival wet.asc --time-unit h --nodata-means unknown --roads road.geojson --exits edge \
         --people people.geojson --speed 1",
    );
    // Ten columns are 558 m, of which the last may be unknown.
    let seconds: f64 = site.column("escape_s").parse().unwrap();
    assert!((495.0..559.0).contains(&seconds), "{seconds}");
}

#[test]
fn another_layer_in_true_metres_lends_its_system() {
    let site = Site::new();
    in_degrees(&site, "ground", "1 1 1/1 1 1/1 1 1");
    site.grid("wet.asc", (660_000.0, 6_640_000.0), 30_000.0, "5")
        .file("wet.prj", "EPSG:32612");
    site.plan("--walkable ground.asc --arrival wet.asc --time-unit h --exits edge");
    assert_eq!(site.json("summary.json")["map"]["crs"], "EPSG:32612");
}

#[test]
fn a_wall_of_cells_that_touch_at_corners_still_parts_the_ground() {
    let site = Site::new();
    people(&site, &[0.0, 4.0]);
    site.features(
        "exit.geojson",
        &[("Point", json!([-107.8955, 60.0005]), json!({}))],
    );
    let flags = "--walkable ground.asc --exits exit.geojson --people people.geojson";
    in_degrees(&site, "ground", "1 1 1 0 1/1 1 0 1 1/1 0 1 1 1");
    site.plan(flags);
    assert_eq!(site.column("status"), "no_route escapes");
    in_degrees(&site, "ground", "0 0 0 0 0/1 1 1 1 1/0 0 0 0 1");
    site.plan(flags);
    assert_eq!(site.column("status"), "escapes escapes");
}

#[test]
fn a_rotated_floor_plan_keeps_its_lengths() {
    let site = Site::new();
    let corridor = format!("P2 21 1 1 {}", "1 ".repeat(21));
    site.file("plan.pgm", corridor)
        .file("plan.wld", "0.8\n0.6\n0.6\n-0.8\n0\n0\n");
    site.plan("--walkable plan.pgm --from 0,0 --exits 16,12 --speed 1");
    let seconds: f64 = site.column("escape_s").parse().unwrap();
    assert!((19.5..23.0).contains(&seconds), "{seconds}");
}

#[test]
fn what_cannot_be_reprojected_is_refused() {
    let site = Site::new();
    site.grid("plain.asc", DEGREES, 0.001, "1 1");
    let flags = "--walkable plain.asc --exits edge";
    site.refuses(flags, &["plain.asc", "--crs EPSG:4326", "--crs local"]);
    site.plan(&format!("{flags} --crs 4326"));
    site.grid("plain.asc", (-130.0, 10.0), 30.0, "1 1");
    site.refuses(&format!("{flags} --crs 4326"), &["too wide"]);
    // The registry has no shift for Xian 1980.
    site.grid("plain.asc", (110.0, 30.0), 0.001, "1 1");
    site.refuses(&format!("{flags} --crs 4610"), &["no shift"]);
}

#[test]
fn web_mercator_is_not_taken_for_metres_without_a_raster() {
    // At 60 degrees north, its lengths are twice the true ones.
    let (site, y) = (Site::new(), 8_399_738);
    let shape = |name, kind, at| site.features(name, &[(kind, at, serde_json::json!({}))]);
    shape(
        "road.json",
        "LineString",
        serde_json::json!([[1_670_000, y], [1_672_000, y]]),
    );
    shape("fire.json", "Point", serde_json::json!([1_670_000, y]));
    shape("home.json", "Point", serde_json::json!([1_672_000, y]));
    let flags = "--ignite fire.json --spread 1m/s --people home.json --exits home.json";
    for ground in ["--roads", "--walkable"] {
        site.plan(&format!("{ground} road.json {flags} --crs EPSG:3857"));
        let deadline: f64 = site.column("deadline_s").parse().unwrap();
        assert!((deadline - 1000.0).abs() < 40.0, "{deadline}");
        let warnings = site.plan(&format!("{ground} road.json {flags}")).err;
        assert!(warnings.contains("taken to be in true metres"));
    }
}

#[test]
fn a_hole_in_a_vast_exit_is_never_the_exit() {
    let site = Site::new();
    // Miami, which is south of the straight line between the southern corners of the country's box.
    site.grid(
        "wet.asc",
        (578_700.0, 2_852_300.0),
        100.0,
        &vec!["300 ".repeat(30); 30].join("/"),
    )
    .file("wet.prj", "EPSG:32617");
    let ring = |[west, south, east, north]: [f64; 4]| {
        [
            [west, south],
            [east, south],
            [east, north],
            [west, north],
            [west, south],
        ]
    };
    let draw = |outer| {
        let rings = json!([ring(outer), ring([-80.21, 25.79, -80.19, 25.81])]);
        site.features("exit.json", &[("Polygon", rings, json!({}))]);
        "--arrival wet.asc --time-unit s --exits exit.json --from 580200,2853800"
    };
    for outer in [[-81.0, 25.0, -79.0, 27.0], [-125.0, 24.4, -66.9, 49.4]] {
        site.plan(draw(outer));
        assert_eq!(site.column("status"), "too_late", "{outer:?}");
    }
    for (east, north) in [(180.0, 90.0), (179.9, 89.9), (179.0, 80.0)] {
        site.refuses(
            draw([-east, -north, east, north]),
            &["feature 1", "clip it"],
        );
    }
}
