//! Timed outlines as the hazard.

use serde_json::{Value, json};

use super::Site;

const FLAGS: &str = "--walkable road.asc --exits edge --perimeters fire.json --time-attribute t";

/// From the west end of the road to this many metres along it.
fn ring(east: f64) -> Value {
    json!([
        [1000, 1000],
        [1000.0 + east, 1000],
        [1000.0 + east, 1010],
        [1000, 1010],
        [1000, 1000]
    ])
}

/// Outlines that reach 35, 10 and 20 m along a road of five cells, at these times.
fn fire(times: [Value; 3]) -> Site {
    let (site, [last, first, second]) = (Site::new(), times);
    site.grid("road.asc", (1000.0, 1000.0), 10.0, "1 1 1 1 1");
    site.features(
        "fire.json",
        &[
            ("Polygon", json!([ring(35.0)]), json!({"t": last})),
            ("LineString", ring(10.0), json!({"t": first})),
            ("MultiPolygon", json!([[ring(20.0)]]), json!({"t": second})),
        ],
    );
    site
}

#[test]
fn a_cell_is_taken_at_the_last_outline_that_did_not_touch_it() {
    let site = fire([json!(90), json!(30), json!(60.5)]);
    let ran = site.plan(&format!("{FLAGS} --time-unit min"));
    assert_eq!(site.picture("arrival.tif"), "0 1800 3630 3630 inf");
    assert!(ran.err.contains("--horizon"), "{}", ran.err);
    let ran = site.plan(&format!("{FLAGS} --time-unit min --horizon 90min"));
    assert_eq!(site.picture("arrival.tif"), "0 1800 3630 3630 5400");
    assert!(!ran.err.contains("last outline"));
    site.refuses(FLAGS, &["fire.json", "--time-unit"]);
}

#[test]
fn roads_take_their_deadlines_from_outlines() {
    let site = fire([json!(90), json!(30), json!(60)]);
    let road = ("LineString", json!([[1000, 1005], [1050, 1005]]), json!({}));
    site.features("road.json", &[road]).plan(
        "--roads road.json --crs local --speed 1 --perimeters fire.json --time-attribute t \
         --time-unit s --exits unreached --from 1012,1005 --cell-size 1",
    );
    assert_eq!(site.column("deadline_s"), "22.000");
}

#[test]
fn a_unit_that_is_run_on_or_cut_in_a_columns_name() {
    let site = fire([90, 30, 60].map(Value::from));
    for (name, is_doubted) in [
        ("elapsedsec", true),
        ("Elapsed_Se", true),
        ("ELAPSEDMIN", false),
        ("section", false),
    ] {
        site.features(
            "fire.json",
            &[("Polygon", json!([ring(9.0)]), json!({name: 70}))],
        );
        let flags = FLAGS.replace("attribute t", &format!("attribute {name} --time-unit min"));
        assert_eq!(
            site.plan(&flags).err.contains("suggests another unit"),
            is_doubted,
            "{name}"
        );
    }
}

#[test]
fn a_columns_name_or_round_numbers_may_show_a_clock() {
    let site = fire([90, 30, 60].map(Value::from));
    for (name, times, is_doubted) in [
        ("hhmm", [15, 105], true),
        ("t", [0, 10000], true),
        ("t", [15, 105], false),
    ] {
        let outlines = times.map(|time| ("Polygon", json!([ring(9.0)]), json!({name: time})));
        site.features("fire.json", &outlines);
        let flags = FLAGS.replace("attribute t", &format!("attribute {name} --time-unit s"));
        assert_eq!(site.plan(&flags).err.contains("clock times"), is_doubted);
    }
}

#[test]
fn dates_count_from_the_first_outline() {
    let site = fire(
        [
            "2024-03-01T00:00Z",
            "2024/02/29 21:00",
            "2024-02-29 15:00-07",
        ]
        .map(Value::from),
    );
    site.plan(FLAGS);
    assert_eq!(site.picture("arrival.tif"), "0 0 3600 3600 inf");
}

#[test]
fn a_gap_of_months_is_doubted_wherever_it_is() {
    for (last, is_doubted) in [("2024-04-01 14:00", true), ("2024-03-02 09:00", false)] {
        let site = fire([last, "2024-03-01 12:00", "2024-03-01 13:00"].map(Value::from));
        assert_eq!(site.plan(FLAGS).err.contains("long gap"), is_doubted);
    }
}

#[test]
fn an_outline_with_no_time_or_no_inside_is_refused() {
    let flags = format!("{FLAGS} --time-unit s");
    for time in [json!(null), json!("01/02/2024")] {
        fire([json!(9), time, json!(6)]).refuses(&flags, &["feature 2, column t", "year"]);
    }
    let site = fire([1_700_000_900, 1_700_000_300, 1_700_000_600].map(Value::from));
    site.refuses(&flags, &["some date"]);
    let open = json!([[1000, 1000], [1010, 1000], [1020, 1005], [1030, 1000]]);
    site.features("fire.json", &[("LineString", open, json!({"t": 1}))]);
    site.refuses(&flags, &["feature 1", "closed line"]);
}

#[test]
fn outlines_off_the_map_and_lines_that_loop() {
    let site = Site::new();
    site.grid(
        "floor.asc",
        (0.0, 0.0),
        10.0,
        &["1 1 1 1 1 1 1 1 1"; 9].join(" / "),
    );
    let flags =
        "--walkable floor.asc --exits edge --perimeters f.json --time-attribute t --time-unit min";
    let warnings = |outlines: &[(i32, i32, u32)]| {
        let outline = |&(from, to, time): &(i32, i32, u32)| {
            let ring = json!([[[from, 1], [to, 1], [to, 9], [from, 9], [from, 1]]]);
            ("Polygon", ring, json!({"t": time}))
        };
        site.features("f.json", &Vec::from_iter(outlines.iter().map(outline)));
        site.plan(flags).err
    };
    assert!(warnings(&[(-900, -100, 0), (82, 85, 7), (-900, 85, 9)]).contains("spot fire"));
    assert!(warnings(&[(1, 50, 0), (1, 9, 7), (1, 60, 9)]).contains("spot fire"));
    let two_fires = [(-90, -80, 0), (82, 85, 0), (-90, -5, 9), (82, 85, 9)];
    assert!(warnings(&two_fires).contains("still grows"));

    let line = json!([
        [5, 5],
        [85, 5],
        [85, 65],
        [25, 65],
        [25, 25],
        [65, 25],
        [65, 85],
        [5, 85],
        [5, 5]
    ]);
    let with_hole = json!([line, [[7, 7], [9, 7], [9, 9], [7, 7]]]);
    for (kind, outline) in [("LineString", line), ("Polygon", with_hole)] {
        site.features("f.json", &[(kind, outline, json!({"t": 0}))])
            .plan(flags);
        assert_eq!(
            site.raster("arrival.tif")[headstart_core::Cell::new(4, 4)],
            0.0
        );
    }
}
