//! Units that names and values suggest.

use serde_json::json;

use super::{ARRIVAL, Site, row, warns};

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
fn walkers_at_the_speed_of_cars() {
    let site = Site::new();
    row(&site, "a.asc", "5 60");
    for (speed, is_fast) in [("50km/h", true), ("12km/h", false)] {
        let flags = format!("{ARRIVAL} --speed {speed}");
        assert_eq!(warns(&site, &flags, "--by car"), is_fast);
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
    site.file("people.csv", "x,y,speed(s/m)\n400005,5000005,2\n");
    site.refuses(
        &format!("{flags} --speed-column speed(s/m)"),
        &["convert it"],
    );
}

#[test]
fn names_that_only_look_like_units_and_delays_in_days() {
    let site = Site::new();
    row(&site, "a.asc", "9 900 900");
    let flags = format!("{ARRIVAL} --people p.csv");
    let table = |column: &str, value: &str| {
        site.file("p.csv", format!("x,y,{column}\n400015,5000005,{value}\n"))
    };
    table("speed_hpms", "4");
    assert!(warns(
        &site,
        &format!("{flags} --speed-column speed_hpms"),
        "is read in m/s"
    ));
    table("delay_s1", "20").refuses(&format!("{flags} --delay-column delay_s1"), &["unit"]);
    for (hours, is_doubted) in [("0.04166666666666666", true), ("0.25", false)] {
        table("delay_h", hours);
        assert_eq!(warns(&site, &flags, "may be in days"), is_doubted);
    }
    site.file("r.csv", "Time after mayor's order,share\n0,0\n30,1\n");
    assert!(warns(
        &site,
        &format!("{flags} --response r.csv"),
        "states no unit"
    ));
}

#[test]
fn a_delay_in_two_units_is_quoted_whole() {
    let site = Site::new();
    row(&site, "a.asc", "9 900 900");
    site.file("p.csv", "x,y,delay\n400015,5000005,1h 30min\n");
    site.refuses(
        &format!("{ARRIVAL} --people p.csv"),
        &["\"1h 30min\"", "like 90s"],
    );
}

#[test]
fn a_unit_in_the_name_of_coordinates_or_of_a_head_count() {
    let site = Site::new();
    row(&site, "a.asc", "9 900 900");
    for (columns, count, words) in [
        ("x_m,y_m,pop_2000", "pop_2000", None),
        ("x_ft,y_ft,n", "n", Some("suggests a unit")),
        ("x,y,Population(%)", "population", Some("read as heads")),
        ("x,y,Pop('000)", "pop000", Some("read as heads")),
        ("x,y,pop_per_km2", "pop_per_km2", Some("read as heads")),
    ] {
        site.file("p.csv", format!("{columns}\n400015,5000005,12\n"));
        let flags = format!("{ARRIVAL} --people p.csv --count-column {count}");
        let warnings = site.plan(&flags).err;
        assert_eq!(warnings.contains("suggests"), words.is_some(), "{warnings}");
        assert!(warnings.contains(words.unwrap_or_default()), "{warnings}");
    }
    // A map with no coordinates counts its cells.
    site.file("hall.txt", "J..E\n")
        .file("p.csv", "x_m,y_m\n0.5,0.5\n");
    assert!(warns(
        &site,
        "--walkable hall.txt --cell-size 0.1 --people p.csv",
        "of 0.1 m"
    ));
}
