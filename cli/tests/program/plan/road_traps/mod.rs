//! Roads whose tags or shapes could make an answer too hopeful.

mod attributes;
mod closures;
mod copies;
mod crowds;
mod junctions;

use serde_json::{Value, json};

use super::Site;

const STUDY: &str = "--roads roads.geojson --arrival hazard.asc --time-unit s --crs local \
    --by car --speed 10 --exits 350,50";

/// A street along y = 50 to the exit, and other lines.
fn site(hazard: &str, more: &[(Value, Value)]) -> Site {
    let main = (
        json!([[50, 50], [200, 50], [350, 50]]),
        json!({"highway": "residential", "oneway": null}),
    );
    let lines = [&main].into_iter().chain(more);
    let lines = lines.map(|(points, tags)| ("LineString", points.clone(), tags.clone()));
    let site = Site::new();
    site.grid("hazard.asc", (0.0, 0.0), 100.0, hazard)
        .features("roads.geojson", &Vec::from_iter(lines));
    site
}

const LATE: &str = "900 900 900 900 / 900 900 900 900";

/// The status of someone at a place, and the warnings, with these lines beside the street.
fn tried(more: &[(Value, Value)], flags: &str) -> (String, String) {
    let site = site(LATE, more);
    let warnings = site.plan(&format!("{STUDY} {flags}")).err;
    (site.column("status"), warnings)
}
