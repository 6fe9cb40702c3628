//! People who are counted by area.

use serde_json::{Value, json};

use super::Site;

/// Only those who start in the street's last six cells are out before the fifth from its end floods.
const STREET: &str = "--walkable street.asc --speed 1 --arrival wave.asc --time-unit s --nodata-means never --exits 95,5";

fn street() -> Site {
    let (site, empty) = (Site::new(), "0 0 0 0 0 0 0 0 0 0");
    site.grid(
        "street.asc",
        (0.0, 0.0),
        10.0,
        &format!("{empty} / 1 1 1 1 1 1 1 1 1 1"),
    );
    site.grid(
        "wave.asc",
        (0.0, 0.0),
        10.0,
        &["_ _ _ _ _ 18 _ _ _ _"; 2].join("/"),
    );
    site
}

fn block(west: i32, south: i32, east: i32, properties: Value) -> (&'static str, Value, Value) {
    let ring = json!([[
        [west, south],
        [east, south],
        [east, 20],
        [west, 20],
        [west, south]
    ]]);
    ("Polygon", ring, properties)
}

impl Site {
    fn area_totals(&self, key: &str) -> Value {
        let features = self.json("area_totals.geojson")["features"].take();
        let each = features.as_array().unwrap().iter();
        each.map(|area| area["properties"][key].clone()).collect()
    }

    fn heads(&self, key: &str) -> f64 {
        self.json("summary.json")["counts"]["people"][key]
            .as_f64()
            .unwrap()
    }
}

#[test]
fn a_block_stands_at_its_middle_with_a_warning_unless_it_is_spread() {
    let site = street();
    site.features(
        "blocks.json",
        &[block(0, 0, 70, json!({"total": "A", "pop": 14}))],
    );
    let flags = format!("{STREET} --people blocks.json");
    assert!(site.plan(&flags).err.contains("--areas spread"));
    assert_eq!(site.heads("too_late"), 14.0);
    assert!(
        !site
            .plan(&format!("{flags} --areas middle"))
            .err
            .contains("--areas")
    );

    assert_eq!(site.plan(&format!("{flags} --areas spread")).err, "");
    assert_eq!(site.column("x"), "5 15 25 35 45 55 65");
    assert_eq!(site.column("pop"), "2 2 2 2 2 2 2");
    assert_eq!(site.column("area_row"), "1 1 1 1 1 1 1");
    let keys = ["total_input", "total", "too_late", "escapes"];
    assert_eq!(
        json!(keys.map(|key| site.area_totals(key))),
        json!([["A"], [14.0], [8.0], [6.0]])
    );

    site.plan(&flags);
    assert!(!site.path("out/area_totals.geojson").exists());
}

#[test]
fn heads_in_equal_heads_out_whatever_an_area_holds_and_a_closure_moves_nobody() {
    let site = street();
    let areas = [
        block(60, 0, 100, json!({"pop": 2.5})),
        block(0, 12, 20, json!({"pop": 7})),
        block(-900, 0, 10, json!({"pop": 40})),
        block(900, 0, 950, json!({"pop": 100})),
        block(0, 0, 50, json!({"pop": 0})),
        ("Point", json!([85, 5]), json!({"pop": 3})),
        ("Polygon", json!([]), json!({"pop": 1000})),
    ];
    let flags = format!("{STREET} --people blocks.json --areas spread");
    let ran = site.features("blocks.json", &areas).plan(&flags);
    assert_eq!(site.heads("total"), 1152.5);
    assert_eq!(
        site.area_totals("total"),
        json!([2.5, 7.0, 40.0, 100.0, 0.0, 3.0, 1000.0])
    );
    assert_eq!(
        site.area_totals("off_map"),
        json!([0.0, 0.0, 0.0, 100.0, 0.0, 0.0, 1000.0])
    );
    for words in ["at the middle: feature 2", "on the map: feature 3"] {
        assert!(ran.err.contains(words), "{}", ran.err);
    }
    let places = site.column("x");
    site.features("down.json", &[block(61, 1, 69, json!({}))]);
    site.plan(&format!("{flags} --closed down.json"));
    assert_eq!(site.column("x"), places);
}

#[test]
fn a_raster_of_counts_is_spread_and_what_lies_beyond_the_map_is_kept() {
    let site = street();
    let flags = format!("{STREET} --people counts.asc");
    let ran = site
        .grid("counts.asc", (0.0, 0.0), 50.0, "1 _ 2 / 10 5.25 4")
        .plan(&flags);
    assert!(ran.err.contains("7 people beyond the map"), "{}", ran.err);
    assert_eq!(site.area_totals("total"), json!([10.0, 5.25, 7.0]));
    assert_eq!(
        ["total", "too_late", "off_map"].map(|key| site.heads(key)),
        [22.25, 8.0, 7.0]
    );
    site.grid("counts.asc", (0.0, 0.0), 50.0, "-99 1")
        .refuses(&flags, &["counts.asc", "negative"]);
    site.grid("counts.asc", (900.0, 0.0), 50.0, "1 1")
        .refuses(&flags, &["does not overlap"]);
}

#[test]
fn on_a_network_people_are_spread_along_the_roads_by_their_length() {
    let site = street();
    let road = |points| ("LineString", points, json!({}));
    let roads = [
        road(json!([[0, 5], [95, 5]])),
        road(json!([[0, 5], [0, 20]])),
    ];
    site.features("roads.json", &roads)
        .features("blocks.json", &[block(0, 0, 65, json!({"pop": 170}))]);
    let flags = STREET.replace("--walkable street.asc", "--roads roads.json --crs local");
    site.plan(&format!("{flags} --people blocks.json --areas spread"));
    // The block has 85 m of road, with the 5 m beyond it. One must start within 18 m of x = 60.
    assert_eq!(site.area_totals("too_late"), json!([110.0]));
    assert_eq!(site.area_totals("escapes"), json!([60.0]));
    assert!(
        site.column("snap_m")
            .split(' ')
            .all(|it| it.parse() == Ok(0.0))
    );
}
