//! Images, and rasters that are laid on them.

use super::Site;

const WHITE: &str = "P2 4 1 255 255 255 255 255";

#[test]
fn an_image_of_dark_marks_is_doubted_as_exits() {
    let site = Site::new();
    site.file("floor.pgm", WHITE);
    for (pixels, is_doubted) in [("255 255 255 0", true), ("0 0 0 255", false)] {
        site.file("exits.pgm", format!("P2 4 1 255 {pixels}"));
        let warnings = site
            .plan("--walkable floor.pgm --cell-size 1 --exits exits.pgm")
            .err;
        assert_eq!(warnings.contains("light or transparent"), is_doubted);
    }
}

#[test]
fn an_image_with_a_world_file_takes_the_system_of_the_hazard() {
    let site = Site::new();
    site.file("floor.pgm", WHITE)
        .file("floor.wld", "10\n0\n0\n-10\n3100005\n1700005\n");
    site.grid("a.asc", (3_100_000.0, 1_700_000.0), 10.0, "9 9 9 9")
        .file("a.prj", "EPSG:2232");
    let flags = "--walkable floor.pgm --arrival a.asc --time-unit min --speed 1";
    site.plan(&format!(
        "{flags} --from 3100005,1700005 --exits 3100035,1700005"
    ));
    assert_eq!(site.column("escape_s"), "9.144");
    site.file("floor.wld", "0.0001\n0\n0\n-0.0001\n-105\n40\n");
    site.refuses("--walkable floor.pgm --exits edge", &["degrees"]);
}

#[test]
fn a_raster_on_a_map_without_coordinates_must_not_say_otherwise() {
    let site = Site::new();
    site.file("map.txt", "J..E\n")
        .grid("a.asc", (0.0, 0.0), 10.0, "9 9 9 9");
    let flags = "--walkable map.txt --arrival a.asc --time-unit s";
    assert!(site.plan(flags).err.contains("cells are 10 m wide"));
    assert_eq!(site.plan(&format!("{flags} --cell-size 10")).err, "");
}

#[test]
fn control_points_beside_a_raster_are_not_passed_over() {
    let site = Site::new();
    let points =
        r#"<PAMDataset><GCPList><GCP Pixel="0" Line="0" X="9" Y="9"/></GCPList></PAMDataset>"#;
    site.file("floor.pgm", WHITE)
        .file("floor.pgm.aux.xml", points);
    site.refuses(
        "--walkable floor.pgm --cell-size 1 --exits edge",
        &["control points"],
    );
}
