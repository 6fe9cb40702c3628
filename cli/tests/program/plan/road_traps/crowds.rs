//! Where the people of an area are put, and how many a road or a refuge takes.

use serde_json::json;

use super::{LATE, STUDY, Site, site};

#[test]
fn nobody_is_spread_into_a_tunnel() {
    let tunnel = (
        json!([[50, 90], [350, 90], [350, 50]]),
        json!({"highway": "primary", "tunnel": "yes"}),
    );
    let site = site(LATE, &[tunnel]);
    let block = json!([[[60, 40], [190, 40], [190, 100], [60, 100], [60, 40]]]);
    site.features("block.geojson", &[("Polygon", block, json!({"people": 4}))]);
    site.plan(&format!("{STUDY} --people block.geojson --areas spread"));
    assert_eq!(site.column("y"), "50 50 50 50");
}

#[test]
fn an_island_with_no_road_loses_its_people_with_a_warning() {
    let site = site(LATE, &[]);
    let part =
        |x: u32, y: u32| json!([[[x, y], [x + 40, y], [x + 40, y + 40], [x, y + 40], [x, y]]]);
    for (y, is_bare) in [(130, true), (30, false)] {
        let block = (
            "MultiPolygon",
            json!([part(60, 30), part(160, y)]),
            json!({"people": 4}),
        );
        site.features("block.json", &[block]);
        let warnings = site
            .plan(&format!("{STUDY} --people block.json --areas spread"))
            .err;
        assert_eq!(warnings.contains("put in the other parts"), is_bare);
    }
}

/// That of the first road in the results that has this property.
fn capacity_of(site: &Site, key: &str, value: &str) -> f64 {
    let roads = site.json("roads.geojson");
    let mut all = roads["features"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| &it["properties"]);
    all.find(|it| it[key] == value).unwrap()["capacity"]
        .as_f64()
        .unwrap()
}

#[test]
fn a_cycleway_is_no_wider_for_its_lanes() {
    let path = (
        json!([[50, 50], [50, 150]]),
        json!({"highway": "cycleway", "lanes": 2}),
    );
    let site = site(LATE, &[path]);
    site.plan(&format!(
        "{} --from 50,150 --queues unmanaged",
        STUDY.replace("--by car --speed 10", "")
    ));
    assert_eq!(capacity_of(&site, "class", "cycleway"), 7020.0);
}

#[test]
fn a_capacity_among_a_refuges_tags_is_told_of() {
    let site = site(LATE, &[]);
    let tags = json!({"other_tags": r#""capacity"=>"9""#});
    site.features("hall.json", &[("Point", json!([99, 50]), tags)]);
    let flags = format!("{STUDY} --from 50,50 --queues unmanaged --refuges hall.json");
    assert!(site.plan(&flags).err.contains("other_tags is not used"));
}

#[test]
fn a_closed_refuge_lends_no_room_to_its_neighbour() {
    let site = site(LATE, &[]);
    let refuge = |x: u32, room: u32| {
        let ring = json!([[[x, 40], [x + 20, 40], [x + 20, 60], [x, 60], [x, 40]]]);
        ("Polygon", ring, json!({"capacity": room}))
    };
    site.features("refuges.json", &[refuge(100, 10), refuge(120, 500)])
        .features("closed.json", &[refuge(120, 500)])
        .file("people.csv", "x,y,people\n50,50,100\n");
    let flags = "--refuges refuges.json --closed closed.json --people people.csv --queues managed";
    assert!(
        site.plan(&format!("{STUDY} {flags}"))
            .err
            .contains("cannot be used")
    );
    assert_eq!(site.json("summary.json")["queues"]["escapes"], 10);
}

#[test]
fn a_closed_line_lends_no_room_at_a_junction() {
    let site = site(LATE, &[]);
    let refuge = |x: u32, room: u32| {
        (
            "LineString",
            json!([[x, 50], [x + 50, 50]]),
            json!({"capacity": room}),
        )
    };
    site.features("refuges.json", &[refuge(150, 10), refuge(200, 500)])
        .features("closed.json", &[refuge(200, 500)])
        .file("people.csv", "x,y,people\n50,50,100\n");
    site.plan(&format!(
        "{STUDY} --refuges refuges.json --closed closed.json --people people.csv --queues managed"
    ));
    assert_eq!(site.json("summary.json")["queues"]["escapes"], 10);
}

#[test]
fn of_two_capacities_a_refuge_takes_the_less() {
    let site = site(LATE, &[]);
    site.file("people.csv", "x,y,people\n50,50,100\n");
    let flags = "--roads roads.geojson --arrival hazard.asc --time-unit s --crs local \
        --refuges hall.csv --people people.csv --queues managed";
    for (second, first, heads) in [
        ("capacity", "90", 10),
        ("capacity", "", 10),
        ("capacity2", "90", 90),
    ] {
        site.file(
            "hall.csv",
            format!("x,y,Capacity,{second}\n99,50,{first},10\n"),
        );
        let warnings = site.plan(flags).err;
        assert_eq!(site.json("summary.json")["queues"]["escapes"], heads);
        assert_eq!(warnings.contains("all the room"), heads > 10);
    }
}

#[test]
fn a_refuge_that_is_listed_twice_is_told_of() {
    let site = site(LATE, &[]);
    site.file("a.csv", "x,y,capacity\n99,50,10\n")
        .file("bare.csv", "x,y\n99,50\n")
        .file("ids.csv", "x,y,capacity,id\n99,50,10,7\n150,50,10,7\n")
        .file("b.csv", "x,y,capacity\n150,50,10\n")
        .file("joined.csv", "x,y,capacity\n99,50,10\n101,51,10\n")
        .file(
            "parts.csv",
            "x,y,capacity,Name\n99,50,10,Hall\n150,50,10,Hall\n",
        );
    for (files, is_repeated) in [
        (&["a.csv", "b.csv"][..], false),
        (&["a.csv", "a.csv"], true),
        (&["bare.csv", "a.csv"], true),
        (&["ids.csv"], true),
        (&["joined.csv"], true),
        (&["parts.csv"], true),
    ] {
        let refuges = files.join(" --refuges ");
        let flags = format!("{STUDY} --from 50,50 --queues managed --refuges {refuges}");
        assert_eq!(
            site.plan(&flags).err.contains("earlier refuge"),
            is_repeated
        );
    }
}

#[test]
fn widths_and_capacities_that_are_not_read_as_they_are_named() {
    for (column, flags, words) in [
        ("width_ft", "", "width_ft is not read"),
        ("roadway_wi", "", "roadway_wi is not read"),
        ("NUM_LANES", "", "NUM_LANES is not read"),
        ("cap_3h", "--capacity-attribute cap_3h", "another unit"),
        ("cap2way", "--capacity-attribute cap2way", "another unit"),
        (
            "per_day",
            "--capacity-attribute per_day",
            "suggests another unit",
        ),
    ] {
        let lane = (
            json!([[50, 50], [50, 150]]),
            json!({"highway": "service", column: 2}),
        );
        let flags = format!("{STUDY} --from 50,50 --queues unmanaged {flags}");
        assert!(
            site(LATE, &[lane]).plan(&flags).err.contains(words),
            "{column}"
        );
    }
}

#[test]
fn heads_that_are_beside_a_count_of_cells_or_inside_a_column() {
    let site = site(LATE, &[]);
    let block = json!([[[60, 40], [90, 40], [90, 60], [60, 60], [60, 40]]]);
    for (columns, words) in [
        (json!({"_count": 4, "_sum": 50}), "if _sum holds"),
        (json!({"count": 4, "_mean": 12.5}), "if _mean holds"),
        (json!({"tags": {"people": 50}}), "tags holds \"people\""),
        (
            json!({"other_tags": r#""delay_min"=>"9""#}),
            "holds \"delay_min\"",
        ),
    ] {
        site.features("block.json", &[("Polygon", block.clone(), columns)]);
        let warnings = site.plan(&format!("{STUDY} --people block.json")).err;
        assert!(warnings.contains(words), "{warnings}");
    }
}

#[test]
fn the_two_rows_of_a_street_have_the_fewer_lanes() {
    for lanes in [[4, 2], [2, 4]] {
        let row = |[from, to]: [u32; 2], lanes: u32| {
            let tags = json!({"highway": "primary", "reversed": from > to, "lanes": lanes});
            (json!([[50, from], [50, to]]), tags)
        };
        let site = site(LATE, &[row([50, 150], lanes[0]), row([150, 50], lanes[1])]);
        site.plan(STUDY);
        let roads = site.json("roads.geojson");
        let all = roads["features"].as_array().unwrap().iter();
        let found = Vec::from_iter(all.filter_map(|it| it["properties"]["lanes"].as_f64()));
        assert_eq!(found, [2.0]);
    }
}

#[test]
fn a_driver_who_is_slower_than_the_road_in_a_queue() {
    let site = site(LATE, &[]);
    for (speed, flags, is_doubted) in [
        (15, "--queues unmanaged", true),
        (25, "--queues unmanaged", false),
        (15, "", false),
    ] {
        site.file("p.csv", format!("x,y,speed_kmh\n50,50,{speed}\n"));
        let warnings = site.plan(&format!("{STUDY} --people p.csv {flags}")).err;
        assert_eq!(warnings.contains("queues may be too short"), is_doubted);
    }
}

#[test]
fn bare_widths_may_be_in_feet() {
    for (tags, is_doubted) in [
        (json!({"width": 10, "width_units": "ft"}), true),
        (json!({"width": "10 ft", "width_units": "ft"}), false),
        (json!({"width": 10, "width_units": "m"}), false),
    ] {
        let site = site(LATE, &[(json!([[50, 50], [50, 150]]), tags)]);
        let study = STUDY.replace("car --speed 10", "foot");
        let warnings = site
            .plan(&format!("{study} --from 50,50 --queues unmanaged"))
            .err;
        assert_eq!(warnings.contains("in feet"), is_doubted, "{warnings}");
    }
}

#[test]
fn a_capacity_whose_name_a_shapefile_has_cut_is_doubted() {
    let site = site(LATE, &[]);
    for name in ["shelter_ca", "SHELTERCAP", "evacuation"] {
        site.file("r.csv", format!("x,y,{name}\n200,50,3\n"));
        let flags = format!("{STUDY} --from 50,50 --queues unmanaged --refuges r.csv");
        assert!(
            site.plan(&flags).err.contains("room for everyone"),
            "{name}"
        );
    }
}

#[test]
fn a_blank_in_a_list_of_lanes_or_widths_is_the_narrowest() {
    for (by, key, whole, blank) in [("car", "lanes", 4, 2), ("foot", "width", 6, 1)] {
        let capacity = |values: serde_json::Value| {
            let road = (
                json!([[50, 50], [50, 150]]),
                json!({"highway": "primary", "name": "It", key: values}),
            );
            let site = site(LATE, &[road]);
            let study = STUDY.replace("--by car", "");
            site.plan(&format!(
                "{study} --by {by} --from 50,150 --queues unmanaged"
            ));
            capacity_of(&site, "name", "It")
        };
        let mixed = capacity(json!([whole, null]));
        assert!(mixed < capacity(json!([whole, whole])) / 1.9, "{key}");
        assert!(mixed >= capacity(json!(blank)), "{key}");
    }
}

#[test]
fn a_point_beside_an_area_loses_its_people_with_a_warning() {
    let site = site(LATE, &[]);
    let block =
        json!({"type": "Polygon", "coordinates": [[[60, 30], [100, 30], [100, 70], [60, 30]]]});
    let home = json!({"type": "Point", "coordinates": [200, 50]});
    let both = json!({"type": "GeometryCollection", "geometries": [block, home]});
    let row = json!({"type": "Feature", "properties": {"people": 4}, "geometry": both});
    site.file("block.json", row.to_string());
    let ran = site.plan(&format!("{STUDY} --people block.json --areas spread"));
    assert!(ran.err.contains("no polygon"), "{}", ran.err);
}
