//! A file that holds several rasters, taken as slices or as runs.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::Raster;
use super::geotiff::Tiff;
use super::netcdf::Variable;
use crate::format::Format;
use crate::time::{self, Stamp};
use crate::{Source, part};

/// After a file, this takes every band or page.
const ALL: &str = "*";

/// What the rasters of a series stand for.
#[derive(Clone, Copy, PartialEq)]
pub enum Along {
    Time,
    Runs,
}

/// One raster of a series. Its cells are read only when they are asked for.
#[derive(Clone, Debug)]
pub struct Member {
    pub layer: Source,
    /// The time that its file gives it.
    pub stamp: Option<Stamp>,
    /// Whether its file gives it a time, even one that cannot be read.
    pub is_timed: bool,
    /// What its file calls that time.
    pub time_name: String,
    /// A band's own name.
    pub label: Option<String>,
    /// Whether it is a whole file or band as the user named it, and not one of several.
    pub is_alone: bool,
}

impl Member {
    pub(crate) fn alone(layer: &Source, stamp: Option<Stamp>) -> Self {
        Self {
            layer: layer.clone(),
            stamp,
            is_timed: stamp.is_some(),
            time_name: String::new(),
            label: None,
            is_alone: true,
        }
    }

    fn among(
        name: String,
        stamp: Option<Stamp>,
        read: impl Fn() -> Result<Raster> + Send + Sync + 'static,
    ) -> Self {
        Self {
            layer: Source::Raster(name, Arc::new(read)),
            stamp,
            is_timed: stamp.is_some(),
            time_name: String::new(),
            label: None,
            is_alone: false,
        }
    }
}

pub(crate) fn members(layer: &Source, along: Along) -> Result<Vec<Member>> {
    let (path, name) = part::split(layer.name());
    match Format::of(path)? {
        Format::GeoTiff => of_tiff(layer, path, name, along),
        Format::NetCdf => of_netcdf(layer, path, name, along),
        _ => Ok(vec![Member::alone(layer, None)]),
    }
}

fn of_tiff(layer: &Source, path: &Path, name: Option<&str>, along: Along) -> Result<Vec<Member>> {
    let tiff = Arc::new(Tiff::open_series(path)?);
    let bands = tiff.candidates();
    // Bands may as well be different quantities, so they are runs only if the user says so.
    if name != Some(ALL) && (name.is_some() || along == Along::Runs || bands.len() < 2) {
        let hint = |error| match (name, along) {
            (None, Along::Runs) => {
                anyhow::anyhow!("{error}, or take each as a run with FILE:{ALL}")
            }
            _ => error,
        };
        let band = tiff.choose(name).map_err(hint)?;
        let mut member = lone_band(layer, band, tiff.name(band));
        // A file of one band is still timed by its own name, which counts from the user's time 0.
        member.is_timed |= tiff.copied_time(band).is_some();
        return Ok(vec![member]);
    }
    tiff.check_series()?;
    let names = bands
        .iter()
        .map(|&band| tiff.name(band).unwrap_or_default());
    let is_doubtful = time::are_padded_clock_times(names);
    let member = |band: usize| {
        let (tiff, name) = (
            Arc::clone(&tiff),
            format!("{}:#{}", path.display(), band + 1),
        );
        let stamp = tiff.name(band).and_then(Stamp::parse);
        let stamp = stamp.filter(|_| !is_doubtful).or(tiff.copied_time(band));
        Member {
            label: tiff.name(band).map(str::to_owned),
            ..Member::among(name, stamp, move || tiff.read(band))
        }
    };
    Ok(bands.into_iter().map(member).collect())
}

/// A bare number may as well be the band's position, or repeat the number in its file's name.
fn lone_band(layer: &Source, band: usize, name: Option<&str>) -> Member {
    match name.and_then(Stamp::parse) {
        Some(Stamp::Bare(number)) => Member {
            is_timed: number != (band + 1) as f64
                && !layer.to_string().contains(&number.to_string()),
            ..Member::alone(layer, None)
        },
        stamp => Member {
            label: name.map(str::to_owned),
            ..Member::alone(layer, stamp)
        },
    }
}

fn of_netcdf(layer: &Source, path: &Path, name: Option<&str>, along: Along) -> Result<Vec<Member>> {
    let variable = Arc::new(Variable::open(path, name, along == Along::Time)?);
    let stamps = match along {
        Along::Time => variable.stamps()?,
        Along::Runs => Vec::new(),
    };
    let time_name = variable.time_name();
    if let Ok(step) = variable.only_step() {
        return Ok(vec![Member {
            time_name,
            is_timed: !stamps.is_empty(),
            ..Member::alone(layer, stamps.get(step).copied().flatten())
        }]);
    }
    ensure!(
        along == Along::Time || !variable.changes_with_time(),
        "{} changes with time, so it is not one arrival time for each cell; give it as slices, or \
         pick one step as FILE:{0}:NUMBER",
        variable.name()
    );
    let member = |step: usize| {
        let variable = Arc::clone(&variable);
        let name = format!("{}:{}:{}", path.display(), variable.name(), step + 1);
        let stamp = stamps.get(step).copied().flatten();
        Member {
            time_name: time_name.clone(),
            ..Member::among(name, stamp, move || variable.read(step))
        }
    };
    Ok((0..variable.steps()).map(member).collect())
}
