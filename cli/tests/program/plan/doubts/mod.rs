//! Inputs that may mean something worse than they are read as.

mod ground;
mod hazard;
mod tables;
mod times;
mod units;

use super::Site;

const ARRIVAL: &str = "--arrival a.asc --time-unit s --exits edge --crs EPSG:32633";

fn row(site: &Site, name: &str, values: &str) {
    site.grid(name, (400_000.0, 5_000_000.0), 10.0, values);
}

fn warns(site: &Site, flags: &str, words: &str) -> bool {
    site.plan(flags).err.contains(words)
}
