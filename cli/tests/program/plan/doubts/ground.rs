//! Ground that is missing, or coarser than it was drawn.

use serde_json::json;

use super::{ARRIVAL, Site, row, warns};

#[test]
fn stray_values_in_masks_rivers_among_paths_and_dates_alone() {
    let site = Site::new();
    row(&site, "a.asc", "50 60 70");
    for (values, is_odd) in [
        ("0 1 255", true),
        ("0 1 2147483647", true),
        ("0 255 255", false),
    ] {
        row(&site, "mask.asc", values);
        for flag in ["--refuges", "--walkable"] {
            assert_eq!(
                warns(&site, &format!("{ARRIVAL} {flag} mask.asc"), "far from all"),
                is_odd
            );
        }
    }
    let line = json!([[400_005, 5_000_005], [400_025, 5_000_005]]);
    site.features(
        "osm.json",
        &[(
            "LineString",
            line,
            json!({"highway": null, "waterway": "river"}),
        )],
    );
    assert!(warns(
        &site,
        &format!("{ARRIVAL} --walkable osm.json"),
        "rivers"
    ));

    site.grid("road.asc", (0.0, 0.0), 10.0, "1 1 1");
    let flags = "--walkable road.asc --exits edge --perimeters fire.json --time-attribute t";
    for (second, is_date) in [("2024-08-02", true), ("2024-08-02 06:00", false)] {
        let outline = |time| {
            (
                "Polygon",
                json!([[[1, 1], [9, 1], [9, 9], [1, 1]]]),
                json!({"t": time}),
            )
        };
        site.features("fire.json", &["2024-08-01", second].map(outline));
        assert_eq!(warns(&site, flags, "dates alone"), is_date);
    }
}

#[test]
fn a_gap_in_the_ground_near_someone() {
    let site = Site::new();
    for (values, is_doubtful) in [
        ("1 _ 0 1 1 1 1 1", true),
        ("1 0 0 1 1 1 1 _", false),
        ("1 _ _ 1 1 1 1 1", false),
    ] {
        row(&site, "ground.asc", values);
        let flags = "--walkable ground.asc --exits edge --from 400018,5000005";
        assert_eq!(warns(&site, flags, "no data for"), is_doubtful, "{values}");
    }
    row(&site, "ground.asc", "1 1 _ 1 0");
    let fire = "--indoors --ignite 400005,5000005 --spread 1m/s";
    assert!(warns(
        &site,
        &format!("--walkable ground.asc --exits edge {fire}"),
        "for walls"
    ));
}

#[test]
fn to_lose_the_fastest_ground_makes_nobody_faster_without_a_warning() {
    let site = Site::new();
    row(&site, "floor.asc", "1 1 1 1");
    site.file("p.csv", "x,y,speed\n400005,5000005,1\n");
    let flags = "--walkable floor.asc --speed speed.asc --people p.csv --exits 400025,5000005";
    row(&site, "speed.asc", "1 1 1 2");
    assert!(!warns(&site, flags, "fastest ground"));
    assert_eq!(site.column("escape_s"), "40.000");
    row(&site, "speed.asc", "1 1 1 _");
    assert!(warns(
        &site,
        flags,
        "fastest ground that has data, at 1 m/s"
    ));
    // The map's cells take the slowest of these, and so none of them is fast.
    let fine = "1 1 1 1 1 1 1 2 / 1 1 1 1 1 1 1 1";
    site.grid("speed.asc", (400_000.0, 5_000_000.0), 5.0, fine);
    site.plan(flags);
    assert_eq!(site.column("escape_s"), "40.000");
}

#[test]
fn the_error_of_the_cells_allows_for_the_slowest_ground() {
    let site = Site::new();
    let strip = |from, to, speed| {
        let ring = json!([[[from, 0], [to, 0], [to, 50], [from, 50], [from, 0]]]);
        ("Polygon", ring, json!({"speed": speed}))
    };
    site.features("g.json", &[strip(0, 200, 1.0), strip(96, 134, 0.05)]);
    site.grid("a.asc", (0.0, 0.0), 200.0, "850");
    site.plan(
        "--walkable g.json --speed-attribute speed --cell-size 10 --crs local --arrival a.asc \
         --time-unit s --from 5,25 --exits 195,25",
    );
    // The true walk takes 912 s, but the marsh is only three cells wide.
    assert_eq!(site.column("status"), "escapes");
    assert_eq!(site.json("summary.json")["counts"]["people"]["marginal"], 1);
}

#[test]
fn a_blank_in_a_layer_of_speeds_and_a_door_that_is_too_narrow() {
    let site = Site::new();
    let strip = |width, speed| {
        let ring = json!([[[0, 0], [width, 0], [width, 5], [0, 5], [0, 0]]]);
        ("Polygon", ring, json!({"speed": speed}))
    };
    site.grid("floor.asc", (0.0, 0.0), 10.0, "1 1 1 / 1 1 1 / 0 1 1");
    let flags = "--walkable floor.asc --crs local --exits edge";
    for (speed, is_blank) in [(json!(null), true), (json!(1), false)] {
        site.features("speed.json", &[strip(30, speed)]);
        let flags = format!("{flags} --speed speed.json --speed-attribute speed");
        assert_eq!(warns(&site, &flags, "without a speed"), is_blank);
    }
    for (width, is_narrow) in [(4, true), (5, false)] {
        site.features("door.json", &[strip(width, json!(1))]);
        let flags = format!("{flags} --open door.json --body 5");
        assert_eq!(warns(&site, &flags, "narrower than --body"), is_narrow);
    }
}

#[test]
fn degrees_are_not_taken_for_the_metres_of_crs() {
    let site = Site::new();
    site.grid("a.asc", (15.0, 45.0), 0.0003, "50 60 70");
    site.refuses(ARRIVAL, &["a.asc", "look like degrees"]);
}

#[test]
fn the_error_of_the_cells_allows_for_fast_lines_that_lie_askew() {
    let site = Site::new();
    let ring = json!([[[-99, -99], [800, -99], [800, 800], [-99, 800], [-99, -99]]]);
    let trail = |at: i32| {
        let at = 37 + 70 * at;
        (
            "LineString",
            json!([[at - 60, at + 60], [at + 60, at - 60]]),
            json!({"v": 1.1}),
        )
    };
    let ground = (0..10)
        .map(trail)
        .chain([("Polygon", ring, json!({"v": 0.5}))]);
    site.features("g.json", &Vec::from_iter(ground));
    site.grid("a.asc", (-100.0, -100.0), 900.0, "1950");
    site.plan(
        "--walkable g.json --speed-attribute v --cell-size 10 --crs local --arrival a.asc \
         --time-unit s --from 5,5 --exits 705,705",
    );
    // The true walk crosses the trails at right angles, and takes 1,980 s.
    assert_eq!(site.column("status"), "escapes");
    assert_eq!(site.json("summary.json")["counts"]["people"]["marginal"], 1);
}

#[test]
fn a_door_keeps_its_own_low_speed() {
    let site = Site::new();
    for (name, values) in [("floor", "1 0 1"), ("door", "0 1 0"), ("speed", "1 0.25 1")] {
        row(&site, &format!("{name}.asc"), values);
    }
    site.plan("--walkable floor.asc --open door.asc --speed speed.asc --from 400005,5000005 --exits 400025,5000005");
    assert_eq!(site.column("escape_s"), "50.000");
}

#[test]
fn a_raster_of_refuges_that_has_lost_its_zeros() {
    let (site, flags) = (Site::new(), format!("{ARRIVAL} --refuges r.asc"));
    row(&site, "a.asc", "50 60 70");
    for (values, is_doubted) in [("1e-9 1e-9 1", true), ("0 0 1", false)] {
        row(&site, "r.asc", values);
        assert_eq!(warns(&site, &flags, "marks every one"), is_doubted);
    }
}

#[test]
fn a_door_that_does_not_go_through_its_wall() {
    let site = Site::new();
    let draw = |name, line| {
        site.grid(name, (0.0, 0.0), 0.1, &[line; 3].join(" / "));
    };
    draw("floor.asc", "1 1 0 0 0 1 1");
    let flags = "--walkable floor.asc --crs local --exits edge --open a.asc --open b.asc";
    for (a, b, is_short) in [
        ("0 0 0 1 0 0 0", "0 0 0 1 0 0 0", true),
        ("0 1 1 1 0 0 0", "0 0 0 1 0 0 0", true),
        ("0 0 1 1 1 0 0", "0 0 0 1 0 0 0", false),
        ("0 1 1 1 0 0 0", "0 0 0 0 1 0 0", false),
    ] {
        draw("a.asc", a);
        draw("b.asc", b);
        assert_eq!(warns(&site, flags, "both sides"), is_short, "{a}, {b}");
    }
    draw("floor.asc", "1 1 1 1 0 0 0");
    assert!(!warns(&site, flags, "both sides"));
}

#[test]
fn the_hollow_of_a_wall_and_the_floor_in_an_arc_are_not_rooms() {
    let site = Site::new();
    let flags = "--walkable floor.asc --crs local --exits edge --open door.asc";
    let arc = "1 1 0 1 1 0 1 1";
    for (outer, inner) in [
        ("1 1 0 1 0 0 1 1", "1 1 0 1 0 0 1 1"),
        ("1 1 0 0 0 0 1 1", arc),
    ] {
        let floor = [outer, inner, inner, outer].join(" / ");
        site.grid("floor.asc", (0.0, 0.0), 0.25, &floor);
        for (door, is_short) in [("0 1 1 1 0 0 0 0", true), ("0 1 1 1 1 1 0 0", false)] {
            let none = "0 0 0 0 0 0 0 0";
            site.grid(
                "door.asc",
                (0.0, 0.0),
                0.25,
                &[none, door, door, none].join(" / "),
            );
            assert_eq!(
                warns(&site, flags, "both sides"),
                is_short,
                "{floor}, {door}"
            );
        }
    }
}

#[test]
fn a_room_with_an_exit_that_walls_keep_the_hazard_out_of() {
    let site = Site::new();
    let flags = "--walkable floor.asc --crs local --exits 5,5 --exits 45,5 --ignite 15,5 \
        --spread 1m/s --indoors";
    for (floor, is_spared) in [("1 1 0 1 1 1", true), ("1 1 1 1 1 0 1", false)] {
        site.grid("floor.asc", (0.0, 0.0), 10.0, floor);
        for standoff in [0, 20] {
            let flags = format!("{flags} --standoff {standoff}");
            assert_eq!(warns(&site, &flags, "keep the hazard out"), is_spared);
        }
    }
    site.grid("rate.asc", (0.0, 0.0), 10.0, "1 1 0 1 1 1 1");
    let flags = flags.replace("1m/s", "rate.asc --spread-unit m/s");
    assert!(warns(&site, &flags, "keep the hazard out"));
}

#[test]
fn columns_that_a_layer_of_speeds_would_hide() {
    let site = Site::new();
    let field = json!([[[0, 0], [40, 0], [40, 20], [0, 20], [0, 0]]]);
    site.features(
        "ground.json",
        &[("Polygon", field.clone(), json!({"speed": 1}))],
    );
    let columns = json!({"speed_ms": 1, "closed": "yes"});
    site.features("speeds.json", &[("Polygon", field, columns)]);
    let ran = site.plan(
        "--walkable ground.json --speed speeds.json --speed-attribute speed_ms --crs local --exits edge",
    );
    for words in ["ground.json has an attribute of speeds", "closed may close"] {
        assert!(ran.err.contains(words), "{}", ran.err);
    }
}

#[test]
fn lines_in_a_projection_that_cannot_be_computed() {
    let site = Site::new();
    site.features(
        "r.json",
        &[("LineString", json!([[500, 500], [900, 500]]), json!({}))],
    );
    site.file("eckert.prj", r#"PROJCS["Eckert",GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433]],PROJECTION["Eckert_IV"],UNIT["metre",1]]"#);
    for ground in ["--roads", "--walkable"] {
        let flags = format!("{ground} r.json --crs eckert.prj --exits 900,500");
        assert!(warns(&site, &flags, "lengths are taken as true"));
    }
}

#[test]
fn a_closure_that_leaves_its_street_open() {
    let site = Site::new();
    // A street of three cells and a lane of one, with a side street.
    let rows = [
        "00000000", "11111111", "11111111", "11111111", "00000000", "00000000", "00000000",
        "00000000", "11111111", "00010000", "00010000",
    ];
    let rows = rows.map(|it| Vec::from_iter(it.chars().map(String::from)).join(" "));
    site.grid("streets.asc", (0.0, 0.0), 10.0, &rows.join(" / "));
    site.grid("a.asc", (0.0, 0.0), 110.0, "900");
    for (kind, points, is_passed) in [
        ("Point", json!([35, 85]), true),
        ("Point", json!([35, 75]), true),
        ("Point", json!([55, 25]), false),
        ("LineString", json!([[15, 85], [65, 85]]), true),
        ("LineString", json!([[15, 85], [900, 85]]), true),
        ("LineString", json!([[-500, 85], [500, 85]]), true),
        ("LineString", json!([[35, 65], [35, 85]]), true),
        ("LineString", json!([[35, 85], [35, 200]]), true),
        ("LineString", json!([[35, 65], [35, 105]]), false),
        ("LineString", json!([[35, 71], [35, 99]]), false),
        ("LineString", json!([[15, 65], [55, 105]]), false),
        ("LineString", json!([[15, 25], [65, 25]]), false),
        ("LineString", json!([[15, 15], [65, 15]]), true),
    ] {
        site.features("shut.json", &[(kind, points.clone(), json!({}))]);
        let flags = "--walkable streets.asc --arrival a.asc --time-unit s --crs local --exits edge --closed shut.json";
        assert_eq!(warns(&site, flags, "pass beside"), is_passed, "{points}");
    }
}
