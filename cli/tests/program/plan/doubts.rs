//! Inputs that may mean something worse than they are read as.

use serde_json::json;

use super::Site;

const ARRIVAL: &str = "--arrival a.asc --time-unit s --exits edge --crs EPSG:32633";

fn row(site: &Site, name: &str, values: &str) {
    site.grid(name, (400_000.0, 5_000_000.0), 10.0, values);
}

fn warns(site: &Site, flags: &str, words: &str) -> bool {
    site.plan(flags).err.contains(words)
}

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
    assert!(warns(&site, slices, "0 everywhere"));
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
    assert!(draw([(1, 25, 1200), (1, 35, 1230), (1, 55, 1300)]).contains("clock"));
    site.refuses(&format!("{flags} --time-unit h"), &["--time-unit"]);
}

#[test]
fn blanks_and_columns_that_are_passed_over() {
    let (site, flags) = (Site::new(), format!("{ARRIVAL} --people p.csv"));
    row(&site, "a.asc", "50 60 70");
    for (columns, cells, words) in [
        ("delay_s", "", "without a delay"),
        ("adults", "4", "adults"),
        ("leave_min", "4", "leave_min"),
        ("walk_kmh", "2", "walk_kmh"),
        ("residents,visitors", "4,400", "visitors"),
        ("delay_s,milling_s", "4,400", "milling_s"),
        ("departure_s", "600", "departure_s"),
        ("speed,speed_unit", "2,km/h", "speed_unit"),
        ("speed,Units", "2,ft/s", "Units"),
    ] {
        site.file("p.csv", format!("x,y,{columns}\n400005,5000005,{cells}\n"));
        assert!(warns(&site, &flags, words), "{columns}");
    }
    row(&site, "speed.asc", "_ 1 1");
    assert!(warns(
        &site,
        &format!("{flags} --speed speed.asc"),
        "no data for 1 cell"
    ));
}

#[test]
fn a_table_takes_its_system_from_the_prj_beside_it() {
    let (site, flags) = (Site::new(), format!("{ARRIVAL} --people p.csv"));
    row(&site, "a.asc", "50 60 70");
    site.file("p.csv", "x,y\n400005,5000005\n").plan(&flags);
    assert_eq!(site.column("status"), "escapes");
    // The same zone on the European datum of 1950 is some 200 m away.
    site.file("p.prj", "EPSG:23033").plan(&flags);
    assert_eq!(site.column("status"), "off_map");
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
fn stray_values_in_masks_rivers_among_paths_and_dates_alone() {
    let site = Site::new();
    row(&site, "a.asc", "50 60 70");
    for (values, is_odd) in [("0 1 255", true), ("0 255 255", false)] {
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
fn a_unit_in_a_name_must_agree_with_the_flag() {
    let site = Site::new();
    row(&site, "minutes_10.asc", "1 0");
    let flags = "--slices minutes_10.asc --threshold 1 --exits edge --time-unit";
    site.plan(&format!("{flags} min"));
    site.refuses(&format!("{flags} h"), &["minutes_10.asc"]);
    site.grid("road.asc", (0.0, 0.0), 10.0, "1 1 1");
    for name in ["time(s)", "ElapsedSec", "Elapsed_Mi"] {
        let ring = json!([[[1, 1], [9, 1], [9, 9], [1, 1]]]);
        site.features("fire.json", &[("Polygon", ring, json!({name: 5}))]);
        let flags = "--walkable road.asc --exits edge --perimeters fire.json --time-unit h";
        site.refuses(
            &format!("{flags} --time-attribute {name}"),
            &["--time-unit"],
        );
    }
}

#[test]
fn a_unit_among_a_sidecars_metadata_and_a_capital_in_a_name_count() {
    let site = Site::new();
    row(&site, "a.asc", "50 60 70");
    let metadata = r#"<Metadata><MDI key="units">min</MDI></Metadata>"#;
    let band = format!(r#"<PAMRasterBand band="1">{metadata}</PAMRasterBand>"#);
    site.file("a.asc.aux.xml", format!("<PAMDataset>{band}</PAMDataset>"));
    site.refuses(ARRIVAL, &["a.asc", "--time-unit"]);
    row(&site, "d_10M.asc", "1 0");
    site.refuses(
        "--slices d_10M.asc --threshold 1 --exits edge --time-unit h",
        &["d_10M.asc"],
    );
}

#[test]
fn a_unit_anywhere_in_a_name_counts() {
    let site = Site::new();
    row(&site, "a.asc", "50 60 70");
    let people = "x,y,speed_kmh_mean,delay_min_night\n400005,5000005,1.8,0.5\n";
    let columns = "--speed-column speed_kmh_mean --delay-column delay_min_night";
    let flags = "--arrival a.asc --time-unit s --exits 400015,5000005 --people p.csv";
    site.file("p.csv", people)
        .plan(&format!("{flags} {columns}"));
    assert_eq!(site.column("escape_s"), "50.000");

    let band = r#"<PAMRasterBand band="1"><Description>Arrival (s)</Description></PAMRasterBand>"#;
    site.file("a.asc.aux.xml", format!("<PAMDataset>{band}</PAMDataset>"));
    for name in ["toa_sec_v2.asc", "walk_kmh.asc", "ros_m_s.asc"] {
        row(&site, name, "1 2 2");
    }
    for (flags, is_hopeful) in [
        ("--arrival a.asc --time-unit min", true),
        ("--arrival a.asc --time-unit s", false),
        ("--arrival toa_sec_v2.asc --time-unit h", true),
        ("--speed walk_kmh.asc", true),
        (
            "--spread ros_m_s.asc --ignite 400005,5000005 --spread-unit m/min",
            true,
        ),
        (
            "--spread ros_m_s.asc --ignite 400005,5000005 --spread-unit m/s",
            false,
        ),
    ] {
        let flags = format!("{flags} --exits edge");
        assert_eq!(warns(&site, &flags, "another unit"), is_hopeful, "{flags}");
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
fn a_flag_that_drops_a_studys_closures() {
    let site = Site::new();
    row(&site, "ground.asc", "1 1 1");
    row(&site, "shut.asc", "0 1 0");
    let study = "walkable = 'ground.asc'\nexits = 'edge'\n";
    for (closed, is_dropped) in [("", false), ("closed = 'shut.asc'", true)] {
        site.file("s.toml", format!("{study}{closed}"));
        assert_eq!(
            warns(&site, "s.toml --closed shut.asc", "replaces"),
            is_dropped
        );
    }
    site.file("s.toml", format!("{study}cell-size = 10\ncell_size = 10"));
    site.refuses("s.toml", &["s.toml", "cell-size", "twice"]);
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
fn walkers_at_the_speed_of_cars() {
    let site = Site::new();
    row(&site, "a.asc", "5 60");
    for (speed, is_fast) in [("50km/h", true), ("12km/h", false)] {
        let flags = format!("{ARRIVAL} --speed {speed}");
        assert_eq!(warns(&site, &flags, "--by car"), is_fast);
    }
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
fn a_pace_is_no_speed() {
    let site = Site::new();
    row(&site, "a.asc", "5 60");
    site.file("people.csv", "x,y,pace_min_km\n400005,5000005,12\n");
    let flags = format!("{ARRIVAL} --people people.csv");
    assert!(warns(&site, &flags, "pace_min_km is not used"));
    site.refuses(
        &format!("{flags} --speed-column pace_min_km"),
        &["convert it"],
    );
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
fn a_shelter_that_is_listed_as_closed() {
    let (site, flags) = (Site::new(), format!("{ARRIVAL} --refuges r.csv"));
    row(&site, "a.asc", "50 60 70");
    for (status, is_shut) in [("OPEN", false), ("CLOSED", true), ("Full", true)] {
        site.file(
            "r.csv",
            format!("x,y,shelter_status\n400005,5000005,{status}\n"),
        );
        assert_eq!(warns(&site, &flags, "seems to close 1 row"), is_shut);
    }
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
fn rows_that_a_file_loses() {
    let (site, flags) = (Site::new(), format!("{ARRIVAL} --people"));
    row(&site, "a.asc", "50 60 70");
    site.file("p.csv", "x,y,street\n1,2,Main\n1,2,\"\n1,2,\"\n1,2,High\n");
    site.refuses(&format!("{flags} p.csv"), &["line 3", "quote"]);
    let part = json!({"type": "FeatureCollection", "features": [], "properties": {"exceededTransferLimit": true}});
    site.file("p.json", part.to_string());
    assert!(warns(
        &site,
        &format!("{flags} p.json"),
        "left features out"
    ));
}
