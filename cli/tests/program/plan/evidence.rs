//! No place is called safe without evidence: missing data, units, closures and ignitions.

use std::fs;

use serde_json::json;

use super::Site;

const ORIGIN: (f64, f64) = (0.0, 0.0);

fn with_unit(site: &Site, raster: &str, unit: &str) {
    let band = format!("<PAMRasterBand band=\"1\"><UnitType>{unit}</UnitType></PAMRasterBand>");
    site.file(
        &format!("{raster}.aux.xml"),
        format!("<PAMDataset>{band}</PAMDataset>"),
    );
}

#[test]
fn nodata_in_arrival_times_means_what_the_user_says() {
    let site = Site::new();
    site.grid("fire.asc", ORIGIN, 10.0, "60 _ 90");
    let flags = "--arrival fire.asc --time-unit s --exits 25,5";
    assert!(site.plan(flags).err.contains("--nodata-means never"));
    assert_eq!(site.plan(&format!("{flags} --nodata-means never")).err, "");
    assert_eq!(site.picture("status.tif"), "3 3 3");
    site.plan(&format!("{flags} --nodata-means unknown"));
    assert_eq!(site.picture("status.tif"), "1 5 3");
    site.plan(&format!("{flags} --burnt -9999"));
    assert_eq!(site.picture("arrival.tif"), "60 0 90");
}

#[test]
fn undeclared_nodata_is_refused_in_every_layer() {
    let site = Site::new();
    site.grid("ok.asc", ORIGIN, 10.0, "1 1");
    for (value, flags) in [
        ("-32768", "--slices 7.asc --threshold 1 --time-unit s"),
        ("9.97e36", "--slices 7.asc --threshold 1 --time-unit s"),
        ("3.4e38", "--arrival 7.asc --time-unit s"),
        ("9999", "--spread 7.asc --spread-unit m/s --ignite 5,5"),
        ("9999", "--speed 7.asc"),
        ("-999", "--walkable 7.asc"),
        ("1e20", "--walkable ok.asc --exits 7.asc"),
    ] {
        site.grid("7.asc", ORIGIN, 10.0, &format!("1 {value}"));
        site.refuses(
            &format!("{flags} --exits edge"),
            &["7.asc", "15,5", "nodata"],
        );
    }
}

#[test]
fn a_hazard_crosses_ground_whose_rate_is_not_known_and_the_setback_is_kept_from_it() {
    let site = Site::new();
    site.grid("field.asc", ORIGIN, 10.0, "1 1 1 / 1 1 1")
        .grid("rates.asc", ORIGIN, 10.0, "1 0 1");
    site.plan(
        "--walkable field.asc --spread rates.asc --spread-unit m/s --ignite 5,5 --exits 25,5",
    );
    assert!(site.raster("arrival.tif").values()[5] < 30.0);
    site.grid("wave.asc", ORIGIN, 10.0, "_ inf inf inf");
    let ran = site.plan(
        "--arrival wave.asc --time-unit s --nodata-means unknown --exits unreached --setback 15",
    );
    assert_eq!(site.json("summary.json")["map"]["exit_cells"], 2);
    assert!(ran.err.contains("--setback cannot be kept"), "{}", ran.err);
}

#[test]
fn smoke_crosses_what_a_robot_never_saw() {
    let site = Site::new();
    site.file("map.pgm", "P2 5 1 255 254 205 254 0 254").file(
        "map.yaml",
        "image: map.pgm\nresolution: 1\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.19\n",
    );
    site.plan("--walkable map.yaml --indoors --ignite 0.5,0.5 --spread 1m/s --exits 2.5,0.5");
    assert_eq!(
        [site.picture("arrival.tif"), site.picture("status.tif")],
        ["0 1 2 inf inf", "1 0 3 0 1"]
    );
}

#[test]
fn no_ignition_is_lost_in_silence() {
    let site = Site::new();
    site.grid("rates.asc", ORIGIN, 30.0, "0 1 0 0 0")
        .features(
            "road.json",
            &[("LineString", json!([[1, 15], [149, 15]]), json!({}))],
        )
        .file("fires.csv", "x,y\n15,15\n135,15\n75,\n");
    let ran = site.plan("--walkable road.json --cell-size 10 --spread rates.asc --spread-unit m/s --ignite fires.csv --exits 45,15 --from 45,15");
    assert_eq!(site.column("deadline_s"), "30.000");
    assert!(
        ran.err
            .contains("without coordinates, and so with no effect: line 4"),
        "{}",
        ran.err
    );
    assert!(
        ran.err
            .contains("cannot spread from 1 ignition, as from 135,15"),
        "{}",
        ran.err
    );
}

#[test]
fn a_closure_keeps_people_on_their_own_street_and_side() {
    let site = Site::new();
    let line = |points| ("LineString", points, json!({}));
    site.grid(
        "streets.asc",
        ORIGIN,
        10.0,
        "1 1 1 1 1 / 0 0 0 0 0 / 1 1 1 1 1",
    )
    .features("closed.json", &[line(json!([[27, -3], [27, 12]]))]);
    let flags = "--walkable streets.asc --speed 1 --closed closed.json --exits 45,5 --exits 45,25";
    site.plan(&format!(
        "{flags} --from 26,5 --from 28,5 --from 25,13 --from 29,11"
    ));
    assert_eq!(site.column("status"), "no_route escapes no_route escapes");
    site.features("closed.json", &[line(json!([[0, 5], [35, 5]]))]);
    site.plan(&format!("{flags} --from 15,13"));
    assert_eq!(site.column("status"), "no_route");
}

#[test]
fn a_unit_that_a_file_states_is_applied_or_checked() {
    let site = Site::new();
    site.grid("speed.asc", ORIGIN, 10.0, "3.6 3.6")
        .grid("dem.asc", ORIGIN, 10.0, "0 10")
        .grid("5.asc", ORIGIN, 10.0, "0.9 1.1");
    with_unit(&site, "speed.asc", "km/h");
    let walk = "--speed speed.asc --from 5,5 --exits 15,5";
    site.plan(&format!("{walk} --dem dem.asc --dem-unit ft"));
    let climb = format!("{:.3}", 10.0 * (3.5 * 0.3048f64).exp());
    assert_eq!(site.column("escape_s"), climb);
    with_unit(&site, "dem.asc", "feet");
    site.plan(&format!("{walk} --dem dem.asc"));
    assert_eq!(site.column("escape_s"), climb);
    site.refuses(
        &format!("{walk} --dem dem.asc --dem-unit m"),
        &["dem.asc", "feet", "--dem-unit"],
    );
    with_unit(&site, "5.asc", "ft");
    site.plan(&format!(
        "{walk} --slices 5.asc --time-unit s --threshold 0.3m"
    ));
    assert_eq!(site.picture("arrival.tif"), "inf 0");
    assert!(
        site.plan(&format!(
            "{walk} --slices 5.asc --time-unit s --threshold 0.3"
        ))
        .err
        .contains("read in that unit too")
    );
    with_unit(&site, "5.asc", "seconds");
    site.refuses(
        &format!("{walk} --arrival 5.asc --time-unit min"),
        &["5.asc", "seconds", "--time-unit"],
    );
    with_unit(&site, "5.asc", "m/s");
    site.refuses(
        &format!("{walk} --spread 5.asc --spread-unit m/min --ignite 5,5"),
        &["5.asc", "--spread-unit"],
    );
}

#[test]
fn speeds_and_lengths_carry_their_units_and_wild_ones_are_warned_of() {
    let site = Site::new();
    site.grid("road.asc", ORIGIN, 10.0, "1 1").file(
        "people.csv",
        "x,y,speed\n5,5,\n5,5,\"7,2 km/h\"\n5,45,25 mph\n",
    );
    let flags = "--walkable road.asc --exits 15,5 --people people.csv";
    let warnings = site
        .plan(&format!("{flags} --speed 18km/h --snap 140ft"))
        .err;
    assert!(warnings.lines().count() == 1 && warnings.contains("40 km/h is faster"));
    assert_eq!(site.column("escape_s"), "2.000 5.000 4.474");
    for speed in ["5", "9999m/s"] {
        assert!(
            site.plan(&format!("{flags} --speed {speed}"))
                .err
                .contains("is faster than")
        );
    }
}

#[test]
fn the_summary_says_how_the_slices_were_timed() {
    let site = Site::new();
    site.grid("at_1200.asc", ORIGIN, 10.0, "0 0")
        .grid("at_1230.asc", ORIGIN, 10.0, "0 0")
        .grid("at_1300.asc", ORIGIN, 10.0, "1 0");
    let flags = "--slices at_*.asc --threshold 0.5 --time-unit min --exits unreached";
    site.refuses(flags, &["at_1200.asc", "--slice-times"]);
    let ran = site.plan(&format!("{flags} --slice-times 0,30,60"));
    assert!(
        ran.out
            .contains("3, from at_1200.asc at 0 s to at_1300.asc at 60 min"),
        "{}",
        ran.out
    );
    assert_eq!(site.picture("arrival.tif"), "1800 inf");
}

#[test]
fn earlier_results_go_even_if_their_summary_was_moved() {
    let site = Site::new();
    site.grid("road.asc", ORIGIN, 10.0, "1 1");
    site.plan("--walkable road.asc --exits 15,5 --from 5,5 --speeds 1");
    fs::remove_file(site.path("out/summary.json")).unwrap();
    site.plan("--walkable road.asc --exits 15,5");
    assert!(
        site.people().is_empty()
            && !site.path("out/flow.tif").exists()
            && !site.path("out/min_speed.tif").exists()
    );
}

#[test]
fn a_front_that_passes_between_slices_is_doubted() {
    let site = Site::new();
    for (slices, is_doubted) in [
        (["0 0 0 0", "1 0 0 0", "0 0 1 0", "0 0 0 0"], true),
        (["0 0 0 0", "1 0 0 0", "1 1 1 0", "1 1 1 0"], false),
    ] {
        for (at, cells) in slices.iter().enumerate() {
            site.grid(&format!("d{at}.asc"), (0.0, 0.0), 10.0, cells);
        }
        let flags =
            "--slices d0.asc d1.asc d2.asc d3.asc --threshold 1 --time-unit min --exits unreached";
        assert_eq!(
            site.plan(flags).err.contains("between two slices"),
            is_doubted
        );
    }
}
