//! Lines that lie on one another.

use serde_json::json;

use super::{LATE, STUDY, Site, site, tried};

#[test]
fn a_street_that_is_listed_each_way_has_the_lower_speed() {
    for (out, back, seconds) in [(2, 10, "71.600"), (10, 2, "71.600"), (0, 10, "_")] {
        for column in ["reversed", "u"] {
            let row = |line, speed| (line, json!({"highway": "service", "v": speed, column: 1}));
            let rows = [
                row(json!([[200, 150], [200, 50]]), out),
                row(json!([[200, 50], [200, 150]]), back),
            ];
            let site = site(LATE, &rows);
            site.plan(&format!("{STUDY} --speed-attribute v --from 200,150"));
            assert_eq!(site.column("escape_s"), seconds);
        }
    }
}

#[test]
fn the_slowest_copy_of_a_line_counts_in_any_file() {
    for (oneway, speeds, seconds) in [
        ("no", [10, 10, 2], "65.000"),
        ("yes", [10, 2, 10], "65.000"),
        ("no", [10, 10, 0], "_"),
    ] {
        let row = |speed| {
            let tags = json!({"highway": "service", "oneway": oneway, "v": speed});
            (json!([[200, 150], [200, 50]]), tags)
        };
        let ([one, other, (line, tags)], main) = (speeds.map(row), json!([[200, 50], [350, 50]]));
        let site = Site::new();
        let lines = [one, other, (main, json!({"v": 10}))];
        site.grid("hazard.asc", (0.0, 0.0), 100.0, LATE)
            .features("roads.geojson", &lines.map(|it| ("LineString", it.0, it.1)))
            .features("more.json", &[("LineString", line, tags)]);
        site.plan(&format!(
            "{STUDY} --roads more.json --speed-attribute v --from 200,150"
        ));
        assert_eq!(site.column("escape_s"), seconds);
    }
}

#[test]
fn a_worse_line_that_lies_on_a_road_is_told_of() {
    let dense = Vec::from_iter((160..180).map(|x| [f64::from(x) / 2.0, 50.1]));
    let partial = [&dense[..], &[[90.0, 150.0]]].concat();
    let rounded = (20..27).map(|at| [f64::from(at) * 4.0, 50.2 + f64::from(at % 2) * 0.3]);
    let rounded = Vec::from_iter(rounded.chain([[104.0, 150.0]]));
    for (line, key, value, is_doubted) in [
        (json!(rounded), "access", "no", true),
        (json!(partial), "maxspeed", "5", true),
        (json!(dense), "maxspeed", "5", true),
        (json!([[350, 50], [350.5, 50]]), "access", "no", false),
        (json!([[50.01, 50], [200, 50.01]]), "access", "no", true),
        (json!([[80, 50.7], [120, 50.4]]), "access", "no", true),
        (json!([[80, 50.5], [83, 50.5]]), "access", "no", true),
        (json!([[80, 50], [90, 50]]), "maxspeed", "5", true),
        (json!([[195, 50], [205, 50]]), "access", "no", true),
        (json!([[50, 50], [200, 50]]), "oneway", "-1", true),
        (json!([[80, 50], [90, 50]]), "bridge", "collapsed", true),
        (json!([[80, 50], [90, 50]]), "maxspeed", "25", false),
        (json!([[200, 50], [300, 55]]), "access", "no", false),
    ] {
        let (_, warnings) = tried(&[(line, json!({"highway": "residential", key: value}))], "");
        assert_eq!(
            warnings.contains("lies on another"),
            is_doubted,
            "{key} {value}"
        );
    }
    let path = json!({"highway": "footway", "motor_vehicle": "no"});
    assert!(
        tried(&[(json!([[80, 50], [90, 50]]), path)], "")
            .1
            .contains("lies on another")
    );
}

#[test]
fn steps_that_are_drawn_on_a_street_may_be_meant_to_replace_it() {
    let steps = (json!([[50, 50], [200, 50]]), json!({"highway": "steps"}));
    assert!(tried(&[steps], "").1.contains("lies on another"));
}

#[test]
fn a_second_layer_that_passes_a_locked_gate_is_doubted() {
    let site = Site::new();
    site.grid("hazard.asc", (500_000.0, 5_000_000.0), 100.0, LATE).file(
        "roads.osm",
        r#"<osm><node id="1" lat="45.1538" lon="15.001"/><node id="3" lat="45.1550" lon="15.001"/>
        <node id="2" lat="45.1544" lon="15.001"><tag k="barrier" v="gate"/><tag k="locked" v="yes"/></node>
        <way id="1"><nd ref="1"/><nd ref="2"/><nd ref="3"/><tag k="highway" v="service"/></way></osm>"#,
    );
    let flags = "--roads roads.osm --roads more.json --arrival hazard.asc --time-unit s --crs EPSG:32633 --exits 500079,5000040";
    for (longitude, is_doubted) in [(15.001, true), (15.002, false)] {
        let line = json!([[15.001, 45.1538], [longitude, 45.1550]]);
        site.features("more.json", &[("LineString", line, json!({}))]);
        assert_eq!(site.plan(flags).err.contains("lies on another"), is_doubted);
    }
}

#[test]
fn what_counts_roads_doubts_one_that_is_drawn_twice() {
    let dense = Vec::from_iter((0..9).map(|at| [200.0 + 0.3 * f64::from(at), 50.0]));
    for (line, bridge, is_doubled) in [
        (json!([[50, 50], [120, 50], [350, 50]]), "no", true),
        (json!([[50, 50], [200, 50]]), "yes", true),
        (json!(dense), "no", true),
        (json!([[50, 50], [120, 60], [350, 50]]), "no", false),
    ] {
        let copy = (line, json!({"highway": "residential", "bridge": bridge}));
        for flag in ["--queues unmanaged", "--rank-closures 1"] {
            let (_, warnings) = tried(std::slice::from_ref(&copy), &format!("--from 50,50 {flag}"));
            assert_eq!(warnings.contains("given twice"), is_doubled, "{flag}");
        }
    }
}

#[test]
fn a_road_that_is_drawn_twice_takes_one_share_of_an_area() {
    let site = Site::new();
    let line = |from: u32| ("LineString", json!([[from, 0], [from + 500, 0]]), json!({}));
    let block = json!([[[0, -9], [1000, -9], [1000, 9], [0, 9], [0, -9]]]);
    site.features("roads.json", &[line(0), line(0), line(500)])
        .features("block.json", &[("Polygon", block, json!({"people": 1000}))])
        .grid("hazard.asc", (-50.0, -50.0), 1100.0, "600");
    let ran = site.plan(
        "--roads roads.json --people block.json --areas spread --arrival hazard.asc --time-unit s \
         --crs local --speed 1 --exits 0,0",
    );
    assert_eq!(
        site.json("summary.json")["counts"]["people"]["too_late"],
        400
    );
    assert!(ran.err.contains("given twice"));
}

#[test]
fn a_copy_with_no_open_direction_or_under_a_bridge_that_stands_is_told_of() {
    for (key, values) in [
        ("oneway", ["yes", "reversible"]),
        ("bridge", ["yes", "low_water_crossing"]),
    ] {
        let line = json!([[200, 50], [200, 150]]);
        let copies = values.map(|it| (line.clone(), json!({"highway": "residential", key: it})));
        let (_, warnings) = tried(&copies, "--bridges stand");
        assert!(warnings.contains("lies on another"), "{key}");
    }
}

#[test]
fn a_direction_that_was_removed_from_a_table_of_directed_edges() {
    let row = |from: i32, to: i32| {
        let tags = json!({"highway": "service", "oneway": false, "reversed": from > to});
        (json!([[from, 150], [to, 150]]), tags)
    };
    let rows = [row(50, 90), row(90, 50), row(130, 90), row(90, 130)];
    let warnings = |rows| tried(rows, "").1;
    assert!(warnings(&rows[..3]).contains("alone for 2 streets"));
    assert!(warnings(&rows).contains("alone for 1 street"));
    assert!(!warnings(&rows[..1]).contains("alone"));
}

#[test]
fn a_reversed_row_has_the_directed_tags_of_its_way() {
    let row = |from: i32, to: i32| {
        let tags = json!({"highway": "service", "oneway": false, "reversed": from > to,
            "motor_vehicle:backward": "no"});
        (json!([[200, from], [200, to]]), tags)
    };
    let status = tried(&[row(50, 190), row(190, 50)], "--from 200,180").0;
    assert_eq!(status, "no_route");
}
