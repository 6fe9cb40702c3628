//! The `.aux.xml` file in which GDAL and ArcGIS keep what was said of a raster after it was saved.
//!
//! It overrules the raster itself. Unread, it would leave nodata to be walked on, or times to be
//! taken at the wrong scale, while a GIS shows them rightly.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use super::bands::{Notes, role_of};
use super::georeference::{from_transform, six_numbers};
use super::xml;
use crate::GridSpec;
use crate::crs::Crs;
use crate::files::{appendix, named, read_whole};
use crate::format::Format;
use crate::text;

#[derive(Clone, Debug, Default)]
pub struct Sidecar {
    /// By their numbers from 0.
    bands: BTreeMap<usize, Notes>,
    /// What is said of every band.
    pub shared: Notes,
    pub crs: Option<Crs>,
    pub transform: Option<[f64; 6]>,
    pub has_control_points: bool,
    /// A TIFF's description, which goes here when GDAL converts it to a format without one.
    pub description: String,
}

impl Sidecar {
    pub fn of(raster: &Path, format: Format) -> Result<Self> {
        let Some(path) = appendix(raster, "aux.xml") else {
            return Ok(Self::default());
        };
        // Of an ESRI ASCII grid, GDAL asks the sidecar only for the scale and the offset.
        let overrules = format != Format::EsriAscii;
        named(&path, || {
            Self::parse(&text::decode(&read_whole(&path)?), overrules)
        })
    }

    /// What is said of each page of a TIFF, by its number from 0.
    pub fn of_pages(raster: &Path) -> Result<BTreeMap<usize, Self>> {
        let Some(path) = appendix(raster, "aux.xml") else {
            return Ok(BTreeMap::new());
        };
        named(&path, || {
            let text = text::decode(&read_whole(&path)?).into_owned();
            let mut pages = BTreeMap::from([(0, Self::parse(&text, true)?)]);
            for part in xml::elements(&xml::root(&text, "PAMDataset")?) {
                let part = part?;
                if let ("Subdataset", Some(page)) = (part.name(), from_zero(&part, "name")) {
                    pages.insert(page, Self::parse(&part.content, true)?);
                }
            }
            Ok(pages)
        })
    }

    pub fn band(&self, band: usize) -> Notes {
        self.bands.get(&band).cloned().unwrap_or_default()
    }

    fn parse(text: &str, overrules: bool) -> Result<Self> {
        let mut found = Self::default();
        for part in xml::elements(&xml::root(text, "PAMDataset")?) {
            let part = part?;
            match part.name().to_ascii_lowercase().as_str() {
                "srs" if overrules && !part.text()?.is_empty() => {
                    found.crs = Some(Crs::parse(&part.text()?)?);
                }
                "geotransform" if overrules => {
                    found.transform = Some(six_numbers(part.text()?.split(','))?);
                }
                "gcplist" => found.has_control_points = true,
                "metadata" if overrules && part.has("domain", "xml:ESRI") => {
                    found.has_control_points |= part.content.contains("<SourceGCPs");
                    found.crs = found.crs.or(esri_system(&part.content)?);
                }
                "metadata" => {
                    found.description += &description(&part.content)?;
                    take_metadata(&mut found.shared, &part.content)?;
                }
                "pamrasterband" => {
                    if let Some(band) = from_zero(&part, "band") {
                        found.bands.insert(band, notes(&part.content, overrules)?);
                    }
                }
                _ => {}
            }
        }
        Ok(found)
    }

    /// Where the sidecar puts these cells, or else where they are.
    pub fn place(&self, own: GridSpec) -> Result<GridSpec> {
        self.transform.map_or(Ok(own), |transform| {
            from_transform(own.rows, own.cols, transform)
        })
    }
}

/// ArcGIS keeps the system in a part of its own.
fn esri_system(metadata: &str) -> Result<Option<Crs>> {
    let mut content = metadata.to_owned();
    for name in ["GeodataXform", "SpatialReference", "WKT"] {
        let children: Vec<_> = xml::elements(&content).collect::<Result<_>>()?;
        let Some(child) = children.iter().find(|child| child.name() == name) else {
            return Ok(None);
        };
        content = if name == "WKT" {
            child.text()?
        } else {
            child.content.clone()
        };
    }
    (!content.is_empty())
        .then(|| Crs::parse(&content))
        .transpose()
}

fn description(metadata: &str) -> Result<String> {
    for item in xml::elements(metadata) {
        let item = item?;
        if item.has("key", "TIFFTAG_IMAGEDESCRIPTION") {
            return item.text();
        }
    }
    Ok(String::new())
}

fn from_zero(part: &xml::Element, attribute: &str) -> Option<usize> {
    part.attribute(attribute)?
        .parse::<usize>()
        .ok()?
        .checked_sub(1)
}

fn take_metadata(notes: &mut Notes, metadata: &str) -> Result<()> {
    for item in xml::elements(metadata) {
        let item = item?;
        if let Some(role) = item.attribute("key").as_deref().and_then(role_of) {
            notes.take(role, &item)?;
        }
    }
    Ok(())
}

fn notes(band: &str, overrules: bool) -> Result<Notes> {
    let mut notes = Notes::default();
    for part in xml::elements(band) {
        let part = part?;
        if part.name().eq_ignore_ascii_case("metadata") {
            take_metadata(&mut notes, &part.content)?;
        } else if overrules || !part.name().eq_ignore_ascii_case("nodatavalue") {
            notes.take(part.name(), &part)?;
        }
    }
    Ok(notes)
}
