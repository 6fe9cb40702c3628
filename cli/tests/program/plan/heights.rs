//! Slopes that the cells or the moves would not see.

use super::Site;

const WALK: &str = "--walkable floor.asc --from 5,15 --exits 45,15 --crs local";

/// Three rows of 10 m cells, all alike.
fn grid(site: &Site, name: &str, row: &str) {
    site.grid(name, (0.0, 0.0), 10.0, &[row; 3].join(" / "));
}

#[test]
fn a_ridge_that_a_move_steps_over() {
    let site = Site::new();
    grid(&site, "floor.asc", "1 1 1 1 1");
    for (heights, moves, is_skipped) in [
        ("0 0 9 0 0", 16, true),
        ("0 0 -9 0 0", 16, true),
        ("0 0 9 0 0", 8, false),
        ("0 0 1 0 0", 16, false),
        ("0 9 18 27 36", 16, false),
    ] {
        grid(&site, "z.asc", heights);
        let warnings = site
            .plan(&format!("{WALK} --dem z.asc --moves {moves}"))
            .err;
        assert_eq!(warnings.contains("ridges"), is_skipped, "{heights}");
    }
    site.grid(
        "z.asc",
        (0.0, 0.0),
        10.0,
        "0 9 0 0 0 / 0 0 9 0 0 / 0 0 0 9 0",
    );
    assert!(
        site.plan(&format!("{WALK} --dem z.asc --moves 8"))
            .err
            .contains("ridges")
    );
}

#[test]
fn heights_that_are_missing_under_someone_or_named_as_feet() {
    let site = Site::new();
    grid(&site, "floor.asc", "0 1 1 1 1");
    grid(&site, "z.asc", "_ 0 0 0 0");
    assert!(
        site.plan(&format!("{WALK} --dem z.asc"))
            .err
            .contains("taken to be flat")
    );
    grid(&site, "dem_ft.asc", "0 0 0 0 0");
    assert!(
        site.plan(&format!("{WALK} --dem dem_ft.asc"))
            .err
            .contains("another unit")
    );
    assert_eq!(
        site.plan(&format!("{WALK} --dem dem_ft.asc --dem-unit ft"))
            .err,
        ""
    );
}

#[test]
fn the_steps_of_a_steep_line_are_no_switchbacks() {
    let site = Site::new();
    let path = serde_json::json!([[2, 1], [29, 27]]);
    site.features("path.json", &[("LineString", path, serde_json::json!({}))]);
    for (heights, is_doubted) in [("0 8 16", true), ("0 2 4", false)] {
        grid(&site, "dem.asc", heights);
        let flags = "--walkable path.json --dem dem.asc --cell-size 10 --from 2,1 --exits 29,27";
        assert_eq!(site.plan(flags).err.contains("switchbacks"), is_doubted);
    }
}
