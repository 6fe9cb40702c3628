//! Rows, columns and keys that may be passed over.

use serde_json::json;

use super::{ARRIVAL, Site, row, warns};

#[test]
fn blanks_and_columns_that_are_passed_over() {
    let (site, flags) = (Site::new(), format!("{ARRIVAL} --people p.csv"));
    row(&site, "a.asc", "50 60 70");
    for (columns, cells, words) in [
        ("delay_s", "", "without a delay"),
        ("delay_min", "0.02083", "may be in days"),
        ("adults", "4", "adults"),
        ("leave_min", "4", "leave_min"),
        ("walk_kmh", "2", "walk_kmh"),
        ("residents,visitors", "40,4", "visitors"),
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
fn a_shelter_that_is_listed_as_closed() {
    let (site, flags) = (Site::new(), format!("{ARRIVAL} --refuges r.csv"));
    row(&site, "a.asc", "50 60 70");
    for (status, is_shut) in [("OPEN", false), ("CLOSED", true), ("Full", true)] {
        site.file(
            "r.csv",
            format!("x,y,shelter_status\n400005,5000005,{status}\n"),
        );
        assert_eq!(warns(&site, &flags, "may close 1 row"), is_shut);
    }
}

#[test]
fn rows_that_a_file_loses() {
    let (site, flags) = (Site::new(), format!("{ARRIVAL} --people"));
    row(&site, "a.asc", "50 60 70");
    site.file("p.csv", "x,y,street\n1,2,Main\n1,2,\"\n1,2,\"\n1,2,High\n");
    site.refuses(&format!("{flags} p.csv"), &["line 3", "quote"]);
    let part = json!({"type": "FeatureCollection", "features": [], "properties": {"exceededTransferLimit": true}});
    let page = json!({"type": "FeatureCollection", "features": [], "links": [{"rel": "next"}]});
    for part in [part, page] {
        site.file("p.json", part.to_string());
        assert!(warns(
            &site,
            &format!("{flags} p.json"),
            "left features out"
        ));
    }
}

#[test]
fn a_second_column_that_fills_the_blanks_of_a_named_one() {
    let site = Site::new();
    row(&site, "a.asc", "50 60 70");
    let flags = format!("{ARRIVAL} --people p.csv --delay 1s --delay-column delay_s");
    for (own, is_doubted) in [("", true), ("5", false)] {
        site.file(
            "p.csv",
            format!("x,y,delay_s,delay_min\n400005,5000005,{own},30\n"),
        );
        assert_eq!(warns(&site, &flags, "delay_min is not used"), is_doubted);
    }
}

#[test]
fn shapes_in_a_column_and_pages_that_were_not_fetched() {
    let site = Site::new();
    row(&site, "a.asc", "50 60 70");
    for (shape, is_doubted) in [("POLYGON ((0 0, 1 1, 1 0))", true), ("POINT (0 0)", false)] {
        site.file("c.csv", format!("WKT,x,y\n\"{shape}\",400005,5000005\n"));
        assert_eq!(
            warns(&site, &format!("{ARRIVAL} --closed c.csv"), "only a point"),
            is_doubted
        );
    }
    for (matched, is_doubted) in [
        (json!(9), true),
        (json!(0), false),
        (json!("unknown"), false),
    ] {
        let page = json!({"type": "FeatureCollection", "features": [], "numberMatched": matched});
        site.file("p.json", page.to_string());
        assert_eq!(
            warns(
                &site,
                &format!("{ARRIVAL} --people p.json"),
                "left features out"
            ),
            is_doubted
        );
    }
}

#[test]
fn a_head_count_in_thousands_and_a_speed_with_half_a_unit() {
    let (site, flags) = (Site::new(), format!("{ARRIVAL} --people p.csv"));
    row(&site, "a.asc", "50 60 70");
    for (other, is_doubted) in [("350", true), ("0.5", false)] {
        site.file(
            "p.csv",
            format!("x,y,people\n400005,5000005,1.200\n400005,5000005,{other}\n"),
        );
        assert_eq!(warns(&site, &flags, "not as thousands"), is_doubted);
    }
    for (name, is_doubted) in [("speed_ft", true), ("speed_fts", false)] {
        site.file("p.csv", format!("x,y,{name}\n400005,5000005,2\n"));
        let flags = format!("{flags} --speed-column {name}");
        assert_eq!(warns(&site, &flags, "another unit"), is_doubted);
    }
}

#[test]
fn coordinates_that_may_be_another_places_are_doubted() {
    let (site, flags) = (Site::new(), format!("{ARRIVAL} --people p.csv"));
    row(&site, "a.asc", "50 60 70");
    site.file(
        "p.csv",
        "geometry,NEAR_X,NEAR_Y\nPOINT (0 0),400005,5000005\n",
    );
    let warnings = site.plan(&flags).err;
    assert!(
        warnings.contains("start at NEAR_X") && warnings.contains("column geometry"),
        "{warnings}"
    );
}

#[test]
fn a_short_chinese_header_does_not_pass_for_western_text() {
    let site = Site::new();
    row(&site, "a.asc", "9 900 900");
    site.file("p.csv", b"x,y,\xc8\xcb\xbf\xda\n400015,5000005,7\n");
    assert!(warns(
        &site,
        &format!("{ARRIVAL} --people p.csv"),
        "give --encoding"
    ));
}

#[test]
fn a_table_with_nul_bytes_is_called_damaged() {
    let site = Site::new();
    row(&site, "a.asc", "9 900 900");
    site.file("p.csv", "x,y\n400015,5000005\n\0\0");
    site.refuses(
        &format!("{ARRIVAL} --people p.csv"),
        &["p.csv", "NUL bytes"],
    );
}

#[test]
fn a_system_that_a_table_names_is_doubted_unless_it_is_in_use() {
    let site = Site::new();
    row(&site, "a.asc", "9 900 900");
    for (columns, cell, is_doubted) in [
        ("x_nad27,y_nad27,n", "1", true),
        ("x,y,geodeticDatum", "NAD27", true),
        ("x,y,epsg", "26710", true),
        ("x_epsg26710,y_epsg26710,n", "1", true),
        ("x,y,coord_datum_cd", "North American Datum 1927", true),
        ("x,y,crs", "+init=epsg:26710", true),
        ("x,y,crs", "EPSG 32610", false),
        ("x,y,crs_score", "2154", false),
        ("x,y,epsg", "32610.0", false),
        ("x,y,datum", "WGS84", false),
        ("x,y,Datum", "14.08.2024", false),
    ] {
        site.file("p.csv", format!("{columns}\n400015,5000005,{cell}\n"));
        let flags = "--arrival a.asc --time-unit s --exits edge --people p.csv --crs EPSG:32610";
        let warnings = site.plan(flags).err;
        assert_eq!(
            warnings.contains("name another"),
            is_doubted,
            "{columns} {warnings}"
        );
    }
}
