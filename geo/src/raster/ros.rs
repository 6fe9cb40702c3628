//! ROS maps as Nav2 reads them: a YAML file that names an image and says how to read it.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use yaml_rust2::parser::Parser;
use yaml_rust2::{Event, Yaml, YamlLoader};

use super::Raster;
use super::georeference::from_lower_left;
use super::image::{self, Pixel};
use crate::files::{named, read_whole};
use crate::text;
use crate::text::read_note;
use crate::{GridSpec, Point};

/// A real map has two levels and no aliases. Aliases of aliases grow exponentially.
const MAX_DEPTH: usize = 32;
const MAX_ALIASES: usize = 8;

/// The grey in which map savers draw what the robot never saw.
const UNKNOWN_GREY: f64 = 205.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mode {
    Trinary,
    Scale,
    Raw,
}

#[derive(Debug)]
struct Description {
    image: String,
    resolution: f64,
    lower_left: Point,
    negate: bool,
    free_below: f64,
    occupied_above: f64,
    mode: Mode,
}

pub fn read(path: &Path) -> Result<Raster> {
    let map = Description::parse(&read_note(path)?)?;
    let image_path = path.with_file_name("").join(&map.image);
    let mut withheld = 0usize;
    let value = |pixel: Pixel| {
        let grey = ((1.0 - map.occupancy(pixel)) * 255.0).round();
        let unseen = map.mode != Mode::Raw && grey == UNKNOWN_GREY;
        withheld += usize::from(unseen && map.value(pixel) == 1.0);
        if unseen { f32::NAN } else { map.value(pixel) }
    };
    let mut raster = named(&image_path, || {
        image::read(&read_whole(&image_path)?, value)
    })?;
    let (GridSpec { rows, cols, .. }, size) = (raster.grid, map.resolution);
    raster.grid = from_lower_left(rows, cols, map.lower_left, Point::new(size, size))?;
    raster.warning = (withheld > 0).then(|| {
        format!(
            "with a free_thresh of {}, Nav2 takes {withheld} pixels of the \"unknown\" grey for free; here they are not walked",
            map.free_below
        )
    });
    Ok(raster)
}

impl Description {
    fn parse(text: &str) -> Result<Self> {
        check_extent(text)?;
        let documents = YamlLoader::load_from_str(text).context("this is not valid YAML")?;
        let keys = documents.first().context("the file is empty")?;
        let needed =
            |key| number(&keys[key]).with_context(|| format!("a ROS map needs a number for {key}"));
        let origin: Option<Vec<f64>> = keys["origin"]
            .as_vec()
            .and_then(|terms| terms.iter().map(number).collect());
        let Some(&[x, y, yaw]) = origin.as_deref() else {
            bail!("a ROS map needs an origin of three numbers: [x, y, yaw]");
        };
        ensure!(
            yaw.abs() < 1e-9,
            "the map is rotated by a yaw of {yaw}; set it to 0, and give places along the image's own axes"
        );
        let (resolution, free_below) = (needed("resolution")?, needed("free_thresh")?);
        ensure!(resolution > 0.0, "the resolution is not above zero");
        let negate = &keys["negate"];
        Ok(Self {
            image: keys["image"]
                .as_str()
                .context("a ROS map needs an image")?
                .to_owned(),
            resolution,
            lower_left: Point::new(x, y),
            negate: negate
                .as_bool()
                .or(number(negate).map(|flag| flag != 0.0))
                .context("a ROS map needs negate: 0 or 1")?,
            free_below: free_below.min(needed("occupied_thresh")?),
            occupied_above: needed("occupied_thresh")?,
            mode: match keys["mode"].as_str().map(str::to_lowercase).as_deref() {
                None | Some("trinary") => Mode::Trinary,
                Some("scale") => Mode::Scale,
                Some("raw") => Mode::Raw,
                Some(other) => bail!(
                    "the mode is {}, not trinary, scale or raw",
                    text::excerpt(other)
                ),
            },
        })
    }

    fn occupancy(&self, pixel: Pixel) -> f64 {
        if self.negate {
            pixel.shade
        } else {
            1.0 - pixel.shade
        }
    }

    /// 1 where Nav2 takes the pixel for free, 0 where for occupied, and else NaN.
    fn value(&self, pixel: Pixel) -> f32 {
        let (grey, occupancy) = ((pixel.shade * 255.0).round(), self.occupancy(pixel));
        let (is_free, is_occupied) = match self.mode {
            Mode::Raw => (grey == 0.0, grey == 100.0),
            _ if pixel.alpha.is_some_and(|alpha| alpha < 1.0) => (false, false),
            _ => (
                occupancy < self.free_below,
                occupancy >= self.occupied_above,
            ),
        };
        if is_free || is_occupied {
            is_free.into()
        } else {
            f32::NAN
        }
    }
}

/// The loader recurses and copies aliases, so the text is first gone through without it.
fn check_extent(text: &str) -> Result<()> {
    let (mut parser, mut depth, mut aliases) = (Parser::new_from_str(text), 0, 0);
    loop {
        match parser.next_token().context("this is not valid YAML")?.0 {
            Event::SequenceStart(..) | Event::MappingStart(..) => depth += 1,
            Event::SequenceEnd | Event::MappingEnd => depth -= 1,
            Event::Alias(_) => aliases += 1,
            Event::StreamEnd => return Ok(()),
            _ => {}
        }
        ensure!(depth <= MAX_DEPTH, "the YAML nests over {MAX_DEPTH} deep");
        ensure!(
            aliases <= MAX_ALIASES,
            "the YAML has over {MAX_ALIASES} aliases"
        );
    }
}

fn number(value: &Yaml) -> Option<f64> {
    let whole = || value.as_i64().map(|whole| whole as f64);
    value
        .as_f64()
        .or_else(whole)
        .or_else(|| value.as_str()?.parse().ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    const MAP: &str = "image: a.pgm\nresolution: 0.05\norigin: [-1, 2.5, 0]\nnegate: 0\n\
        occupied_thresh: 0.65\nfree_thresh: 0.25\n";

    #[test]
    fn each_mode_has_its_own_free_and_unexplored_pixels() {
        let values = |text: &str| {
            let map = Description::parse(text).unwrap();
            let pixels = [(0.0, None), (0.5, None), (1.0, None), (1.0, Some(0.5))];
            format!(
                "{:?}",
                pixels.map(|(shade, alpha)| map.value(Pixel { shade, alpha }))
            )
        };
        assert_eq!(values(MAP), "[0.0, NaN, 1.0, NaN]");
        assert_eq!(
            values(&MAP.replace("negate: 0", "negate: true")),
            "[1.0, NaN, 0.0, NaN]"
        );
        assert_eq!(values(&format!("{MAP}mode: raw")), "[1.0, NaN, NaN, NaN]");
    }

    #[test]
    fn what_cannot_be_read_rightly_is_refused() {
        let error = |text: &str| Description::parse(text).unwrap_err().to_string();
        assert!(error(&MAP.replace(", 0]", ", 1.57]")).contains("rotated"));
        assert!(error(&MAP.replace("resolution", "size")).contains("resolution"));
    }
}
