//! Roads whose tags or shapes could make an answer too hopeful.

use serde_json::{Value, json};

use super::Site;

const STUDY: &str = "--roads roads.geojson --arrival hazard.asc --time-unit s --crs local \
    --by car --speed 10 --exits 350,50";

/// A street along y = 50 to the exit, and other lines.
fn site(hazard: &str, more: &[(Value, Value)]) -> Site {
    let main = (
        json!([[50, 50], [200, 50], [350, 50]]),
        json!({"highway": "residential"}),
    );
    let lines = [&main].into_iter().chain(more);
    let lines = lines.map(|(points, tags)| ("LineString", points.clone(), tags.clone()));
    let site = Site::new();
    site.grid("hazard.asc", (0.0, 0.0), 100.0, hazard)
        .features("roads.geojson", &Vec::from_iter(lines));
    site
}

const LATE: &str = "900 900 900 900 / 900 900 900 900";

/// The status of someone at a place, and the warnings, with these lines beside the street.
fn tried(more: &[(Value, Value)], flags: &str) -> (String, String) {
    let site = site(LATE, more);
    let warnings = site.plan(&format!("{STUDY} {flags}")).err;
    (site.column("status"), warnings)
}

#[test]
fn the_nearest_road_is_one_that_can_be_joined_even_if_it_is_shut() {
    let (cut_off, way_out) = (
        json!([[50, 130], [150, 130]]),
        json!([[50, 100], [350, 100], [350, 50]]),
    );
    for (tags, status) in [
        (json!({"highway": "service"}), "escapes"),
        (json!({"highway": "motorway"}), "no_route"),
        (json!({"highway": "service", "tunnel": "yes"}), "no_route"),
        (
            json!({"highway": "service", "bridge": "viaduct"}),
            "no_route",
        ),
    ] {
        let lines = [
            (cut_off.clone(), json!({"highway": "service"})),
            (way_out.clone(), tags),
        ];
        assert_eq!(tried(&lines, "--from 100,110").0, status, "{lines:?}");
    }
    for key in ["access", "impassable"] {
        let shut = json!({"highway": "service", key: if key == "access" { "no" } else { "yes" }});
        assert_eq!(
            tried(&[(way_out.clone(), shut)], "--from 100,90").0,
            "no_route"
        );
    }
    let one_way = (
        json!([[200, 50], [200, 150]]),
        json!({"highway": "service", "oneway": "yes"}),
    );
    assert_eq!(tried(&[one_way], "--from 200.01,50.02").0, "escapes");
}

#[test]
fn join_mends_gaps_and_nothing_else() {
    let lane = (
        json!([[200, 150], [200, 56]]),
        json!({"highway": "service"}),
    );
    let last = |tags| (json!([[200, 50], [200, 56]]), tags);
    let motorway = (
        json!([[100, 155], [350, 155], [350, 50]]),
        json!({"highway": "motorway"}),
    );
    for (more, status) in [
        (vec![], "escapes"),
        (
            vec![
                last(json!({"highway": "service", "oneway": "yes"})),
                motorway,
            ],
            "no_route",
        ),
        (
            vec![last(json!({"highway": "service", "access": "no"}))],
            "no_route",
        ),
    ] {
        let lines = [vec![lane.clone()], more].concat();
        assert_eq!(
            tried(&lines, "--from 200,100 --join 10").0,
            status,
            "{lines:?}"
        );
    }
}

#[test]
fn exports_of_openstreetmap_are_read_as_their_tags() {
    let side = |tags| tried(&[(json!([[200, 150], [200, 50]]), tags)], "--from 200,140");
    let (status, warnings) = side(json!({"osm_id": 7, "waterway": "river"}));
    assert!(
        status == "off_map" && warnings.contains("gates"),
        "{warnings}"
    );
    assert!(
        side(json!({"highway": "canal"}))
            .1
            .contains("no known class")
    );
    assert_eq!(
        side(json!({"highway": "service", "motor_vehi": "no"})).0,
        "no_route"
    );
    assert!(
        side(json!({"highway": "service", "ONEWAYDIR": "FT"}))
            .1
            .contains("ONEWAYDIR")
    );

    let site = site(LATE, &[]);
    for (tags, escape) in [
        (
            json!({"osm_id": 1, "fclass": "service", "oneway": "F", "maxspeed": 18}),
            "60.000",
        ),
        (
            json!({"osm_id": 1, "fclass": "service", "oneway": "T", "maxspeed": 18}),
            "_",
        ),
    ] {
        site.features(
            "roads.geojson",
            &[("LineString", json!([[50, 50], [350, 50]]), tags)],
        );
        site.plan(&format!("{STUDY} --from 50,50 --speed-attribute maxspeed"));
        assert_eq!(site.column("escape_s"), escape);
    }
}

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
        assert_eq!(
            warnings.contains("split it at the banks"),
            status == "escapes"
        );
    }
    let site = site(LATE, &[]);
    for (line, is_beside) in [
        (json!([[60, 51], [300, 51]]), true),
        (json!([[60, 51], [80, 51]]), true),
        (json!([[99, 0], [99, 90]]), false),
    ] {
        site.features("closed.geojson", &[("LineString", line, json!({}))]);
        let warnings = site.plan(&format!("{STUDY} --closed closed.geojson")).err;
        assert_eq!(warnings.contains("run beside a road"), is_beside);
    }
}

#[test]
fn to_shut_the_fastest_road_makes_nobody_faster() {
    let escape = |tags: Value| {
        let site = site(LATE, &[(json!([[350, 50], [350, 150]]), tags)]);
        site.file("people.csv", "x,y,speed_kmh\n50,50,25\n");
        site.plan(&format!("{STUDY} --people people.csv"));
        site.column("escape_s")
    };
    let open = escape(json!({"highway": "primary"}));
    for key in ["access", "motor_vehicle"] {
        assert_eq!(escape(json!({"highway": "primary", key: "no"})), open);
    }
}

#[test]
fn own_speeds_are_doubted_if_a_faster_road_may_not_have_been_read() {
    let node = |id, lon| format!(r#"<node id="{id}" lat="45.154" lon="{lon}"/>"#);
    let way = |from, to, class| {
        format!(
            r#"<way id="{from}"><nd ref="{from}"/><nd ref="{to}"/><tag k="highway" v="{class}"/></way>"#
        )
    };
    let nodes = [(1, 15.001), (2, 15.002), (3, 15.1), (4, 15.2)].map(|(id, lon)| node(id, lon));
    let site = Site::new();
    site.grid("hazard.asc", (500_000.0, 5_000_000.0), 100.0, LATE);
    let flags = "--roads roads.osm --arrival hazard.asc --time-unit s --crs EPSG:32633 --by car \
        --exits 500150,5000060 --from 500090,5000060";
    for (far, own, is_doubted) in [
        (way(3, 4, "motorway"), "--speeds 20km/h", true),
        (way(3, 4, "motorway"), "", false),
        (String::new(), "--speeds 20km/h", false),
    ] {
        let (nodes, near) = (nodes.concat(), way(1, 2, "residential"));
        site.file("roads.osm", format!("<osm>{nodes}{near}{far}</osm>"));
        let warnings = site.plan(&format!("{flags} {own}")).err;
        assert_eq!(warnings.contains("read, at 25 km/h"), is_doubted);
    }
}

#[test]
fn attributes_that_would_close_or_slow_a_road_are_not_passed_over() {
    for (tags, words) in [
        (json!({"STATUS": "Closed"}), Some("STATUS seems to close")),
        (
            json!({"status": "Road Closed"}),
            Some("status seems to close"),
        ),
        (
            json!({"motor_ve_1": "no"}),
            Some("motor_ve_1 seems to close"),
        ),
        (json!({"closed": 1.0}), Some("closed seems to close")),
        (json!({"closed": "Closed"}), Some("closed seems to close")),
        (
            json!({"RD_BLOCKED": "Y"}),
            Some("RD_BLOCKED seems to close"),
        ),
        (json!({"status": "Not open"}), Some("status seems to close")),
        (
            json!({"status": "Washed out - slide"}),
            Some("status seems to close"),
        ),
        (
            json!({"ONEWAY": "Y", "ONEWAYDIR": "TF"}),
            Some("ONEWAYDIR is not read"),
        ),
        (json!({"oneway": "yes", "oneway:bicycle": "no"}), None),
        (
            json!({"bridge_sta": "closed"}),
            Some("bridge_sta seems to close"),
        ),
        (json!({"full_name": "N 1 St"}), None),
        (json!({"maxspeed_kmh": 5}), Some("speeds, maxspeed_kmh")),
        (json!({"is_open": false}), Some("is_open seems to close")),
        (json!({"SPD_LIMIT": 15}), Some("speeds, SPD_LIMIT")),
        (json!({"status": "open", "blocked": 0}), None),
        (json!({"access": "no", "maxspeed": 30}), None),
    ] {
        let mut tags = tags;
        tags["highway"] = "service".into();
        let (_, warnings) = tried(&[(json!([[350, 50], [350, 150]]), tags)], "");
        let is_doubted = warnings.contains("roads.geojson");
        assert_eq!(is_doubted, words.is_some(), "{warnings}");
        assert!(warnings.contains(words.unwrap_or_default()), "{warnings}");
    }
}

#[test]
fn a_refuge_is_not_entered_from_a_tunnel_under_it() {
    for (tunnel, status) in [("no", "escapes"), ("yes", "no_route")] {
        let tags = json!({"highway": "service", "tunnel": tunnel});
        let site = site(LATE, &[(json!([[50, 120], [350, 120]]), tags)]);
        let tower = json!([[
            [200, 80],
            [230, 80],
            [230, 130],
            [200, 130],
            [200, 120],
            [200, 80]
        ]]);
        site.features("tower.json", &[("Polygon", tower, json!({}))]);
        site.grid("tower.asc", (0.0, 0.0), 100.0, "0 0 1 0 / 0 0 0 1");
        for tower in ["tower.json", "tower.asc"] {
            site.plan(&format!("{STUDY} --refuges {tower} --from 50,120"));
            assert_eq!(site.column("status"), status);
        }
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
fn a_ban_does_not_move_anyone_to_another_road() {
    for tags in [
        json!({"highway": "residential", "motor_vehicle": "no"}),
        json!({"highway": "residential", "tags": r#"{"access": "no"}"#}),
        json!({"highway": "residential", "tags": {"impassable": true}}),
        json!({"highway": "construction"}),
    ] {
        let lane = (json!([[50, 90], [350, 90], [350, 50]]), tags);
        assert_eq!(tried(&[lane], "--from 100,85").0, "no_route");
    }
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
fn an_overpass_is_not_joined_to_the_road_under_it() {
    let part = |from, to, tags| (json!([[200, from], [200, to]]), tags);
    let (lane, bridge) = (
        json!({"highway": "service"}),
        json!({"highway": "service", "bridge": "yes"}),
    );
    let over = [
        part(150, 58, lane.clone()),
        part(58, 42, bridge.clone()),
        part(42, 10, lane),
    ];
    assert_eq!(tried(&over, "--from 200,100 --join 10").0, "no_route");

    let raised = part(150, 56, json!({"highway": "service", "layer": 1.0}));
    assert_eq!(tried(&[raised], "--from 200,100 --join 10").0, "no_route");

    let noded = (json!([[200, 150], [200, 50], [200, 10]]), bridge.clone());
    assert!(
        tried(&[noded], "")
            .1
            .contains("different levels share a vertex at 1 place")
    );
    assert!(!tried(&[part(150, 50, bridge)], "").1.contains("levels"));
    let levelled = part(150, 50, json!({"highway": "service", "F_ZLEV": 1}));
    assert!(
        tried(&[levelled], "")
            .1
            .contains("F_ZLEV seems to keep overpasses apart")
    );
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
fn a_cut_name_lifts_no_restriction() {
    for tags in [
        json!({"highway": "service", "oneway": "yes", "oneway_mot": "no"}),
        json!({"highway": "service", "access": "no", "motor_vehi": "yes @ (06:00-10:00)"}),
        json!({"highway": "service", "tags": "{'access': 'no'}"}),
        json!({"highway": "service", "other_tags": null, "tags": {"access": "no"}}),
        json!({"highway": "service", "tags": "{name=High Street, access=no}"}),
        json!({"highway": "service", "tags": [["access", "no"]]}),
        json!({"highway": "service", "ONE_WAY": null, "oneway": "yes"}),
    ] {
        let lane = (json!([[200, 50], [200, 150]]), tags);
        assert_eq!(tried(&[lane], "--from 200,140").0, "no_route");
    }
}

#[test]
fn a_node_bans_without_a_barrier_and_a_second_version_is_told_of() {
    let file = |of_node: &str, of_way: &str| {
        let node =
            |id, tags| format!(r#"<node id="{id}" lat="45.154" lon="15.00{id}">{tags}</node>"#);
        let nodes = [node(1, ""), node(2, of_node), node(3, "")].concat();
        let way = r#"<nd ref="1"/><nd ref="2"/><nd ref="3"/><tag k="highway" v="service"/>"#;
        format!(r#"<osm>{nodes}<way id="7">{way}{of_way}</way></osm>"#)
    };
    let (site, ban) = (Site::new(), r#"<tag k="foot" v="no"/>"#);
    site.grid("hazard.asc", (500_000.0, 5_000_000.0), 100.0, LATE)
        .file("open.osm", file("", ""))
        .file("node.osm", file(ban, ""))
        .file("way.osm", file("", ban));
    let flags = "--arrival hazard.asc --time-unit s --crs EPSG:32633 --exits 500230,5000060 \
        --from 500090,5000060";
    for (roads, status, has_versions) in [
        ("open.osm", "escapes", false),
        ("node.osm", "no_route", false),
        ("open.osm --roads way.osm", "escapes", true),
    ] {
        let warnings = site.plan(&format!("{flags} --roads {roads}")).err;
        assert_eq!(site.column("status"), status);
        assert_eq!(warnings.contains("also has 1 way"), has_versions);
    }
}

#[test]
fn a_street_that_is_listed_each_way_has_the_lower_speed() {
    for (out, back, seconds) in [(2, 10, "65.000"), (10, 2, "65.000"), (0, 10, "_")] {
        for column in ["reversed", "u"] {
            let row = |line, speed| (line, json!({"highway": "service", "v": speed, column: 1}));
            let mut rows = [
                row(json!([[200, 150], [200, 50]]), out),
                row(json!([[200, 50], [200, 150]]), back),
            ]
            .to_vec();
            rows.push(row(json!([[200, 50], [350, 50]]), 10));
            let site = site(LATE, &rows);
            site.plan(&format!("{STUDY} --speed-attribute v --from 200,150"));
            assert_eq!(site.column("escape_s"), seconds);
        }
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
fn a_second_column_of_speeds_is_told_of_where_the_first_is_blank() {
    for (used, is_doubted) in [(json!(null), true), (json!(5), false)] {
        let tags = json!({"highway": "service", "speed_ms": used, "speed_kmh": 3});
        let (_, warnings) = tried(
            &[(json!([[200, 50], [200, 150]]), tags)],
            "--speed-attribute speed_ms",
        );
        assert_eq!(warnings.contains("speed_kmh"), is_doubted);
    }
}
