//! Results as the inputs of another study.

use super::Site;

const ROAD: &str = "--walkable road.asc --exits 35,5 --from 5,5 --time-unit s";

/// A site where `again.tif` is the arrival of a first study with these flags.
fn after(flags: &str) -> Site {
    let site = Site::new();
    site.grid("road.asc", (0.0, 0.0), 10.0, "1 1 1 1")
        .grid("whole.asc", (0.0, 0.0), 10.0, "500 60 _ _")
        .grid("east.asc", (10.0, 0.0), 10.0, "60 _ _")
        .grid("askew.asc", (5.0, 0.0), 10.0, "500 _ _ _")
        .plan(&format!("{ROAD} {flags}"));
    std::fs::rename(site.path("out/arrival.tif"), site.path("again.tif")).unwrap();
    site
}

#[test]
fn it_reads_as_it_was_written_and_a_margins_negative_times_as_taken() {
    for (margin, times) in [("0s", "500 60 inf inf"), ("100s", "400 0 inf inf")] {
        let site = after(&format!("--arrival whole.asc --margin {margin}"));
        site.plan(&format!("{ROAD} --arrival again.tif"));
        assert_eq!(site.picture("arrival.tif"), times);
    }
}

#[test]
fn it_is_not_read_in_another_unit() {
    let flags = ROAD.replace("--time-unit s", "--time-unit min");
    after("--arrival whole.asc").refuses(
        &format!("{flags} --arrival again.tif"),
        &["again.tif", "--time-unit s"],
    );
}

#[test]
fn unknown_ground_never_comes_back_as_known() {
    for hazard in [
        "east.asc",
        "east.asc --horizon 1h --margin 0.1s",
        "east.asc whole.asc",
        "askew.asc --unknown walk",
    ] {
        after(&format!("--arrival {hazard}")).refuses(
            &format!("{ROAD} --arrival again.tif"),
            &["again.tif", "unknown ground"],
        );
    }
}

#[test]
fn a_copy_that_gdal_converted_and_gave_nodata_is_refused_too() {
    let item = "<MDI key=\"TIFFTAG_IMAGEDESCRIPTION\">headstart arrival in seconds</MDI>";
    let sidecar = format!("<PAMDataset><Metadata>{item}</Metadata></PAMDataset>");
    after("--arrival whole.asc")
        .file("whole.asc.aux.xml", sidecar)
        .refuses(
            &format!("{ROAD} --arrival whole.asc"),
            &["whole.asc", "unknown ground"],
        );
}

#[test]
fn earlier_answers_in_a_table_of_people_are_marked_as_input() {
    let site = after("--arrival whole.asc east.asc");
    std::fs::rename(site.path("out/people.csv"), site.path("people.csv")).unwrap();
    site.plan(&format!("{ROAD} --arrival whole.asc --people people.csv"));
    let row = &site.people()[0];
    assert!(row.contains_key("escape_share_input") && !row.contains_key("escape_share"));
}
