//! The times of slices and outlines.

use serde_json::json;

use super::{Site, row, warns};

#[test]
fn water_that_still_rises_may_not_spare_a_place() {
    let (site, slices) = (
        Site::new(),
        "--slices d0.asc d5.asc d9.asc --time-unit s --threshold 0.3 --exits edge",
    );
    row(&site, "d0.asc", "1 0");
    row(&site, "d5.asc", "1 0.2");
    for (last, is_rising) in [("1 0.29", true), ("1 0.2", false)] {
        row(&site, "d9.asc", last);
        assert_eq!(warns(&site, slices, "last slice"), is_rising);
    }
    row(&site, "d9.asc", "0 0");
    assert!(warns(&site, slices, "0 or nodata everywhere"));
}

#[test]
fn outlines_of_a_spot_fire_and_clock_times() {
    let site = Site::new();
    site.grid("road.asc", (0.0, 0.0), 10.0, "1 1 1 1 1 1 1 1 1");
    let flags = "--walkable road.asc --exits edge --perimeters fire.json --time-attribute t_min";
    let draw = |outlines: [(u32, u32, u32); 3]| {
        let outline = |(from, to, time)| {
            let ring = json!([[[from, 1], [to, 1], [to, 9], [from, 9], [from, 1]]]);
            ("Polygon", ring, json!({"t_min": time}))
        };
        site.features("fire.json", &outlines.map(outline));
        site.plan(&format!("{flags} --time-unit min")).err
    };
    let plain = draw([(1, 25, 0), (1, 35, 60), (1, 55, 120)]);
    assert!(!plain.contains("spot fire") && !plain.contains("clock"));
    assert!(draw([(1, 25, 0), (82, 85, 110), (1, 55, 120)]).contains("spot fire"));
    assert!(draw([(1, 25, 0), (1, 55, 120), (82, 85, 122)]).contains("spot fire"));
    assert!(!draw([(1, 25, 0), (1, 55, 120), (50, 55, 122)]).contains("spot fire"));
    assert!(draw([(1, 25, 1200), (1, 35, 1230), (1, 55, 1300)]).contains("clock"));
    assert!(draw([(1, 25, 0), (1, 35, 100), (1, 55, 200)]).contains("clock"));
    site.refuses(&format!("{flags} --time-unit h"), &["--time-unit"]);
}

#[test]
fn slices_that_are_missing_or_end_before_the_horizon() {
    let site = Site::new();
    for time in 0..5 {
        row(
            &site,
            &format!("d{time}.asc"),
            if time < 4 { "1 0" } else { "1 1" },
        );
    }
    row(&site, "d5.asc", "1 1");
    let flags =
        |files: &str| format!("--slices {files} --time-unit s --threshold 0.3 --exits edge");
    assert!(warns(&site, &flags("d[0145].asc"), "missing after d1.asc"));
    assert!(warns(&site, &flags("d[0234].asc"), "missing after d0.asc"));
    assert!(!warns(&site, &flags("d[0-5].asc"), "missing"));
    assert!(warns(
        &site,
        &flags("d[0-4].asc --horizon 9s"),
        "last slice"
    ));
    assert!(!warns(
        &site,
        &flags("d[0-4].asc --horizon 4s"),
        "last slice"
    ));
}

#[test]
fn slices_within_one_hour_of_the_clock() {
    let site = Site::new();
    for time in [900, 915, 975] {
        row(&site, &format!("d{time}.asc"), "1 0");
    }
    for (last, is_clock) in [(915, true), (975, false)] {
        let flags = format!("--slices d900.asc d{last}.asc --time-unit min --threshold 0.3");
        assert_eq!(
            warns(&site, &format!("{flags} --exits edge"), "clock times"),
            is_clock
        );
    }
}

#[test]
fn months_that_sort_out_of_order() {
    let site = Site::new();
    for day in ["30JAN", "31JAN", "01FEB"] {
        row(&site, &format!("d{day}.asc"), "1 0");
    }
    for (files, is_doubted) in [("d*.asc", true), ("d*JAN.asc", false)] {
        let flags = format!("--slices {files} --slice-times 0:24 --time-unit h --threshold 0.3");
        assert_eq!(
            warns(&site, &format!("{flags} --exits edge"), "01FEB comes"),
            is_doubted
        );
    }
}

#[test]
fn slices_that_start_long_after_time_0_may_be_timed_by_the_clock() {
    for (names, is_doubted) in [
        ("d_UTC12.asc d_UTC13.asc", true),
        ("d_1.asc d_2.asc", false),
    ] {
        let site = Site::new();
        names.split(' ').for_each(|name| row(&site, name, "1 0"));
        let flags = format!("--slices {names} --time-unit h --threshold 0.3 --exits edge");
        assert_eq!(warns(&site, &flags, "times of day"), is_doubted);
    }
}

#[test]
fn dates_of_which_only_some_have_a_zone() {
    let site = Site::new();
    site.grid("road.asc", (0.0, 0.0), 10.0, "1 1 1");
    let flags = "--walkable road.asc --exits edge --perimeters fire.json --time-attribute t";
    for (zone, is_mixed) in [("", true), ("Z", false)] {
        let outline = |time| {
            (
                "Polygon",
                json!([[[1, 1], [9, 1], [9, 9], [1, 1]]]),
                json!({"t": time}),
            )
        };
        let times = [
            "2024-08-01T06:00-07:00".into(),
            format!("2024-08-01T19:00{zone}"),
        ];
        site.features("fire.json", &times.map(outline));
        assert_eq!(warns(&site, flags, "time zone"), is_mixed);
    }
}

#[test]
fn numbers_in_names_that_may_only_count_the_steps() {
    for (names, flags, is_doubted) in [
        ("d1.asc d2.asc d3.asc", "", true),
        ("d1.asc d2.asc d3.asc", "--slice-times 1:1", false),
        ("d1h.asc d2h.asc d3h.asc", "", false),
        ("d0.asc d2.asc d4.asc", "", false),
    ] {
        let site = Site::new();
        names.split(' ').for_each(|name| row(&site, name, "1 0"));
        let flags = format!("--slices {names} {flags} --time-unit h --threshold 0.3 --exits edge");
        assert_eq!(
            warns(&site, &flags, "count the steps"),
            is_doubted,
            "{flags}"
        );
    }
}

#[test]
fn outlines_whose_times_are_padded_like_a_clocks() {
    let site = Site::new();
    site.grid("road.asc", (0.0, 0.0), 10.0, "1 1 1");
    let flags = "--walkable road.asc --exits edge --perimeters fire.json --time-attribute t";
    for (last, is_clock) in [("0120 hrs", true), ("120 hrs", false)] {
        let ring = json!([[[1, 1], [9, 1], [9, 9], [1, 1]]]);
        let outline = |time| ("Polygon", ring.clone(), json!({"t": time}));
        site.features("fire.json", &["0000 hrs", "0045 hrs", last].map(outline));
        assert_eq!(warns(&site, flags, "clock times"), is_clock);
    }
}

#[test]
fn names_that_may_be_hours_minutes_and_seconds_from_midnight() {
    for (later, is_doubted) in [("010000", true), ("013000", true), ("014400", false)] {
        let site = Site::new();
        row(&site, "d_000000.asc", "1 0 0");
        row(&site, &format!("d_{later}.asc"), "1 1 0");
        let flags =
            format!("--slices d_000000.asc d_{later}.asc --threshold 1 --exits edge --time-unit s");
        assert_eq!(warns(&site, &flags, "clock times"), is_doubted, "{later}");
    }
}
