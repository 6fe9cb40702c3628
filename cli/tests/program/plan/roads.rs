//! `--roads`, on networks whose answers are worked by hand.

use serde_json::{Value, json};

use super::Site;

const STUDY: &str =
    "--roads roads.geojson --arrival hazard.asc --time-unit s --crs local --speed 1";

fn line(points: Value, tags: Value) -> (&'static str, Value, Value) {
    ("LineString", points, tags)
}

/// Cells of 100 m, three rows of four, with one road along the middle of the lowest row.
fn street(hazard: &str, more: &[(&str, Value, Value)]) -> Site {
    let site = Site::new();
    let main = line(
        json!([[50, 50], [150, 50], [350, 50]]),
        json!({"name": "Main", "oneway": "no"}),
    );
    site.grid("hazard.asc", (0.0, 0.0), 100.0, hazard)
        .features("roads.geojson", &[&[main], more].concat());
    site
}

const RISING: &str = "_ _ _ _ / _ _ _ _ / 900 400 900 1000";

impl Site {
    pub(super) fn property(&self, file: &str, name: &str) -> Value {
        let features = self.json(file)["features"].take();
        let features = features.as_array().unwrap().iter();
        features.map(|it| it["properties"][name].clone()).collect()
    }
}

#[test]
fn a_walk_to_the_road_and_each_piece_must_stay_ahead_of_the_hazard() {
    let site = street("_ _ _ _ / _ _ 30 _ / 900 400 900 1000", &[]);
    site.plan(&format!("{STUDY} --exits 350,50 --snap 70 --delay 100s --from 50,50 --from 120,20 --from 250,110 --from 50,190"));
    assert_eq!(site.column("status"), "escapes escapes too_late off_map");
    assert_eq!(site.column("deadline_s"), "250.000 290.000 20.000 _");
    assert_eq!(site.column("escape_s"), "400.000 360.000 _ _");
    assert_eq!(
        site.property("routes.geojson", "kind"),
        json!(["latest_start", "quickest", "quickest"])
    );
    assert_eq!(site.property("routes.geojson", "streets")[1], "Main");
    assert_eq!(site.property("roads.geojson", "flow"), json!([2.0]));
    assert_eq!(
        site.picture("deadline.tif"),
        "_ _ _ _ / _ _ _ _ / 250 300 800 950"
    );
}

#[test]
fn faults_are_located_and_join_mends_a_near_miss() {
    let overpass = line(json!([[250, 20], [250, 250]]), json!({}));
    let site = street(
        RISING,
        &[overpass, line(json!([[320, 250], [320, 54]]), json!({}))],
    );
    let flags = format!("{STUDY} --exits 350,50 --from 250,200 --from 320,154");
    site.plan(&flags);
    assert_eq!(site.column("status"), "no_route no_route");
    let faults = |name| site.property("road_faults.geojson", name);
    assert_eq!(
        faults("fault"),
        json!(["crossing", "near_miss", "fragment", "fragment"])
    );
    assert_eq!(
        (&faults("gap_m")[1], &faults("rows")[3]),
        (&json!(4.01), &json!([2]))
    );
    assert_eq!(site.json("summary.json")["roads"]["people_on_fragments"], 2);
    site.plan(&format!("{flags} --join 5"));
    assert_eq!(site.column("escape_s"), "_ 134.000");
}

#[test]
fn closures_and_unknown_ground_move_nobody_to_a_better_road() {
    let site = street(
        RISING,
        &[line(json!([[50, 90], [350, 90], [350, 50]]), json!({}))],
    );
    let flags =
        format!("{STUDY} --exits 350,50 --from 190,60 --from 210,60 --closed closed.geojson");
    site.features(
        "closed.geojson",
        &[line(json!([[200, 40], [200, 65]]), json!({}))],
    );
    site.plan(&flags);
    assert_eq!(site.column("escape_s"), "_ 150.000");
    site.features(
        "closed.geojson",
        &[(
            "Polygon",
            json!([[[180, 40], [220, 40], [220, 55], [180, 55]]]),
            json!({}),
        )],
    );
    site.plan(&flags);
    assert_eq!(site.column("status"), "no_route no_route");

    let site = street(
        "9 9 9 9 / 900 900 900 900 / 900 _ 900 900",
        &[line(json!([[50, 170], [350, 170], [350, 50]]), json!({}))],
    );
    let flags = format!(
        "{STUDY} --exits 350,50 --snap 100 --nodata-means unknown --from 150,105 --from 150,50"
    );
    site.plan(&flags);
    assert_eq!(site.column("status"), "no_route unknown");
    site.plan(&format!("{flags} --unknown walk"));
    assert_eq!(site.column("escape_s"), "255.000 200.000");
}

#[test]
fn a_copy_of_a_road_closes_it_but_not_its_junctions() {
    let side = line(json!([[150, 50], [150, 250]]), json!({}));
    let site = street(RISING, std::slice::from_ref(&side));
    site.features("closed.geojson", &[side]);
    site.plan(&format!(
        "{STUDY} --exits 350,50 --from 50,50 --from 150,200 --closed closed.geojson"
    ));
    assert_eq!(site.column("status"), "escapes no_route");
}

#[test]
fn every_kind_of_exit() {
    let site = street(
        "_ _ _ _ / _ _ _ _ / 900 400 900 _",
        &[line(json!([[50, 50], [-70, 50]]), json!({}))],
    );
    site.features(
        "zone.geojson",
        &[(
            "Polygon",
            json!([[[220.1, 0], [280, 0], [280, 90], [220.1, 90]]]),
            json!({}),
        )],
    );
    for (exits, deadlines, escapes) in [
        ("--exits unreached", "250.000 inf", "250.000 0.000"),
        (
            "--exits unreached --horizon 500s",
            "250.000 500.000",
            "250.000 0.000",
        ),
        ("--exits unreached --standoff 10", "250.000 inf", ""),
        ("--exits edge", "850.000 170.000", "50.000 330.000"),
        ("--exits zone.geojson", "250.000 850.100", "170.000 49.900"),
        ("--refuges 50,80", "870.000 170.000", "30.000 310.000"),
    ] {
        let flags = format!("{STUDY} --from 50,50 --from 330,50 {exits}");
        if escapes.is_empty() {
            site.refuses(&flags, &["no walkable exit"]);
            continue;
        }
        site.plan(&flags);
        for (column, expected) in [("deadline_s", deadlines), ("escape_s", escapes)] {
            let numbers = |text: &str| {
                Vec::from_iter(
                    text.split(' ')
                        .map(|it| format!("{:.1}", it.parse::<f64>().unwrap())),
                )
            };
            assert_eq!(numbers(&site.column(column)), numbers(expected), "{exits}");
        }
    }
}

#[test]
fn a_bridge_that_stands_takes_the_earlier_of_its_ends() {
    let site = street(
        "_ _ _ _ / 800 0 0 700 / _ _ _ _",
        &[line(
            json!([[50, 150], [350, 150]]),
            json!({"bridge": "yes"}),
        )],
    );
    for (rule, deadline) in [("fall", "-250.000"), ("stand", "400.000")] {
        site.plan(&format!(
            "{STUDY} --exits 350,150 --from 50,150 --bridges {rule}"
        ));
        assert_eq!(site.column("deadline_s"), deadline);
    }
}

#[test]
fn standoff_holds_on_both_kinds_of_ground_and_in_every_run() {
    let site = street("_ _ _ _ / _ _ 200 _ / _ _ _ _", &[]);
    site.grid("calm.asc", (0.0, 0.0), 100.0, "9 _ _ _ / _ _ _ _ / _ _ _ _")
        .grid("road.asc", (0.0, 0.0), 100.0, "0 0 0 0 / 0 0 0 0 / 1 1 1 1");
    for ground in ["--roads roads.geojson", "--walkable road.asc"] {
        let flags = format!(
            "{ground} --arrival hazard.asc calm.asc --time-unit s --crs local --speed 1 --exits 350,50 --from 50,50"
        );
        site.plan(&flags);
        assert_eq!(
            [site.column("deadline_s"), site.column("escape_share")],
            ["inf", "1"]
        );
        site.plan(&format!("{flags} --standoff 30"));
        assert_eq!(
            [site.column("deadline_s"), site.column("escape_share")],
            ["-100.000", "0.5"]
        );
    }
}

#[test]
fn standoff_is_kept_from_unknown_ground_or_else_warns() {
    let site = street("900 900 900 900 / 900 900 _ 900 / 900 900 900 900", &[]);
    let flags = format!("{STUDY} --nodata-means unknown --refuges 50,50 --from 250,50");
    assert!(!site.plan(&flags).err.contains("--standoff"));
    assert_eq!(site.column("status"), "escapes");
    let ran = site.plan(&format!("{flags} --standoff 30"));
    assert_eq!(site.column("status"), "unknown");
    assert!(ran.err.contains("--standoff cannot be kept"), "{}", ran.err);
}

#[test]
fn an_exit_on_a_border_lasts_no_longer_for_a_closure() {
    let site = street(RISING, &[]);
    let west = line(json!([[150, 50], [200, 50]]), json!({}));
    site.features("closed.json", &[west]);
    for closed in ["", "--closed closed.json"] {
        site.plan(&format!("{STUDY} --exits 200,50 --from 250,50 {closed}"));
        assert_eq!(site.column("deadline_s"), "350.000");
    }
}

#[test]
fn speeds_are_doubted_by_the_way_of_travel() {
    let site = street(RISING, &[]);
    site.file("drivers.csv", "x,y,speed\n50,50,15\n")
        .file("walkers.csv", "x,y,speed\n50,50,1.2\n");
    for (flags, warning) in [
        ("--speed 15", "faster than most people run"),
        ("--people drivers.csv", "faster than most people run"),
        ("--by car --speed 15 --people drivers.csv", ""),
        ("--by car --speed 120km/h", ""),
        ("--by car --speed 50", "50 m/s is 180 km/h"),
        ("--by car --speed 9999m/s", "faster than any traffic"),
        ("--by car --speed 15 --people walkers.csv", "walker's speed"),
    ] {
        let ran = site.plan(&format!(
            "--roads roads.geojson --crs local --exits 350,50 {flags}"
        ));
        let is_right = ran.err.contains(warning) && ran.err.is_empty() == warning.is_empty();
        assert!(is_right, "{flags}\n{}", ran.err);
    }
}

#[test]
fn a_drivers_speeds_are_worded_as_such() {
    let site = street(RISING, &[]);
    let flags = "--roads roads.geojson --crs local --exits 350,50 --from 50,50 --by car";
    let ran = site.plan(&format!("{flags} --speed 15 --speeds 50km/h"));
    assert!(ran.out.contains("13.889 m/s: 1"), "{}", ran.out);
    let report = std::fs::read_to_string(site.path("out/report.html")).unwrap();
    assert!(report.contains(r#"["Speed on roads that give none, m/s","15"]"#));
}

#[test]
fn own_speeds_delays_and_listed_speeds() {
    let site = street(RISING, &[]);
    site.file(
        "people.csv",
        "x,y,speed,delay_s\n50,50,2,300\n50,50,0.5,300\n50,40,,0\n",
    );
    site.plan(&format!(
        "{STUDY} --exits 350,50 --people people.csv --speeds 0.25,1,2"
    ));
    assert_eq!(site.column("deadline_s"), "325.000 100.000 240.000");
    assert_eq!(site.column("min_speed"), "2 2 1");
}

#[test]
fn a_hazard_spreads_on_a_fine_grid_of_its_own() {
    let site = street(RISING, &[]);
    site.plan("--roads roads.geojson --crs local --ignite 350,150 --spread 0.1 --spread-unit m/s --speed 1 --exits 350,50 --from 50,50");
    let deadline: f64 = site.column("deadline_s").parse().unwrap();
    assert!((680.0..=700.0).contains(&deadline), "{deadline}");
}

/// Along the equator, 0.001 degrees is 111.3 m. Nodes 2 and 5 are in one place.
const OSM: &str = r#"<osm><node id="1" lat="0" lon="3"/><node id="2" lat="0" lon="3.001">TAG</node>
<node id="3" lat="0" lon="3.002"/><node id="4" lat="0.001" lon="3.001"/><node id="5" lat="0" lon="3.001"/>
<way id="7"><nd ref="1"/><nd ref="2"/><nd ref="3"/><tag k="highway" v="primary"/><tag k="maxspeed" v="36"/><tag k="oneway" v="yes"/></way>
<way id="8"><nd ref="4"/><nd ref="5"/><tag k="highway" v="service"/></way></osm>"#;

#[test]
fn openstreetmap_has_shared_nodes_one_way_streets_and_barriers() {
    let site = Site::new();
    site.file("people.csv", "lon,lat\n3,0\n3.002,0\n3.001,0.001\n");
    for (barrier, flags, expected) in [
        ("no", "--by car --exits 500222.55,0", [22, 0, -1]),
        ("no", "--by car --exits 500000,0", [0, -1, -1]),
        ("gate", "--by car --exits 500222.55,0", [82, 0, -1]),
        ("bollard", "--by car --exits 500222.55,0", [-1, 0, -1]),
        ("bollard", "--speed 1 --exits 500000,0", [0, 222, -1]),
    ] {
        site.file(
            "town.osm",
            OSM.replace("TAG", &format!(r#"<tag k="barrier" v="{barrier}"/>"#)),
        );
        site.plan(&format!("--roads town.osm --people people.csv {flags}"));
        let seconds = site
            .people()
            .into_iter()
            .map(|row| row["escape_s"].parse().unwrap_or(-1.0) as i32);
        assert_eq!(Vec::from_iter(seconds), expected, "{barrier} {flags}");
        let is_stopped = barrier == "bollard" && flags.contains("car");
        let counts = &site.json("summary.json")["roads"];
        assert_eq!(counts["barriers"], usize::from(is_stopped));
    }
}

#[test]
fn what_has_no_meaning_on_roads_is_refused() {
    let site = street(
        RISING,
        &[line(json!([[50, 50], [50, 250]]), json!({"oneway": "FT"}))],
    );
    for flag in [
        "--walkable hazard.asc",
        "--moves 8",
        "--body 1",
        "--dem hazard.asc",
        "--open roads.geojson",
        "--cell-size 5",
    ] {
        site.refuses(
            &format!("{STUDY} --exits edge {flag}"),
            &[flag.split(' ').next().unwrap(), "--roads"],
        );
    }
    site.refuses(
        "--walkable hazard.asc --exits edge --by car",
        &["--by needs --roads"],
    );
    site.file("town.osm.bz2", "BZh91AY&SY\0");
    site.refuses("--roads town.osm.bz2 --exits edge", &["unpack it"]);
    site.refuses(
        "--roads hazard.asc --exits edge",
        &["hazard.asc", "--walkable"],
    );
    site.refuses(
        "--roads roads.geojson --crs local --by car --exits edge",
        &["feature 1", "--speed"],
    );
    site.refuses(
        &format!("{STUDY} --by car --exits edge"),
        &["feature 2", "FT", "yes, -1 or no"],
    );
}
