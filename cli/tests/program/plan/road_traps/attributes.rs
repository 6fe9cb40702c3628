//! Tags and columns that close, slow or direct a road.

use serde_json::{Value, json};

use super::{LATE, STUDY, Site, site, tried};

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
        let street = ("LineString", json!([[50, 50], [350, 50]]), tags);
        let flags = format!("{STUDY} --from 50,50 --speed-attribute maxspeed");
        site.features("roads.geojson", std::slice::from_ref(&street));
        // With no B beside it, T may as well be a shapefile's "true".
        if street.2["oneway"] == "T" {
            site.refuses(&flags, &["oneway"]);
        }
        let both = json!({"osm_id": 2, "fclass": "service", "oneway": "B", "maxspeed": 18});
        let lane = ("LineString", json!([[50, 50], [50, 150]]), both);
        site.features("roads.geojson", &[street, lane]).plan(&flags);
        assert_eq!(site.column("escape_s"), escape);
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
        (json!({"STATUS": "Closed"}), Some("STATUS may close")),
        (json!({"status": "Road Closed"}), Some("status may close")),
        (json!({"motor_ve_1": "no"}), Some("motor_ve_1 may close")),
        (
            json!({"tags.motorcar": "no"}),
            Some("tags.motorcar may close"),
        ),
        (
            json!({"other_tags_1": r#""access"=>"no""#}),
            Some("tags in other_tags_1"),
        ),
        (json!({"attrs": {"oneway": "yes"}}), Some("tags in attrs")),
        (json!({"closed": 1.0}), Some("closed may close")),
        (json!({"closed": "Closed"}), Some("closed may close")),
        (json!({"RD_BLOCKED": "Y"}), Some("RD_BLOCKED may close")),
        (json!({"status": "Not open"}), Some("status may close")),
        (
            json!({"status": "Washed out - slide"}),
            Some("status may close"),
        ),
        (
            json!({"ONEWAY": "Y", "ONEWAYDIR": "TF"}),
            Some("ONEWAYDIR is not read"),
        ),
        (json!({"oneway": "yes", "oneway:bicycle": "no"}), None),
        (json!({"IS_ONEWAY": "Y"}), Some("IS_ONEWAY is not read")),
        (json!({"oneway": "yes", "IS_ONEWAY": "Y"}), None),
        (
            json!({"construction": "yes"}),
            Some("construction may close"),
        ),
        (
            json!({"bridge_sta": "closed"}),
            Some("bridge_sta may close"),
        ),
        (json!({"STATUS": "Planned"}), Some("STATUS may close")),
        (json!({"RD_STATUS": 3}), Some("RD_STATUS may close")),
        (
            json!({"open_to_traffic": "N"}),
            Some("open_to_traffic may close"),
        ),
        (
            json!({"other_tags": format!("{:x<254}", r#""name"=>""#)}),
            Some("cut short"),
        ),
        (json!({"state": "Oregon", "status": "In service"}), None),
        (json!({"under_cons": "yes"}), Some("under_cons may close")),
        (json!({"is_destroy": 1}), Some("is_destroy may close")),
        (
            json!({"motor_vehi": "yes"}),
            Some("is read as motor_vehicle"),
        ),
        (json!({"road_close": "yes"}), Some("road_close may close")),
        (json!({"is_passabl": 0}), Some("is_passabl may close")),
        (json!({"road_statu": "X"}), Some("road_statu may close")),
        (json!({"closed": "2024-08-01"}), Some("closed may close")),
        (json!({"damage": "Destroyed"}), Some("damage may close")),
        (json!({"road_close": "no", "address_st": "OR"}), None),
        (json!({"full_name": "N 1 St"}), None),
        (json!({"maxspeed_kmh": 5}), Some("speeds, maxspeed_kmh")),
        (json!({"ENABLED": 0}), Some("ENABLED may close")),
        (json!({"in_service": "N"}), Some("in_service may close")),
        (json!({"damaged": 1}), Some("damaged may close")),
        (json!({"ferry": 1}), Some("ferry may close")),
        (json!({"ENABLED": 1, "ferry": 0}), None),
        (json!({"is_open": false}), Some("is_open may close")),
        (json!({"SPD_LIMIT": 15}), Some("speeds, SPD_LIMIT")),
        (json!({"status": "open", "blocked": 0}), None),
        (json!({"access": "no", "maxspeed": 30}), None),
        (
            json!({"road_flags": "is_under_construction"}),
            Some("road_flags may close"),
        ),
    ] {
        let mut tags = tags;
        tags["highway"] = "service".into();
        let (_, warnings) = tried(&[(json!([[350, 50], [350, 150]]), tags)], "");
        let is_doubted =
            (warnings.lines()).any(|it| it.contains("roads.geojson") && !it.contains("gates"));
        assert_eq!(is_doubted, words.is_some(), "{words:?} {warnings}");
        assert!(warnings.contains(words.unwrap_or_default()), "{warnings}");
    }
}

#[test]
fn a_ban_does_not_move_anyone_to_another_road() {
    for tags in [
        json!({"highway": "residential", "motor_vehicle": "no"}),
        json!({"highway": "residential", "tags": r#"{"access": "no"}"#}),
        json!({"highway": "residential", "tags": {"impassable": true}}),
        json!({"highway": "construction"}),
        json!({"highway": "residential", "ford": "impassable"}),
    ] {
        let lane = (json!([[50, 90], [350, 90], [350, 50]]), tags);
        assert_eq!(tried(&[lane], "--from 100,85").0, "no_route");
    }
}

#[test]
fn a_cut_name_lifts_no_restriction() {
    for tags in [
        json!({"highway": "service", "oneway": "yes", "oneway_mot": "no"}),
        json!({"highway": "service", "access": "no", "motor_vehi": "yes @ (06:00-10:00)"}),
        json!({"highway": "service", "tags": "{'access': 'no'}"}),
        json!({"highway": "service", "tags": r#""access" => "no""#}),
        json!({"highway": "service", "other_tags": null, "tags": {"access": "no"}}),
        json!({"highway": "service", "tags": "{name=High Street, access=no}"}),
        json!({"highway": "service", "tags": "access=>no"}),
        json!({"highway": "service", "tags": [["access", "no"]]}),
        json!({"highway": "service", "ONE_WAY": null, "oneway": "yes"}),
        json!({"highway": "service", "ONE_WAY": "no", "oneway": "yes"}),
        json!({"highway": "service", "motor_vehicle": null, "motor_vehi": "no"}),
        json!({"highway": "service", "access": "yes", "tags": {"access": "no"}}),
    ] {
        let lane = (json!([[200, 50], [200, 150]]), tags);
        assert_eq!(tried(&[lane], "--from 200,140").0, "no_route");
    }
}

#[test]
fn a_town_whose_nodes_have_no_tags_may_have_lost_its_gates() {
    let site = Site::new();
    site.grid("hazard.asc", (500_000.0, 5_000_000.0), 100.0, LATE);
    let way = |id: u32| {
        let nodes = format!(r#"<nd ref="{id}"/><nd ref="{}"/>"#, id + 1);
        format!(r#"<way id="{id}">{nodes}<tag k="highway" v="service"/></way>"#)
    };
    let ways = String::from_iter((1..60).map(way));
    for (tag, is_doubted) in [
        ("", true),
        (r#"<tag k="highway" v="stop"/>"#, true),
        (r#"<tag k="noexit" v="no"/>"#, false),
    ] {
        let node = |id| format!(r#"<node id="{id}" lat="45.154" lon="15.001{id:02}">{tag}</node>"#);
        let nodes = String::from_iter((1..=60).map(node));
        site.file("roads.osm", format!("<osm>{nodes}{ways}</osm>"));
        let flags = "--roads roads.osm --arrival hazard.asc --time-unit s --crs EPSG:32633";
        let warnings = site
            .plan(&format!("{flags} --exits edge --exits 500100,5000060"))
            .err;
        assert_eq!(warnings.contains("out skel"), is_doubted);
    }
}

#[test]
fn a_gate_between_nodes_at_its_own_place_is_shut() {
    let site = Site::new();
    site.grid("hazard.asc", (500_000.0, 5_000_000.0), 100.0, LATE);
    let node =
        |id, east, tags| format!(r#"<node id="{id}" lat="45.154" lon="15.00{east}">{tags}</node>"#);
    let way = |id: u32, next| {
        let nodes = format!(r#"<nd ref="{id}"/><nd ref="{next}"/><nd ref="3"/>"#);
        format!(r#"<way id="{id}">{nodes}<tag k="highway" v="service"/></way>"#)
    };
    for (gate, status) in [
        ("", "escapes"),
        (r#"<tag k="locked" v="yes"/>"#, "no_route"),
    ] {
        let nodes = [
            node(1, 1, ""),
            node(2, 2, ""),
            node(3, 2, gate),
            node(4, 2, ""),
            node(5, 3, ""),
        ];
        site.file(
            "roads.osm",
            format!("<osm>{}{}{}</osm>", nodes.concat(), way(1, 2), way(5, 4)),
        );
        site.plan(
            "--roads roads.osm --arrival hazard.asc --time-unit s --crs EPSG:32633 \
            --exits 500230,5000060 --from 500090,5000060",
        );
        assert_eq!(site.column("status"), status);
    }
}

#[test]
fn a_class_of_road_under_another_name_is_told_of() {
    let site = site(LATE, &[]);
    for (name, class, is_doubted) in [
        ("class", "motorway", true),
        ("highway_left", "steps", true),
        ("class", "local", false),
    ] {
        let line = (
            "LineString",
            json!([[50, 50], [350, 50]]),
            json!({name: class}),
        );
        let warnings = site.features("roads.geojson", &[line]).plan(STUDY).err;
        assert_eq!(warnings.contains("name it highway"), is_doubted);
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
    let line = json!([[15.0012, 45.154], [15.0028, 45.154]]);
    site.features("copy.json", &[("LineString", line, json!({}))]);
    let warnings = site
        .plan(&format!("{flags} --roads way.osm --roads copy.json"))
        .err;
    assert!(warnings.contains("lies on another"));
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

#[test]
fn cars_are_warned_where_no_attribute_says_which_way_they_go() {
    let site = site(LATE, &[]);
    for (column, by, is_doubted) in [
        ("sens", "car", true),
        ("oneway", "car", false),
        ("sens", "foot", false),
    ] {
        let line = (
            "LineString",
            json!([[50, 50], [350, 50]]),
            json!({column: "no"}),
        );
        site.features("roads.geojson", &[line]);
        let warnings = site.plan(&STUDY.replace("car", by)).err;
        assert_eq!(warnings.contains("no attribute oneway"), is_doubted);
    }
}

#[test]
fn a_tag_that_may_close_a_road_but_is_not_understood_is_doubted() {
    for (tags, words) in [
        (
            json!({"ACCESS": "Inaccessible"}),
            Some("access=Inaccessible"),
        ),
        (
            json!({"motor_vehi": "Not passable"}),
            Some("motor_vehicle=Not passable"),
        ),
        (
            json!({"highway": "service", "tags": {"access": "foot"}}),
            Some("access=foot"),
        ),
        (
            json!({"vehicle:forward": "hgv"}),
            Some("vehicle:forward=hgv"),
        ),
        (json!({"barrier": "bollard"}), Some("barrier=bollard")),
        (json!({"maxspeed": 0}), Some("maxspeed=0")),
        (json!({"width": "0.0"}), Some("width=0.0")),
        (json!({"barrier": "cattle_grid", "width": 3}), None),
        (
            json!({"osm_id": 1, "fclass": "service", "maxspeed": 0}),
            None,
        ),
        (json!({"access": "['private', 'yes']", "foot": "?!x"}), None),
    ] {
        let (_, warnings) = tried(&[(json!([[350, 50], [350, 150]]), tags)], "");
        assert_eq!(
            warnings.contains("tags may close"),
            words.is_some(),
            "{warnings}"
        );
        assert!(warnings.contains(words.unwrap_or_default()), "{warnings}");
    }
    let site = Site::new();
    site.grid("hazard.asc", (500_000.0, 5_000_000.0), 100.0, LATE)
        .file(
            "roads.osm",
            r#"<osm><node id="1" lat="45.154" lon="15.001"/>
        <node id="2" lat="45.154" lon="15.004"><tag k="access" v="bicycle"/></node>
        <way id="1"><nd ref="1"/><nd ref="2"/><tag k="highway" v="service"/>
        <tag k="motor_vehicle" v="hov"/></way></osm>"#,
        );
    let flags = "--roads roads.osm --by car --arrival hazard.asc --time-unit s --crs EPSG:32633 --exits 500300,5000060";
    let warnings = site.plan(flags).err;
    assert!(
        warnings.contains("access=bicycle") && warnings.contains("motor_vehicle=hov"),
        "{warnings}"
    );
}

#[test]
fn a_column_of_other_tags_does_not_show_that_roads_are_two_way() {
    let site = site(LATE, &[]);
    for (tags, is_doubted) in [("scenic", true), (r#"{"oneway": "no"}"#, false)] {
        let line = (
            "LineString",
            json!([[50, 50], [350, 50]]),
            json!({"tags": tags}),
        );
        site.features("roads.geojson", &[line]);
        assert_eq!(
            site.plan(STUDY).err.contains("no attribute oneway"),
            is_doubted
        );
    }
}

#[test]
fn the_booleans_of_osmnx_in_a_shapefile() {
    for (oneway, status) in [("T", "no_route"), ("F", "escapes")] {
        let tags = json!({"highway": "service", "osmid": 1, "reversed": "F", "oneway": oneway});
        let lane = (json!([[200, 50], [200, 150]]), tags);
        assert_eq!(tried(&[lane], "--from 200,140").0, status);
    }
}

#[test]
fn classes_that_are_not_read_are_doubted() {
    let site = site(LATE, &[]);
    // The second is a walkway in the United States' TIGER/Line files.
    for (column, class) in [("waterway", "river"), ("MTFCC", "S1710")] {
        let line = (
            "LineString",
            json!([[50, 50], [350, 50]]),
            json!({column: class}),
        );
        site.features("roads.geojson", &[line]);
        assert!(site.plan(STUDY).err.contains(column));
    }
}

#[test]
fn none_is_a_ban_unless_it_is_pythons_blank() {
    for (value, status) in [("none", "no_route"), ("None", "escapes")] {
        let tags = json!({"highway": "service", "motor_vehicle": value});
        let (found, warnings) = tried(&[(json!([[200, 50], [200, 150]]), tags)], "--from 200,140");
        assert_eq!(found, status);
        assert!(warnings.contains("gates"), "with no ids either: {warnings}");
    }
}

#[test]
fn a_driving_speed_that_only_some_roads_take_is_doubted() {
    for (speed, is_doubted) in [("--speed 2", true), ("--speed 30", false)] {
        let site = site(LATE, &[(json!([[200, 50], [200, 150]]), json!({}))]);
        let warnings = site.plan(&STUDY.replace("--speed 10", speed)).err;
        assert_eq!(warnings.contains("driven faster"), is_doubted, "{warnings}");
    }
}
