use serde_json::{Value, json};

use super::town::Town;
use super::{HAZARD, Site, number, street};

#[test]
fn the_order_is_due_at_the_last_second_that_loses_nobody_more() {
    let alone = "/counts/people/escapes";
    let cases = [
        (false, "", alone, 1.0, 0.0),
        (true, "--horizon 150s --margin 7s", alone, 1.0, 0.0),
        (false, "--order-share 60%", alone, 0.6, 0.0),
        (
            true,
            "--response rayleigh:2s,5s",
            "/response/escapes",
            1.0,
            0.01,
        ),
        (true, "--queues unmanaged", "/queues/escapes", 1.0, 0.0),
        (
            true,
            "--queues unmanaged --order-share 0.7",
            "/queues/escapes",
            0.7,
            0.0,
        ),
    ];
    for (seed, (on_roads, more, key, share, slack)) in (10..).zip(cases) {
        let (town, more) = (
            Town::new(seed, on_roads, 500.0),
            format!("--trigger {more}"),
        );
        let summary = town.later(0.0, &more);
        assert!(
            summary["order_by_s"].is_number(),
            "{more}: {}",
            summary["trigger"]
        );
        let out = |time| number(town.later(time, &more).pointer(key).unwrap());
        let (by, needed) = (number(&summary["order_by_s"]), share * out(0.0) - slack);
        assert!(
            by > 0.0 && out(by) >= needed && out(by + 1.0) < needed,
            "{more}: {by}"
        );
        assert_eq!(number(&summary["trigger"]["can_escape"]), out(0.0));
    }
}

/// The x of each trigger line, which must be straight down the map.
fn trigger_lines(site: &Site) -> Vec<f64> {
    let features = site.json("trigger.geojson")["features"].take();
    let x = |feature: &Value| {
        let paths = &feature["geometry"]["coordinates"];
        assert_eq!(
            (&paths[0][0][0], &paths[0][2], &paths[1]),
            (&paths[0][1][0], &json!(null), &json!(null))
        );
        number(&paths[0][0][0])
    };
    features.as_array().unwrap().iter().map(x).collect()
}

#[test]
fn the_trigger_line_is_never_ahead_of_the_hazard_itself() {
    let (site, flags) = street("0 300 600 900 1200 / 0 300 600 900 1200", "350,50,1\n");
    // With no caution the order is due at 849 s, when the hazard has taken three columns.
    let cases = [
        ("", 849, 300.0),
        ("--margin 300s", 549, 200.0),
        ("--standoff 50", 549, 200.0),
        ("--horizon 400s", 259, 100.0),
    ];
    for (more, by, x) in cases {
        site.plan(&format!("{flags} --trigger {more}"));
        assert_eq!(site.json("summary.json")["order_by_s"], by, "{more}");
        assert_eq!(trigger_lines(&site), [x], "{more}");
    }
    // The third column is dry at 600 s and wet at 900 s, so it need not be wet at 849 s.
    for (time, row) in [
        (0, "1 0 0 0 0"),
        (600, "1 1 0 0 0"),
        (900, "1 1 1 0 0"),
        (1200, "1 1 1 1 0"),
    ] {
        site.grid(
            &format!("{time}.asc"),
            (0.0, 0.0),
            100.0,
            &format!("{row} / {row}"),
        );
    }
    let slices = "--slices 0.asc 600.asc 900.asc 1200.asc --threshold 1";
    site.plan(&format!(
        "{} --trigger",
        flags.replace("--arrival hazard.asc", slices)
    ));
    assert_eq!(site.json("summary.json")["order_by_s"], 849);
    assert_eq!(trigger_lines(&site), [200.0]);
}

#[test]
fn over_several_runs_the_order_and_the_line_hold_in_each() {
    let (site, flags) = street("0 300 600 900 _ / 0 300 600 900 _", "350,50,1\n");
    let run = |name, row: &str| site.grid(name, (0.0, 0.0), 100.0, &format!("{row} / {row}"));
    run("slow.asc", "0 900 1960 2000 _");
    run("east.asc", "_ _ _ 1000 0");
    let with = |runs: &str| {
        let ran = site.plan(&format!("{} --trigger", flags.replace("hazard.asc", runs)));
        (site.json("summary.json")["trigger"].take(), ran.err)
    };
    let (trigger, _) = with("hazard.asc slow.asc");
    assert_eq!(
        (&trigger["order_by_s"], &trigger["runs_order_by_s"]),
        (&json!(849), &json!([849, 1949]))
    );
    assert_eq!(trigger_lines(&site), [200.0]);
    // The exit is lost at once in one run, but the order still matters in the other.
    let (trigger, warnings) = with("hazard.asc east.asc");
    assert_eq!(
        (&trigger["order_status"], &trigger["order_by_s"]),
        (&json!("already_late"), &json!(849))
    );
    assert_eq!(trigger_lines(&site), [300.0, 400.0]);
    assert!(warnings.contains("too late for 1 person"), "{warnings}");
}

#[test]
fn those_who_are_lost_already_never_read_as_no_deadline() {
    let (site, flags) = street("_ _ _ _ _ / 20 _ _ _ _", "20,50,4\n350,50,1\n20,190,2\n");
    let ran = site.plan(&format!("{flags} --trigger"));
    let expected = json!({"order_status": "already_late", "order_by_s": 0, "can_escape": 1, "already_late": 4, "not_covered": 2, "share": 1});
    assert_eq!(site.json("summary.json")["trigger"], expected);
    assert!(ran.out.contains("too late for 4 people") && ran.out.contains("leaves out 2 people"));
    assert!(
        ran.err.contains("before the hazard is on the map"),
        "{}",
        ran.err
    );
}

#[test]
fn coarse_ground_does_not_move_the_line_ahead_of_the_hazard() {
    let site = Site::new();
    let times = Vec::from_iter((0..60).map(|col| (100 * col).to_string())).join(" ");
    site.grid("ground.asc", (0.0, 0.0), 50.0, &"1 ".repeat(12))
        .grid("hazard.asc", (0.0, 0.0), 10.0, &[&*times; 5].join("/"));
    site.plan(&format!(
        "--walkable ground.asc {HAZARD} --exits 575,25 --from 325,25 --delay 400s --trigger"
    ));
    // The hazard goes 0.1 m/s, and so is at about 260 m.
    let order = number(&site.json("summary.json")["order_by_s"]);
    assert!((2500.0..2600.0).contains(&order), "{order}");
    assert_eq!(trigger_lines(&site), [250.0]);
}
