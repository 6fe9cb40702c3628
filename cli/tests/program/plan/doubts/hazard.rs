//! The values and the edges of a hazard.

use serde_json::json;

use super::{ARRIVAL, Site, row, warns};

#[test]
fn a_value_that_stands_alone_may_be_nodata() {
    let (site, slices) = (
        Site::new(),
        "--slices d0.asc d9.asc --time-unit s --threshold 0.3 --exits edge",
    );
    row(&site, "d9.asc", "1 0 0");
    for (values, is_odd) in [
        ("1 0 -8888", true),
        ("1 -70 -100", false),
        ("1 0 -20", false),
    ] {
        row(&site, "d0.asc", values);
        assert_eq!(
            warns(&site, slices, "far from all other"),
            is_odd,
            "{values}"
        );
    }
    row(&site, "d0.asc", "1 0 -99.99");
    site.refuses(slices, &["d0.asc", "--nodata"]);
    for (values, is_odd) in [
        ("5 60 65535", true),
        ("5 60000 65535", false),
        ("5 60 70000", false),
    ] {
        row(&site, "a.asc", values);
        assert_eq!(
            warns(&site, ARRIVAL, "far from all other"),
            is_odd,
            "{values}"
        );
    }
}

#[test]
fn an_edge_in_the_hazard_unnamed_gaps_and_early_clock_times() {
    let site = Site::new();
    for (values, is_cropped) in [("_ _ _ / _ 5 _ / _ _ _", false), ("_ _ / _ 5 / _ _", true)] {
        row(&site, "a.asc", values);
        assert_eq!(warns(&site, ARRIVAL, "edge of its layer"), is_cropped);
    }
    let header = "ncols 3\nnrows 1\nxllcorner 400000\nyllcorner 5000000\ncellsize 10";
    site.file("a.asc", format!("{header}\n5.0 -1 7\n"));
    assert!(warns(
        &site,
        &format!("{ARRIVAL} --nodata -1"),
        "--nodata-means"
    ));
    for (name, is_clock) in [("d001000.asc", true), ("d000060.asc", false)] {
        row(&site, "d000000.asc", "1 0");
        row(&site, name, "1 1");
        let flags = format!("--slices d000000.asc {name} --time-unit s --threshold 1 --exits edge");
        assert_eq!(warns(&site, &flags, "clock times"), is_clock);
    }
}

#[test]
fn ground_that_is_cropped_inside_the_hazard() {
    let site = Site::new();
    row(&site, "ground.asc", "0 0 0 / 0 1 1 / 0 0 0");
    let line = r#"{"type": "LineString", "coordinates": [[400015, 5000015], [400028, 5000015]]}"#;
    site.file("ground.geojson", line);
    for (values, is_reached) in [
        ("_ _ _ _ _ / _ 5 50 90 _ / _ _ _ _ _", true),
        ("5 _ _ _ _ / 5 _ _ _ _ / 5 _ _ _ _", false),
    ] {
        row(&site, "a.asc", values);
        for ground in ["ground.asc", "ground.geojson --cell-size 1"] {
            let flags = format!("{ARRIVAL} --walkable {ground}");
            assert_eq!(warns(&site, &flags, "of the ground, so"), is_reached);
        }
    }
}

#[test]
fn ignitions_of_a_raster_that_are_off_the_map() {
    let site = Site::new();
    row(&site, "ground.asc", "1 1 1");
    let flags = "--walkable ground.asc --ignite fires.asc --spread 1m/s --exits edge";
    for (fires, is_off) in [("1 0 0 0 1", true), ("1 0 1 0 0", false)] {
        row(&site, "fires.asc", fires);
        assert_eq!(warns(&site, flags, "are left out"), is_off);
    }
}

#[test]
fn a_fire_that_spreads_to_the_edge_of_its_rates() {
    let site = Site::new();
    let flags = "--spread rates.asc --spread-unit m/s --ignite 400015,5000015 --exits edge";
    for (rates, is_at_edge) in [
        ("0 0 0 / 0 1 1 / 0 0 0", true),
        ("0 0 0 0 / 0 1 1 0 / 0 0 0 0", false),
    ] {
        row(&site, "rates.asc", rates);
        assert_eq!(warns(&site, flags, "edge of its layer"), is_at_edge);
    }
}

#[test]
fn a_spreading_hazard_is_less_exact_on_oblong_cells() {
    let site = Site::new();
    let head = "ncols 60\nnrows 20\nxllcorner 0\nyllcorner 0\ndx 1\ndy 3\n";
    site.file("floor.asc", format!("{head}{}", "1 ".repeat(1200)));
    site.plan(
        "--walkable floor.asc --crs local --spread 0.1m/s --ignite 0.5,1.5 --from 59.5,31.5 \
         --refuges 58.5,31.5 --delay 680s",
    );
    // In a straight line it is there after 662 s.
    assert_eq!(site.json("summary.json")["counts"]["people"]["marginal"], 1);
}

#[test]
fn a_margin_does_not_shrink_the_error_of_a_spreading_hazard() {
    let site = Site::new();
    row(&site, "floor.asc", &"1 ".repeat(400));
    let errors = ["0s", "1h"].map(|margin| {
        site.plan(&format!(
            "--walkable floor.asc --spread 1m/s --ignite 400005,5000005 --from 403985,5000005 \
             --exits 403995,5000005 --margin {margin}"
        ));
        site.json("summary.json")["counts"]["grid_error_s"].clone()
    });
    assert_eq!(errors, [122, 122]);
}

#[test]
fn a_blank_slice_after_the_hazard_has_come() {
    let site = Site::new();
    let flags = "--slices d0.asc d60.asc d120.asc --time-unit s --threshold 1 --exits edge";
    for (slices, is_doubted) in [
        (["1 0", "0 0", "1 1"], true),
        (["1 0", "1 0", "0 0"], true),
        (["0 0", "0 0", "1 0"], false),
    ] {
        for (name, values) in ["d0.asc", "d60.asc", "d120.asc"].into_iter().zip(slices) {
            row(&site, name, values);
        }
        assert_eq!(warns(&site, flags, "is 0 or nodata"), is_doubted);
    }
}

#[test]
fn an_open_outline_may_be_only_a_front() {
    let site = Site::new();
    site.grid("floor.asc", (0.0, 0.0), 100.0, "1 1 1 / 1 1 1");
    let flags = "--walkable floor.asc --crs local --perimeters fire.geojson --time-attribute t --time-unit s --exits edge";
    for (end, is_open) in [(20, true), (10, false)] {
        let line = json!([[10, 10], [90, 10], [90, 90], [10, 90], [10, end]]);
        site.features("fire.geojson", &[("LineString", line, json!({"t": 60}))]);
        assert_eq!(warns(&site, flags, "only a front"), is_open);
    }
}

#[test]
fn a_road_at_the_edge_of_slow_fuel_is_marginal() {
    let site = Site::new();
    let rates = [
        "1 1 1 1 1 1 1 1",
        "1 1 0.01 1 1 1 1 1",
        "1 1 0.01 1 1 1 1 1",
        "1 1 0.01 1 1 1 1 1",
    ];
    site.grid("rates.asc", (0.0, 0.0), 100.0, &rates.join(" / "));
    let road = json!([[260, 160], [201, 160], [201, 140], [790, 140]]);
    site.features("road.json", &[("LineString", road, json!({}))]);
    let flags = "--roads road.json --crs local --spread rates.asc --spread-unit m/s --ignite 150,150 \
        --from 260,160 --exits 790,140 --speed 2 --delay 150s --cell-size 10";
    assert!(warns(&site, flags, "lies in slow fuel"));
    // The fire is on the road after 150 s.
    assert_eq!(site.json("summary.json")["counts"]["people"]["marginal"], 1);
}

#[test]
fn a_home_at_the_edge_of_slow_fuel_is_marginal() {
    let site = Site::new();
    site.grid("rates.asc", (0.0, 0.0), 100.0, "1 0.01 0 / 1 0.01 0");
    let street = json!([[225, 10], [225, 190]]);
    site.features("street.json", &[("LineString", street, json!({}))]);
    site.plan(
        "--walkable street.json --crs local --spread rates.asc --spread-unit m/s --ignite 55,105 \
         --from 101,105 --exits 225,10 --snap 200 --delay 200s --cell-size 10",
    );
    // The fire is at the home after 145 s.
    assert_eq!(site.json("summary.json")["counts"]["people"]["marginal"], 1);
}

#[test]
fn a_road_with_no_fuel_between_the_flames() {
    let site = Site::new();
    site.grid("rates.asc", (0.0, 0.0), 30.0, "1 1 1 1 / 1 0 0 0 / 1 1 1 1");
    let road = json!([[45, 45], [119, 45]]);
    site.features("road.json", &[("LineString", road, json!({}))]);
    for ground in ["--roads", "--walkable"] {
        for (standoff, status) in [("", "escapes"), ("--standoff 20", "too_late")] {
            let flags = format!(
                "{ground} road.json --crs local --spread rates.asc --spread-unit m/s \
                 --ignite 15,45 --from 45,45 --exits 119,45 --delay 1h {standoff}"
            );
            assert_eq!(warns(&site, &flags, "rates of 0 keep"), standoff.is_empty());
            assert_eq!(site.column("status"), status);
        }
    }
}

#[test]
fn a_run_that_is_blank_or_on_another_clock() {
    let site = Site::new();
    row(&site, "a.asc", "0 600 _");
    let flags = ARRIVAL.replace("a.asc", "a.asc b.asc");
    for (times, expected) in [
        ("_ _ _", [true, false]),
        ("46800 50400 _", [false, true]),
        ("3600 9000 _", [false, false]),
        ("1500 1600 _", [false, false]),
    ] {
        row(&site, "b.asc", times);
        let words = ["b.asc has no arrival", "b.asc: the times start long"];
        assert_eq!(
            words.map(|it| warns(&site, &flags, it)),
            expected,
            "{times}"
        );
    }
}

#[test]
fn a_marker_that_no_cell_holds() {
    let site = Site::new();
    for (times, flags, words, is_doubted) in [
        ("5 10000 60", "--nodata 9999", "has 10000", true),
        ("5 10000 9999", "--nodata 9999", "has 10000", false),
        (
            "5 10000 60",
            "--nodata 9999 --nodata 10000",
            "has 10000",
            false,
        ),
        ("5 70 60", "--nodata 9999", "matches no cell", false),
        ("5 _ 60", "--burnt -1", "value of --burnt", true),
        ("5 -1 60", "--burnt -1", "value of --burnt", false),
    ] {
        row(&site, "a.asc", times);
        assert_eq!(
            warns(&site, &format!("{ARRIVAL} {flags}"), words),
            is_doubted,
            "{times} {flags}"
        );
    }
}

#[test]
fn whole_hours_that_go_on_past_a_day() {
    let site = Site::new();
    for (last, is_doubted) in [("d2700.asc", true), ("d2710.asc", false)] {
        row(&site, "d0000.asc", "1 0");
        row(&site, last, "1 1");
        let flags = format!("--slices d0000.asc {last} --time-unit min --threshold 1 --exits edge");
        assert_eq!(warns(&site, &flags, "clock times"), is_doubted);
    }
}

#[test]
fn a_closed_line_lights_only_itself() {
    let site = Site::new();
    site.grid("floor.asc", (0.0, 0.0), 100.0, "1 1 1");
    let flags = "--walkable floor.asc --crs local --ignite fire.json --spread 1m/s --exits edge";
    for (end, is_ring) in [(10, true), (50, false)] {
        let line = json!([[10, 10], [90, 10], [90, 90], [10, end]]);
        site.features("fire.json", &[("LineString", line, json!({}))]);
        assert_eq!(warns(&site, flags, "inside is not lit"), is_ring);
    }
}

#[test]
fn a_nodata_value_that_rounds_to_zero() {
    let site = Site::new();
    let header = "ncols 3\nnrows 1\nxllcorner 400000\nyllcorner 5000000\ncellsize 10";
    site.file("a.asc", format!("{header}\nNODATA_value 2.2e-308\n0 5 7\n"));
    assert!(warns(&site, ARRIVAL, "declares 0 as nodata"));
}
