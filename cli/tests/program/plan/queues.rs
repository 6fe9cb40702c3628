//! `--queues` and `--response`, on roads whose answers are worked by hand.

use std::fs;

use serde_json::{Value, json};

use super::Site;

const ROADS: &str = "--roads roads.geojson --arrival hazard.asc --time-unit s --crs local \
                     --nodata-means never --speed 2 --people people.csv";
const STATED: &str = "--capacity-attribute capacity";
const NEVER: &str = "_ _ _ _";

/// Three roads of 200 m in a row, each from the middle of one cell to that of the next.
fn roads(hazard: &str, tags: [Value; 3], people: &str) -> Site {
    let site = Site::new();
    let road = |(tags, x)| ("LineString", json!([[x, 100], [x + 200, 100]]), tags);
    let roads = Vec::from_iter(tags.into_iter().zip([100, 300, 500]).map(road));
    site.grid("hazard.asc", (0.0, 0.0), 200.0, hazard)
        .features("roads.geojson", &roads)
        .file("people.csv", format!("x,y,people\n{people}"));
    site
}

/// The middle road passes one in 10 s, and each takes 100 s.
fn bridge(hazard: &str, people: &str) -> Site {
    let tags = [("West", 36_000), ("=Bridge", 360), ("East", 36_000)];
    let tags = tags.map(|(name, capacity)| json!({"name": name, "capacity": capacity}));
    roads(hazard, tags, people)
}

impl Site {
    fn queues(&self, flags: &str) -> Value {
        self.plan(&format!("{ROADS} {STATED} {flags}"));
        self.json("summary.json")["queues"].take()
    }
}

#[test]
fn a_bridge_passes_its_capacity_and_is_named() {
    let site = bridge(NEVER, "100,100,100\n700,100,0\n100,900,3");
    let queues = site.queues("--exits 700,100 --queues unmanaged");
    let times = ["half_out_s", "ninety_percent_out_s", "clearance_s"];
    assert_eq!(times.map(|key| &queues[key]), [790, 1190, 1290]);
    assert_eq!(site.column("queue_status"), "escapes escapes off_map");
    assert_eq!(site.column("escape_s"), "300.000 0.000 _");
    assert_eq!(site.column("queue_escape_s"), "1290.000 _ _");
    assert_eq!(site.property("bottlenecks.geojson", "name")[0], "=Bridge");
    // They would wait 0, 10, ... 990 s, but for the 0.1 s apart that they come.
    assert_eq!(queues["bottlenecks"][0]["waiting_s"], 49_005);
    let at_600 = json!({"time_s": 600, "alone": 100, "queued": 31});
    assert!(queues["out_curve"].as_array().unwrap().contains(&at_600));
}

#[test]
fn rows_fill_cars_and_fractions_take_their_share() {
    for (people, flags, units, last) in [
        ("100,100,5\n100,100,1", "--by car", 4, 330),
        ("100,100,5\n100,100,1", "--by car --per-car 5", 2, 310),
        (&*"100,100,0.25\n".repeat(9), "--by foot", 9, 320),
    ] {
        let queues =
            bridge(NEVER, people).queues(&format!("{flags} --exits 700,100 --queues unmanaged"));
        assert_eq!(
            [&queues["units"], &queues["clearance_s"]],
            [units, last],
            "{flags}"
        );
    }
}

#[test]
fn whoever_is_not_out_is_caught_with_a_cause_and_a_place() {
    let site = bridge("9000 9000 705 _", "100,100,100");
    let queues = site.queues("--exits 700,100 --queues unmanaged");
    // The nth leaves the third cell at 250 + 10 n.
    assert_eq!([&queues["escapes"], &queues["caught"]], [46, 54]);
    let row = ["status", "queue_status", "queue_caught", "queue_escape_s"];
    assert_eq!(
        row.map(|name| site.column(name)),
        ["escapes", "caught", "54", "_"]
    );
    let caught = |name| site.property("caught.geojson", name);
    assert_eq!(
        [&caught("caught_s")[0], &caught("street")[0]],
        [&json!(705.0), &json!("East")]
    );

    let queues = site.queues("--exits 700,100 --queues managed");
    assert_eq!(
        queues["causes"],
        json!([{"cause": "no_room", "people": 54}])
    );
    assert!((46.0..50.0).contains(&queues["at_most"].as_f64().unwrap()));
    assert_eq!(caught("caught_s"), json!([9000.0]));
    let mut plan = csv::Reader::from_path(site.path("out/departures.csv")).unwrap();
    let plan = Vec::from_iter(plan.records().map(Result::unwrap));
    let heads = plan.iter().map(|row| row[3].parse::<u32>().unwrap());
    assert_eq!(heads.sum::<u32>(), 46);
    assert_eq!(&plan[0][8], "West; =Bridge; East");

    let queues = bridge("_ _ 705 _", "100,100,100").queues("--exits 700,100 --queues unmanaged");
    assert_eq!(queues["causes"][1]["cause"], "cut_off");
    let queues = site.queues("--exits 700,100 --queues unmanaged --margin 100s");
    assert_eq!(queues["escapes"], 36);
}

#[test]
fn a_full_refuge_sends_the_rest_on() {
    let site = bridge("5000 5000 5000 5000", "100,100,10\n300,100,2");
    let square = |x: i32| {
        json!([[
            [x - 9, 90],
            [x + 9, 90],
            [x + 9, 110],
            [x - 9, 110],
            [x - 9, 90]
        ]])
    };
    let parts = json!([square(300), square(500)]);
    site.file("tower.csv", "x,y,capacity\n300,100,5").features(
        "halls.geojson",
        &[("MultiPolygon", parts, json!({"capacity": 5}))],
    );
    for refuges in ["tower.csv", "halls.geojson"] {
        for mode in ["unmanaged", "managed"] {
            let queues = site.queues(&format!("--refuges {refuges} --queues {mode}"));
            assert_eq!(
                [&queues["escapes"], &queues["caught"]],
                [5, 7],
                "{refuges} {mode}"
            );
        }
    }
    let queues = site.queues("--refuges tower.csv --exits 700,100 --queues unmanaged");
    assert_eq!(
        [&queues["exits"][0]["people"], &queues["exits"][1]["people"]],
        [7, 5]
    );
    let warnings = site.plan(&format!("{ROADS} --refuges tower.csv")).err;
    assert!(warnings.contains("tower.csv has a column capacity"));
    site.file("tower.csv", "x,y,capacity\n300,100,").refuses(
        &format!("{ROADS} --refuges tower.csv --queues managed"),
        &["tower.csv", "line 2", "blank"],
    );
}

#[test]
fn whoever_starts_in_a_full_refuge_goes_on_from_where_they_stand() {
    let park = json!([[[150, 90], [650, 90], [650, 110], [150, 110], [150, 90]]]);
    // The exit is 270 s from the first row, and 30 s from the second.
    for (hazard, out, last) in [(260, 7, 30), (280, 15, 271)] {
        for ends in [[100, 700], [700, 100]] {
            let site = bridge(&format!("{hazard} ").repeat(4), "640,100,10\n160,100,5");
            let line = json!(ends.map(|x| [x, 100]));
            let (road, room) = (json!({"capacity": 36_000}), json!({"capacity": 2}));
            site.features("roads.geojson", &[("LineString", line, road)])
                .features("park.geojson", &[("Polygon", park.clone(), room)]);
            for mode in ["unmanaged", "managed"] {
                let flags = format!("--refuges park.geojson --exits 100,100 --queues {mode}");
                let queues = site.queues(&flags);
                assert_eq!(queues["escapes"], out, "{hazard} {ends:?} {mode}");
                let clearance = queues["clearance_s"].as_f64().unwrap();
                assert!((clearance - f64::from(last)).abs() < 5.0, "{clearance}");
            }
        }
    }
}

#[test]
fn capacities_come_from_tags_and_are_never_unlimited() {
    let capacities = |by: &str, tags: [Value; 3]| {
        let site = roads(NEVER, tags, "100,100,1");
        let ran = site.plan(&format!(
            "{ROADS} --by {by} --exits 700,100 --queues unmanaged"
        ));
        (
            site.property("roads.geojson", "capacity"),
            ran.err.contains("no attribute gives"),
        )
    };
    let by_car = [
        json!({"highway": "residential", "lanes": 9999}),
        json!({"highway": "primary", "lanes": 5, "maxspeed": "30 mph"}),
        json!({"highway": "motorway", "lanes": 2}),
    ];
    assert_eq!(
        capacities("car", by_car),
        (json!([900.0, 2700.0, 4500.0]), false)
    );
    let on_foot = [
        json!({"width": 2}),
        json!({"highway": "residential", "width": 0}),
        json!({}),
    ];
    assert_eq!(
        capacities("foot", on_foot),
        (json!([9360.0, 23400.0, 7020.0]), true)
    );

    let flags = format!("{ROADS} {STATED} --exits 700,100 --queues unmanaged");
    let with = |odd: Value| {
        let tags = [json!(100), odd, json!(100)].map(|it| json!({"capacity": it}));
        roads(NEVER, tags, "100,100,1")
    };
    for odd in [json!(0), json!(-9999), json!("wide"), json!("inf")] {
        with(odd).refuses(&flags, &["roads.geojson", "feature 2, column capacity"]);
    }
    assert!(
        with(Value::Null)
            .plan(&flags)
            .err
            .contains("no capacity for 1 line")
    );
    assert!(
        with(json!(999_999))
            .plan(&flags)
            .err
            .contains("more than any road")
    );
}

#[test]
fn a_study_without_queues_says_when_it_needs_them() {
    for (heads, is_warned) in [(100, true), (30, false)] {
        let site = bridge(NEVER, &format!("100,100,{heads}"));
        let warnings = site.plan(&format!("{ROADS} {STATED} --exits 700,100")).err;
        let expected = "take =Bridge at 400,100, which needs 16.5 min";
        assert_eq!(
            [warnings.contains(expected), warnings.contains("--queues")],
            [is_warned; 2]
        );
    }
}

#[test]
fn a_response_gives_exact_chances_on_cells() {
    let site = Site::new();
    site.grid("hazard.asc", (0.0, 0.0), 10.0, "_ 600 _ _")
        .file("curve.csv", "time_min,share\n0,0\n20,0.8");
    let study = "--arrival hazard.asc --time-unit s --exits 35,5 --speed 1000km/h --delay 5min \
                 --from 15,5 --from 25,5 --from 500,5 --response";
    let chance = |row: usize| site.people()[row]["escape_chance"].parse::<f64>().unwrap();
    assert!(
        site.plan(&format!("{study} curve.csv"))
            .err
            .contains("ends at 80%")
    );
    assert!((chance(0) - 0.2).abs() < 1e-4 && chance(1) == 0.8);
    assert_eq!(site.people()[2]["escape_chance"], "");
    let expected = site.json("summary.json")["response"]["escapes"].as_f64();
    assert!((expected.unwrap() - 1.0).abs() < 1e-4);
    site.plan(&format!("{study} rayleigh:1min,4min"));
    assert!((chance(0) - (1.0 - (-0.5f64).exp())).abs() < 1e-3 && chance(1) == 1.0);
}

#[test]
fn drawn_departures_follow_the_curve_and_the_seed() {
    let wide = [(); 3].map(|()| json!({"capacity": 100_000}));
    let site = roads("550 _ _ _", wide, "100,100,4000");
    site.file("curve.csv", "time_s,share\n0,0\n1000,0.8");
    let run = |flags: &str| {
        let queues = site.queues(&format!(
            "--exits 700,100 --queues unmanaged --response curve.csv {flags}"
        ));
        (queues, fs::read(site.path("out/people.csv")).unwrap())
    };
    let (queues, people) = run("--seed 1");
    assert_eq!(queues["causes"][1]["cause"], "never_leaves");
    let causes = [0, 1].map(|at| &queues["causes"][at]["people"]);
    for (found, expected) in [
        (&queues["escapes"], 1600.0),
        (causes[0], 1600.0),
        (causes[1], 800.0),
    ] {
        assert!(
            (found.as_f64().unwrap() - expected).abs() < 100.0,
            "{queues}"
        );
    }
    assert_eq!(run("--seed 1 --threads 1").1, people);
    assert_ne!(run("--seed 2").1, people);
}

#[test]
fn what_queues_cannot_use_is_refused() {
    let site = bridge(NEVER, "100,100,3e9");
    let cells = "--arrival hazard.asc --time-unit s --exits edge --from 100,100";
    site.refuses(
        &format!("{cells} --queues managed"),
        &["--queues needs --roads"],
    );
    for (flags, words) in [
        ("--queues unmanaged", "10,000,000 cars or walkers"),
        ("--queues unmanaged --per-car 2", "needs --by car"),
        ("--by car --per-car 0", "whole number"),
        ("--queues unmanaged --seed 3", "needs --response"),
        ("--response rayleigh:10min", "as in rayleigh:10min,4min"),
        ("--response rayleigh:10,4", "needs a unit"),
        ("--response people.csv", "people.csv: line 1"),
        ("--capacity-attribute flow", "flow"),
    ] {
        site.refuses(&format!("{ROADS} --exits 700,100 {flags}"), &[words]);
    }
}

#[test]
fn what_could_hide_a_jam_is_warned_of() {
    let warnings = |site: &Site, flags: &str| site.plan(&format!("{ROADS} {STATED} {flags}")).err;
    // Twenty need 190 s, in a plan of 300 s, but the bridge must be entered within 150 s.
    for (hazard, is_short) in [("_ _ 300 _", true), (NEVER, false)] {
        let warnings = warnings(&bridge(hazard, "100,100,20"), "--exits 700,100");
        assert_eq!(warnings.contains("add --queues"), is_short, "{warnings}");
    }
    let site = bridge(NEVER, "100,100,100");
    site.file("late.csv", "x,y,people,delay_h\n100,100,100,0\n600,100,1,9")
        .file("room.csv", "x,y,max_capacity\n700,100,10");
    let late = ROADS.replace("people.csv", "late.csv");
    assert!(
        site.plan(&format!("{late} {STATED} --exits 700,100"))
            .err
            .contains("add --queues")
    );
    assert!(warnings(&site, "--refuges room.csv --queues unmanaged").contains("max_capacity"));
    let flags = "--exits 700,100 --queues unmanaged";
    assert!(!warnings(&site, flags).contains("twice"));
    assert!(warnings(&site, &format!("{flags} --roads roads.geojson")).contains("twice"));
    site.grid("worse.asc", (0.0, 0.0), 200.0, "1 _ _ _");
    assert!(warnings(&site, &format!("{flags} --arrival worse.asc")).contains("one by one"));
}
