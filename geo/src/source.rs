//! Where a layer comes from: a file, or values that the caller holds.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::anyhow;
use serde::{Serialize, Serializer};

use crate::crs::Crs;
use crate::format::Format;
use crate::raster::{self, Along, Member, Raster};
use crate::vector::{self, Features, Hints};
use crate::{Error, part};

/// Makes a raster when it is needed, so that a long series is never in memory at once.
pub type Loader = Arc<dyn Fn() -> anyhow::Result<Raster> + Send + Sync>;

/// Messages call it by its name, which is a file's path. Two with one name are the same layer.
#[derive(Clone)]
pub enum Source {
    /// A path, or `FILE:NAME` for one layer, variable, band or sheet of a file.
    File(PathBuf),
    Raster(String, Loader),
    Features(String, Arc<Features>),
}

impl Source {
    pub fn name(&self) -> &Path {
        match self {
            Self::File(path) => path,
            Self::Raster(name, _) | Self::Features(name, _) => Path::new(name),
        }
    }

    /// The file, without any `:NAME`.
    pub fn path(&self) -> Option<&Path> {
        matches!(self, Self::File(_)).then(|| part::split(self.name()).0)
    }

    /// Whether it holds features rather than cells.
    pub fn is_vector(&self) -> Result<bool, Error> {
        match self {
            Self::File(whole) => Ok(self.named(Format::of(part::split(whole).0))?.is_vector()),
            Self::Raster(..) => Ok(false),
            Self::Features(..) => Ok(true),
        }
    }

    /// Values in `nodata` are treated like the raster's own nodata.
    pub fn raster(&self, nodata: &[f64]) -> Result<Raster, Error> {
        let read = match self {
            Self::File(whole) => {
                let (path, name) = part::split(whole);
                raster::read(path, name)
            }
            Self::Raster(_, load) => load(),
            Self::Features(..) => Err(anyhow!("these are features, where a raster is needed")),
        };
        Ok(self.named(read)?.without(nodata))
    }

    /// The rasters that it holds, as slices or as runs. Most formats hold one.
    pub fn members(&self, along: Along) -> Result<Vec<Member>, Error> {
        match self {
            Self::File(_) => self.named(raster::series::members(self, along)),
            _ => Ok(vec![Member::alone(self, None)]),
        }
    }

    /// The system that a raster states. A file's cells are not read for it.
    pub fn raster_crs(&self) -> Result<Option<Crs>, Error> {
        match self {
            Self::File(whole) => {
                let (path, name) = part::split(whole);
                self.named(raster::stated_crs(path, name))
            }
            _ => Ok(self.raster(&[])?.crs),
        }
    }

    pub fn features<'a>(&self, hints: impl Into<Hints<'a>>) -> Result<Features, Error> {
        let hints = hints.into();
        let read = match self {
            Self::File(whole) => {
                let (path, name) = part::split(whole);
                vector::read(path, name, hints)
            }
            Self::Features(_, features) => vector::frame::read(features, hints.coordinates),
            Self::Raster(..) => Err(anyhow!("this is a raster, where features are needed")),
        };
        self.named(read.and_then(vector::finished))
    }

    fn named<T>(&self, result: anyhow::Result<T>) -> Result<T, Error> {
        result.map_err(|cause| Error::new(self.name(), cause))
    }
}

impl<P: AsRef<Path> + ?Sized> From<&P> for Source {
    fn from(path: &P) -> Self {
        Self::File(path.as_ref().to_owned())
    }
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name().display().fmt(f)
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name().fmt(f)
    }
}

impl Serialize for Source {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.name().serialize(serializer)
    }
}
