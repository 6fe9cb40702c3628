//! Rasters: their alignment, their coordinate systems, and what is wrong with them.

use super::Site;

const CORNER: (f64, f64) = (500_000.0, 4_000_000.0);
const ROAD: &str = "--walkable road.asc --speed 1 --exits 500035,4000005";

/// Four cells of 10 m from west to east, with the exit on the last.
fn road() -> Site {
    let site = Site::new();
    site.grid("road.asc", CORNER, 10.0, "1 1 1 1");
    site
}

#[test]
fn a_cell_takes_the_earliest_arrival_and_is_unknown_unless_wholly_covered() {
    let site = road();
    site.grid(
        "fire.asc",
        (500_002.0, 4_000_000.0),
        5.0,
        "9 9 8 _ _ _ _ 4 / 9 9 9 _ _ _ _ _",
    );
    let ran = site.plan(&format!("{ROAD} --arrival fire.asc --time-unit min"));
    assert_eq!(site.picture("arrival.tif"), "540 480 inf 240");
    assert_eq!(site.picture("status.tif"), "5 3 3 3");
    assert!(ran.err.contains("does not cover 1 walkable cell"));
}

#[test]
fn unreached_exits_come_before_the_horizon_and_the_horizon_before_the_margin() {
    let site = road();
    site.grid("fire.asc", CORNER, 10.0, "0 900 _ _");
    site.plan("--walkable road.asc --speed 1 --arrival fire.asc --time-unit s --exits unreached --horizon 10min --margin 30s");
    assert_eq!(site.picture("deadline.tif"), "-30 560 570 570");
}

#[test]
fn the_setback_counts_a_hazard_just_beyond_the_map() {
    let site = road();
    site.grid("fire.asc", (499_990.0, 4_000_000.0), 10.0, "5 _ _ _ _");
    site.plan("--walkable road.asc --speed 1 --arrival fire.asc --time-unit s --exits unreached --setback 30 --from 500005,4000005");
    assert_eq!(site.column("escape_s"), "20.000");
}

#[test]
fn a_pocket_inside_the_hazard_is_warned_of() {
    let site = Site::new();
    site.grid("fire.asc", CORNER, 10.0, "9 9 9 _ / 9 _ 9 _ / 9 9 9 _");
    let ran = site.plan("--arrival fire.asc --time-unit h --exits unreached");
    assert!(
        ran.err
            .contains("1 pocket inside the hazard (1 cell, as at 500015,4000015)"),
        "{}",
        ran.err
    );
    site.grid("fire.asc", CORNER, 10.0, "9 9 9 _ / 9 _ _ _ / 9 9 9 _");
    assert_eq!(
        site.plan("--arrival fire.asc --time-unit h --exits unreached --nodata-means never")
            .err,
        ""
    );
}

#[test]
fn slices_go_in_numeric_order_and_a_cell_arrives_with_the_slice_before() {
    let site = Site::new();
    site.grid("run2_5.asc", CORNER, 10.0, "0.3 0.1 -2 0 _ _");
    site.grid("run2_20.asc", CORNER, 10.0, "0 0.3 _ 0.29 _ 0");
    site.grid("run2_100.asc", CORNER, 10.0, "0 0 4 _ _ _");
    let flags = "--slices run2_100.asc run2_20.asc run2_5.asc --threshold 0.3 --time-unit min --exits unreached";
    assert!(
        site.plan(&format!("{flags} --nodata-means never"))
            .err
            .contains("still gains ground")
    );
    assert_eq!(site.picture("arrival.tif"), "0 300 1200 inf inf inf");
    let ran = site.plan(&flags.replace("unreached", "500015,4000005"));
    assert!(
        ran.err
            .contains("for 1 cell from the start, and for 3 cells from some later time"),
        "{}",
        ran.err
    );
    assert_eq!(site.picture("arrival.tif"), "0 300 300 1200 _ 1200");
    assert_eq!(site.picture("status.tif"), "2 3 3 3 5 5");
    site.grid("run2_05.asc", CORNER, 10.0, "0 0 0 0 0 0");
    site.refuses(
        &flags.replace("--slices", "--slices run2_05.asc"),
        &["run2_05.asc", "both timed 5"],
    );
}

#[test]
fn a_negative_arrival_must_be_declared() {
    let site = road();
    site.grid("fire.asc", CORNER, 10.0, "-1 50 -2 _");
    let flags = format!("{ROAD} --arrival fire.asc --time-unit s --nodata -2");
    site.refuses(
        &flags,
        &["fire.asc", "500005,4000005", "--nodata -1", "--burnt -1"],
    );
    site.plan(&format!("{flags} --burnt -1"));
    assert_eq!(site.picture("arrival.tif"), "0 50 inf inf");
}

#[test]
fn slopes_slow_the_climb_and_missing_heights_are_not_walked() {
    let site = road();
    site.grid("dem.asc", CORNER, 10.0, "_ 0 1 2");
    let ran = site.plan(&format!("{ROAD} --dem dem.asc --from 500015,4000005"));
    assert_eq!(
        site.column("escape_s"),
        format!("{:.3}", 20.0 * 0.35f64.exp())
    );
    assert_eq!(site.picture("status.tif"), "0 4 4 4");
    assert!(ran.err.contains("no elevation for 1 walkable cell"));
}

#[test]
fn cells_in_feet_are_converted_and_the_system_is_kept() {
    let site = Site::new();
    site.grid("road.asc", (7_600_000.0, 680_000.0), 100.0, "1 1")
        .file("road.prj", "EPSG:2913");
    let flags = "--speed 1 --exits 7600150,680050 --from 7600050,680050";
    site.plan(&format!("--walkable road.asc {flags}"));
    assert_eq!(site.column("escape_s"), "30.480");
    std::fs::rename(site.path("out/status.tif"), site.path("road.tif")).unwrap();
    site.plan(&format!("--walkable road.tif {flags}"));
    assert_eq!(site.column("escape_s"), "30.480");
    assert_eq!(site.json("summary.json")["map"]["crs"], "EPSG:2913");
}

#[test]
fn errors_name_the_file_and_the_cause() {
    let site = road();
    site.grid("far.asc", (500_040.0, 4_000_000.0), 10.0, "1 1")
        .grid("slow.asc", CORNER, 10.0, "1 -1 1 1");
    site.file(
        "cut.asc",
        "ncols 4\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2",
    )
    .file("cut.tif", "II*\0\x08\0\0\0\x09");
    site.refuses(&format!("{ROAD} --arrival road.asc"), &["--time-unit"]);
    site.refuses(&format!("{ROAD} --delay 10"), &["needs a unit"]);
    site.refuses(
        &format!("{ROAD} --arrival far.asc --time-unit s"),
        &["far.asc", "does not overlap"],
    );
    site.refuses(&format!("{ROAD} --dem cut.asc"), &["cut.asc", "cut short"]);
    site.refuses(&format!("{ROAD} --dem cut.tif"), &["cut.tif", "cut short"]);
    site.refuses(&format!("{ROAD} --dem absent.tif"), &["absent.tif"]);
    site.refuses("--speed slow.asc --exits edge", &["slow.asc", "negative"]);
    site.refuses(
        "--walkable road.asc --exits 500100,4000005",
        &["no walkable exit on road.asc", "off the map"],
    );
    site.refuses("--walkable road.asc --exits 4000005,500035", &["swapped"]);
    site.grid("wet.asc", CORNER, 10.0, "_ 0 0 1");
    site.refuses(
        &format!("{ROAD} --ignite 500005,4000005 --spread wet.asc --spread-unit ch/h"),
        &["cannot spread"],
    );
    assert!(!site.path("out").exists());
}

#[test]
fn a_setback_wider_than_the_map_sees_as_far_as_it_says() {
    let site = road();
    site.grid(
        "fire.asc",
        (499_940.0, 4_000_000.0),
        10.0,
        "5 _ _ _ _ _ _ _ _ _",
    );
    let flags = "--walkable road.asc --speed 1 --arrival fire.asc --time-unit s --exits unreached --from 500005,4000005";
    site.plan(&format!("{flags} --setback 80"));
    assert_eq!(site.column("escape_s"), "20.000");
    site.refuses(&format!("{flags} --setback 1e29"), &["--setback is wider"]);
    site.refuses(
        &format!("{flags} --standoff 1e29"),
        &["--standoff is wider"],
    );
}

#[test]
fn undeclared_nodata_is_no_exit_and_no_door() {
    let site = road();
    site.grid("mask.asc", CORNER, 10.0, "-1 -1 -1 1");
    for flag in ["--exits", "--refuges", "--open"] {
        site.refuses(
            &format!("{ROAD} {flag} mask.asc"),
            &["mask.asc", "-1", "nodata"],
        );
    }
}

#[test]
fn declared_nodata_is_a_value_after_the_scale() {
    use tiff_core::{Tag, TagValue};
    let site = road();
    let scale =
        TagValue::Ascii(r#"<GDALMetadata><Item role="scale">0.5</Item></GDALMetadata>"#.into());
    let image = tiff_writer::ImageBuilder::new(4, 1)
        .sample_type::<u8>()
        .strips(1);
    let file = std::fs::File::create(site.path("fire.tif")).unwrap();
    let mut writer = tiff_writer::TiffWriter::new(file, Default::default()).unwrap();
    let image = writer.add_image(image.tag(Tag::new(42112, scale))).unwrap();
    writer
        .write_block(&image, 0, &[20u8, 100, 200, 200])
        .unwrap();
    writer.finish().unwrap();
    site.plan(&format!(
        "{ROAD} --arrival fire.tif --time-unit s --nodata 100"
    ));
    assert_eq!(site.picture("arrival.tif"), "10 50 inf inf");
}

#[test]
fn a_slices_name_may_not_contradict_the_time_unit() {
    let site = road();
    site.grid("at_90s.asc", CORNER, 10.0, "0 0 0 0")
        .grid("at_2min.asc", CORNER, 10.0, "1 0 0 0");
    let flags = format!("{ROAD} --slices at_90s.asc at_2min.asc --threshold 1 --time-unit min");
    site.refuses(&flags, &["at_90s.asc", "--time-unit"]);
}

#[test]
fn a_refuge_beyond_the_grid_does_not_shelter_the_cell_beside_it() {
    let site = road();
    site.grid("wave.asc", CORNER, 10.0, "50 50 50 50");
    let flags = "--walkable road.asc --arrival wave.asc --time-unit s --from 500035,4000005";
    for (x, deadline) in [(500_035, "inf"), (500_055, "50.000")] {
        site.plan(&format!("{flags} --refuges {x},4000005"));
        assert_eq!(site.column("deadline_s"), deadline);
    }
}

#[test]
fn no_exit_lies_in_a_hazard_beyond_the_grid() {
    let site = road();
    site.grid("wave.asc", CORNER, 10.0, "_ _ _ _ 1 1");
    let flags = "--walkable road.asc --arrival wave.asc --time-unit s --from 500015,4000005";
    for kind in ["--exits", "--refuges"] {
        let beyond = format!("{flags} {kind} 500055,4000005");
        site.refuses(&beyond, &["the hazard also leaves the map"]);
        site.plan(&format!("{flags} {kind} 500040,4000005"));
        assert_eq!(site.column("status"), "escapes");
    }
}

#[test]
fn a_nodata_of_zero_and_an_idle_setback_are_warned_of() {
    let site = road();
    site.file(
        "fire.asc",
        "ncols 4 nrows 1 xllcorner 500000 yllcorner 4000000 cellsize 10 nodata_value 0 0 50 60 70",
    );
    let warnings = site
        .plan(&format!(
            "{ROAD} --arrival fire.asc --time-unit s --setback 5"
        ))
        .err;
    assert!(
        warnings.contains("declares 0 as nodata") && warnings.contains("--setback does nothing")
    );
}
