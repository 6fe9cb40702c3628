//! The pages and bands of a TIFF, and what GDAL has noted of each.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};
use tiff_reader::{Ifd, TiffFile};

use super::band_time::TimeTags;
use super::blocks::explained;
use super::coding::{Coding, term};
use super::geotiff::{
    GDAL_METADATA, GDAL_NODATA, TIE_POINTS, TRANSFORMATION, vertical_coding, words,
};
use super::sidecar::Sidecar;
use super::xml;
use crate::units;

const SUBFILE_TYPE: u16 = 254;
const OLD_SUBFILE_TYPE: u16 = 255;
const PAGE_NAME: u16 = 285;
const EXTRA_SAMPLES: u16 = 338;

/// Bits of the subfile type.
const OVERVIEW: u32 = 1;
const MASK: u32 = 4;

const MAX_IMAGES: usize = 10_000;
const MAX_BANDS: usize = 100_000;

/// The keys whose values may say that a raster holds depths, as GDAL copies them from NetCDF.
const DIRECTION_KEYS: [&str; 2] = ["positive", "standard_name"];

/// Other keys that it copies, whose text is kept as it is.
const TEXT_KEYS: [&str; 3] = ["cell_methods", "long_name", "NETCDF_VARNAME"];

/// What a key of plain metadata states, if that matters. A whole file's keys gain a prefix on their
/// way into NetCDF, and another on their way out.
pub fn role_of(key: &str) -> Option<&str> {
    let key = (key.strip_prefix("NC_GLOBAL#")).map_or(key, |it| it.trim_start_matches("GDAL_"));
    match key {
        _ if units::KEYS.contains(&key) => Some("units"),
        _ if DIRECTION_KEYS.contains(&key) => Some("direction"),
        _ => (TEXT_KEYS.contains(&key) || TimeTags::has_key(key)).then_some(key),
    }
}

pub fn is_downwards(value: &str) -> bool {
    value.eq_ignore_ascii_case("down")
        || value.starts_with("depth")
        || value.starts_with("sea_floor_depth")
}

/// What is said of one band, in the file or in its sidecar.
#[derive(Clone, Debug, Default)]
pub struct Notes {
    pub name: Option<String>,
    /// What GDAL has kept of a NetCDF variable's names.
    pub long_name: Option<String>,
    pub unit: Option<String>,
    pub coding: Coding,
    pub is_alpha: bool,
    pub is_depth: Option<bool>,
    pub cell_methods: Option<String>,
    pub time: TimeTags,
}

pub struct Page {
    pub image: Ifd,
    pub mask: Option<Ifd>,
    /// The page whose tags say where this one lies. Some writers tag only the first.
    pub tagged: usize,
    pub sidecar: Sidecar,
}

pub struct Band {
    pub page: usize,
    pub sample: usize,
    pub notes: Notes,
}

impl Notes {
    /// Keeps an entry of GDAL's, by its name in a TIFF or in a sidecar.
    pub fn take(&mut self, role: &str, item: &xml::Element) -> Result<()> {
        // In a TIFF, GDAL escapes the text twice.
        let text = || anyhow::Ok(Some(xml::unescaped(item.text()?)).filter(|it| !it.is_empty()));
        let slot = match role.to_ascii_lowercase().as_str() {
            "nodatavalue" => &mut self.coding.nodata,
            "scale" => &mut self.coding.scale,
            "offset" => &mut self.coding.offset,
            other => {
                match other {
                    "description" => self.name = text()?,
                    "long_name" => self.long_name = text()?,
                    "netcdf_varname" => self.long_name = self.long_name.take().or(text()?),
                    "cell_methods" => self.cell_methods = text()?,
                    "unittype" => self.unit = text()?,
                    "units" => self.unit = self.unit.take().or(text()?),
                    "colorinterp" => self.is_alpha = item.text()?.eq_ignore_ascii_case("alpha"),
                    "direction" => {
                        // A direction overrules what a name implies.
                        let text = item.text()?.to_lowercase();
                        let stated = ["up", "down"].contains(&&*text).then(|| text == "down");
                        self.is_depth = stated
                            .or(self.is_depth)
                            .or(is_downwards(&text).then_some(true));
                    }
                    _ if TimeTags::has_key(role) => self.time.insert(role, item.text()?),
                    _ => {}
                }
                return Ok(());
            }
        };
        *slot = slot.or(term(role, &item.text()?)?);
        Ok(())
    }

    pub fn names(&self) -> String {
        Vec::from_iter(self.name.iter().chain(&self.long_name).map(String::as_str)).join(" ")
    }

    pub fn or(self, other: Self) -> Self {
        Self {
            name: self.name.or(other.name),
            long_name: self.long_name.or(other.long_name),
            unit: self.unit.or(other.unit),
            coding: self.coding.or(other.coding),
            is_alpha: self.is_alpha || other.is_alpha,
            is_depth: self.is_depth.or(other.is_depth),
            cell_methods: self.cell_methods.or(other.cell_methods),
            time: self.time.or(other.time),
        }
    }
}

/// Every image that is neither an overview nor a mask.
pub fn pages(file: &TiffFile, path: &Path) -> Result<Vec<Page>> {
    let (images, sidecars) = (images(file)?, Sidecar::of_pages(path)?);
    let size = |image: &Ifd| (image.width(), image.height());
    let has_page = images.iter().any(|it| role(it) == 0);
    let mut pages: Vec<Page> = Vec::new();
    for (index, image) in images.into_iter().enumerate() {
        if role(&image) == 0 || !has_page && index == 0 {
            let is_bare = [TIE_POINTS, TRANSFORMATION, GDAL_NODATA, GDAL_METADATA]
                .iter()
                .all(|&tag| image.tag(tag).is_none());
            let follows = is_bare && pages.first().map(|it| size(&it.image)) == Some(size(&image));
            pages.push(Page {
                tagged: if follows { 0 } else { pages.len() },
                sidecar: sidecars.get(&pages.len()).cloned().unwrap_or_default(),
                image,
                mask: None,
            });
        } else if let Some(page) = pages.last_mut()
            && role(&image) == MASK
            && size(&image) == size(&page.image)
        {
            page.mask.get_or_insert(image);
        }
    }
    Ok(pages)
}

/// The images in the file's chain, each followed by any that hang from it.
fn images(file: &TiffFile) -> Result<Vec<Ifd>> {
    let (mut images, mut bytes) = (Vec::new(), 0);
    for image in file.ifds() {
        images.push(image.clone());
        for offset in image.sub_ifd_offsets().unwrap_or_default() {
            let child = file.read_ifd_at_offset(offset).map_err(explained)?;
            // Children that share their tags could otherwise fill memory.
            bytes += child.tags().iter().map(|tag| tag.count).sum::<u64>();
            ensure!(
                images.len() < MAX_IMAGES && bytes <= file.source().len(),
                "its images are over the limit of {MAX_IMAGES}, or larger than the file"
            );
            images.push(child);
        }
    }
    Ok(images)
}

fn role(image: &Ifd) -> u32 {
    let number = |tag| image.tag(tag).and_then(|tag| tag.value.as_u32());
    let old = (number(OLD_SUBFILE_TYPE) == Some(2)).then_some(OVERVIEW);
    number(SUBFILE_TYPE).or(old).unwrap_or(0) & (OVERVIEW | MASK)
}

/// The bands of all the pages, in order.
pub fn bands(pages: &[Page]) -> Result<Vec<Band>> {
    let mut bands = Vec::new();
    for (index, page) in pages.iter().enumerate() {
        let (image, tagged) = (&page.image, &pages[page.tagged].image);
        let count = usize::from(image.samples_per_pixel());
        ensure!(
            bands.len() + count <= MAX_BANDS,
            "it is over the limit of {MAX_BANDS} bands"
        );
        let nodata = words(tagged, GDAL_NODATA).map(|text| term("nodata value", text));
        let (nodata, mut noted) = (nodata.transpose()?.flatten(), noted(tagged)?);
        let extra = image.tag(EXTRA_SAMPLES);
        let extra = extra.and_then(|tag| tag.value.as_u16_slice());
        for sample in 0..count {
            let mut own = noted.remove(&Some(sample)).unwrap_or_default();
            own = own.or(noted.get(&None).cloned().unwrap_or_default());
            own.coding.nodata = nodata.or(own.coding.nodata.filter(|_| count == 1));
            if count == 1 {
                own.coding = own.coding.or(vertical_coding(tagged));
            }
            own.name = own.name.filter(|_| page.tagged == index);
            own.name = own.name.or(words(image, PAGE_NAME).map(str::to_owned));
            let kind = extra.and_then(|kinds| kinds.iter().nth_back(count - 1 - sample));
            own.is_alpha |= matches!(kind, Some(1 | 2));
            let mut notes = page
                .sidecar
                .band(sample)
                .or(own)
                .or(page.sidecar.shared.clone());
            notes.is_alpha &= count > 1;
            bands.push(Band {
                page: index,
                sample,
                notes,
            });
        }
    }
    Ok(bands)
}

/// From items like `<Item sample="0" role="scale">0.1</Item>`. One with no sample is of every band.
fn noted(image: &Ifd) -> Result<BTreeMap<Option<usize>, Notes>> {
    let mut noted = BTreeMap::<_, Notes>::new();
    // Without one, it does not matter whether the rest is sound.
    let matters = |text: &&str| {
        let mut keys = ["role", "NODATA_VALUES"]
            .into_iter()
            .chain(TEXT_KEYS)
            .chain(DIRECTION_KEYS)
            .chain(units::KEYS);
        keys.any(|it| text.contains(it))
    };
    let Some(metadata) = words(image, GDAL_METADATA).filter(matters) else {
        return Ok(noted);
    };
    for item in xml::elements(&xml::root(metadata, "GDALMetadata")?) {
        let item = item?;
        let sample = item.attribute("sample").map(|it| it.parse()).transpose();
        // rioxarray, and GDAL from NetCDF, keep a unit as plain metadata. Several nodata values
        // are a colour, which masks no band by itself.
        let plain = || match item.attribute("name")? {
            name if name == "NODATA_VALUES" && !item.text().ok()?.trim().contains(' ') => {
                Some("nodatavalue".into())
            }
            name => role_of(&name).map(str::to_owned),
        };
        if let (Ok(sample), Some(role)) = (sample, item.attribute("role").or_else(plain)) {
            noted.entry(sample).or_default().take(&role, &item)?;
        }
    }
    Ok(noted)
}
