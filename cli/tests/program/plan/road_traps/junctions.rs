//! Where people, exits and other lines may join a road.

use serde_json::json;

use super::{LATE, STUDY, Site, site, tried};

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
        (vec![last(json!({"highway": "steps"}))], "no_route"),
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
fn an_exit_is_not_reached_from_a_tunnel_under_it() {
    for (tunnel, exit, status) in [
        ("no", 140, "escapes"),
        ("yes", 140, "no_route"),
        ("yes", 121, "escapes"),
    ] {
        let tags = json!({"highway": "service", "tunnel": tunnel});
        let flags = format!("--from 50,120 --exits 200,{exit}");
        assert_eq!(
            tried(&[(json!([[50, 120], [350, 120]]), tags)], &flags).0,
            status
        );
    }
}

#[test]
fn a_raster_of_exits_keeps_its_own_cells() {
    let site = site(LATE, &[]);
    for (bottom, seconds) in [(45.0, "27.360"), (55.0, "43.200")] {
        site.grid("safe.asc", (230.0, bottom), 10.0, "0 1 1 1 1 1 1");
        site.plan(&format!("{STUDY} --exits safe.asc --from 50,50"));
        assert_eq!(site.column("escape_s"), seconds);
    }
}

#[test]
fn the_walk_to_an_exit_is_no_way_onto_a_motorway() {
    for (class, status) in [("trunk", "escapes"), ("motorway", "too_late")] {
        let road = (
            json!([[50, 90], [350, 90], [350, 50]]),
            json!({"highway": class}),
        );
        let site = site("900 1 900 900 / 900 900 900 900", &[road]);
        site.plan(&format!("{STUDY} --exits 150,130 --from 150,98"));
        assert_eq!(site.column("status"), status);
    }
}

#[test]
fn a_road_between_two_corners_of_the_hazard_is_doubted() {
    for (end, is_doubted) in [([150, 150], true), ([150, 140], false)] {
        let diagonal = (json!([[50, 50], end]), json!({"highway": "service"}));
        let site = site("0 900 900 900 / 900 0 900 900", &[diagonal]);
        let warnings = site.plan(STUDY).err;
        assert_eq!(
            warnings.contains("corner at 100,100"),
            is_doubted,
            "{warnings}"
        );
    }
}

#[test]
fn a_sliver_of_an_exit_or_a_refuge_is_doubted() {
    for (flag, north, is_doubted) in [
        ("exits", 50.001, true),
        ("refuges", 50.001, true),
        ("exits", 51.0, false),
    ] {
        let site = site(LATE, &[]);
        let ring = json!([[
            [90, 50],
            [390, 50],
            [390, 99],
            [300, 99],
            [300, north],
            [90, north],
            [90, 50]
        ]]);
        site.features("safe.geojson", &[("Polygon", ring, json!({}))]);
        let warnings = site.plan(&format!("{STUDY} --{flag} safe.geojson")).err;
        assert_eq!(warnings.contains("sliver"), is_doubted, "{warnings}");
    }
}

#[test]
fn a_dead_end_that_is_meant_is_no_near_miss_and_gets_no_link() {
    let site = Site::new();
    site.grid("hazard.asc", (500_000.0, 5_000_000.0), 100.0, LATE);
    let study = "--roads roads.osm --arrival hazard.asc --time-unit s --crs EPSG:32633 \
        --exits 500230,5000060 --from 500090,5000057";
    for (tagged, key, value, is_meant) in [
        (2, "noexit", "yes", true),
        (3, "noexit", "yes", true),
        (5, "noexit", "yes", true),
        (2, "barrier", "fence", true),
        (2, "noexit", "no", false),
    ] {
        let tag = |id| format!(r#"<tag k="{key}" v="{value}"/>"#).repeat(usize::from(id == tagged));
        // The two ways overlap a little, 4 m apart.
        let nodes =
            [(1, 0, 100), (2, 0, 200), (3, 4, 198), (4, 4, 300)].map(|(id, north, east)| {
                let place = format!(r#"lat="45.1540{north}" lon="15.00{east}""#);
                format!(r#"<node id="{id}" {place}>{}</node>"#, tag(id))
            });
        let ways = [(5, 1, 2), (6, 3, 4)].map(|(id, from, to)| {
            let path = format!(r#"<nd ref="{from}"/><nd ref="{to}"/>"#);
            format!(
                r#"<way id="{id}">{path}<tag k="highway" v="service"/>{}</way>"#,
                tag(id)
            )
        });
        site.file(
            "roads.osm",
            format!("<osm>{}{}</osm>", nodes.concat(), ways.concat()),
        );
        assert_eq!(site.plan(study).out.contains("near miss"), !is_meant);
        site.plan(&format!("{study} --join 10"));
        assert_eq!(
            site.column("status") == "no_route",
            is_meant,
            "{tagged} {key}"
        );
    }
}
