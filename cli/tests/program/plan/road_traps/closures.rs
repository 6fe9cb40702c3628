//! Closures, and bridges that the hazard takes.

use serde_json::json;

use super::{LATE, STUDY, Site, site, tried};

#[test]
fn low_bridges_fall_and_doubtful_ones_and_closures_are_named() {
    for (bridge, status) in [
        ("yes", "escapes"),
        ("low_water_crossing", "too_late"),
        ("Unknown", "too_late"),
    ] {
        let tags = json!({"highway": "service", "bridge": bridge});
        let site = site(
            "900 0 0 900 / 0 0 0 900",
            &[(json!([[50, 150], [350, 150], [350, 50]]), tags)],
        );
        let warnings = site
            .plan(&format!("{STUDY} --from 50,150 --bridges stand"))
            .err;
        assert_eq!(site.column("status"), status);
        assert!(warnings.contains("split it at the banks"));
    }
    let site = site(LATE, &[]);
    for (line, is_beside) in [
        (json!([[60, 51], [300, 51]]), true),
        (json!([[60, 51], [80, 51]]), true),
        (json!([[60, 62], [300, 62]]), true),
        (json!([[60, 56], [68, 56]]), true),
        (json!([[60, 52], [190, 105]]), true),
        (json!([[60, 50], [120, 50]]), false),
        (json!([[99, 0], [99, 90]]), false),
    ] {
        site.features("closed.geojson", &[("LineString", line, json!({}))]);
        let warnings = site.plan(&format!("{STUDY} --closed closed.geojson")).err;
        assert_eq!(warnings.contains("run beside a road"), is_beside);
    }
}

#[test]
fn a_closure_stays_on_its_road_whatever_is_added_or_drawn_twice() {
    let site = site(LATE, &[]);
    site.features("closed.json", &[("Point", json!([150, 60]), json!({}))]);
    site.plan(&format!(
        "{STUDY} --from 50,50 --closed closed.json --refuges 155,90"
    ));
    assert_eq!(site.column("status"), "no_route");

    let site = self::site(
        LATE,
        &[(json!([[200, 50], [50, 50]]), json!({"highway": "service"}))],
    );
    site.features(
        "closed.json",
        &[("LineString", json!([[50, 50], [300, 50]]), json!({}))],
    );
    site.plan(&format!("{STUDY} --from 250,50 --closed closed.json"));
    assert_eq!(site.column("status"), "no_route");
}

#[test]
fn a_river_is_no_road_and_no_part_of_a_closure_misses_in_silence() {
    let site = site(LATE, &[]);
    let parts = json!([[[99, 0], [99, 90]], [[99, 120], [99, 190]]]);
    site.features("closed.json", &[("MultiLineString", parts, json!({}))]);
    assert!(
        site.plan(&format!("{STUDY} --closed closed.json"))
            .err
            .contains("parts of them")
    );

    let line = |from, to, tags| {
        (
            "LineString",
            json!([[from, 50], [to, 50]]),
            json!({"all_tags": tags}),
        )
    };
    let (road, river) = (r#""highway"=>"service""#, r#""waterway"=>"river""#);
    site.features(
        "roads.geojson",
        &[
            line(50, 150, road),
            line(150, 250, river),
            line(250, 350, road),
        ],
    );
    site.plan(&format!("{STUDY} --from 50,50"));
    assert_eq!(site.column("status"), "no_route");

    site.features(
        "more.json",
        &[("LineString", json!([[0, 0], [9, 9]]), json!({"v": 1}))],
    );
    let warnings = site
        .plan(&format!("{STUDY} --roads more.json --speed-attribute v"))
        .err;
    assert!(warnings.contains("roads.geojson has no attribute v"));
}

#[test]
fn a_traced_closure_is_doubted_though_it_touches_its_road() {
    let site = site(LATE, &[]);
    for (line, is_doubted) in [
        (json!([[60, 49], [100, 51], [300, 52]]), true),
        (json!([[60, 50], [150, 52], [300, 50]]), true),
        (json!([[100, 40], [130, 60]]), false),
        (
            json!(Vec::from_iter(
                (0..40).map(|at| [100.0, 40.0 + 0.5 * f64::from(at)])
            )),
            false,
        ),
    ] {
        site.features("closed.json", &[("LineString", line, json!({}))]);
        let warnings = site.plan(&format!("{STUDY} --closed closed.json")).err;
        assert_eq!(warnings.contains("run beside a road"), is_doubted);
    }
}

#[test]
fn a_closure_takes_every_line_that_lies_on_it() {
    let part = json!([[100, 50], [150, 50]]);
    let site = site(LATE, &[(part.clone(), json!({"highway": "service"}))]);
    site.features("closed.json", &[("LineString", part, json!({}))]);
    site.plan(&format!("{STUDY} --from 50,50 --closed closed.json"));
    assert_eq!(site.column("status"), "no_route");
}

#[test]
fn a_refuge_beside_the_road_is_closed_by_its_own_point() {
    let site = site(LATE, &[]);
    site.features("school.json", &[("Point", json!([200, 95]), json!({}))]);
    for (closed, status) in [("", "escapes"), ("--closed school.json", "no_route")] {
        site.plan(&format!(
            "{STUDY} --refuges school.json --from 205,90 {closed}"
        ));
        assert_eq!(site.column("status"), status);
    }
}

#[test]
fn an_exit_of_any_shape_is_closed_by_its_own_file() {
    let lane = |from, to| {
        (
            json!([[200, from], [200, to]]),
            json!({"highway": "service"}),
        )
    };
    let site = site(LATE, &[lane(50, 100), lane(100, 150)]);
    let square = json!([[[180, 100], [220, 100], [220, 140], [180, 140], [180, 100]]]);
    let draw = |name, kind, points| site.features(name, &[(kind, points, json!({}))]);
    draw("area.json", "Polygon", square);
    draw("across.json", "LineString", json!([[190, 120], [210, 120]]));
    draw("along.json", "LineString", json!([[200, 100], [200, 150]]));
    site.grid("cells.asc", (150.0, 100.0), 100.0, "1");
    for file in ["area.json", "across.json", "along.json", "cells.asc"] {
        for kind in ["--exits", "--refuges"] {
            let flags = format!("{STUDY} {kind} {file} --from 200,60");
            site.plan(&flags);
            assert!(site.column("escape_s").parse::<f64>().unwrap() < 15.0);
            let warnings = site.plan(&format!("{flags} --closed {file}")).err;
            assert!(warnings.contains("it is closed"), "{flags}: {warnings}");
            assert_eq!(site.column("escape_s"), "24.000", "{flags}");
        }
    }
}

#[test]
fn a_shut_road_makes_no_exit_of_those_that_it_touches() {
    let shut = json!({"highway": "service", "bridge": "yes", "access": "no"});
    for line in [json!([[120, 10], [120, 90]]), json!([[200, 50], [300, 55]])] {
        let site = site(LATE, &[(line.clone(), shut.clone())]);
        site.features("exit.json", &[("LineString", line, json!({}))]);
        let warnings = site
            .plan(&format!("{STUDY} --exits exit.json --from 50,50"))
            .err;
        assert!(warnings.contains("it is closed"), "{warnings}");
        assert_eq!(site.column("escape_s"), "43.200");
    }
}

#[test]
fn a_join_does_not_pass_a_shut_line_that_overshoots_the_gap() {
    let lane = |points, access| (points, json!({"highway": "service", "access": access}));
    let lanes = [
        lane(json!([[200, 150], [200, 106]]), "yes"),
        lane(json!([[200.3, 106.5], [200.3, 99.5]]), "no"),
        lane(json!([[200, 100], [200, 50]]), "yes"),
    ];
    assert_eq!(tried(&lanes, "--from 200,150 --join 10").0, "no_route");
}

#[test]
fn an_exit_that_copies_a_road_which_is_left_out_is_told_of() {
    let line = json!([[120, 10], [120, 90]]);
    for (class, is_doubted) in [("footway", true), ("service", false)] {
        let site = site(
            LATE,
            &[(line.clone(), json!({"highway": class, "bridge": "yes"}))],
        );
        site.features("exit.json", &[("LineString", line.clone(), json!({}))]);
        let warnings = site.plan(&format!("{STUDY} --exits exit.json")).err;
        assert_eq!(warnings.contains("passes under"), is_doubted);
    }
}

#[test]
fn a_join_does_not_pass_a_short_line_that_is_shut() {
    for (access, status) in [("yes", "escapes"), ("no", "no_route")] {
        let lane = |points, access| (points, json!({"highway": "service", "access": access}));
        let lanes = [
            lane(json!([[200, 150], [200, 58]]), "yes"),
            lane(json!([[200, 57.7], [201, 54], [200, 50.3]]), access),
        ];
        assert_eq!(tried(&lanes, "--from 200,150 --join 10").0, status);
        let site = site(LATE, &lanes);
        site.features("shut.json", &[("Point", json!([201, 54]), json!({}))]);
        site.plan(&format!(
            "{STUDY} --from 200,150 --join 10 --closed shut.json"
        ));
        assert_eq!(site.column("status"), "no_route");
    }
}

#[test]
fn a_side_street_is_not_joined_on_both_sides_of_a_closure() {
    let lane = |points| (points, json!({"highway": "service"}));
    let lanes = [
        lane(json!([[200, 150], [200, 99]])),
        lane(json!([[200, 99], [200, 50]])),
        lane(json!([[150, 105], [196, 105]])),
    ];
    let site = site(LATE, &lanes);
    site.features("shut.json", &[("Point", json!([200, 102]), json!({}))]);
    for (closed, status) in [("", "escapes"), ("--closed shut.json", "no_route")] {
        site.plan(&format!("{STUDY} --from 150,105 --join 10 {closed}"));
        assert_eq!(site.column("status"), status);
    }
}

#[test]
fn a_locked_gate_on_a_refuges_outline_keeps_people_out() {
    let site = Site::new();
    site.grid("hazard.asc", (500_000.0, 5_000_000.0), 100.0, LATE);
    let yard = [
        [15.002, 45.1538],
        [15.0035, 45.1538],
        [15.0035, 45.1542],
        [15.002, 45.1542],
        [15.002, 45.1538],
    ];
    site.features("yard.json", &[("Polygon", json!([yard]), json!({}))]);
    let node = |id, tags| format!(r#"<node id="{id}" lat="45.154" lon="15.00{id}">{tags}</node>"#);
    let way = r#"<way id="7"><nd ref="1"/><nd ref="2"/><nd ref="3"/><tag k="highway" v="service"/></way>"#;
    for (gate, status) in [
        ("", "escapes"),
        (r#"<tag k="locked" v="yes"/>"#, "no_route"),
    ] {
        let nodes = [node(1, ""), node(2, gate), node(3, "")].concat();
        site.file("roads.osm", format!("<osm>{nodes}{way}</osm>"));
        site.plan(
            "--roads roads.osm --arrival hazard.asc --time-unit s --crs EPSG:32633 \
            --refuges yard.json --from 500090,5000060",
        );
        assert_eq!(site.column("status"), status);
    }
}

#[test]
fn a_street_that_is_all_marked_as_a_bridge_or_a_tunnel_is_doubted() {
    for (key, end, is_doubted) in [
        ("bridge", 200, true),
        ("tunnel", 200, true),
        ("bridge", 300, false),
    ] {
        let street = (
            json!([[350, 50], [end, 90]]),
            json!({"highway": "service", "osmid": [1, 2], key: "yes"}),
        );
        assert_eq!(
            tried(&[street], "").1.contains("put on other roads"),
            is_doubted
        );
    }
}

#[test]
fn a_second_node_at_a_gate_is_no_way_past_it() {
    let site = Site::new();
    site.grid("hazard.asc", (500_000.0, 5_000_000.0), 100.0, LATE);
    let node =
        |id, x, tags| format!(r#"<node id="{id}" lat="45.154" lon="15.00{x}">{tags}</node>"#);
    let gate = r#"<tag k="barrier" v="gate"/>"#;
    let nodes = [
        node(1, 1, ""),
        node(2, 2, gate),
        node(3, 2, ""),
        node(4, 3, ""),
    ]
    .concat();
    let [clean, doubled] = ["", r#"<nd ref="3"/>"#].map(|twin| {
        let way = format!(r#"<way id="7"><nd ref="1"/><nd ref="2"/>{twin}<nd ref="4"/><tag k="highway" v="service"/></way>"#);
        site.file("roads.osm", format!("<osm>{nodes}{way}</osm>"));
        site.plan(
            "--roads roads.osm --by car --arrival hazard.asc --time-unit s --crs EPSG:32633 \
            --exits 500230,5000060 --from 500090,5000060",
        );
        site.column("escape_s").parse::<f64>().unwrap()
    });
    let queued = site.plan(
        "--roads roads.osm --arrival hazard.asc --time-unit s --crs EPSG:32633 \
        --exits 500230,5000060 --from 500090,5000060 --queues unmanaged",
    );
    assert!(queued.err.contains("pass 1 barrier"), "{}", queued.err);
    let locked = r#"<tag k="locked" v="yes"/>"#;
    let nodes = [node(1, 1, ""), node(2, 2, ""), node(3, 2, locked)].concat();
    let way = r#"<way id="7"><nd ref="1"/><nd ref="2"/><nd ref="3"/><tag k="highway" v="service"/></way>"#;
    site.file("roads.osm", format!("<osm>{nodes}{way}</osm>"));
    site.plan(
        "--roads roads.osm --arrival hazard.asc --time-unit s --crs EPSG:32633 \
        --exits 500180,5000060 --from 500090,5000060",
    );
    assert_eq!(site.column("status"), "no_route");
    assert!(
        clean > 60.0 && (clean - doubled).abs() < 0.01,
        "{clean} {doubled}"
    );
}

#[test]
fn the_walk_to_a_refuge_is_no_way_off_the_map() {
    let site = site(
        LATE,
        &[(json!([[0, 150], [10, 150]]), json!({"highway": "service"}))],
    );
    let flags = STUDY.replace("350,50", "edge --from 50,50 --snap 70 --refuges 200,-10");
    site.features("shut.json", &[("Point", json!([200, -10]), json!({}))]);
    site.plan(&format!("{flags} --closed shut.json"));
    assert_eq!(site.column("status"), "no_route");
}

#[test]
fn a_barrier_counts_in_whichever_file_it_is_tagged() {
    let site = site(LATE, &[]);
    site.grid("hazard.asc", (500_000.0, 5_000_000.0), 100.0, LATE);
    let osm = |tag: &str, ids: &[u32]| {
        let node = |id: u32| {
            let tag = if id == 2 { tag } else { "" };
            format!(r#"<node id="{id}" lat="45.154" lon="15.00{id}">{tag}</node>"#)
        };
        let nodes = String::from_iter((1..=4).map(node));
        let way = String::from_iter(ids.iter().map(|id| format!(r#"<nd ref="{id}"/>"#)));
        let class = r#"<tag k="highway" v="service"/>"#;
        format!(
            r#"<osm>{nodes}<way id="{}">{way}{class}</way></osm>"#,
            ids[0]
        )
    };
    site.file("road.osm", osm("", &[1, 2, 3])).file(
        "post.osm",
        osm(r#"<tag k="barrier" v="bollard"/>"#, &[3, 4]),
    );
    for files in ["road.osm --roads post.osm", "post.osm --roads road.osm"] {
        site.plan(&format!(
            "--roads {files} --arrival hazard.asc --time-unit s --crs EPSG:32633 --by car \
             --exits 500300,5000060 --from 500090,5000060"
        ));
        assert_eq!(site.column("status"), "no_route");
    }
}
